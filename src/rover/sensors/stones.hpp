#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/random.hpp"
#include "sensors/embree.hpp"
#include "terrain/rocks.hpp"

namespace hadley::sensors {

// A camera's surface departs from the wheels' by no more than this, as high up as a wheel can reach.
inline constexpr double kMostUnfelt_m = 0.03;

// Rocks and pebbles as the cameras see them: the wheels' hulls, weathered, on fillets of soil. Each is one of Embree's
// grids, whose rows run round it, from its top to the ground.
class Stones {
 public:
  using Ground = std::function<double(const Vec2& place_m)>;
  struct Point {
    Vec3f normal;
    float bare;  // 1 for clean stone, and 0 for the soil that covers it
  };

  explicit Stones(const Vec3& origin_m) : origin_m_(origin_m) {}

  // With `sides` faces round it. Without a `ground` it has no fillet.
  void add_rock(const terrain::Rock& rock, int sides, const Ground& ground);
  void add_pebble(const Vec3& foot_m, double diameter_m, core::RandomStream& random);
  // Once, when all are added.
  void attach_to(RTCDevice device, RTCScene scene);

  // The arguments are those of Embree's hit.
  Point at(unsigned stone, float u, float v) const;
  // Its tag, or 0 on a pebble or a fillet, which count as ground.
  std::uint32_t rock_at(unsigned stone, float v) const {
    return v < stones_[stone].fillet_from ? stones_[stone].tag : 0;
  }
  // As a multiple of the soil's.
  float albedo(unsigned stone) const { return stones_[stone].albedo; }

 private:
  struct Stone {
    RTCGrid grid;
    std::uint32_t tag;
    float albedo, fillet_from;
  };
  using Packed = Eigen::Array<std::int8_t, 4, 1>;

  // `vertex(side, row)` gives a place in the world, and how bare the stone is there.
  void add(int sides, int rows, Stone stone, const auto& vertex);

  Vec3 origin_m_;
  std::vector<Stone> stones_;
  std::vector<Vec3f> vertices_m_;
  std::vector<Packed> points_;
};

}  // namespace hadley::sensors
