#include "vehicle/assumed.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "soil/accuracy.hpp"

namespace hadley::vehicle {
namespace {

struct Setting {
  std::string_view key;
  std::string value;
};

std::vector<Setting> significant_settings(const RoverFile& file) {
  const auto rounded = [](double value) { return fmt::format("{:.4g}", value); };
  return {{"motors.torque_n_m", rounded(file.motors.torque_n_m)},
          {"motors.power_w", rounded(file.motors.power_w)},
          {"motors.efficiency", rounded(file.motors.efficiency)},
          {"motors.brake_torque_n_m", rounded(file.motors.brake_torque_n_m)},
          {"motors.top_speed_m_s", rounded(file.motors.top_speed_m_s)},
          {"motors.acceleration_m_s2", rounded(file.motors.acceleration_m_s2)},
          {"motors.braking_m_s2", rounded(file.motors.braking_m_s2)},
          {"steering.mode", steering_mode_names()[static_cast<std::size_t>(file.steering.mode)]},
          {"steering.turning_radius_m", rounded(file.steering.turning_radius_m)},
          {"steering.rate_deg_s", rounded(core::degrees(file.steering.rate_rad_s))},
          {"battery.capacity_wh", fmt::format("{:.6g}", file.battery.capacity_wh)},
          {"grousers.height_m", rounded(file.grousers.height_m)}};
}

}  // namespace

std::vector<std::string_view> significant_equipment() {
  std::vector<std::string_view> keys;
  std::ranges::transform(significant_settings({}), std::back_inserter(keys), &Setting::key);
  return keys;
}

std::vector<std::string_view> equipment_left_out(const core::Document& document) {
  std::vector<std::string_view> keys = significant_equipment();
  std::erase_if(keys, [&](std::string_view key) { return document.has(key); });
  return keys;
}

void assume_equipment(std::span<const std::string_view> keys, RoverFile& file) {
  std::map<std::string_view, std::vector<std::string>> tables;
  for (const auto& [key, value] : significant_settings(file)) {
    if (std::ranges::find(keys, key) == keys.end()) continue;
    const std::size_t dot = key.find('.');
    tables[key.substr(0, dot)].push_back(fmt::format("{} = {}", key.substr(dot + 1), value));
  }
  for (const auto& [table, values] : tables) {
    file.assumed.push_back(fmt::format("{}: {}", table, fmt::join(values, ", ")));
  }
}

std::optional<std::string> beyond_checks(const Rover& rover, const soil::Soil& soil, double gravity_m_s2) {
  for (const RoverWheel& wheel : rover.wheels) {
    if (auto stretch = soil::beyond_checks(soil, wheel.tyre, wheel.mass.carried_kg * gravity_m_s2, gravity_m_s2))
      return stretch;
  }
  return std::nullopt;
}

}  // namespace hadley::vehicle
