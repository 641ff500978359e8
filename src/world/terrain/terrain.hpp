#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "terrain/lattice.hpp"
#include "terrain/rocks.hpp"
#include "terrain/settings.hpp"

namespace hadley::terrain {

// The spacing of the surface that wheels feel. Its nodes lie at whole multiples of this.
inline constexpr double kFineCell_m = 0.125;

// No ground is read further than this from the map's centre, along x or y. The Moon's curve hides 29 km there.
inline constexpr double kFurthestGround_m = 320'000;

// Nodes at origin_m + cell_m * (column, row): row 0 has the least y.
struct Grid {
  Vec2 origin_m = Vec2::Zero();
  double cell_m = 1;
  int columns = 0, rows = 0;

  Vec2 node_m(int column, int row) const { return origin_m + cell_m * Vec2(column, row); }
  std::size_t index(int column, int row) const { return static_cast<std::size_t>(row) * columns + column; }
  std::size_t size() const { return index(0, rows); }
  Grid part(Span of_columns, Span of_rows) const {
    return {node_m(of_columns.first, of_rows.first), cell_m, of_columns.count(), of_rows.count()};
  }
};

inline Box2 widened(const Box2& box, double margin_m) {
  return {box.min() - Vec2::Constant(margin_m), box.max() + Vec2::Constant(margin_m)};
}

inline Box2 area_of(const Grid& grid) { return {grid.origin_m, grid.node_m(grid.columns - 1, grid.rows - 1)}; }

// Calls `visit(node_m, index)` for the nodes of `grid` in `area`.
template <class Visit>
void for_nodes_in(const Grid& grid, const Box2& area, const Visit& visit) {
  const Vec2 low = ((area.min() - grid.origin_m) / grid.cell_m).cwiseMax(0.0);
  const Vec2 high = ((area.max() - grid.origin_m) / grid.cell_m).cwiseMin(Vec2(grid.columns - 1, grid.rows - 1));
  if (low.x() > high.x() || low.y() > high.y()) return;
  const Span columns{ceil_to_int(low.x()), floor_to_int(high.x())}, rows{ceil_to_int(low.y()), floor_to_int(high.y())};
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) {
      visit(grid.node_m(column, row), grid.index(column, row));
    }
  }
}

enum class Validity : std::uint8_t {
  kKnown,
  kFilled,  // a small void of the source, bridged
  kNoGo,    // a large void, or off the map: the height is finite but made up
};

struct HeightGrid {
  Grid grid;
  std::vector<double> heights_m;
  std::vector<Validity> validity;

  // Known, and at height 0.
  static HeightGrid level(const Grid& grid) {
    return {grid, std::vector<double>(grid.size()), std::vector<Validity>(grid.size())};
  }
};

// Where a source has ground, and how fine that is.
struct Coverage {
  Box2 area_m;
  double cell_m = 0;
};

// Up, east and north at a latitude and east longitude, as columns in the planet's frame.
inline Mat3 up_east_north(const Vec2& lat_lon_deg) {
  return core::rotation_of({0, -core::radians(lat_lon_deg.x()), core::radians(lat_lon_deg.y())});
}

// Where the map lies on its planet.
struct Placement {
  std::optional<Vec2> centre_lat_lon_deg;  // none for made-up ground, or a DEM that does not say
  double north_rad = core::kPi / 2;        // true north at the centre, anticlockwise from +x
  double radius_m = core::kMoonRadius_m;
  // One over the distance to where the meridians meet on the map: positive if that is to the south.
  double meridian_spread_per_m = 0;

  // By a pole, north turns as one crosses the map.
  double north_rad_at(const Vec2& place_m) const {
    const Vec2 north = core::direction_of(north_rad) + meridian_spread_per_m * place_m;
    return std::atan2(north.y(), north.x());
  }
};

// How many are centred on the map.
struct Census {
  std::ptrdiff_t craters = 0, rocks = 0;
};

class Dem;
struct Crater;
struct FeatureTree;
struct SoilPatch;
struct TileSurface;

// The ground of a scenario: a pure function of settings, seed and place. Safe to share between threads. Its queries
// allocate and may read files, so the tick uses tiles (ground.hpp) instead.
class Terrain {
 public:
  // Generated ground, from settings that name no file. terrain_io::load_terrain takes any settings.
  Terrain(const Settings& settings, std::uint64_t seed);
  // With what was read from `files`. A base in the tree takes the place of the settings and the seed.
  Terrain(const Settings& settings, std::uint64_t seed, FeatureTree tree, std::unique_ptr<const Dem> dem,
          std::unique_ptr<const Dem> surround, std::vector<std::filesystem::path> files, std::string fingerprint);
  Terrain(Terrain&&) noexcept;
  ~Terrain();

  // The map, centred on the origin. Heights carry on past it.
  const Box2& bounds() const;
  Placement placement() const;
  // Null for made-up ground.
  const Dem* dem() const;
  // Where a latitude and east longitude lie, on the map or off it. None unless a DEM's projection holds them.
  std::optional<Vec2> place_at(const Vec2& lat_lon_deg) const;
  // At kFineCell_m this is the wheels' surface; a coarser grid leaves out detail that it cannot hold, and costs about
  // the same for each node.
  HeightGrid heights(const Grid& grid) const;
  // What the source alone shows, as a map made from orbit would: none of the detail that is finer than its cells.
  HeightGrid source_heights(const Grid& grid) const;
  // The same heights as `heights`, but only invented ground is no-go: what a DEM shows off the map is known.
  HeightGrid scenery(const Grid& grid) const;
  // Of the map's own source, and then of any surround. All ground outside these is invented.
  std::vector<Coverage> coverage() const;
  // A DEM that goes on far past the map is its own surround.
  bool has_surround() const;
  // A tile is made once for all who hold it at the same time, and goes with the last of them.
  std::shared_ptr<const TileSurface> tile(int column, int row) const;
  // The rocks whose centres lie in `area`. The cost follows their number, so a large area needs a large minimum.
  std::vector<Rock> rocks(const Box2& area, double min_diameter_m = 0) const;
  // The same as on level ground at height 0, which is all that a map needs, and far cheaper.
  std::vector<Rock> rocks_in_plan(const Box2& area, double min_diameter_m) const;
  // How many times the size law's number of rocks lie about.
  double rock_scale() const;
  // Those that reach into `area`, from the smallest up. What only a DEM shows is not among them.
  std::vector<Crater> craters(const Box2& area, double min_diameter_m) const;

  // Those of the settings and of the feature tree. Later ones lie on top.
  const std::vector<SoilPatch>& patches() const;
  // The soils of the patches, as built-in names or paths. Soil number n is entry n - 1; 0 is the scenario's own soil.
  const std::vector<std::string>& patch_soils() const;
  // The soil number at each node.
  std::vector<std::uint8_t> soils(const Grid& grid) const;

  // The files that it was made from, and a digest of them: empty if there are none.
  const std::vector<std::filesystem::path>& files() const;
  std::string fingerprint() const;

  // None if there are too many to count.
  std::optional<Census> census() const;
  // A tree that makes this terrain again. It lists each crater and rock on the map, unless they are too many.
  FeatureTree features() const;

 private:
  HeightGrid with_features(HeightGrid ground, bool with_detail) const;
  std::vector<Rock> rocks_on(const Box2& area, double min_diameter_m,
                             const std::function<HeightGrid(const Grid&)>& ground) const;

  struct Parts;
  std::unique_ptr<const Parts> parts_;
};

}  // namespace hadley::terrain
