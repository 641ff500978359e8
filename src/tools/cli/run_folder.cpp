#include "cli/run_folder.hpp"

#include <ctime>
#include <stdexcept>

#include <fmt/format.h>

#include "cli/interrupts.hpp"
#include "core/calendar.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/log.hpp"
#include "mcap/bag_index.hpp"
#include "report/reports.hpp"
#include "sweep/results.hpp"

namespace hadley::cli {

void check_run_folder(const std::filesystem::path& folder) {
  if (std::error_code ignored; !is_directory(folder, ignored)) return;
  if (sweep::holds_sweep(folder)) {
    throw core::InputError("{} holds a sweep, whose report would be overwritten; choose another folder",
                           folder.string());
  }
  session::require_new_recording(folder / "run.mcap");
  core::will_write({folder / "summary.json", folder / "report.html", folder / mcap::kBagIndexName});
}

void complete_run_folder(const std::filesystem::path& folder, Json& summary,
                         const std::function<void(const std::filesystem::path&)>& write_report) {
  add_warnings(summary);
  try {
    core::write_text(folder / "summary.json", core::json_text(summary, 2) + "\n");
    if (!exists(folder / "run.mcap")) throw std::runtime_error("no report, since the recording could not start");
    write_report(folder / "report.html");
    core::inform("Wrote run.mcap, summary.json and report.html in " + folder.string());
  } catch (const std::exception& error) {
    core::inform(fmt::format("hadley: {}", error.what()));
    summary.emplace("unwritten", error.what());
  }
}

Json run_into(const std::filesystem::path& folder, const scenario::Setup& setup, session::Options options,
              const std::function<void(Json&)>& amend) {
  check_run_folder(folder);
  options.stop = &catch_interrupts();
  if (!folder.empty()) {
    options.recording = folder / "run.mcap";
    options.as_bag = true;
    options.obstacles = folder / "obstacles.xml";
    // If a sensor is switched on later, the check comes with the writing.
    const sensors::Settings& sensors = setup.scenario.sensors;
    if (sensors.lidar.enabled || sensors.stereo.enabled) core::will_write({options.obstacles});
  }
  const auto result = options.played.empty() ? session::run(setup, options) : session::watch(setup, options);
  Json summary = result ? engine::to_json(*result) : Json{{"played", options.played.string()}};
  if (amend) amend(summary);
  if (!result || folder.empty()) return summary;
  complete_run_folder(folder, summary, [&](const std::filesystem::path& html) {
    report::write_run_report(options.recording, setup.plan.terrain.get(), html);
  });
  return summary;
}

Json capture_into(const std::filesystem::path& folder, const capture::Settings& settings,
                  session::CaptureOptions options) {
  check_run_folder(folder);
  options.session.stop = &catch_interrupts();
  if (!folder.empty()) options.session.recording = folder / "run.mcap";
  options.session.as_bag = true;
  if (options.devices) core::inform("Keep clear: the table powers up, moves to the start and dips to show its delay.");
  Json summary = publish::to_json(session::run_capture(settings, options));
  if (folder.empty()) return summary;
  complete_run_folder(folder, summary, [&](const std::filesystem::path& html) {
    report::write_capture_report(ros::Recording(options.session.recording), html);
  });
  return summary;
}

std::filesystem::path new_run_folder(const std::string& title, const std::filesystem::path& parent) {
  const std::string name =
      parent / fmt::format("{}_{}", core::local_text(std::time(nullptr), "%F_%H%M%S"), title.substr(0, 60));
  std::filesystem::path folder = name;
  for (int copy = 2; std::filesystem::exists(folder); ++copy) folder = fmt::format("{}_{}", name, copy);
  return folder;
}

}  // namespace hadley::cli
