#include "terrain/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "core/error.hpp"
#include "terrain/dem.hpp"
#include "terrain/features.hpp"
#include "terrain/fractal.hpp"
#include "terrain/surround.hpp"
#include "terrain/tile_surface.hpp"

namespace hadley::terrain {
namespace {

// Made-up ground stands for a DEM of this cell, and `detail` adds what is finer.
constexpr double kMadeUpCell_m = 2;
constexpr int kFinestRoughness = -2, kCoarsestRelief = 10;  // levels of the fractal
// A source shows craters from this many cells across, and a grid holds them from this many.
constexpr double kCellsPerResolvedCrater = 4, kCellsPerHeldCrater = 2;

FeatureTree completed(FeatureTree tree, const Settings& settings, std::uint64_t seed) {
  if (!tree.base) tree.base = {settings, seed};
  tree.base->settings.rock_seed = settings.rock_seed;
  for (const auto& [soil, x_m, y_m] : settings.patches) {
    tree.patches.push_back(
        {.soil = soil, .outline_m = {{x_m[0], y_m[0]}, {x_m[1], y_m[0]}, {x_m[1], y_m[1]}, {x_m[0], y_m[1]}}});
  }
  return tree;
}

void mark_outside(const Box2& area, HeightGrid& ground) {
  const Box2 inside = widened(area, kOnEdge_m);
  for_nodes_in(ground.grid, widened(area_of(ground.grid), ground.grid.cell_m), [&](const Vec2& node_m, std::size_t i) {
    if (!inside.contains(node_m)) ground.validity[i] = Validity::kNoGo;
  });
}

// Finds listed craters or rocks by place and size, without trying them all.
template <class Thing>
class FeatureIndex {
 public:
  explicit FeatureIndex(const std::vector<Thing>& things) {
    for (const Thing& thing : things) octaves_[std::ilogb(thing.diameter_m)].push_back(thing);
    for (auto& [octave, west_to_east] : octaves_) std::ranges::stable_sort(west_to_east, {}, x_of);
  }

  // Appends those at least `smallest_m` wide that are centred within `reach` of their own diameters of `area`.
  void find(const Box2& area, double smallest_m, double reach, std::vector<Thing>& found) const {
    for (const auto& [octave, west_to_east] : octaves_) {
      const double widest_m = std::ldexp(2.0, octave);
      if (widest_m <= smallest_m) continue;
      const Box2 strip = widened(area, reach * widest_m);
      auto thing = std::ranges::lower_bound(west_to_east, strip.min().x(), {}, x_of);
      for (; thing != west_to_east.end() && x_of(*thing) <= strip.max().x(); ++thing) {
        if (thing->diameter_m >= smallest_m && widened(area, reach * thing->diameter_m).contains(thing->centre_m)) {
          found.push_back(*thing);
        }
      }
    }
  }

 private:
  static double x_of(const Thing& thing) { return thing.centre_m.x(); }

  std::map<int, std::vector<Thing>> octaves_;
};

// The tiles that someone still holds.
class HeldTiles {
 public:
  using Place = std::pair<int, int>;

  std::shared_ptr<const TileSurface> find(const Place& place) {
    const std::scoped_lock lock(mutex_);
    const auto found = tiles_.find(place);
    return found == tiles_.end() ? nullptr : found->second.lock();
  }

  void add(const Place& place, const std::shared_ptr<const TileSurface>& tile) {
    const std::scoped_lock lock(mutex_);
    tiles_[place] = tile;
    if (tiles_.size() < next_purge_) return;
    std::erase_if(tiles_, [](const auto& entry) { return entry.second.expired(); });
    next_purge_ = 2 * tiles_.size();
  }

 private:
  std::mutex mutex_;
  std::map<Place, std::weak_ptr<const TileSurface>> tiles_;
  std::size_t next_purge_ = 0;
};

}  // namespace

struct Terrain::Parts {
  Parts(FeatureTree features, std::unique_ptr<const Dem> elevation)
      : tree(std::move(features)),
        settings(tree.base->settings),
        dem(std::move(elevation)),
        bounds(dem ? dem->bounds() : core::box_around(Vec2::Zero(), settings.size_m / 2)),
        source_cell_m(dem ? dem->cell_m() : kMadeUpCell_m),
        crater_field(tree.base->seed, largest_crater_m()),
        rock_field(tree.base->seed, settings, crater_field),
        listed_craters(tree.craters),
        listed_rocks(tree.rocks) {}

