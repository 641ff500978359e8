#include "cli/cueing_options.hpp"

#include <fmt/format.h>

#include "cueing/forecast.hpp"

namespace hadley::cli {

void CueingOptions::add_to(CLI::App& command) {
  command.add_option("--rig", rig, "A built-in rig or a TOML file; by default hexapod");
  command.add_option("--algorithm", algorithm, "predictive (the default), washout or three-stage");
  add_value(command, "--settings FILE", settings, "A TOML file with a [motion] table, as `tune` writes");
  command.add_option("--preview-s", preview_s, "How far ahead in the trace predictive may read; by default 2")
      ->check(within(0, cueing::kLongestPreview_s));
  add_overrides(command, overrides, "Override a key, as in --set motion.gain=0.5");
}

cueing::SettingsFile CueingOptions::load() const {
  core::Document document =
      settings.empty() ? core::Document::parse("", "the settings") : core::Document::load(settings);
  if (!rig.empty()) document.set_text("motion.rig", rig);
  if (!algorithm.empty()) document.set_text("motion.algorithm", algorithm);
  std::vector<std::string> assignments = overrides;
  if (preview_s) assignments.insert(assignments.begin(), fmt::format("motion.predictive.preview_s={}", *preview_s));
  for (const std::string& assignment : assignments) document.set(assignment);
  cueing::SettingsFile file = core::read<cueing::SettingsFile>(document);
  file.motion = file.motion.resolved(cueing::AlgorithmKind::kPredictive);
  // No preview is what the other algorithms have.
  if (preview_s == 0) assignments.erase(assignments.begin());
  core::refuse_idle(cueing::idle_keys(file.motion), assignments);
  return file;
}

CLI::Option* TraceOption::add_to(CLI::App& command) {
  CLI::Option* file =
      command.add_option("trace", path, "An IMU's log: a CSV file, an app's folder or zip, a ROS 2 bag, or a run");
  add_value(command, "--topic TOPIC", topic, "Which IMU, if the log has several")->needs(file);
  add_value(command, "--columns ax=NAME,...", columns, "Which columns are time, ax, ay, az, wx, wy and wz")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(file);
  command.add_option("--rate-hz", rate_hz, "Rows a second, for a table with no times")
      ->check(within(0.1, 1e6))
      ->needs(file);
  add_value(command, "--mount ROLL,PITCH,YAW", mount_deg, "How the sensor lay on the vehicle, in degrees")
      ->delimiter(',')
      ->check(within(-360, 360))
      ->needs(file);
  return file;
}

}  // namespace hadley::cli
