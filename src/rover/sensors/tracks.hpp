#pragma once

#include <limits>

#include "sensors/rut_copy.hpp"

namespace hadley::sensors {

// How ruts look: their square cells are smoothed, their edges crumble, and the floor has a tread. For one thread.
class Tracks {
 public:
  struct Print {
    Eigen::Vector2f slope = Eigen::Vector2f::Zero();
    float share = 0;  // 1 on the floor, and 0 outside
  };

  explicit Tracks(const RutCopy* ruts) : ruts_(ruts) {}

  // For a sample that is `width_m` wide.
  Print print_at(const Vec2& place_m, float width_m) { return near(place_m) ? find_print(place_m, width_m) : Print{}; }
  // Whether a rut's wall hides a light from its floor.
  bool shades(const Vec2& place_m, const Eigen::Vector3f& to_light) const {
    return near(place_m) && find_shade(place_m, to_light);
  }

 private:
  struct Depth {
    double depth_m;
    Vec2 slope;
  };
  // The line that a rut follows near a place.
  struct Course {
    Vec2 node = Vec2::Constant(std::numeric_limits<double>::infinity());
    Vec2 middle_m, along;
  };

  bool near(const Vec2& place_m) const { return ruts_ != nullptr && ruts_->may_hold(place_m); }
  Print find_print(const Vec2& place_m, float width_m);
  bool find_shade(const Vec2& place_m, const Eigen::Vector3f& to_light) const;
  Vec2 crumbled(const Vec2& place_m) const;
  Depth depth_at(const Vec2& place_m) const;
  const Course& course_near(const Vec2& place_m);

  const RutCopy* ruts_;
  Course last_;
};

}  // namespace hadley::sensors
