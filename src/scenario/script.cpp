#include <algorithm>
#include <cmath>

#include "scenario/setup.hpp"

namespace hadley::scenario {
namespace {

constexpr messages::Tick kTicksPerRampStep = 10;

void add_script(const drive::DriverSettings& driver, int vehicle, std::vector<messages::TimedCommand>& commands) {
  const auto drive = [&](messages::Tick tick, double speed_m_s, double steer) {
    commands.push_back({tick, {messages::CommandKind::kDrive, messages::Source::kScript, vehicle, {speed_m_s, steer}}});
  };
  for (std::size_t i = 0; i < driver.script.size(); ++i) {
    const std::vector<double>& row = driver.script[i];
    const std::vector<double>& next = driver.script[std::min(i + 1, driver.script.size() - 1)];
    const messages::Tick first = messages::tick_at(row[0]), last = messages::tick_at(next[0]);
    drive(first, row[1], row[2]);
    if (!driver.script_ramps || (row[1] == next[1] && row[2] == next[2])) continue;
    for (messages::Tick tick = first + kTicksPerRampStep; tick < last; tick += kTicksPerRampStep) {
      const double share = static_cast<double>(tick - first) / static_cast<double>(last - first);
      drive(tick, std::lerp(row[1], next[1], share), std::lerp(row[2], next[2], share));
    }
  }
}

}  // namespace

std::vector<messages::TimedCommand> scripted_commands(const Scenario& scenario) {
  std::vector<messages::TimedCommand> commands;
  for (int vehicle = 0; vehicle < std::ssize(scenario.vehicles); ++vehicle) {
    const drive::DriverSettings& driver = scenario.vehicles[vehicle].driver;
    for (const drive::Order& order : driver.orders) {
      commands.push_back({messages::tick_at(order.time_s), order.command(vehicle)});
    }
    if (driver.kind == messages::Mode::kScript) add_script(driver, vehicle, commands);
  }
  std::ranges::stable_sort(commands, {}, &messages::TimedCommand::tick);
  return commands;
}

}  // namespace hadley::scenario
