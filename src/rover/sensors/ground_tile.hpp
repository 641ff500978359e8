#pragma once

#include <compare>
#include <optional>
#include <vector>

#include "sensors/embree.hpp"
#include "sensors/plan.hpp"
#include "sensors/stones.hpp"
#include "terrain/features.hpp"
#include "terrain/ground.hpp"

namespace hadley::sensors {

// A square of a quadtree over the ground, whose smallest squares are the wheels' tiles.
struct TileKey {
  int level = 0, column = 0, row = 0;
  bool fine = false;       // it is the wheels' own surface, with every rock
  int pebble_octaves = 0;  // below the smallest rock

  double size_m() const { return terrain::kTileSize_m * (1 << level); }
  Box2 area_m() const { return {size_m() * Vec2(column, row), size_m() * Vec2(column + 1, row + 1)}; }
  auto operator<=>(const TileKey&) const = default;
};

// A lidar meets the rocks' bare hulls. A camera meets Stones, and needs to know how the soil looks.
enum class Viewer { kLidar, kCamera };

// The tiles that cover the ground within `reach_m` of a place: fine ones out to `detail_m`, and beyond that ever
// coarser, so that a cell stays under a degree wide. Pebbles reach to `pebbles_to_m`.
std::vector<TileKey> tiles_round(const Vec2& place_m, double detail_m, double reach_m, double pebbles_to_m);

// The ground and the rocks of a tile, as an Embree scene round `origin_m`, so that floats are exact enough.
class GroundTile {
 public:
  static constexpr unsigned kGroundGeometry = 0;

  // If it is one of the far ones, it falls away by `bend_per_m` times the square of the distance from its origin.
  GroundTile(RTCDevice device, const Plan& plan, TileKey key, double bend_per_m, Viewer viewer);

  RTCScene scene() const { return scene_.get(); }
  const Vec3& origin_m() const { return origin_m_; }
  bool fine() const { return fine_; }
  double bend_per_m() const { return bend_per_m_; }
  // Of the very triangles that rays meet.
  double height_m(const Vec2& place_m) const;

  // For a camera. It is smooth from cell to cell, and from tile to tile.
  struct Soil {
    Eigen::Vector2f slope;
    float albedo, roughness;  // as multiples of the usual
  };
  Soil soil_at(const Vec2& place_m) const;
  const std::optional<Stones>& stones() const { return stones_; }

 private:
  struct CellRef {
    int node;  // the one to the south-west
    Eigen::Vector2f share;
  };

  void attach_ground(RTCDevice device);
  void describe_soil(const Plan& plan, const terrain::Grid& grid);
  void add_rocks(const terrain::Terrain& terrain, std::span<const terrain::Rock> rocks);
  void add_pebbles(const Plan& plan, TileKey key);
  CellRef locate(const Vec2& place_m) const;

  bool fine_;
  int side_;  // in nodes, with one more all round
  double cell_m_, bend_per_m_;
  Vec3 origin_m_;
  std::vector<float> above_origin_m_;
  std::vector<Eigen::Array4f> soils_;  // a Soil for each node
  std::optional<Stones> stones_;
  SceneHandle scene_;
};

}  // namespace hadley::sensors
