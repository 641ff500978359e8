#include "autonomy/autopilot.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hadley::autonomy {
namespace {

constexpr double kSidewaysShare = 0.18;  // of gravity
constexpr double kCrawl_m_s = 0.3;
constexpr double kReverse_m_s = 0.7;
constexpr int kSegmentsAhead = 30;
// Pure pursuit: curvature = 2 y / L^2, to the point L = kLookAhead * half the wheelbase + kLookAhead_s * speed ahead.
constexpr double kLookAhead = 1.3, kLookAhead_s = 0.6;

int last_driven_point(const messages::Route& route) {
  const auto stop = std::ranges::find(route.speeds_m_s, 0.0);
  return static_cast<int>(stop == route.speeds_m_s.end()
                              ? std::ssize(route.points_m) - 1
                              : std::max<std::ptrdiff_t>(1, stop - route.speeds_m_s.begin() - 1));
}

// It has stalled if in kStall_s it gains neither kProgress_m nor kProgressShare of what it should.
constexpr double kStall_s = 5, kProgress_m = 0.3, kProgressShare = 0.2;
constexpr double kBacking_s = 6, kBackingHalfLengths = 3.5;
// After this many in one place it keeps pushing, and the rover is reported as stuck.
constexpr int kMaxRetries = 6;
constexpr double kOnePlace_m = 25;

}  // namespace

Follower::Follower(const messages::Route& route, const Vec2& heading, const Mobility& mobility)
    : route_(&route), last_point_(last_driven_point(route)) {
  start_stretch(heading, mobility);
}

void Follower::start_stretch(const Vec2& heading, const Mobility& mobility) noexcept {
  segment_ = stretch_end_++;
  must_turn_ = mobility.turns_between(heading, segment_m(segment_));
  gear_ = !must_turn_ && segment_m(segment_).dot(heading) < 0 ? -1 : 1;
  const auto goes_on = [&](const Vec2& before_m, const Vec2& after_m) {
    return after_m.dot(before_m) > 0 && !mobility.turns_between(before_m, after_m);
  };
  while (stretch_end_ < last_point_ && goes_on(segment_m(stretch_end_ - 1), segment_m(stretch_end_))) ++stretch_end_;
}

// The most from which the rover can still slow for every bend ahead.
double Follower::bend_speed_m_s(double sideways_m_s2, double braking_m_s2) const noexcept {
  double speed_squared = 1e6;
  double ahead_m = 0;
  for (int i = segment_ + 1; i < std::min(stretch_end_, segment_ + kSegmentsAhead); ++i) {
    const double length_m = segment_m(i).norm();
    const double curvature = (segment_m(i) - segment_m(i - 1)).norm() / core::square(length_m) + 1e-9;
    speed_squared = std::min(speed_squared, sideways_m_s2 / curvature + 2 * braking_m_s2 * ahead_m);
    ahead_m += length_m;
  }
  return std::sqrt(speed_squared);
}

Guidance Follower::guide(const PlanarState& rover, const Mobility& mobility) noexcept {
  const auto along = [&] {
    return (rover.place_m - point_m(segment_)).dot(segment_m(segment_)) / segment_m(segment_).squaredNorm();
  };
  while (segment_ + 1 < stretch_end_ && along() > 1) ++segment_;
  if (stretch_end_ < last_point_ && along() > 1) start_stretch(gear_ * segment_m(segment_), mobility);
  // The segments are all of one length.
  const double length_m = segment_m(segment_).norm();
  const double progress = segment_ + along();
  remaining_m_ = (last_point_ - progress) * length_m;
  off_route_m_ = (point_m(segment_) + std::clamp(along(), 0.0, 1.0) * segment_m(segment_) - rover.place_m).norm();

  const double look_ahead_m =
      std::max(kLookAhead * mobility.half_length_m, length_m) + kLookAhead_s * std::abs(rover.speed_m_s);
  const double aim = progress + look_ahead_m / length_m;
  // A recorded route may have a segment of no length, which makes `aim` NaN.
  const int aim_segment = static_cast<int>(std::fmin(std::fmax(aim, segment_), stretch_end_ - 1));
  const Vec2 to_aim_m = point_m(aim_segment) + (aim - aim_segment) * segment_m(aim_segment) - rover.place_m;
  const double leftwards_m = rover.heading.x() * to_aim_m.y() - rover.heading.y() * to_aim_m.x();
  if (std::exchange(must_turn_, false)) return {.spot_turn_rad = std::atan2(leftwards_m, rover.heading.dot(to_aim_m))};

  const double braking_m_s2 = mobility.braking_m_s2();
  const std::vector<double>& limits_m_s = route_->speeds_m_s;
  const double cruise_m_s = limits_m_s.empty()
                                ? mobility.cruise_m_s
                                : std::min({mobility.cruise_m_s, limits_m_s[segment_], limits_m_s[segment_ + 1]});
  const double stopping_m_s = std::sqrt(2 * braking_m_s2 * std::max(0.0, (stretch_end_ - progress) * length_m - 1));
  const double safe_m_s = std::min({stopping_m_s, bend_speed_m_s(kSidewaysShare * mobility.gravity_m_s2, braking_m_s2),
                                    gear_ < 0 ? kReverse_m_s : cruise_m_s});
  return {gear_ * std::min(cruise_m_s, std::max(kCrawl_m_s, safe_m_s)),
          2 * leftwards_m / (to_aim_m.squaredNorm() + 1e-9)};
}

