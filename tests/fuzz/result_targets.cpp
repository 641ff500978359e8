// The JSON that Hadley stores beside its results, and reads again.
#include "core/error.hpp"
#include "core/files.hpp"
#include "dataset/dataset.hpp"
#include "fuzz/targets.hpp"
#include "scoring/attempt.hpp"
#include "scoring/trial.hpp"
#include "sweep/results.hpp"

namespace hadley::fuzz {
namespace {

namespace fs = std::filesystem;

template <class Record>
Seeds record_seeds(const Record& record) {
  const fs::path path = fresh_path(Record::kFile);
  record.write(path.parent_path());
  return {core::read_text(path, 1 << 20)};
}

template <class Record>
void parse_record(std::string_view bytes) {
  const fs::path folder = file_of(Record::kFile, bytes).parent_path();
  if (const std::optional<Record> record = Record::read(folder)) record->write(folder);
}

Seeds attempt_seeds() { return record_seeds(scoring::Attempt{"Ann", "lesson", 1.8e9, false, 40, {"too slow"}}); }

Seeds participant_seeds() {
  return record_seeds(
      scoring::Trial{"1", "keys", 1, 2, {{"ease", "Easy?", 3}}, "Go", {{"ease", "Easy?", {{1, 9}}, {"no", "yes"}}}});
}

const sweep::Study& small_study() {
  static const sweep::Study study(
      file_of("small.toml", "scenario = 'flat'\nset.duration_s = 0.1\nvary.terrain.slope_deg = [0, 5]"));
  return study;
}

Seeds row_seeds() { return {small_study().run(0) + "\n" + small_study().failure(1, "lost") + "\n"}; }

void parse_rows(std::string_view bytes) {
  sweep::Results results(small_study(), fresh_path("sweep"));
  file_of("sweep/rows/other.jsonl", bytes);
  results.finish();
  results.pending();
}

scenario::Scenario small_camera() {
  return scenario::load("flat", {"terrain.rock_scale=4", "stereo.width=64", "stereo.height=48", "stereo.samples=1"});
}

const fs::path& small_data_set() {
  static const fs::path folder = [] {
    const dataset::Request request{.frames = 1, .out = fresh_path("pictures"), .jobs = 1};
    dataset::make_dataset(small_camera(), request);
    return request.out;
  }();
  return folder;
}

Seeds frame_seeds() { return {core::read_text(small_data_set() / "frames/000000.json", 1 << 20)}; }

// A record that is not whole would be made again, which takes long. So this stops before each frame.
void parse_frame(std::string_view bytes) {
  const fs::path& folder = small_data_set();
  file_of("pictures/frames/000000.json", bytes);
  try {
    dataset::make_dataset(small_camera(), {.frames = 1, .out = folder, .jobs = 1, .stopped = [] { return true; }});
  } catch (const core::RunError&) {
    return;
  }
}

}  // namespace

std::vector<Target> result_targets() {
  return {{"attempt", attempt_seeds, parse_record<scoring::Attempt>},
          {"participant", participant_seeds, parse_record<scoring::Trial>},
          {"rows", row_seeds, parse_rows},
          {"frame", frame_seeds, parse_frame}};
}

}  // namespace hadley::fuzz
