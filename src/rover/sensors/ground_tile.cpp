#include "sensors/ground_tile.hpp"

#include <algorithm>
#include <array>

#include "sensors/regolith.hpp"

namespace hadley::sensors {
namespace {

constexpr int kLowestTopLevel = 9;
// Smaller tiles lie within about 500 m, and are as flat as the wheels' world.
constexpr int kFirstBentLevel = 5;
constexpr int kCoarseCells = 64;
// Looking for rocks over a wider tile would cost more than the few that can be seen from so far.
constexpr int kTopLevelWithRocks = 4;
// A skirt hangs from each tile's edge, and closes the gap to a neighbour with other cells. It flares a little, so that
// not even a plumb ray finds a crack.
constexpr float kSkirtDropCells = 6, kSkirtFlareCells = 0.01F;

constexpr double kSmallPebbleReach = 0.4;  // as a share of the larger ones'
// Pebbles carry on the rocks' size law, and clods make them this many times as common.
constexpr double kPebblesPerLaw = 2, kMostPebbleScale = 3;
constexpr double kRockFace_m = 0.03;
constexpr int kFewestRockSides = 9, kMostRockSides = 150, kMostRockFaces = 60'000;

// The size of the finest mottle of each kind, and how much it varies the albedo or the roughness. Chosen by eye.
constexpr double kPatch_m = 0.21, kRegion_m = 11, kDrift_m = 0.13;
constexpr float kPatchAlbedo = 0.045F, kRegionAlbedo = 0.06F, kDriftRoughness = 0.27F;
// A fresh crater is brighter and rougher, out to the end of its ejecta.
constexpr float kFreshAlbedo = 0.3F, kFreshRoughness = 0.7F;

void gather_tiles(TileKey key, const Vec2& place_m, double detail_m, double reach_m, std::vector<TileKey>& tiles) {
  const double distance_m = key.area_m().exteriorDistance(place_m);
  if (distance_m > reach_m) return;
  if (key.level == 0 || distance_m > std::max(detail_m, key.size_m())) {
    key.fine = distance_m <= detail_m;
    tiles.push_back(key);
    return;
  }
  for (int quarter = 0; quarter < 4; ++quarter) {
    gather_tiles({key.level - 1, 2 * key.column + quarter % 2, 2 * key.row + quarter / 2}, place_m, detail_m, reach_m,
                 tiles);
  }
}

}  // namespace

std::vector<TileKey> tiles_round(const Vec2& place_m, double detail_m, double reach_m, double pebbles_to_m) {
  int top = kLowestTopLevel;
  while (TileKey{top}.size_m() < reach_m) ++top;
  const Eigen::Vector2i middle = (place_m / TileKey{top}.size_m()).array().floor().cast<int>();
  std::vector<TileKey> tiles;
  for (int i = 0; i < 9; ++i) {
    gather_tiles({top, middle.x() + i % 3 - 1, middle.y() + i / 3 - 1}, place_m, detail_m, reach_m, tiles);
  }
  for (TileKey& key : tiles) {
    const double distance_m = key.area_m().exteriorDistance(place_m);
    if (key.fine && distance_m < pebbles_to_m)
      key.pebble_octaves = distance_m < kSmallPebbleReach * pebbles_to_m ? 2 : 1;
  }
  return tiles;
}

GroundTile::GroundTile(RTCDevice device, const Plan& plan, TileKey key, double bend_per_m, Viewer viewer)
    : fine_(key.fine),
      side_((key.fine ? terrain::kTileCells : kCoarseCells) + 3),
      cell_m_(key.size_m() / (side_ - 3)),
      bend_per_m_(key.level >= kFirstBentLevel ? bend_per_m : 0),
      scene_(new_scene(device)) {
  const Box2 area_m = key.area_m();
  const terrain::Grid grid{area_m.min() - Vec2::Constant(cell_m_), cell_m_, side_, side_};
  const std::vector<double> heights_m = plan.terrain->heights(grid).heights_m;
  origin_m_ << area_m.min(), std::round(heights_m[heights_m.size() / 2]);
  above_origin_m_.reserve(heights_m.size());
  for (const double height_m : heights_m) above_origin_m_.push_back(static_cast<float>(height_m - origin_m_.z()));
  attach_ground(device);

  std::vector<terrain::Rock> rocks;
  if (key.level <= kTopLevelWithRocks) rocks = plan.terrain->rocks(area_m, key.fine ? 0 : cell_m_);
  if (viewer == Viewer::kCamera) {
    describe_soil(plan, grid);
    stones_.emplace(origin_m_);
    add_rocks(*plan.terrain, rocks);
    add_pebbles(plan, key);
    stones_->attach_to(device, scene());
  } else if (!rocks.empty()) {
    mesh::Mesh hulls;
    for (const terrain::Rock& rock : rocks) add_to(hulls, rock, origin_m_);
    attach(device, scene(), hulls);
  }
  rtcCommitScene(scene());
  require_no_error(device);
}

void GroundTile::attach_ground(RTCDevice device) {
  std::vector<Vec3f> vertices_m;
  vertices_m.reserve(above_origin_m_.size());
  const auto cell_m = static_cast<float>(cell_m_);
  for (int row = 0; row < side_; ++row) {
    for (int column = 0; column < side_; ++column) {
      const int x = std::clamp(column, 1, side_ - 2), y = std::clamp(row, 1, side_ - 2);
      Vec3f& vertex_m = vertices_m.emplace_back(cell_m * (x - 1), cell_m * (y - 1), above_origin_m_[y * side_ + x]);
      vertex_m.z() -= static_cast<float>(bend_per_m_) * vertex_m.head<2>().squaredNorm();
      if (x == column && y == row) continue;
      vertex_m += cell_m * Vec3f(kSkirtFlareCells * (column - x), kSkirtFlareCells * (row - y), -kSkirtDropCells);
    }
  }
  const auto side = static_cast<unsigned short>(side_);
  attach(device, scene(), vertices_m, std::array{RTCGrid{0, side, side, side}});
}

void GroundTile::describe_soil(const Plan& plan, const terrain::Grid& grid) {
  soils_.assign(grid.size(), {0, 0, 1, 1});
  const Vec2 own(static_cast<double>(plan.seed % 1009), static_cast<double>(plan.seed % 997));
  terrain::for_nodes_in(grid, terrain::widened(area_of(grid), -cell_m_ / 2), [&](const Vec2& node_m, std::size_t node) {
    const float* height_m = &above_origin_m_[node];
    soils_[node].head<2>() << height_m[1] - height_m[-1], height_m[side_] - height_m[-side_];
    soils_[node].head<2>() /= static_cast<float>(2 * cell_m_);
    if (!plan.varied_soil) return;
    const auto mottle = [&](double size_m) { return mottle_at(node_m / size_m + 37 * own, cell_m_ / size_m); };
    soils_[node].z() += kPatchAlbedo * mottle(kPatch_m) + kRegionAlbedo * mottle(kRegion_m);
    soils_[node].w() = std::max(0.3F, 1 + kDriftRoughness * mottle(kDrift_m));
  });
  if (!plan.varied_soil) return;
  for (const terrain::Crater& crater : plan.terrain->craters(area_of(grid), std::max(2.0, 3 * cell_m_))) {
    const auto fresh = static_cast<float>(core::square(crater.freshness));
    if (fresh < 0.1F) continue;
    terrain::for_nodes_in(
        grid, core::box_around(crater.centre_m, crater.reach_m()), [&](const Vec2& node_m, auto node) {
          const auto near =
              static_cast<float>(core::smoothstep(1.6 * (1 - (node_m - crater.centre_m).norm() / crater.reach_m())));
          soils_[node] += fresh * near * Eigen::Array4f(0, 0, kFreshAlbedo, kFreshRoughness);
        });
  }
}

void GroundTile::add_rocks(const terrain::Terrain& terrain, std::span<const terrain::Rock> rocks) {
  // Where rocks crowd, each has fewer faces.
  const double most_sides = std::sqrt(3.0 * kMostRockFaces / static_cast<double>(rocks.size() + 1));
  for (const terrain::Rock& rock : rocks) {
    const double around_m = 2 * core::kPi * rock.radius_m();
    const double wanted = fine_ ? 12 + around_m / kRockFace_m : 4 * around_m / cell_m_;
    const int sides = std::clamp(static_cast<int>(std::min(wanted, most_sides)), kFewestRockSides, kMostRockSides);
    if (!fine_) {
      stones_->add_rock(rock, sides, {});
      continue;
    }
    // It may reach out of this tile.
    const double reach_m = rock.half_size_m.head<2>().norm() + 3 * cell_m_;
    const int nodes = terrain::ceil_to_int(2 * reach_m / cell_m_) + 3;
    const terrain::Grid grid{cell_m_ * ((rock.centre_m.head<2>().array() - reach_m) / cell_m_).floor(), cell_m_, nodes,
                             nodes};
    const std::vector<double> heights_m = terrain.heights(grid).heights_m;
    stones_->add_rock(rock, sides, [&](const Vec2& place_m) {
      const Vec2 cells = ((place_m - grid.origin_m) / cell_m_).cwiseMax(0).cwiseMin(nodes - 1.001);
      return terrain::bilinear(cells.x(), cells.y(), [&](int x, int y) { return heights_m[grid.index(x, y)]; });
    });
  }
}

void GroundTile::add_pebbles(const Plan& plan, TileKey key) {
  constexpr float kThickestAt = 1.6F;  // in roughness
  const double scale = kPebblesPerLaw * std::min(plan.terrain->rock_scale(), kMostPebbleScale);
  const terrain::SizeLaw law = terrain::kRockLaw.times(scale * core::square(kThickestAt));
  const std::uint64_t pebbles = core::RandomStream(plan.seed, "pebbles").bits();
  for (int octave = 1; octave <= key.pebble_octaves; ++octave) {
    terrain::scatter(law, std::ldexp(terrain::kSmallestRock_m, -octave), pebbles, key.area_m(),
                     [&](const Vec2& place_m, double diameter_m, core::RandomStream& random) {
                       if (random.uniform() > core::square(soil_at(place_m).roughness / kThickestAt)) return;
                       stones_->add_pebble({place_m.x(), place_m.y(), height_m(place_m)}, diameter_m, random);
                     });
  }
}

GroundTile::CellRef GroundTile::locate(const Vec2& place_m) const {
  const Vec2 cells = ((place_m - origin_m_.head<2>()) / cell_m_).cwiseMax(0).cwiseMin(side_ - 3 - 1e-9);
  const Eigen::Vector2i cell = cells.cast<int>();
  return {(cell.y() + 1) * side_ + cell.x() + 1, (cells - cell.cast<double>()).cast<float>()};
}

double GroundTile::height_m(const Vec2& place_m) const {
  // Embree splits a cell from its south-east corner to its north-west one.
  const auto [index, share] = locate(place_m);
  const float* node = &above_origin_m_[index];
  const float south_east = node[1], north_west = node[side_], north_east = node[side_ + 1];
  if (share.sum() <= 1) {
    return origin_m_.z() + (node[0] + share.x() * (south_east - node[0]) + share.y() * (north_west - node[0]));
  }
  return origin_m_.z() +
         (north_east + (1 - share.x()) * (north_west - north_east) + (1 - share.y()) * (south_east - north_east));
}

GroundTile::Soil GroundTile::soil_at(const Vec2& place_m) const {
  const auto [index, share] = locate(place_m);
  const Eigen::Array4f* node = &soils_[index];
  const Eigen::Array4f south = node[0] + share.x() * (node[1] - node[0]);
  const Eigen::Array4f soil = south + share.y() * (node[side_] + share.x() * (node[side_ + 1] - node[side_]) - south);
  return {soil.head<2>(), soil.z(), soil.w()};
}

}  // namespace hadley::sensors
