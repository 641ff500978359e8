#include "terrain_io/raster_dem.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/error.hpp"

namespace hadley::terrain_io {
namespace {

constexpr int kBlockShift = 6, kBlockSide = 1 << kBlockShift;
constexpr std::size_t kCachedBlocks = 400;  // 15 MB
constexpr int kOverviewCells = 16;
// A reprojected grid is made in squares of this many nodes, each within this share of a cell of its true place.
constexpr int kWarpedSide = 32;
constexpr double kMostShift = 0.02;
// Terraces that tilt a cell by less than this are not felt.
constexpr double kFeltTerraceSlope = 0.003;

Span block_span(int block) { return {block * kBlockSide, (block + 1) * kBlockSide - 1}; }

Span overlap(Span a, Span b) { return {std::max(a.first, b.first), std::min(a.last, b.last)}; }

std::optional<double> any_height_m(const Lattice<double>& cells_m) {
  const auto known = std::ranges::find_if(cells_m.values, [](double height_m) { return !std::isnan(height_m); });
  return known == cells_m.values.end() ? std::nullopt : std::optional(*known);
}

// Gives each void the mean of the known cells, weighted steeply by nearness.
Lattice<double> spread_into_voids(const Lattice<double>& cells_m) {
  Lattice<double> spread_m = cells_m;
  const auto place = [&](std::size_t index) {
    const std::div_t row_and_column = std::div(static_cast<int>(index), cells_m.columns.count());
    return Vec2(row_and_column.rem, row_and_column.quot);
  };
  for (std::size_t gap = 0; gap < cells_m.values.size(); ++gap) {
    if (!std::isnan(cells_m.values[gap])) continue;
    double sum_m = 0, weights = 0;
    for (std::size_t known = 0; known < cells_m.values.size(); ++known) {
      if (std::isnan(cells_m.values[known])) continue;
      const double weight = 1 / core::square((place(known) - place(gap)).squaredNorm());
      sum_m += weight * cells_m.values[known];
      weights += weight;
    }
    spread_m.values[gap] = sum_m / weights;
  }
  return spread_m;
}

// A node is as doubtful as the worst of the cells that it lies between.
Validity worst_between(const Lattice<Validity>& validity, const Taps& across, const Taps& along) {
  const auto between = [](const Taps& taps) {
    return std::pair(taps.index[1], taps.index[taps.weight[2] == 0 ? 1 : 2]);
  };
  const auto [i0, i1] = between(across);
  const auto [j0, j1] = between(along);
  return std::max({validity.at(i0, j0), validity.at(i1, j0), validity.at(i0, j1), validity.at(i1, j1)});
}

}  // namespace

// How the nodes of a grid draw on the raster's columns, or on its rows.
struct RasterDem::Axis {
  int stride = 1, last_cell = 0;
  bool endless = false;
  std::vector<Taps> taps;
  std::vector<bool> on_file;