  Coverage own_coverage(bool surrounded) const {
    const Box2 reach = surrounded ? widened_to_seam(bounds) : core::box_around(Vec2::Zero(), kFurthestGround_m);
    return {dem ? dem->extent().intersection(reach) : bounds, source_cell_m};
  }

  // The DEM or the plane, on which all else is built.
  HeightGrid own_base(const Grid& grid) const {
    HeightGrid ground = HeightGrid::level(grid);
    if (grid.size() == 0) return ground;
    if (dem) dem->add_to(ground);
    if (settings.source != Source::kPlane) return ground;
    const double rise = std::tan(settings.slope_rad);
    for_nodes_in(grid, widened(area_of(grid), grid.cell_m),
                 [&](const Vec2& node_m, std::size_t index) { ground.heights_m[index] += rise * node_m.x(); });
    return ground;
  }

  // No-go off the map, and where only the surround has heights.
  HeightGrid map_base(const Grid& grid) const {
    HeightGrid ground = surround ? surround->heights(grid, Validity::kNoGo) : own_base(grid);
    mark_outside(bounds, ground);
    return ground;
  }

  Fractal fractal(bool with_detail) const {
    const int source_level = std::ilogb(source_cell_m);
    return {tree.base->seed, with_detail && settings.detail ? kFinestRoughness : source_level,
            settings.source == Source::kFractal ? kCoarsestRelief : std::min(kCoarsestRelief, source_level - 1)};
  }

  double resolved_crater_m() const { return kCellsPerResolvedCrater * source_cell_m; }
  double largest_crater_m() const {
    if (tree.craters_by_law == ByLaw::kNowhere) return 0;
    return settings.source == Source::kFractal ? kLargestCrater_m : resolved_crater_m();
  }

  template <class Thing>
  std::vector<Thing> allowed(ByLaw by_law, std::vector<Thing> things) const {
    std::erase_if(things, [&](const Thing& thing) {
      return by_law == ByLaw::kNowhere || (by_law == ByLaw::kOffMap && bounds.contains(thing.centre_m));
    });
    return things;
  }

  std::vector<Crater> craters_by_law(const Box2& area, double smallest_m) const {
    const double from_m = settings.detail ? smallest_m : std::max(smallest_m, resolved_crater_m());
    return allowed(tree.craters_by_law, crater_field.reaching(area, from_m));
  }

  std::vector<LooseRock> rocks_by_law(const Box2& area, double smallest_m) const {
    return allowed(tree.rocks_by_law, rock_field.centred_in(area, smallest_m));
  }

  std::vector<Crater> craters_on(const Box2& area) const {
    std::vector<Crater> craters = craters_by_law(area, 0);
    std::erase_if(craters, [&](const Crater& crater) { return !area.contains(crater.centre_m); });
    return craters;
  }

  // How many craters and rocks the laws put on the map, roughly.
  double expected_by_law() const {
    const double smallest_crater_m = settings.detail ? kSmallestCrater_m : resolved_crater_m();
    const double craters =
        std::max(0.0, kCraterLaw.wider_than(smallest_crater_m) - kCraterLaw.wider_than(largest_crater_m()));
    const double rocks =
        settings.rock_scale * kRockLaw.wider_than(kSmallestRock_m) + settings.boulders_per_ha / kHectare_m2;
    return bounds.volume() * ((tree.craters_by_law == ByLaw::kEverywhere ? craters : 0) +
                              (tree.rocks_by_law == ByLaw::kEverywhere ? rocks : 0));
  }

