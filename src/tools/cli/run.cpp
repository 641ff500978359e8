#include <algorithm>
#include <memory>

#include "cli/device_option.hpp"
#include "cli/scenario_options.hpp"
#include "core/log.hpp"
#include "engine/check.hpp"
#include "ros/topics.hpp"
#include "server/server.hpp"

namespace hadley::cli {
namespace {

struct RunOptions {
  ScenarioOptions scenario;
  RigOptions rig;
  std::string out;
  bool realtime = false;
  int port = 8765;
  std::vector<std::string> origins;
};

Json run_headless(const RunOptions& options, bool port_given) {
  const scenario::Use use = options.realtime ? scenario::Use::kRealTime : scenario::Use::kHeadless;
  const scenario::Setup setup = scenario::set_up(options.scenario.load(use));
  engine::require_a_goal(setup);
  std::optional<AttendedDevice> device;
  session::Options session{.paced = options.realtime};
  session.controlled = std::ranges::any_of(setup.scenario.vehicles, [](const drive::VehicleSettings& vehicle) {
    return vehicle.driver.kind == messages::Mode::kExternal;
  });
  if (!session.controlled) {
    if (port_given || !options.origins.empty()) {
      throw core::InputError("{} is for driver.kind = \"external\"; to watch a run, use hadley drive",
                             port_given ? "--port" : "--allow-origin");
    }
    return run_with_device(device, options.rig.device, options.out, setup, session);
  }
  std::vector<mcap::Topic> topics = ros::topics_of(setup.info);
  // While the run waits, each last message stays true, and none may be dropped.
  for (mcap::Topic& topic : topics) topic.latched = topic.latched || session.lockstep();
  const auto listener = std::make_shared<server::Listener>(options.port, std::nullopt, server::Apps(options.origins));
  server::Server server(listener, setup.info, topics, setup.plan.terrain.get());
  server.serve_light(*setup.plan.terrain, *setup.plan.lighting);
  if (options.realtime) server.set_delay(setup.scenario.world.delay_s);
  session.links = {&server};
  session.on_start = [&] {
    core::inform(
        fmt::format("{} /cmd_vel at ws{}", options.realtime ? "Listening for" : "Waiting for", server.url().substr(4)));
    // In lockstep an app would hold the run open, and could not keep up with it.
    if (options.realtime) server::print_links(listener->apps(), listener->port());
  };
  return run_with_device(device, options.rig.device, options.out, setup, session);
}

void add_run(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("run", "Run a scenario headless, as fast as it can");
  const auto options = std::make_shared<RunOptions>();
  options->scenario.add_to(command);
  command.add_option("--out", options->out, "Write the recording, summary and report here")->type_name("DIR");
  CLI::Option* realtime = command.add_flag("--realtime", options->realtime, "Keep to the wall clock");
  options->rig.add_to(command)->needs(realtime);
  const CLI::Option* port = add_port(command, options->port, "Of an external driver's link, on loopback");
  add_origins(command, options->origins);
  on_run(command, [options, port] {
    options->rig.apply(options->scenario.overrides);
    return run_headless(*options, port->count() > 0);
  });
}

const Subcommand kRun(add_run);

}  // namespace
}  // namespace hadley::cli
