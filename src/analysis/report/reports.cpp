#include "report/reports.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"
#include "core/ranges.hpp"
#include "mcap/reader.hpp"
#include "report/run_parts.hpp"
#include "ros/capture.hpp"
#include "ros/open_recording.hpp"

namespace hadley::report {
namespace {

using core::Json;
namespace fs = std::filesystem;

constexpr std::size_t kMostCompared = 8;  // as many as the plots have colours

bool holds_other_runs(const fs::path& folder) {
  std::error_code ignored;
  return std::ranges::any_of(fs::directory_iterator(folder, ignored),
                             [](const fs::path& inner) { return ros::recording_at(inner) != inner; });
}

Json score_json(const History& history) {
  Json json{{"sim_s", history.last.time_s}, {"complete", history.flaw.empty()}};
  if (history.score.passed) json["passed"] = *history.score.passed;
  for (const Measure& measure : history.score.measures) json[measure.key] = core::finite_or_null(measure.value);
  return json;
}

History read_history(const fs::path& path, const ReportRequest& request) {
  History history(path, request.overrides);
  if (!history.whole) ros::warn_incomplete(path, history.flaw);
  return history;
}

Json report_run(const fs::path& path, const ReportRequest& request) {
  if (ros::is_capture(mcap::McapReader(path).info())) {
    const ros::Recording recording = ros::open_recording(path);
    if (!request.overrides.empty()) throw core::InputError("--set has no effect on a capture's report; leave it out");
    return {{"sim_s", write_capture_report(recording, request.out)}, {"complete", recording.complete()}};
  }
  const History history = read_history(path, request);
  run_page(history, scoring::recorded_terrain(history.info, kPlainMap).get()).write(request.out);
  if (request.measures || scoring::is_assessed(history.assessment)) return score_json(history);
  return {{"sim_s", history.last.time_s}, {"complete", history.whole}};
}

// Without what all of their paths start with.
std::vector<std::string> short_names(const std::vector<fs::path>& recordings) {
  std::vector<std::string> names;
  for (const fs::path& recording : recordings) {
    const fs::path whole = fs::absolute(recording).lexically_normal();
    names.push_back(whole.filename() == "run.mcap" ? whole.parent_path() : whole.parent_path() / whole.stem());
  }
  std::string shared = names.front();
  for (const std::string& name : names) shared.erase(std::ranges::mismatch(shared, name).in1, shared.end());
  for (std::string& name : names) name.erase(0, shared.rfind('/') + 1);
  return names;
}

Json compare_runs(const std::vector<fs::path>& recordings, const ReportRequest& request) {
  if (recordings.size() > kMostCompared) {
    throw core::InputError("{} runs are too many to compare, as the limit is {}; name their folder for a table of all",
                           recordings.size(), kMostCompared);
  }
  const std::vector<std::string> names = short_names(recordings);
  std::vector<History> runs;
  Json rows;
  double sim_s = 0;
  core::Progress progress("Reading", static_cast<double>(recordings.size()), "recordings");
  for (const fs::path& path : recordings) {
    rows.push_back({{"run", names[runs.size()]}});
    rows.back().update(score_json(runs.emplace_back(read_history(path, request))));
    sim_s += runs.back().last.time_s;
    progress.advance();
  }
  comparison_page(runs, names).write(request.out);
  return {{"sim_s", sim_s}, {"runs", runs.size()}, {"drives", rows}};
}

}  // namespace

Json write_report(const ReportRequest& request) {
  for (const std::string& assignment : request.overrides) {
    const std::string key = core::lower_case(core::trimmed(assignment));
    if (!key.starts_with("pass") && !key.starts_with("tasks") && !key.starts_with("corridor.width_m")) {
      throw core::InputError("--set {:.80}: a report can change only pass.*, tasks and corridor.width_m", assignment);
    }
  }
  const std::vector<fs::path> recordings = core::transformed(request.inputs, ros::recording_at);
  for (const fs::path& out : {request.out, request.table}) {
    if (core::extension_of(out) == ".mcap") {
      throw core::InputError("{} is a recording's name, and those are never overwritten; name another file",
                             out.string());
    }
  }
  std::ranges::for_each(recordings, core::note_named);
  core::will_write({request.out, request.table});
  std::error_code ignored;
  const fs::path& first = request.inputs.front();
  if (recordings.size() == 1 && fs::is_directory(first, ignored)) {
    if (recordings.front() == first || !request.table.empty()) return write_class_report(request);
    if (holds_other_runs(first))
      core::warn(fmt::format("only {} is reported; add --table for the runs beside it", recordings.front().string()));
  }
  if (!request.table.empty()) {
    core::require_file(recordings.front());
    throw core::InputError("--table is for a folder of runs; name one, or leave it out");
  }
  return recordings.size() == 1 ? report_run(recordings.front(), request) : compare_runs(recordings, request);
}

}  // namespace hadley::report