  FeatureTree tree;
  const Settings& settings;
  std::unique_ptr<const Dem> dem;
  Box2 bounds;
  double source_cell_m;
  CraterField crater_field;
  RockField rock_field;
  FeatureIndex<Crater> listed_craters;
  FeatureIndex<LooseRock> listed_rocks;
  std::unique_ptr<const Surround> surround;
  std::vector<std::string> patch_soils;
  std::vector<std::filesystem::path> files;
  std::string fingerprint;
  mutable HeldTiles tiles;
};

Terrain::Terrain(const Settings& settings, std::uint64_t seed) : Terrain(settings, seed, {}, nullptr, nullptr, {}, {}) {
  if (settings.source == Source::kDem || !settings.features.empty() || !settings.surround.empty()) {
    throw std::logic_error("a terrain that names files is made by terrain_io::load_terrain");
  }
}

Terrain::Terrain(const Settings& settings, std::uint64_t seed, FeatureTree tree, std::unique_ptr<const Dem> dem,
                 std::unique_ptr<const Dem> surround, std::vector<std::filesystem::path> files,
                 std::string fingerprint) {
  auto parts = std::make_unique<Parts>(completed(std::move(tree), settings, seed), std::move(dem));
  if (surround) {
    parts->surround = std::make_unique<Surround>(std::move(surround), parts->own_coverage(true),
                                                 std::bind_front(&Parts::own_base, parts.get()));
  }
  for (const SoilPatch& patch : parts->tree.patches) {
    if (std::ranges::count(parts->patch_soils, patch.soil) == 0) parts->patch_soils.push_back(patch.soil);
  }
  if (parts->patch_soils.size() > UINT8_MAX) {
    throw core::InputError("terrain.patches and terrain.features name over {} soils together; use fewer", UINT8_MAX);
  }
  parts->files = std::move(files);
  parts->fingerprint = std::move(fingerprint);
  parts_ = std::move(parts);
}

Terrain::Terrain(Terrain&&) noexcept = default;
Terrain::~Terrain() = default;

const Box2& Terrain::bounds() const { return parts_->bounds; }

Placement Terrain::placement() const {
  const Placement own = parts_->dem ? parts_->dem->placement() : Placement{};
  return own.centre_lat_lon_deg || !has_surround() ? own : parts_->surround->wide().placement();
}

const Dem* Terrain::dem() const { return parts_->dem.get(); }

std::optional<Vec2> Terrain::place_at(const Vec2& lat_lon_deg) const {
  return parts_->dem ? parts_->dem->place_at(lat_lon_deg) : std::nullopt;
}

HeightGrid Terrain::heights(const Grid& grid) const { return with_features(parts_->map_base(grid), true); }

HeightGrid Terrain::source_heights(const Grid& grid) const { return with_features(parts_->map_base(grid), false); }

HeightGrid Terrain::scenery(const Grid& grid) const {
  if (has_surround()) return with_features(parts_->surround->heights(grid, Validity::kKnown), true);
  return with_features(parts_->dem ? parts_->own_base(grid) : parts_->map_base(grid), true);
}

std::vector<Coverage> Terrain::coverage() const {
  std::vector sources{parts_->own_coverage(has_surround())};
  if (has_surround()) sources.push_back({parts_->surround->wide().bounds(), parts_->surround->wide().cell_m()});
  return sources;
}

bool Terrain::has_surround() const { return parts_->surround != nullptr; }

HeightGrid Terrain::with_features(HeightGrid ground, bool with_detail) const {
  const Grid& grid = ground.grid;
  if (grid.size() == 0) return ground;
  parts_->fractal(with_detail).add_to(ground);
  for (const Hill& hill : parts_->tree.hills) hill.add_to(ground);
  for (const Valley& valley : parts_->tree.valleys) valley.add_to(ground);

  const double smallest_m = std::max(kCellsPerHeldCrater * grid.cell_m, with_detail ? 0 : parts_->resolved_crater_m());
  for (const Crater& crater : craters(area_of(grid), smallest_m)) crater.add_to(ground);
  return ground;
}

std::vector<Crater> Terrain::craters(const Box2& area, double min_diameter_m) const {
  std::vector<Crater> craters = parts_->craters_by_law(area, min_diameter_m);
  parts_->listed_craters.find(area, min_diameter_m, kCraterReach, craters);
  // The same order gives the same bits, whether a crater is listed or comes from the law.
  std::ranges::sort(craters, {}, [](const Crater& crater) {
    return std::tuple(crater.diameter_m, crater.centre_m.x(), crater.centre_m.y(), crater.freshness);
  });
  return craters;
}

double Terrain::rock_scale() const {
  return parts_->tree.rocks_by_law == ByLaw::kNowhere ? 0 : parts_->settings.rock_scale;
}

std::shared_ptr<const TileSurface> Terrain::tile(int column, int row) const {
  if (auto held = parts_->tiles.find({column, row})) return held;
  // Not make_shared, whose memory would last as long as the weak pointer.
  std::shared_ptr<const TileSurface> made = std::make_unique<TileSurface>(*this, column, row);
  if (made->failure.empty()) parts_->tiles.add({column, row}, made);
  return made;
}

std::vector<Rock> Terrain::rocks(const Box2& area, double min_diameter_m) const {
  return rocks_on(area, min_diameter_m, [this](const Grid& grid) { return heights(grid); });
}

std::vector<Rock> Terrain::rocks_in_plan(const Box2& area, double min_diameter_m) const {
  return rocks_on(area, min_diameter_m, HeightGrid::level);
}

std::vector<Rock> Terrain::rocks_on(const Box2& area, double min_diameter_m,
                                    const std::function<HeightGrid(const Grid&)>& ground) const {
  std::vector<LooseRock> loose = parts_->rocks_by_law(area, min_diameter_m);
  parts_->listed_rocks.find(area, min_diameter_m, 0, loose);
  std::vector<Rock> rocks;
  rocks.reserve(loose.size());
  for (const LooseRock& rock : loose) rocks.push_back(rock.seated_on(ground(rock.footprint())));
  std::ranges::sort(rocks, {}, &Rock::id);
  // A rock that is listed twice is still one rock.
  rocks.erase(std::ranges::unique(rocks, {}, &Rock::id).begin(), rocks.end());
  return rocks;
}

const std::vector<SoilPatch>& Terrain::patches() const { return parts_->tree.patches; }
const std::vector<std::string>& Terrain::patch_soils() const { return parts_->patch_soils; }

std::vector<std::uint8_t> Terrain::soils(const Grid& grid) const {
  std::vector<std::uint8_t> soils(grid.size());
  for (const SoilPatch& patch : parts_->tree.patches) {
    const auto number = 1 + std::ranges::find(patch_soils(), patch.soil) - patch_soils().begin();
    patch.paint(grid, static_cast<std::uint8_t>(number), soils);
  }
  return soils;
}

const std::vector<std::filesystem::path>& Terrain::files() const { return parts_->files; }

std::string Terrain::fingerprint() const { return parts_->fingerprint; }

std::optional<Census> Terrain::census() const {
  constexpr double kMostCounted = 2e7, kStripSize = 1e5;
  const double expected = parts_->expected_by_law();
  if (expected > kMostCounted) return std::nullopt;
  const auto on_map = [&](const auto& thing) { return bounds().contains(thing.centre_m); };
  Census census{std::ranges::count_if(parts_->tree.craters, on_map), std::ranges::count_if(parts_->tree.rocks, on_map)};
  const int strips = ceil_to_int(expected / kStripSize);
  for (int i = 0; i < strips; ++i) {
    const auto edge_m = [&](int n) { return std::lerp(bounds().min().y(), bounds().max().y(), 1.0 * n / strips); };
    const Box2 strip(Vec2(bounds().min().x(), edge_m(i)), Vec2(bounds().max().x(), edge_m(i + 1)));
    if (parts_->tree.craters_by_law == ByLaw::kEverywhere) census.craters += std::ssize(parts_->craters_on(strip));
    if (parts_->tree.rocks_by_law == ByLaw::kEverywhere) census.rocks += std::ssize(parts_->rocks_by_law(strip, 0));
  }
  return census;
}

FeatureTree Terrain::features() const {
  FeatureTree tree = parts_->tree;
  const std::optional<Census> found = census();
  if (!found || tree.craters.size() + tree.rocks.size() + found->craters + found->rocks > kMostListed) return tree;
  if (tree.craters_by_law == ByLaw::kEverywhere) {
    std::ranges::copy(parts_->craters_on(bounds()), std::back_inserter(tree.craters));
    tree.craters_by_law = ByLaw::kOffMap;
  }
  if (tree.rocks_by_law == ByLaw::kEverywhere) {
    std::ranges::copy(parts_->rocks_by_law(bounds(), 0), std::back_inserter(tree.rocks));
    tree.rocks_by_law = ByLaw::kOffMap;
  }
  // The largest first, where a person will look for them.
  std::ranges::stable_sort(tree.craters, std::greater(), &Crater::diameter_m);
  std::ranges::stable_sort(tree.rocks, std::greater(), &LooseRock::diameter_m);
  return tree;
}

}  // namespace hadley::terrain
