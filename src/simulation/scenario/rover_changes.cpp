#include "scenario/rover_changes.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/idle_keys.hpp"
#include "core/text.hpp"
#include "core/values.hpp"
#include "vehicle/changes.hpp"

namespace hadley::scenario {
namespace {

using core::Value;

std::string rover_table(std::size_t vehicle) { return key_prefix(vehicle) + "rover."; }

// Whether a key within [rover] is one of the rover's file, or is most like one. The flag `levelling` is the scenario's,
// and the table of that name the rover's.
bool is_of_model(const std::string& name, bool is_table) {
  if (name == "levelling") return is_table;
  static const std::vector<std::string> all = [] {
    std::vector<std::string> names = urdf::changeable_tables();
    for (const core::KeyDescription& key : core::describe<drive::RoverSettings>()) names.push_back(key.key);
    return names;
  }();
  const std::string meant = std::ranges::count(all, name) > 0 ? name : *core::nearest_word(name, all);
  return meant != "levelling" && std::ranges::count(urdf::changeable_tables(), meant) > 0;
}

// Without writing the document out, which is slow for a long script.
bool may_change_model(const core::Document& document, const std::string& table) {
  static const std::vector<std::string> keys = [] {
    std::vector<std::string> names = urdf::changeable_tables();
    std::erase(names, "levelling");
    for (const core::KeyDescription& key : core::describe<vehicle::RoverFile>()) {
      if (key.key.starts_with("levelling.")) names.push_back(key.key);
    }
    names.emplace_back("changes");
    return names;
  }();
  return std::ranges::any_of(keys, [&](const std::string& key) { return document.has(table + key); });
}

// Moves each vehicle's changes from the document to the end of its list.
void take_changes(core::Document& document, std::map<std::size_t, Value>& lists) {
  std::optional<Value> root;
  for (std::size_t vehicle = 0; vehicle == 0 || document.has(fmt::format("others.{}", vehicle - 1)); ++vehicle) {
    if (vehicle == messages::kMaxVehicles) return;
    if (!may_change_model(document, rover_table(vehicle))) continue;
    if (!root) root = Value::parse(document.text(), document.origin());
    const Value* others = root->find("others");
    if (vehicle > 0 && others->kind != Value::Kind::kList) return;
    std::vector<Value>& list = lists[vehicle].items;
    for (const Value& entry : (vehicle == 0 ? *root : others->items[vehicle - 1]).find("rover")->items) {
      if (entry.key == "changes" && entry.kind == Value::Kind::kList) {
        list.insert(list.end(), entry.items.begin(), entry.items.end());
      } else if (is_of_model(entry.key, entry.kind == Value::Kind::kTable)) {
        for (const vehicle::Change& change : vehicle::changes_in(entry)) {
          list.push_back({.kind = Value::Kind::kText, .text = change.assignment()});
        }
      } else {
        continue;
      }
      document.erase(rover_table(vehicle) + entry.key);
    }
  }
}

// The vehicle whose model an override changes, if any.
std::optional<std::size_t> vehicle_changed_by(const std::string& assignment) {
  const std::string key = core::key_of(assignment);
  for (std::size_t vehicle = 0; vehicle < messages::kMaxVehicles; ++vehicle) {
    if (!key.starts_with(rover_table(vehicle))) continue;
    const std::string within = key.substr(rover_table(vehicle).size());
    const bool is_table = within.find('.') != std::string::npos ||
                          core::trimmed(assignment.substr(assignment.find('=') + 1)).starts_with('{');
    if (is_of_model(within.substr(0, within.find('.')), is_table)) return vehicle;
  }
  return std::nullopt;
}

}  // namespace

void set_with_rover_changes(core::Document& document, const std::vector<std::string>& overrides) {
  std::map<std::size_t, Value> lists;
  take_changes(document, lists);
  for (const std::string& assignment : overrides) {
    if (const std::optional<std::size_t> vehicle = vehicle_changed_by(assignment)) {
      const std::string change(core::trimmed(assignment).substr(rover_table(*vehicle).size()));
      lists[*vehicle].items.push_back({.kind = Value::Kind::kText, .text = change});
    } else {
      document.set(assignment);
    }
  }
  // An override may have been a whole table.
  take_changes(document, lists);
  for (auto& [vehicle, list] : lists) {
    if (vehicle > 0 && !document.has(fmt::format("others.{}", vehicle - 1))) {
      throw core::InputError("--set: the scenario has no others.{}; the first of [[others]] is 0", vehicle - 1);
    }
    list.kind = Value::Kind::kList;
    document.set(fmt::format("{}changes={}", rover_table(vehicle), list.toml()));
  }
}

core::Document open_rover(const Scenario& scenario, std::size_t vehicle) {
  const drive::RoverSettings& rover = scenario.vehicles.at(vehicle).rover;
  vehicle::Changes changes;
  for (const std::string& assignment : rover.changes) {
    const bool overridden =
        std::ranges::count(scenario.overrides, rover_table(vehicle) + core::key_of(assignment), core::key_of) > 0;
    std::ranges::move(vehicle::changes_in(assignment, overridden ? "--set" : "the scenario " + scenario.title),
                      std::back_inserter(changes));
  }
  return urdf::open_rover(rover.model, scenario.model_access, changes);
}

}  // namespace hadley::scenario
