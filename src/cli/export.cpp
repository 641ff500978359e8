#include "recording/export.hpp"

#include <memory>

#include "cli/cueing_options.hpp"
#include "cli/open_recording.hpp"

namespace hadley::cli {
namespace {

struct TopicExportOptions {
  std::filesystem::path recording, out;
  std::string topic = "/odom";
};

Json export_recorded_topic(const TopicExportOptions& options) {
  refuse_to_overwrite(options.recording, options.out);
  const recording::Recording recording = open_recording(options.recording);
  return {{"rows", recording::export_topic(recording, options.topic, options.out)}};
}

void add_topic_export(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("export", "Write one topic of a recording as a table");
  const auto options = std::make_shared<TopicExportOptions>();
  command.add_option("recording", options->recording, "The run.mcap of a run")->required();
  command.add_option("--topic", options->topic, "/imu gives a trace for `cue`")->capture_default_str();
  command.add_option("--out", options->out, "The CSV file to write")->required();
  on_run(command, [options] { return export_recorded_topic(*options); });
}

const Subcommand kTopicExport(add_topic_export);

}  // namespace
}  // namespace hadley::cli
