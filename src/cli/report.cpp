#include <memory>

#include "cli/open_recording.hpp"
#include "cli/subcommand.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "recording/capture_log.hpp"
#include "report/capture_report.hpp"
#include "report/run_report.hpp"
#include "scenario/scenario.hpp"

namespace hadley::cli {
namespace {

struct ReportOptions {
  std::filesystem::path recording, out;
};

// Null, with a warning, if the run's ground cannot be made again.
std::unique_ptr<terrain::Terrain> recorded_terrain(const messages::RunInfo& info) {
  try {
    const scenario::Scenario scenario = scenario::from_recording(info);
    auto terrain = std::make_unique<terrain::Terrain>(scenario.terrain, scenario.seed);
    const auto recorded = info.provenance.find("terrain files");
    if (recorded == info.provenance.end() || recorded->second == terrain->fingerprint()) return terrain;
    core::warn("the map has a plain background: the terrain's files have changed since the run");
  } catch (const core::InputError& error) {
    core::warn(fmt::format("the map has a plain background: {}", error.what()));
  }
  return nullptr;
}

Json report_run(const ReportOptions& options) {
  const recording::Recording recording = open_recording(options.recording);
  const double sim_s = recording::is_capture(recording.info())
                           ? report::write_capture_report(recording, options.out)
                           : report::write_run_report(recording, recorded_terrain(recording.info()).get(), options.out);
  return {{"sim_s", sim_s}, {"complete", recording.complete()}};
}

void add_report(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("report", "Write plots and figures of a recording, whole or cut off");
  const auto options = std::make_shared<ReportOptions>();
  command.add_option("recording", options->recording, "The run.mcap of a run")->required();
  command.add_option("--out", options->out, "The HTML file to write")->required();
  on_run(command, [options] { return report_run(*options); });
}

const Subcommand kReport(add_report);

}  // namespace
}  // namespace hadley::cli
