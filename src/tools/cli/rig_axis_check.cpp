#include <atomic>
#include <cmath>
#include <optional>

#include "cli/device_option.hpp"
#include "cli/interrupts.hpp"
#include "cli/rig.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "devices/axis_check.hpp"
#include "realtime/clock.hpp"

namespace hadley::cli {
namespace {

struct AxisOptions {
  std::string rig;
  DeviceOptions device;
  std::vector<std::string> axes;
};

Json axis_row(const devices::AxisMove& move, const std::optional<devices::AxisResponse>& response) {
  constexpr double kLeastGain = 0.3;
  const bool moved = response && std::abs(response->gain) > kLeastGain;
  const char* sign = moved ? (response->gain > 0 ? "same" : "opposite") : response ? "did not move" : "not reported";
  return {{"axis", devices::kChannelNames.at(move.channel)},
          {"should", move.expected},
          {"by", move.amount},
          {"reported_sign", sign},
          {"gain", response ? Json(response->gain) : Json()},
          {"lag_ms", moved ? Json(1000 * response->lag_s) : Json()}};
}

Json check_axes(const AxisOptions& options) {
  const rig::Rig rig = rig::load(options.rig);
  const std::vector<devices::AxisMove> moves = devices::axis_moves(rig, options.axes);
  if (devices::Address::parse(options.device.address, rig.device.protocol).protocol == rig::Protocol::kOutSim) {
    throw core::InputError(
        "OutSim carries no positions, so there is no axis to move; use your motion software's own test");
  }
  const auto hardware = devices::connect(options.device.address, rig, options.rig);
  const std::atomic<bool>& interrupted = catch_interrupts();
  if (at_terminal() && !options.device.engage) {
    forget_typing();
    core::inform("The rig will move. With no one on it or near it, press Enter; Ctrl-C parks it.");
    while (!interrupted && !enter_pressed()) {
    }
  }

  realtime::prepare_thread("hadley-rig", realtime::Urgency::kRig);
  realtime::Pacer pacer(realtime::CatchUp::kGently);
  core::inform("Engaging");
  const auto results = devices::test_axes(hardware->rig(), moves,
                                          {.send =
                                               [&](const messages::RigState& command, bool powered) {
                                                 pacer.wait();
                                                 return hardware->send(command, {}, powered);
                                               },
                                           .measured = [&] { return hardware->measured(); },
                                           .interrupted = [&] { return interrupted.load(); }});
  if (const char* fault = hardware->condition().last_fault)
    throw core::RunError("{}: {}", options.device.address, fault);

  Json rows = Json::array();
  for (std::size_t i = 0; i < results.size(); ++i) rows.push_back(axis_row(moves[i], results[i]));
  core::inform(
      "A device cannot tell how it is mounted, so believe your eyes: device.reversed cures a wrong direction.");
  return {{"finished", results.size() == moves.size()}, {"axes", rows}};
}

}  // namespace

void add_rig_test(CLI::App& parent) {
  CLI::App& command =
      *parent.add_subcommand("test", "Move one axis at a time through a tenth of its travel, and measure lag");
  static AxisOptions options;
  command.add_option("rig", options.rig, "A built-in rig or a TOML file")->required();
  options.device.add_to(command)->required();
  command.add_option("--axis", options.axes, "Only these, such as roll,pitch")->delimiter(',')->allow_extra_args(false);
  on_run(command, [] { return check_axes(options); });
}

}  // namespace hadley::cli
