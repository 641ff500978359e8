#pragma once

#include <optional>

#include "autonomy/mobility.hpp"
#include "messages/command.hpp"
#include "messages/simulation.hpp"

namespace hadley::autonomy {

struct PlanarState {
  Vec2 place_m;
  Vec2 heading;
  double speed_m_s;  // forwards
};

struct Guidance {
  double speed_m_s = 0;
  double curvature_per_m = 0;  // leftwards, whichever way the rover is going
  double spot_turn_rad = 0;    // leftwards; given once, and to be made before the next guidance
};

// Steers along a route by pure pursuit, changes gear where the route doubles back, and turns on the spot at its sharp
// corners. It never allocates.
class Follower {
 public:
  // `route` has at least two points, and outlives the follower.
  Follower(const messages::Route& route, const Vec2& heading, const Mobility& mobility);

  Guidance guide(const PlanarState& rover, const Mobility& mobility) noexcept;

  int passed_point() const { return segment_; }
  double off_route_m() const { return off_route_m_; }
  double remaining_m() const { return remaining_m_; }

 private:
  Vec2 point_m(int index) const { return route_->points_m[index]; }
  Vec2 segment_m(int index) const { return point_m(index + 1) - point_m(index); }
  void start_stretch(const Vec2& heading, const Mobility& mobility) noexcept;
  double bend_speed_m_s(double sideways_m_s2, double braking_m_s2) const noexcept;

  const messages::Route* route_;
  int last_point_;  // that is to be driven
  int segment_ = 0;
  int stretch_end_ = 0;  // the point where the rover next stops to change gear or to turn, or the last
  int gear_ = 1;
  bool must_turn_ = false;
  double off_route_m_ = 0, remaining_m_ = 0;
};

// Follows routes, asks for new ones, and backs away from whatever stops the rover. It runs in the tick.
class Autopilot {
 public:
  explicit Autopilot(const Mobility& mobility) : mobility_(mobility) {}

  // Forgets any route, and asks for one.
  void engage() noexcept;
  // The answer to a request, or a better route. It is ignored only while the autopilot has none, and is about to ask.
  void follow(const messages::Route& route, const PlanarState& rover) noexcept;
  void set_cruise(double speed_m_s) noexcept { mobility_.cruise_m_s = speed_m_s; }
  Guidance update(const PlanarState& rover, double elapsed_s) noexcept;

  // Each request is given once. The caller adds the vehicle and the goal.
  std::optional<messages::RouteRequest> take_request(const PlanarState& rover) noexcept;
  int route_point() const { return follower_ ? follower_->passed_point() : -1; }
  bool has_no_route() const { return no_route_; }

 private:
  enum class Request { kNo, kSoon, kWaiting };

  void watch_progress(const PlanarState& rover, double elapsed_s) noexcept;

  Mobility mobility_;
  std::optional<Follower> follower_;
  Guidance guidance_;
  Request request_ = Request::kNo;
  bool no_route_ = false;
  std::optional<Vec2> blocked_m_;
  Vec2 setback_m_ = Vec2::Zero();  // where the present run of retries began
  int retries_ = 0;
  double progress_m_ = 0, stalled_s_ = 0, backing_s_ = 0;
};

}  // namespace hadley::autonomy
