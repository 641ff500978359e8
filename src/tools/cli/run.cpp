#include <algorithm>
#include <memory>

#include "cli/device_option.hpp"
#include "cli/ros_options.hpp"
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
  RosOptions ros;
  std::string out;
  bool realtime = false;
  int port = 8765;
  std::vector<std::string> origins;
};

std::unique_ptr<server::Server> serve_controller(const RunOptions& options, const scenario::Setup& setup,
                                                 session::Options& session) {
  if (!session.controlled) {
    throw core::InputError("{} is for driver.kind = \"external\"; to watch a run, use hadley drive",
                           options.origins.empty() ? "--port" : "--allow-origin");
  }
  std::vector<mcap::Topic> topics = ros::topics_of(setup.info);
  // While the run waits, each last message stays true, and none may be dropped.
  for (mcap::Topic& topic : topics) topic.latched = topic.latched || session.lockstep();
  const auto listener = std::make_shared<server::Listener>(options.port, std::nullopt, server::Apps(options.origins));
  auto server = std::make_unique<server::Server>(listener, setup.info, topics, setup.plan.terrain.get());
  server->serve_light(*setup.plan.terrain, *setup.plan.lighting);
  if (options.realtime) server->set_delay(setup.scenario.world.delay_s);
  session.links.push_back(server.get());
  session.on_start = [listener, paced = session.paced] {
    core::inform(
        fmt::format("{} /cmd_vel at ws{}", paced ? "Listening for" : "Waiting for", listener->url().substr(4)));
    // In lockstep an app would hold the run open, and could not keep up with it.
    if (paced) server::print_links(listener->apps(), listener->port());
  };
  return server;
}

std::unique_ptr<session::Link> join_ros(const RosOptions& ros, const scenario::Setup& setup,
                                        session::Options& session) {
  auto node = ros.make_node(setup, {.paced = session.paced, .lockstep = session.lockstep()});
  session.links.push_back(node.get());
  // Or it would be over before any node had found it.
  session.paused = !session.paced && !session.controlled;
  const char* waiting = session.paused       ? "; paused until /set_simulation_state or /step_simulation"
                        : session.lockstep() ? "; each /cmd_vel makes a step"
                                             : "";
  session.on_start = [announce_link = session.on_start, text = ros.announcement() + waiting] {
    if (announce_link) announce_link();
    core::inform(text);
  };
  return node;
}

Json run_headless(const RunOptions& options, bool port_given) {
  const scenario::Use use = options.realtime ? scenario::Use::kRealTime : scenario::Use::kHeadless;
  const scenario::Setup setup = scenario::set_up(options.scenario.load(use));
  engine::require_a_goal(setup);
  session::Options session{.paced = options.realtime};
  session.controlled = std::ranges::any_of(setup.scenario.vehicles, [](const drive::VehicleSettings& vehicle) {
    return vehicle.driver.kind == messages::Mode::kExternal;
  });
  const bool serves = port_given || !options.origins.empty() || (session.controlled && !options.ros.enabled);
  std::optional<AttendedDevice> device;
  const auto server = serves ? serve_controller(options, setup, session) : nullptr;
  const auto node = options.ros.enabled ? join_ros(options.ros, setup, session) : nullptr;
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
  options->ros.add_to(command);
  on_run(command, [options, port] {
    options->ros.apply(options->scenario, false);
    options->rig.apply(options->scenario.overrides);
    return run_headless(*options, port->count() > 0);
  });
}

const Subcommand kRun(add_run);

}  // namespace
}  // namespace hadley::cli
