#pragma once

#include <cstddef>
#include <vector>

#include "core/geometry.hpp"

// Any number of samples, in bounded memory, reduced to what a picture can show. Samples that are not finite are
// dropped.
namespace hadley::scoring {

// Whether a point is finite, and near enough to the origin to be on a map. A damaged recording may hold any other.
inline bool is_plausible(const Vec2& point_m) { return point_m.norm() < 1e8; }

// A signal's lowest and highest sample in each bucket of time, so that no spike is lost.
class Envelope {
 public:
  void add(double time_s, double value);
  std::vector<Vec2> points() const;

 private:
  struct Bucket {
    Vec2 lowest, highest;
    void include(const Bucket& other);
  };
  void append(const Bucket& bucket);

  // Equal spans of time, not of samples: a parked rover's are minutes apart.
  std::vector<Bucket> buckets_;
  double start_s_ = 0, bucket_s_ = 1e-4;
};

// A path's points, about evenly spaced along it, with its two ends.
class Track {
 public:
  void add(const Vec2& point_m, double time_s = 0);
  std::vector<Vec2> points_m() const;
  // The last point kept by then.
  Vec2 place_at_m(double time_s) const;

 private:
  std::vector<Vec2> kept_m_;
  std::vector<double> times_s_;
  Vec2 last_m_ = Vec2::Zero();
  double spacing_m_ = 0.02;
};

}  // namespace hadley::scoring
