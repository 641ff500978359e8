#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>

#include "cli/interrupts.hpp"
#include "cli/rig.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "devices/stand_in.hpp"
#include "messages/command.hpp"

namespace hadley::cli {
namespace {

struct SimOptions {
  std::string protocol, rig;
  devices::StandInSettings settings;
  double lag_ms = 10, duration_s = INFINITY;
  std::vector<double> unplugged_s;
};

std::atomic<bool> cable_touched = false;

devices::StandInSettings stand_in_settings(const SimOptions& options) {
  devices::StandInSettings settings = options.settings;
  settings.protocol = *messages::named<rig::Protocol>(rig::kProtocolNames, core::lower_case(options.protocol));
  settings.rig = rig::load(options.rig.empty() ? "hexapod" : options.rig);
  settings.response.lag_s = options.lag_ms / 1000;
  const rig::Protocol of_rig = settings.rig.device.protocol;
  if (of_rig != rig::Protocol::kNone && of_rig != settings.protocol) {
    throw core::InputError("{}: its device.protocol is {}; use `rig sim {}`", options.rig, devices::name_of(of_rig),
                           devices::name_of(of_rig));
  }
  if (!std::ranges::is_sorted(options.unplugged_s)) throw core::InputError("--unplug-s: give the earlier time first");
  return settings;
}

Json play_device(const SimOptions& options) {
  devices::StandIn stand_in(stand_in_settings(options));
  const std::atomic<bool>& interrupted = catch_interrupts();
  std::signal(SIGUSR1, [](int) { cable_touched = true; });
  core::inform(fmt::format("Connect with --device {} (Ctrl-C ends the stand-in)", stand_in.address().text()));

  stand_in.run(options.duration_s, options.unplugged_s, interrupted, cable_touched);

  const devices::StandIn::Log& log = stand_in.log();
  const devices::Servo& servo = stand_in.servo();
  Json result{{"address", stand_in.address().text()},
              {"packets", log.packets},
              {"lost_packets", log.lost},
              {"stray_bytes", log.stray_bytes},
              {"longest_gap_s", log.longest_gap_s},
              {"largest_step", servo.largest_step()},
              {"furthest", servo.furthest()},
              {"states", log.states},
              {"final_state", log.states.back()},
              {"final_position", stand_in.shares()}};
  if (const std::vector<double> spare = stand_in.spare_shares(); !spare.empty()) result["spare_outputs"] = spare;
  return result;
}

}  // namespace

void add_rig_sim(CLI::App& parent) {
  CLI::App& command = *parent.add_subcommand("sim", "Play a rig's controller, on loopback or a pseudo-terminal");
  static SimOptions options;
  const std::vector<std::string> protocols(rig::kProtocolNames.begin() + 1, rig::kProtocolNames.end());
  command.add_option("protocol", options.protocol, "What it speaks")
      ->required()
      ->check(CLI::IsMember(protocols, CLI::ignore_case));
  add_value(command, "--rig RIG", options.rig, "Be set up as this rig file's device table says");
  command.add_option("--port", options.settings.port, "For UDP; by default any free one")->check(within(0, 65'535));
  add_number(command, "--lag-ms", options.lag_ms, 0, 400, "Of the actuators");
  command.add_option("--loss", options.settings.loss, "The chance that a packet is lost, each way")
      ->check(within(0, 1));
  add_value(command, "--unplug-s OUT,IN", options.unplugged_s,
            "Pull the cable, and put it back, this long after the first packet")
      ->delimiter(',')
      ->check(within(0, 1e6));
  command.add_option("--start-share", options.settings.start_share, "Start as if left at this share of the stroke")
      ->check(within(0, 1));
  add_number(command, "--engage-s", options.settings.engage_s, 0, 60, "That a Moog base takes to rise");
  command.add_flag("--leg-feedback", options.settings.leg_feedback,
                   "A Moog base reports its legs' lengths, not its pose");
  add_number(command, "--clip", options.settings.smc3.clip, 0, 255,
             "An SMC3's limit on targets, in counts from either end");
  add_number(command, "--cut-off", options.settings.smc3.cut_off, 0, 255, "The same for where it disables a motor");
  command.add_option("--duration-s", options.duration_s, "End after this long, not at Ctrl-C")->check(within(0, 1e6));
  on_run(command, [] { return play_device(options); });
}

}  // namespace hadley::cli
