#include "report/errand.hpp"

namespace hadley::report {

bool Errand::is_kept_at(double time_s) {
  for (; !commands_.empty() && commands_.front().tick < messages::tick_at(time_s); commands_ = commands_.subspan(1)) {
    heed(commands_.front().command);
  }
  return kept_;
}

void Errand::heed(const messages::Command& command) {
  constexpr double kTapError_m = 2;  // of a finger on the map
  const bool home = command.kind == messages::CommandKind::kReturnToBase;
  if (command.vehicle != 0 || (!home && command.kind != messages::CommandKind::kGoTo)) return;
  const Vec2 place_m(command.values[0], command.values[1]);
  if (command.source == messages::Source::kEvent) {
    has_goal_ = true;
    homeward_ = home;
    goal_m_ = home ? std::nullopt : std::optional(place_m);
  }
  kept_ = !has_goal_ || (home ? homeward_ : goal_m_ && (place_m - *goal_m_).norm() <= kTapError_m);
}

}  // namespace hadley::report
