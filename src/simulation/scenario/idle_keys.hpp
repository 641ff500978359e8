#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/idle_keys.hpp"
#include "scenario/scenario.hpp"

// Keys that would have no effect. An override of one is refused. A file may hold them, since it may be run in many
// ways, and its own choice then stands.
namespace hadley::scenario {

// How a scenario is run, which decides what can happen in it.
enum class Use { kAny, kCockpit, kRealTime, kHeadless, kStepped, kMission, kDataset };

// It may open the rover and the feature tree, if an override depends on them.
std::vector<core::IdleKey> idle_keys(const Scenario& scenario, Use use);

void refuse_idle_overrides(const Scenario& scenario, Use use);
// As `load`, and refuses them.
Scenario load_for(Use use, const std::string& name, const std::vector<std::string>& overrides, const std::string& dem,
                  std::vector<std::filesystem::path> package_paths = {});
// For overrides that are shared with other runs, in which they may take effect.
void warn_of_idle_overrides(const Scenario& scenario, Use use);
// Of the keys that a file's own choices leave idle.
void warn_of_contradictions(const Scenario& scenario);

}  // namespace hadley::scenario
