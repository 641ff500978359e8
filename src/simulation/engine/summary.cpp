#include "engine/summary.hpp"

#include <nlohmann/json.hpp>

#include "core/hash.hpp"

namespace hadley::engine {
namespace {

// Null for a rover that has gone nowhere.
nlohmann::ordered_json energy_wh_per_km(const messages::Totals& totals) {
  constexpr double kShortest_m = 0.01;
  if (totals.distance_m < kShortest_m) return nullptr;
  return 1000 * totals.energy_wh / totals.distance_m;
}

}  // namespace

void add_mishaps(nlohmann::ordered_json& json, const RunSummary& summary) {
  if (summary.lost_messages > 0) json["lost_messages"] = summary.lost_messages;
  if (summary.lost_commands > 0) json["lost_commands"] = summary.lost_commands;
  if (summary.device) json["device"] = to_json(*summary.device);
  if (!summary.unwritten.empty()) json["unwritten"] = summary.unwritten;
}

nlohmann::ordered_json to_json(const devices::Condition& device) {
  const auto text = [](const char* fault) {
    return fault != nullptr ? nlohmann::ordered_json(fault) : nlohmann::ordered_json();
  };
  return {{"parked", device.parked},
          {"faults", device.faults},
          {"fault", text(device.fault)},
          {"last_fault", text(device.last_fault)}};
}

nlohmann::ordered_json to_json(const Summary& summary) {
  const messages::Totals& totals = summary.final.totals;
  const Vec3& place_m = summary.final.pose.position_m;
  nlohmann::ordered_json json{
      {"outcome", messages::name_of(summary.outcome)},
      {"sim_s", summary.sim_s},
      {"wall_s", summary.wall_s},
      {"distance_m", totals.distance_m},
      {"final",
       {{"x_m", place_m.x()},
        {"y_m", place_m.y()},
        {"z_m", place_m.z()},
        {"yaw_deg", core::degrees(core::roll_pitch_yaw(summary.final.pose.orientation).z())},
        {"speed_m_s", summary.final.velocity_B_m_s.norm()}}},
      {"mean_slip", totals.mean_slip},
      {"mean_sinkage_m", totals.mean_sinkage_m},
      {"peak_torque_n_m", summary.peak_torque_n_m},
      {"rms_torque_n_m", summary.rms_torque_n_m},
      {"energy_wh", totals.energy_wh},
      {"energy_range_wh", summary.energy_range_wh ? nlohmann::ordered_json(*summary.energy_range_wh) : nullptr},
      {"energy_wh_per_km", energy_wh_per_km(totals)},
      {"energy_by_use_wh",
       {{"driving", totals.driving_wh},
        {"idling", totals.idling_wh},
        {"heating", totals.heating_wh},
        {"lamps", totals.lamps_wh},
        {"stations", totals.stations_wh}}},
      {"solar_wh", totals.solar_wh},
      {"battery_share", summary.final.battery_share},
      {"min_battery_share", totals.min_battery_share},
      {"tilt_rms_deg", core::degrees(totals.tilt_rms_rad)},
      {"state_hash", core::to_hex(summary.state_hash)},
      {"tick_us", to_json(summary.tick)},
      {"overruns", summary.overruns},
      {"motion", {{"max_leg_use", summary.max_leg_use}, {"algorithm", cueing::name_of(summary.algorithm)}}},
  };
  for (const auto& [key, value] :
       {std::pair("error", summary.cues.error), std::pair("fidelity", summary.cues.fidelity),
        std::pair("heave_error", summary.cues.heave_error), std::pair("rate_error", summary.cues.rate_error)}) {
    if (value) json["motion"][key] = *value;
  }
  if (summary.linked) json["link"] = {{"lost_s", totals.link_lost_s}, {"lost_m", totals.link_lost_m}};
  if (summary.lateness) json["lateness_us"] = to_json(*summary.lateness);
  if (!summary.reason.empty()) json["reason"] = summary.reason;
  if (const auto [scans, late_scans, pairs, late_pairs, pictures, late_pictures] = summary.sensors;
      scans + late_scans + pairs + late_pairs + pictures + late_pictures > 0) {
    json["sensors"] = {
        {"scans", scans}, {"dropped_scans", late_scans}, {"stereo_pairs", pairs}, {"dropped_stereo_pairs", late_pairs}};
    if (pictures + late_pictures > 0)
      json["sensors"].update({{"pictures", pictures}, {"dropped_pictures", late_pictures}});
  }
  add_mishaps(json, summary);
  json["assumed"] = summary.assumed;
  json["warnings"] = summary.warnings;
  return json;
}

}  // namespace hadley::engine