  void add_node(double cell) {
    const double mirrored = cell >= 0 && cell <= last_cell ? cell : std::abs(std::remainder(cell, 2.0 * last_cell));
    taps.push_back(endless ? taps_at(cell / stride) : taps_within(mirrored / stride, last_cell / stride));
    on_file.push_back(endless || std::abs(mirrored - cell) < 1e-6);
  }
};

RasterDem::RasterDem(const Settings& settings)
    : raster_(settings.path, settings.height_range_m, settings.first_reader), georeference_(raster_, settings.cell_m) {
  window_ = choose_window(settings, raster_, georeference_);
  wraps_ = georeference_.wraps();
  placement_ = georeference_.placement_at(window_.centre_cell, window_.projection);
  survey();
}

RasterDem::RasterDem(const Settings& settings, const RasterDem* map,
                     const std::optional<std::array<double, 2>>& site_lat_lon_deg)
    : raster_(settings.path, settings.height_range_m), georeference_(raster_, settings.cell_m) {
  require_surface(raster_);
  wraps_ = georeference_.wraps();
  Placement placement = map != nullptr ? map->placement() : Placement{};
  const std::optional<Vec2> middle_deg = georeference_.lat_lon_deg(last_cell() / 2);
  if (middle_deg && !placement.centre_lat_lon_deg) {
    placement.centre_lat_lon_deg = site_lat_lon_deg ? Vec2(site_lat_lon_deg->data()) : *middle_deg;
    placement.radius_m = georeference_.radius_m();
  }
  if (placement.centre_lat_lon_deg) {
    lay_round(placement);
  } else {
    lay_along_grid_of(map);
  }
  window_.bounds = extent();
  survey();
}

void RasterDem::lay_round(Placement map) {
  const std::string name = raster_.path().string();
  const Vec2& centre_deg = *map.centre_lat_lon_deg;
  const std::optional<Vec2> middle_deg = georeference_.lat_lon_deg(last_cell() / 2);
  if (!middle_deg) {
    throw core::InputError(
        "{}: the surround has no latitudes and longitudes, so it cannot be laid round the map; give it its coordinate "
        "system with gdal_edit.py -a_srs",
        name);
  }
  if (!core::is_same_planet(georeference_.radius_m(), map.radius_m)) {
    throw core::InputError(
        "{}: the surround is of a planet of radius {:.0f} km, and the map of one of {:.0f} km; correct the wrong one "
        "with gdal_edit.py -a_srs",
        name, georeference_.radius_m() / 1000, map.radius_m / 1000);
  }
  const std::optional<Vec2> centre = georeference_.cell_at(centre_deg);
  if (!centre || !is_on_file(*centre, raster_)) {
    throw core::InputError("{}: the map, at {}, is off the surround, whose middle is at {}; give a DEM that holds it",
                           name, describe_place(centre_deg), describe_place(middle_deg));
  }
  const Vec3 towards_x = up_east_north(centre_deg) * Vec3(0, std::sin(map.north_rad), std::cos(map.north_rad));
  // One step for both axes: by a pole, a cylindrical map's columns are far narrower at the centre than further out.
  window_ = {.centre_cell = *centre,
             .step_m = Vec2::Constant(georeference_.ground_cell_m(nearest_on_file(*centre)).maxCoeff()),
             .projection = Stereographic(centre_deg, towards_x, map.radius_m)};
  map.meridian_spread_per_m = -std::tan(core::radians(centre_deg.x())) / map.radius_m;
  placement_ = map;
}

// With no planet to go by, two files that have coordinates share them.
void RasterDem::lay_along_grid_of(const RasterDem* map) {
  const auto own = georeference_.source_frame(), maps = map != nullptr ? map->source_frame() : std::nullopt;
  const Vec2 centre = own && maps ? Vec2(own->from_grid.inverse() * maps->from_grid.translation()) : last_cell() / 2;
  if (!is_on_file(centre, raster_)) {
    throw core::InputError("{}: by their coordinates, the map is off the surround; give a DEM that holds it",
                           raster_.path().string());
  }
  window_ = {.centre_cell = centre, .step_m = georeference_.stated_cell_m().cwiseProduct(georeference_.signs())};
  if (map != nullptr) placement_ = map->placement();
}

// Finds the terraces and the datum.
void RasterDem::survey() {
  const Vec2 stride = window_.bounds.sizes().cwiseQuotient(window_.step_m.cwiseAbs()) / kOverviewCells;
  overview_stride_ = {ceil_to_int(stride.x()), ceil_to_int(stride.y())};
  const int column = floor_to_int(window_.centre_cell.x()), row = floor_to_int(window_.centre_cell.y());
  const Lattice<double> middle_m =
      raster_.read(Span{column, column}.widened(kBlockSide), Span{row, row}.widened(kBlockSide), {}, wraps_);
  const double step_m = std::max(raster_.step_m(), terrace_step_m(middle_m));
  if (step_m > kFeltTerraceSlope * window_.step_m.cwiseAbs().minCoeff()) terrace_step_m_ = step_m;

  std::optional<double> typical_m = any_height_m(middle_m);
  if (!typical_m) typical_m = any_height_m(overview());
  if (!typical_m) {
    throw core::InputError("{}: the map holds only voids; choose a part with heights by terrain.centre_lat_lon_deg",
                           raster_.path().string());
  }
  datum_m_ = datum_m(*typical_m, georeference_.radius_m());
  typical_m_ = *typical_m;
}

Box2 RasterDem::extent() const {
  const int steps = window_.projection ? 32 : 1;
  Box2 area(Vec2::Zero());
  for (int j = 0; j <= steps; ++j) {
    for (int i = 0; i <= steps; ++i) {
      const std::optional<Vec2> place_m = place_of(last_cell().cwiseProduct(Vec2(i, j)) / steps);
      if (place_m && place_m->allFinite()) area.extend(*place_m);
    }
  }
  if (wraps_ && !window_.projection) area.extend(Vec2(-kFurthestGround_m, 0)).extend(Vec2(kFurthestGround_m, 0));
  return area.intersection(core::box_around(Vec2::Zero(), kFurthestGround_m));
}

std::optional<Vec2> RasterDem::place_at(const Vec2& lat_lon_deg) const {
  if (window_.projection) return window_.projection->place_m(lat_lon_deg);
  const std::scoped_lock lock(projection_mutex_);
  const std::optional<Vec2> cell = georeference_.cell_at(lat_lon_deg);
  if (!cell) return std::nullopt;
  return window_.along_cells_m(beside_centre(*cell));
}

bool RasterDem::has_coordinate_system() const {
  const std::optional<SourceFrame> frame = source_frame();
  return frame && !frame->system.empty();
}

std::optional<Vec2> RasterDem::place_of_source(const Vec2& coordinates) const {
  const std::optional<SourceFrame> frame = source_frame();
  return frame ? place_of(window_.cell_at(frame->from_grid.inverse() * coordinates)) : std::nullopt;
}

// Where the columns go right round the planet, the map may lie across their ends.
Vec2 RasterDem::beside_centre(Vec2 cell) const {
  if (wraps_) cell.x() -= raster_.columns() * std::round((cell.x() - window_.centre_cell.x()) / raster_.columns());
  return cell;
}

std::optional<Vec2> RasterDem::cell_at(const Vec2& place_m) const {
  if (!window_.projection) return window_.cell_at(place_m);
  const std::scoped_lock lock(projection_mutex_);
  const std::optional<Vec2> cell = georeference_.cell_at(window_.projection->lat_lon_deg(place_m));
  return cell ? std::optional(beside_centre(*cell)) : std::nullopt;
}

std::optional<Vec2> RasterDem::place_of(const Vec2& cell) const {
  if (!window_.projection) return window_.along_cells_m(cell);
  const std::scoped_lock lock(projection_mutex_);
  const std::optional<Vec2> lat_lon_deg = georeference_.lat_lon_deg(cell);
  return lat_lon_deg ? std::optional(window_.projection->place_m(*lat_lon_deg)) : std::nullopt;
}

Vec2 RasterDem::nearest_on_file(const Vec2& cell) const {
  const Vec2 nearest = cell.cwiseMax(0).cwiseMin(last_cell());
  return {wraps_ ? cell.x() : nearest.x(), nearest.y()};
}

std::optional<SourceFrame> RasterDem::source_frame() const {
  const std::scoped_lock lock(projection_mutex_);
  std::optional<SourceFrame> frame = georeference_.source_frame();
  if (frame) frame->from_grid.translate(window_.centre_cell).scale(Vec2(window_.step_m.cwiseInverse()));
  return frame;
}

// A few cells from all over the map, to give its large voids a likely height.
const Lattice<double>& RasterDem::overview() const {
  const std::scoped_lock lock(overview_mutex_);
  if (!overview_) {
    const auto around = [](double cell, int stride) {
      const int middle = floor_to_int(cell / stride + 0.5);
      return Span{middle, middle}.widened(kOverviewCells / 2);
    };
    overview_ = spread_into_voids(raster_.read(around(window_.centre_cell.x(), overview_stride_.columns),
                                               around(window_.centre_cell.y(), overview_stride_.rows), overview_stride_,
                                               wraps_));
  }
  return *overview_;
}

double RasterDem::rough_height_m(int column, int row) const {
  const Lattice<double>& heights_m = overview();
  const auto within = [](double position, Span span) {
    return std::clamp<double>(position, span.first, span.last - 1e-9);
  };
  const double x = within(1.0 * column / overview_stride_.columns, heights_m.columns);
  const double y = within(1.0 * row / overview_stride_.rows, heights_m.rows);
  const double height_m = bilinear(x, y, [&](int i, int j) { return heights_m.at(i, j); });
  return std::isnan(height_m) ? typical_m_ : height_m;
}

RepairedCells RasterDem::read_block(const BlockKey& key) const {
  const Stride stride = key.stride;
  const bool terraced = terrace_step_m_ > 0 && stride == Stride{};
  const int margin = kVoidReach + (terraced ? kTerraceReach + 1 : 0);
  Span columns = block_span(key.column);
  if (!wraps_) columns = overlap(columns, {0, (raster_.columns() - 1) / stride.columns});
  const Span rows = overlap(block_span(key.row), {0, (raster_.rows() - 1) / stride.rows});

  Lattice<double> cells_m = raster_.read(columns.widened(margin), rows.widened(margin), stride, wraps_);
  if (terraced) remove_terraces(cells_m, terrace_step_m_);
  const int widest_small = std::max(1, kWidestSmallVoid / std::max(stride.columns, stride.rows));
  return fill_voids(cells_m, columns, rows, widest_small,
                    [&](int i, int j) { return rough_height_m(i * stride.columns, j * stride.rows); });
}

// The cache is not locked while a block is made, so a wide view does not hold up the wheels' tiles.
RasterDem::Block RasterDem::block(const BlockKey& key) const {
  std::unique_lock lock(blocks_mutex_);
  const auto cached = std::ranges::find(blocks_, key, &std::pair<BlockKey, Block>::first);
  if (cached != blocks_.end()) {
    blocks_.splice(blocks_.begin(), blocks_, cached);
    return cached->second;
  }
  lock.unlock();
  Block made = std::make_shared<const RepairedCells>(read_block(key));
  lock.lock();
  blocks_.emplace_front(key, made);
  if (blocks_.size() > kCachedBlocks) blocks_.pop_back();
  return made;
}

RepairedCells RasterDem::cells(Span columns, Span rows, Stride stride) const {
  RepairedCells cells{{columns, rows}, {columns, rows}};
  for (int block_row = rows.first >> kBlockShift; block_row <= rows.last >> kBlockShift; ++block_row) {
    for (int block_column = columns.first >> kBlockShift; block_column <= columns.last >> kBlockShift; ++block_column) {
      const Block source = block({stride, block_column, block_row});
      const Span shared_columns = overlap(columns, block_span(block_column));
      const Span shared_rows = overlap(rows, block_span(block_row));
      for (int j = shared_rows.first; j <= shared_rows.last; ++j) {
        for (int i = shared_columns.first; i <= shared_columns.last; ++i) {
          cells.heights_m.at(i, j) = source->heights_m.at(i, j) - datum_m_;
          cells.validity.at(i, j) = source->validity.at(i, j);
        }
      }
    }
  }
  return cells;
}

RasterDem::Axis RasterDem::empty_axis(const Grid& grid, int dimension) const {
  const int last_cell = (dimension == 0 ? raster_.columns() : raster_.rows()) - 1;
  const double cells_per_node = std::clamp<double>(grid.cell_m / std::abs(window_.step_m[dimension]), 1, last_cell);
  return {static_cast<int>(std::bit_floor(static_cast<unsigned>(cells_per_node))), last_cell, wraps_ && dimension == 0};
}

RasterDem::Axis RasterDem::axis(const Grid& grid, int dimension) const {
  Axis axis = empty_axis(grid, dimension);
  for (int node = 0; node < (dimension == 0 ? grid.columns : grid.rows); ++node) {
    axis.add_node(window_.cell_at(grid.node_m(node, node))[dimension]);
  }
  return axis;
}

void RasterDem::add_to(HeightGrid& ground) const {
  const Grid& grid = ground.grid;
  if (window_.projection) return add_reprojected_to(ground, {0, grid.columns - 1}, {0, grid.rows - 1});
  const Axis across = axis(grid, 0), along = axis(grid, 1);
  const RepairedCells source = cells(span_of(across.taps), span_of(along.taps), {across.stride, along.stride});
  add_interpolated(source.heights_m, across.taps, along.taps, ground.heights_m);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      ground.validity[grid.index(column, row)] =
          across.on_file[column] && along.on_file[row]
              ? worst_between(source.validity, across.taps[column], along.taps[row])
              : Validity::kNoGo;
    }
  }
}

