#include "cli/rig.hpp"

#include <array>
#include <cmath>

#include "cli/cueing_options.hpp"
#include "cueing/sizing.hpp"
#include "rig/rig.hpp"

namespace hadley::cli {
namespace {

Json describe_rig(const rig::Rig& rig) {
  constexpr std::array kAxes{"x_m", "y_m", "z_m", "roll_deg", "pitch_deg", "yaw_deg"};
  Json reach = Json::array();
  for (int axis = 0; axis < 6; ++axis) {
    const auto to_end = [&](double sign) {
      return std::round(1e3 * (axis < 3 ? 1 : core::degrees(1)) * rig.reach(axis, sign)) / 1e3 + 0.0;
    };
    reach.push_back({{"axis", kAxes.at(axis)}, {"from", to_end(-1)}, {"to", to_end(1)}});
  }
  return {{"description", rig.description}, {"actuators", rig.actuator_names()}, {"reach", reach}};
}

Json size_for_trace(const TraceOption& trace, double fidelity) {
  const cueing::RigSize size = cueing::size_rig(trace.load(), fidelity);
  const auto moves = [](const rig::Pose& peaks) { return Json{{"x", peaks[0]}, {"y", peaks[1]}, {"z", peaks[2]}}; };
  const auto turns = [](const rig::Pose& peaks) {
    return Json{
        {"roll", core::degrees(peaks[3])}, {"pitch", core::degrees(peaks[4])}, {"yaw", core::degrees(peaks[5])}};
  };
  return {{"fidelity", *size.score.fidelity},
          {"error", *size.score.error},
          {"excursion_m", moves(size.excursion)},
          {"speed_m_s", moves(size.speed)},
          {"acceleration_m_s2", moves(size.acceleration)},
          {"angle_deg", turns(size.excursion)},
          {"rate_deg_s", turns(size.speed)},
          {"shaker_excursion_m", moves(size.shaker_excursion)},
          {"three_stage", {{"tilt_rad_s", size.settings.tilt_rad_s}, {"sled_rad_s", *size.settings.sled_rad_s}}}};
}

void add_rig_design(CLI::App& parent) {
  CLI::App& info = *parent.add_subcommand("info", "Show how far a rig can move the driver's head, one axis at a time");
  static std::string name = "hexapod";
  info.add_option("rig", name, "A built-in rig or a TOML file")->capture_default_str();
  on_run(info, [] { return describe_rig(rig::load(name)); });

  CLI::App& size = *parent.add_subcommand("size", "Find the excursion, speed and acceleration that a fidelity needs");
  static TraceOption trace;
  static double fidelity = 0.7;
  trace.add_to(size)->required();
  add_number(size, "--fidelity", fidelity, 0.01, 1, "The share of surge and sway to give");
  on_run(size, [] { return size_for_trace(trace, fidelity); });
}

void add_rig(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("rig", "Size, show or test a motion rig, or play one");
  command.require_subcommand(1);
  add_rig_design(command);
  add_rig_sim(command);
  add_rig_test(command);
}

const Subcommand kRig(add_rig);

}  // namespace
}  // namespace hadley::cli
