#pragma once

#include <cstdint>
#include <vector>

#include "terrain/ruts.hpp"

namespace hadley::sensors {

// The sensors' own ruts. Nearly every ray lands far from any, and `may_hold` says so at a glance.
class RutCopy {
 public:
  explicit RutCopy(double cell_m) : ruts_(cell_m) {}

  void apply(const terrain::Ruts::Patch& patch) {
    if (patch.index >= std::ssize(areas_m_)) areas_m_.resize(patch.index + 1);
    count(areas_m_[patch.index], -1);
    count(areas_m_[patch.index] = ruts_.area_m(patch), 1);
    ruts_.apply(patch);
  }

  double cell_m() const { return ruts_.cell_m(); }
  double depth_m(const Vec2& place_m) const { return ruts_.depth_m(place_m); }
  bool may_hold(const Vec2& place_m) const { return counts_[slot(metre_of(place_m.x()), metre_of(place_m.y()))] > 0; }

 private:
  static constexpr std::uint64_t kSide_m = 256;

  // Made positive, so that the cast rounds down.
  static std::int64_t metre_of(double along_m) { return static_cast<std::int64_t>(along_m + 0x1p30); }
  static std::size_t slot(std::uint64_t x, std::uint64_t y) { return y % kSide_m * kSide_m + x % kSide_m; }

  void count(const Box2& area_m, int change) {
    if (area_m.isEmpty()) return;
    for (std::int64_t y = metre_of(area_m.min().y()); y <= metre_of(area_m.max().y()); ++y) {
      for (std::int64_t x = metre_of(area_m.min().x()); x <= metre_of(area_m.max().x()); ++x) {
        counts_[slot(x, y)] += change;
      }
    }
  }

  terrain::Ruts ruts_;
  std::vector<Box2> areas_m_;                                      // of each square of the pool
  std::vector<int> counts_ = std::vector<int>(kSide_m * kSide_m);  // of those on each square metre, wrapping round
};

}  // namespace hadley::sensors
