#pragma once

#include <optional>
#include <span>
#include <utility>

#include "messages/command.hpp"

namespace hadley::report {

// Whether the first rover is bound for the goal that its scenario or an event set, or for another that its driver
// chose.
class Errand {
 public:
  // `goal_m` is none for a route of waypoints, which a new goal cuts short.
  Errand(bool has_goal, std::optional<Vec2> goal_m, std::span<const messages::TimedCommand> commands)
      : commands_(commands), goal_m_(std::move(goal_m)), has_goal_(has_goal) {}

  // Times must not decrease.
  bool is_kept_at(double time_s);

 private:
  void heed(const messages::Command& command);

  std::span<const messages::TimedCommand> commands_;  // still to come
  std::optional<Vec2> goal_m_;
  bool has_goal_, homeward_ = false, kept_ = true;
};

}  // namespace hadley::report
