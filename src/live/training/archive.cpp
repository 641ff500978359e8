#include "training/archive.hpp"

#include <algorithm>
#include <chrono>

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/hash.hpp"
#include "scoring/history.hpp"

namespace hadley::training {
namespace {

namespace fs = std::filesystem;

// A link could lead to any file.
bool is_own_file(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(fs::symlink_status(path, ignored));
}

std::string id_of(const fs::path& folder) {
  return core::to_hex(core::Hash().add(std::string_view(core::real_path(folder / "run.mcap").native())).digest());
}

// For a run that has no attempt.json: its folder is named for its scenario, perhaps after the time.
scoring::Attempt attempt_by_folder(const fs::path& folder) {
  constexpr std::string_view kStamp = "2000-01-01_000000_";
  std::string name = core::real_path(folder / "run.mcap").parent_path().filename();
  if (name.size() > kStamp.size() && name.find_first_not_of("0123456789-_") >= kStamp.size())
    name.erase(0, kStamp.size());
  std::error_code ignored;
  const auto written = std::chrono::file_clock::to_sys(last_write_time(folder / "run.mcap", ignored));
  return {.lesson = name, .started_utc_s = std::chrono::duration<double>(written.time_since_epoch()).count()};
}

}  // namespace

std::vector<fs::path> Archive::drives() const {
  std::error_code ignored;
  std::vector<fs::path> folders{folder_};
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
    if (!entry.is_symlink(ignored)) folders.push_back(entry);
  }
  std::erase_if(folders, [](const fs::path& each) { return !is_own_file(each / "run.mcap"); });
  return folders;
}

core::Json Archive::list(const fs::path& under_way) const {
  std::vector<core::Json> entries;
  for (const fs::path& folder : drives()) {
    if (std::error_code ignored; !equivalent(folder, under_way, ignored)) entries.push_back(describe_drive(folder));
  }
  std::ranges::sort(entries, {}, [](const core::Json& entry) { return entry["started_utc_s"].get<double>(); });
  return entries;
}

bool Archive::holds(const fs::path& drive) const { return std::ranges::count(drives(), id_of(drive), id_of) > 0; }

fs::path Archive::find(std::string_view id) const {
  for (const fs::path& folder : drives()) {
    if (id_of(folder) == id) return folder;
  }
  throw core::InputError("there is no such drive; choose one from the home page");
}

core::Json describe_drive(const fs::path& folder) {
  scoring::Attempt attempt = attempt_by_folder(folder);
  core::StoredJson summary;
  try {
    attempt = scoring::Attempt::read(folder).value_or(attempt);
    if (is_own_file(folder / "summary.json"))
      summary = core::StoredJson(core::read_text(folder / "summary.json", 1 << 20));
  } catch (const core::InputError&) {
    attempt.failures = {"its attempt.json or summary.json is damaged"};
  }
  const std::string outcome = summary.text("/outcome");
  const bool capture = summary.number("/scale").has_value();
  core::Json entry = attempt.to_json();
  entry.update({{"id", id_of(folder)},
                {"outcome", outcome.empty() ? "incomplete" : outcome},
                {"sim_s", core::or_null(summary.number(capture ? "/duration_s" : "/sim_s"))},
                {"capture", capture},
                {"report", is_own_file(folder / "report.html")}});
  return entry;
}

void record_result(scoring::Attempt attempt, const fs::path& folder) {
  const scoring::History history(folder / "run.mcap", {}, scoring::History::Detail::kScore);
  const scoring::Score& score = history.score;
  attempt.counts =
      attempt.trainee.empty() || history.outcome() != "stopped" || measure_in(score.measures, "time_s").value > 0;
  if (attempt.counts) {
    attempt.passed = score.passed;
    attempt.failures = score.failures;
    if (const double points = measure_in(score.measures, scoring::kPoints).value; !std::isnan(points))
      attempt.score = points;
  }
  attempt.write(folder);
}

}  // namespace hadley::training
