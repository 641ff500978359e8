#include "cli/cueing_options.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "cueing/tuner.hpp"

namespace hadley::cli {
namespace {

struct TuneOptions {
  CueingOptions cueing;
  TraceOption trace;
  std::filesystem::path out;
};

Json tune_for_trace(const TuneOptions& options) {
  const auto [rig_name, settings] = options.cueing.load();
  const rig::Rig rig = rig::load(rig_name);
  const cueing::Trace trace = options.trace.load();
  core::will_write({options.out});
  const cueing::Tuned tuned = cueing::tune(trace, rig, settings);
  core::write_text(options.out, core::to_toml(cueing::SettingsFile{rig_name, tuned.settings}));
  return {{"algorithm", cueing::name_of(settings.algorithm)}, {"error_before", *tuned.before.score.error},
          {"error_after", *tuned.after.score.error},          {"fidelity", *tuned.after.score.fidelity},
          {"max_leg_use", tuned.after.max_leg_use},           {"trials", tuned.trials}};
}

void add_tune(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("tune", "Find the cueing settings that suit a trace and a rig best");
  static TuneOptions options;
  options.trace.add_to(command)->required();
  options.cueing.add_to(command);
  add_value(command, "--out FILE", options.out, "The TOML file to write, for --settings")
      ->required()
      ->check(writes({".toml"}));
  on_run(command, [] { return tune_for_trace(options); });
}

const Subcommand kTune(add_tune);

}  // namespace
}  // namespace hadley::cli
