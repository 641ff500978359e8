#pragma once

#include <cmath>
#include <vector>

#include "sky/sky.hpp"
#include "terrain/terrain.hpp"

namespace hadley::light {

// A level line over the map. Distances along it count from `from_m`.
struct Ray {
  Vec2 from_m, direction;
  double start_m = 0, end_m = HUGE_VAL;
};

// Ground under a ray.
struct Crest {
  double distance_m = 0, height_m = 0;
};

// What stands highest along a ray, seen from an eye.
struct Skyline {
  double slope = 0;  // the tangent of its elevation
  double distance_m = 0;
};

// All the known ground round a map, on a round planet, for what it hides. It is held as nested grids, each twice as
// coarse as the last. Invented ground, rocks and vehicles hide nothing. Past the known ground lies a bare sphere, level
// with its lowest point.
//
// It never changes. The noexcept queries do not allocate or lock, and so suit the tick. A `height_m` is above the
// ground, and a disc is as the map's centre sees it.
class Relief {
 public:
  // The finest grid covers `focus_m`.
  Relief(const terrain::Terrain& terrain, const Box2& focus_m);

  double radius_m() const noexcept { return radius_m_; }
  double ground_m(const Vec2& place_m) const noexcept;
  // From the map's centre to the planet's up at a place.
  Quat tilt_at(const Vec2& place_m) const noexcept;
  sky::Disc seen_from(const sky::Disc& disc, const Vec2& place_m) const noexcept;

  double horizon_rad(const Vec2& place_m, double height_m, double heading_rad) const noexcept;
  // Of the disc's area, from 0 to 1.
  double share_in_view(const sky::Disc& disc, const Vec2& place_m, double height_m) const noexcept;
  bool in_sight(const Vec2& from_m, double from_height_m, const Vec2& to_m, double to_height_m) const noexcept;

  // `eye_m` is the eye's z. Nothing is looked for below `least`, which is the result if nothing stands higher.
  Skyline skyline(const Ray& ray, double eye_m, const Skyline& least) const noexcept;
  Skyline bare_skyline(double eye_m) const noexcept;
  double slope_to(const Crest& crest, double eye_m) const noexcept;
  // The known ground under a ray, from near to far.
  void profile(const Ray& ray, std::vector<Crest>& crests) const;

 private:
  struct Level {
    terrain::Grid grid;
    std::vector<float> heights_m;  // NaN where the ground is invented
    double highest_m = -HUGE_VAL;
  };

  void add_level(const terrain::Terrain& terrain, const terrain::Grid& grid);
  // Calls `visit(level, part)` for the parts of a ray in order, each with the finest level that holds it.
  void split(const Ray& ray, const auto& visit) const;
  static void march(const Level& level, const Ray& ray, const auto& visit);

  double radius_m_;
  double lowest_m_ = HUGE_VAL;
  std::vector<Level> levels_;  // the finest first
};

// Exact on a sphere, with the distance measured in the stereographic projection round the eye.
inline double Relief::slope_to(const Crest& crest, double eye_m) const noexcept {
  const double half_turn = crest.distance_m / (2 * radius_m_);
  const double rise_m = crest.height_m - eye_m - core::square(half_turn) * (2 * radius_m_ + crest.height_m + eye_m);
  return rise_m / (2 * half_turn * (radius_m_ + crest.height_m));
}

}  // namespace hadley::light