void Autopilot::engage() noexcept {
  *this = Autopilot(mobility_);
  request_ = Request::kSoon;
}

void Autopilot::follow(const messages::Route& route, const PlanarState& rover) noexcept {
  if (request_ == Request::kSoon || backing_s_ > 0) return;
  request_ = Request::kNo;
  no_route_ = route.points_m.empty();
  follower_.reset();
  if (route.points_m.size() > 1) follower_.emplace(route, rover.heading, mobility_);
}

std::optional<messages::RouteRequest> Autopilot::take_request(const PlanarState& rover) noexcept {
  if (request_ != Request::kSoon) return std::nullopt;
  request_ = Request::kWaiting;
  return messages::RouteRequest{.from_m = rover.place_m,
                                .heading_rad = std::atan2(rover.heading.y(), rover.heading.x()),
                                .blocked_m = std::exchange(blocked_m_, std::nullopt)};
}

Guidance Autopilot::update(const PlanarState& rover, double elapsed_s) noexcept {
  if (backing_s_ > 0) {
    backing_s_ -= elapsed_s;
    if (backing_s_ <= 0) request_ = Request::kSoon;
    return guidance_;
  }
  if (!follower_) return {};
  // A route is the track of the pivot, which alone moves the way that the rover points.
  guidance_ =
      follower_->guide({rover.place_m + mobility_.pivot_m * rover.heading, rover.heading, rover.speed_m_s}, mobility_);
  const bool lost = follower_->off_route_m() > 2 * mobility_.half_length_m + 0.5 || follower_->remaining_m() < -0.5;
  if (lost) {
    follower_.reset();
    request_ = Request::kSoon;
  } else {
    watch_progress(rover, elapsed_s);
  }
  return guidance_;
}

void Autopilot::watch_progress(const PlanarState& rover, double elapsed_s) noexcept {
  const double gear = guidance_.speed_m_s < 0 ? -1 : 1;
  progress_m_ = std::max(0.0, progress_m_ + gear * rover.speed_m_s * elapsed_s);
  stalled_s_ += elapsed_s;
  if (progress_m_ >= std::min(kProgress_m, kProgressShare * kStall_s * std::abs(guidance_.speed_m_s)))
    progress_m_ = stalled_s_ = 0;
  if (stalled_s_ < kStall_s) return;

  if (retries_ == 0 || (rover.place_m - setback_m_).norm() > kOnePlace_m) {
    setback_m_ = rover.place_m;
    retries_ = 0;
  }
  if (retries_ == kMaxRetries) return;
  ++retries_;
  stalled_s_ = 0;
  blocked_m_ = rover.place_m + gear * mobility_.half_length_m * rover.heading;
  follower_.reset();
  backing_s_ = kBacking_s;
  guidance_ = {-gear * std::min(mobility_.cruise_m_s, kBackingHalfLengths * mobility_.half_length_m / kBacking_s), 0};
}

}  // namespace hadley::autonomy