// The projection is slow, so where it is as good as straight, only the corners go through it. The wheels' grid takes no
// such short cut: its heights must not depend on which nodes are asked for together.
std::vector<Vec2> RasterDem::cells_under(const Grid& grid, Span columns, Span rows) const {
  const auto exact = [&](const Vec2& node) {
    return cell_at(grid.origin_m + grid.cell_m * node).value_or(Vec2(-1, -1));
  };
  const Vec2 first(columns.first, rows.first), size(std::max(1, columns.count() - 1), std::max(1, rows.count() - 1));
  const Vec2 corner = exact(first), across = exact(first + Vec2(size.x(), 0)) - corner;
  const Vec2 along = exact(first + Vec2(0, size.y())) - corner, twist = exact(first + size) - corner - across - along;
  const auto between = [&](const Vec2& share) {
    return Vec2(corner + share.x() * across + share.y() * (along + share.x() * twist));
  };
  const auto fits = [&](const Vec2& share) {
    return cell_m() * (between(share) - exact(first + share.cwiseProduct(size))).norm() < kMostShift * grid.cell_m;
  };
  const bool straight = grid.cell_m > kFineCell_m && fits({0.5, 0}) && fits({0, 0.5}) && fits({0.5, 0.5});
  const Vec2 share_a_node = size.cwiseInverse();
  std::vector<Vec2> found;
  found.reserve(grid.part(columns, rows).size());
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column) {
      const Vec2 node(column, row);
      found.push_back(straight ? between((node - first).cwiseProduct(share_a_node)) : exact(node));
    }
  }
  return found;
}

