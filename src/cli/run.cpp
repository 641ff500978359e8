#include <memory>

#include "cli/device_option.hpp"
#include "cli/scenario_options.hpp"

namespace hadley::cli {
namespace {

struct RunOptions {
  ScenarioOptions scenario;
  DeviceOptions device;
  std::string out;
  bool realtime = false;
};

void add_run(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("run", "Run a scenario headless, as fast as it can");
  const auto options = std::make_shared<RunOptions>();
  options->scenario.add_to(command);
  command.add_option("--out", options->out, "Write the recording, summary and report here")->type_name("DIR");
  CLI::Option* realtime = command.add_flag("--realtime", options->realtime, "Keep to the wall clock");
  options->device.add_to(command)->needs(realtime);
  on_run(command, [options] {
    return run_with_device(options->device, options->out, scenario::set_up(options->scenario.load()),
                           {.paced = options->realtime});
  });
}

const Subcommand kRun(add_run);

}  // namespace
}  // namespace hadley::cli
