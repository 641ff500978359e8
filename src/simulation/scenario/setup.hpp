#pragma once

#include <optional>
#include <vector>

#include "drive/plan.hpp"
#include "messages/command.hpp"
#include "rig/rig.hpp"
#include "scenario/scenario.hpp"
#include "scenario/script.hpp"
#include "sensors/plan.hpp"

namespace hadley::scenario {

// A scenario with its terrain, soils, rovers and rig loaded: all that a session needs.
struct Setup {
  Scenario scenario;
  drive::Plan plan;
  sensors::Plan sensors;
  std::optional<rig::Rig> rig;  // none with cueing off
  messages::RunInfo info;
  std::vector<Vec2> best_route_m;  // empty without a corridor
};

Setup set_up(Scenario scenario);
// For a caller that puts the first rover down where it likes, and then drives it by commands: no start is searched for,
// and there is no cueing and nothing to pass.
Setup set_up_to_steer(Scenario scenario);

}  // namespace hadley::scenario