// A small square of nodes at a time, and smaller where its cells lie far apart, as round a pole.
void RasterDem::add_reprojected_to(HeightGrid& ground, Span columns, Span rows) const {
  const auto in_halves = [&] {
    const bool wide = columns.count() > rows.count();
    const Span whole = wide ? columns : rows;
    const int middle = std::midpoint(whole.first, whole.last);
    for (const Span half : {Span{whole.first, middle}, Span{middle + 1, whole.last}}) {
      add_reprojected_to(ground, wide ? half : columns, wide ? rows : half);
    }
  };
  if (std::max(columns.count(), rows.count()) > kWarpedSide) return in_halves();
  const Grid& grid = ground.grid;
  Axis across = empty_axis(grid, 0), along = empty_axis(grid, 1);
  const std::vector<Vec2> under = cells_under(grid, columns, rows);
  across.taps.reserve(under.size());
  along.taps.reserve(under.size());
  for (const Vec2& cell : under) {
    across.add_node(cell.x());
    along.add_node(cell.y());
  }
  const Span cell_columns = span_of(across.taps), cell_rows = span_of(along.taps);
  if (std::max(cell_columns.count(), cell_rows.count()) > 2 * kBlockSide) return in_halves();
  const RepairedCells source = cells(cell_columns, cell_rows, {across.stride, along.stride});
  std::size_t i = 0;
  for (int row = rows.first; row <= rows.last; ++row) {
    for (int column = columns.first; column <= columns.last; ++column, ++i) {
      const std::size_t node = grid.index(column, row);
      ground.heights_m[node] += interpolated(source.heights_m, across.taps[i], along.taps[i]);
      ground.validity[node] = across.on_file[i] && along.on_file[i]
                                  ? worst_between(source.validity, across.taps[i], along.taps[i])
                                  : Validity::kNoGo;
    }
  }
}

}  // namespace hadley::terrain_io
