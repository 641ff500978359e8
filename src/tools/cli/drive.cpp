#include <memory>

#include "cli/drives.hpp"
#include "cli/scenario_options.hpp"
#include "core/idle_keys.hpp"

namespace hadley::cli {
namespace {

struct DriveOptions {
  ScenarioOptions scenario;
  RigOptions rig;
  CockpitOptions cockpit;
  std::string trainee;
  bool home = false;
};

std::unique_ptr<server::Lobby::Next> first_drive(const DriveOptions& options) {
  ScenarioOptions scenario = options.scenario;
  options.cockpit.ros.apply(scenario, true);
  const std::string trainee = training::trainee_named(options.trainee);
  auto first = std::make_unique<server::Lobby::Next>();
  first->played = scenario.recording();
  first->activity = first->played.empty() ? server::Activity::kDrive : server::Activity::kReplay;
  if (first->played.empty()) {
    if (!trainee.empty()) scenario.overrides.emplace_back("driver.kind=human");
    first->choice = {.scenario = scenario.name, .dem = scenario.dem, .keys = scenario.overrides, .trainee = trainee};
  } else if (!trainee.empty()) {
    throw core::InputError("--trainee has no effect on a replay; leave it out");
  }
  first->setup = scenario::set_up(scenario.load(scenario::Use::kCockpit));
  return first;
}

Json drive_scenario(DriveOptions& options) {
  if (options.home && !options.rig.rig.name.empty() && options.rig.device.address.empty())
    throw core::InputError("--rig has no effect with --home and no --device; choose it on the home page");
  options.rig.apply(options.scenario.overrides);
  CockpitOptions& cockpit = options.cockpit;
  std::unique_ptr<server::Lobby::Next> first = options.home ? nullptr : first_drive(options);
  // With the first drive's, a xacro file that was named here can be driven again, and edited with.
  cockpit.access = first && first->choice ? first->setup.scenario.model_access : options.scenario.access;
  cockpit.device = options.rig.device;
  for (const std::string& assignment : options.scenario.overrides) {
    if (core::key_of(assignment).starts_with("motion.")) cockpit.device_keys.push_back(assignment);
  }
  RigOption{first ? first->setup.scenario.rig : options.rig.rig.name}.apply(cockpit.device_keys);
  return run_drives(cockpit, std::move(first));
}

void add_drive(CLI::App& program) {
  static DriveOptions options;
  static server::Network network;
  CLI::App& command = *program.add_subcommand("drive", "Drive a scenario in real time, from a browser cockpit");
  options.scenario.add_to(command);
  add_value(command, "--out DIR", options.cockpit.out, "Write the recording, summary and report here, not under runs/");
  add_value(command, "--lessons DIR", options.cockpit.lessons, "The folder of your own lessons; lessons/ by default");
  add_value(command, "--trainee NAME", options.trainee, "Who drives it, for the class table");
  command.add_flag("--home", options.home, "Begin at the home page, with no drive")
      ->excludes("scenario", "--set", "--dem", "--trainee");
  add_port(command, options.cockpit.port, "Of the cockpit");
  CLI::Option* listen =
      command.add_option("--listen", network.address, "Open the cockpit to the network, for those who have a token")
          ->type_name("[ADDRESS]")
          ->expected(0, 1);
  command.add_option("--token", network.token, "The driver's token, in place of a random one")->needs(listen);
  add_origins(command, options.cockpit.origins);
  command.add_flag("--no-browser", options.cockpit.no_browser, "Only print the cockpit's address");
  options.cockpit.ros.add_to(command)->excludes("--home");
  options.rig.add_to(command);
  command.get_option("--engage")->excludes("--home");
  on_run(command, [listen] {
    if (network.address.empty()) network.address = "0.0.0.0";
    if (listen->count() > 0) options.cockpit.network = network;
    return drive_scenario(options);
  });
}

const Subcommand kDrive(add_drive);

}  // namespace
}  // namespace hadley::cli
