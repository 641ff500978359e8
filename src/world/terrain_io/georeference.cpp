#include "terrain_io/georeference.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/log.hpp"
#include "terrain_io/raster.hpp"

namespace hadley::terrain_io {
namespace {

constexpr double kIgnoredStretch = 0.01;
constexpr double kEarthRadius_m = 6'371'000;

std::optional<Vec2> transformed(OGRCoordinateTransformation* transformation, Vec2 point) {
  if (transformation == nullptr || transformation->Transform(1, &point.x(), &point.y()) == 0) return std::nullopt;
  return point.allFinite() ? std::optional(point) : std::nullopt;
}

Lattice<double> middle_cells_m(const Raster& raster) {
  const auto middle = [](int count) { return Span{count / 2, count / 2}.widened(32); };
  return raster.read(middle(raster.columns()), middle(raster.rows()));
}

// In height, from one cell to the next.
double mean_step_m(const Lattice<double>& cells_m) {
  double sum_m = 0, steps = 0;
  for (int j = cells_m.rows.first; j < cells_m.rows.last; ++j) {
    for (int i = cells_m.columns.first; i < cells_m.columns.last; ++i) {
      const double here_m = cells_m.at(i, j);
      const double step_m = std::hypot(cells_m.at(i + 1, j) - here_m, cells_m.at(i, j + 1) - here_m);
      if (std::isnan(step_m)) continue;
      sum_m += step_m;
      ++steps;
    }
  }
  return sum_m / std::max(steps, 1.0);
}

// Tools give the Earth's degrees to a file that names no planet, and those are 3.7 times the Moon's.
void check_earths_degrees(const Raster& raster) {
  constexpr double kLowestLand_m = -500, kHighestLand_m = 8900;
  const auto is_no_land = [](double height_m) { return height_m < kLowestLand_m || height_m > kHighestLand_m; };
  const std::string name = raster.path().string();
  constexpr std::string_view kCure = "correct it with gdal_edit.py -a_srs '+proj=longlat +R=1737400'";
  const Lattice<double> cells_m = middle_cells_m(raster);
  const auto known = std::ranges::count_if(cells_m.values, [](double height_m) { return !std::isnan(height_m); });
  if (2 * std::ranges::count_if(cells_m.values, is_no_land) > known) {
    refuse_ambiguous(raster.first_reader(),
                     fmt::format("{}: its degrees are the Earth's, but no land there has its heights; for "
                                 "the Moon, {}, or for a sea floor, project it with gdalwarp",
                                 name, kCure));
  } else {
    core::warn(fmt::format("{}: its degrees are the Earth's; if it shows the Moon, {}", name, kCure));
  }
}

}  // namespace

Georeference::Georeference(const Raster& raster, std::optional<double> cell_m)
    : size_(raster.columns(), raster.rows()), map_from_cell_(Eigen::Affine2d::Identity()), given_cell_m_(cell_m) {
  const std::string name = raster.path().string();
  std::array<double, 6> terms{};
  constexpr std::array<double, 6> kUnset{0, 1, 0, 0, 0, 1};
  if (raster.dataset().GetGeoTransform(terms.data()) != CE_None || terms == kUnset) {
    if (!cell_m) {
      throw core::InputError("{}: the file does not say how wide a cell is; give terrain.cell_m (or --cell-m)", name);
    }
    map_from_cell_.linear() = Vec2(*cell_m, -*cell_m).asDiagonal();
    return;
  }
  has_coordinates_ = true;
  map_from_cell_.affine() << terms[1], terms[2], terms[0], terms[4], terms[5], terms[3];
  map_from_cell_.translate(Vec2(0.5, 0.5));
  const Vec2 across = map_from_cell_.linear().col(0), down = map_from_cell_.linear().col(1);
  const OGRSpatialReference* stated = raster.dataset().GetSpatialRef();
  // Skewed cells are reprojected, which needs their place on a planet.
  const bool on_planet = stated != nullptr && (stated->IsGeographic() != 0 || stated->IsProjected() != 0) && !cell_m;
  const double most_cosine = on_planet ? 0.9 : 1e-3;
  if (!map_from_cell_.matrix().allFinite() ||
      !(std::abs(across.dot(down)) < most_cosine * across.norm() * down.norm())) {
    throw core::InputError("{}: its cells are skewed or have no size; resample it with gdalwarp", name);
  }

  if (stated != nullptr) {
    system_ = *stated;
  } else if (!cell_m && is_in_degrees(raster)) {
    core::warn(
        fmt::format("{}: no coordinate system, so its cells of {} are degrees on the Moon; for metres, give "
                    "terrain.cell_m",
                    name, down.norm()));
    system_.SetGeogCS("Moon", "Moon", "Moon", core::kMoonRadius_m, 0);
  }
  if (system_.IsGeographic() != 0 || system_.IsProjected() != 0) connect_to_planet();
  if (!cell_m && system_.IsGeographic() != 0 && core::is_same_planet(radius_m_, kEarthRadius_m)) {
    check_earths_degrees(raster);
  }
  if (cell_m && !Vec2::Constant(*cell_m).isApprox(map_from_cell_.linear().colwise().norm().transpose(), 1e-6)) {
    core::warn(fmt::format("{}: cell_m = {} replaces the cell size in the file", name, *cell_m));
  }
  if (stated_cell_m().hasNaN() || stated_cell_m().minCoeff() < 1e-3 || stated_cell_m().maxCoeff() > 1e6) {
    throw core::InputError(
        "{}: its cells are {:g} by {:g} m, outside 1 mm to 1000 km; give terrain.cell_m (or --cell-m)", name,
        stated_cell_m().x(), stated_cell_m().y());
  }
}

// Of a file with no coordinate system. A degree is 30 km, so the slopes tell it from a metre, unless the heights might
// be in millimetres: that is likeliest of a test bed, whose grid starts at the origin.
bool Georeference::is_in_degrees(const Raster& raster) const {
  constexpr double kFineCell = 0.01;
  const double cell = map_from_cell_.linear().col(1).norm();
  const Vec2 corner = coordinates(Vec2::Zero()).cwiseAbs();
  if (raster.first_reader()) return cell < kFineCell && corner.x() <= 360 && corner.y() <= 90;
  const Box2 area = Box2(coordinates(Vec2::Zero())).extend(coordinates(size_ - Vec2::Ones()));
  if (!Box2(Vec2(-360, -90), Vec2(360, 90)).contains(area)) return false;

  const double slope_if_metres = mean_step_m(middle_cells_m(raster)) / cell;
  const bool at_origin = area.exteriorDistance(Vec2::Zero()) < 2 * cell;
  const bool global = area.sizes().x() + 2 * cell > 360 && area.min().y() < 0;
  if (slope_if_metres == 0) return cell < kFineCell && !at_origin;
  if (slope_if_metres < (cell < kFineCell ? 3 : 30)) return false;
  if (global || slope_if_metres > (at_origin ? 3000 : 500)) return true;
  throw core::InputError(
      "{0}: no coordinate system says if its cells of {1:g} are metres or degrees, and as metres the ground is a "
      "cliff; "
      "give terrain.cell_m = {1:g} (or --cell-m) for metres, with heights in metres, or a .prj file for degrees",
      raster.path().string(), cell);
}

void Georeference::connect_to_planet() {
  radius_m_ = system_.GetSemiMajor();
  OGRSpatialReference degrees;
  degrees.CopyGeogCSFrom(&system_);
  for (OGRSpatialReference* system : {&system_, &degrees}) system->SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  to_degrees_.reset(OGRCreateCoordinateTransformation(&system_, &degrees));
  from_degrees_.reset(OGRCreateCoordinateTransformation(&degrees, &system_));

  const char* projection = system_.GetAttrValue("PROJECTION");
  if (projection != nullptr && std::string_view(projection) != SRS_PT_EQUIRECTANGULAR) return;
  const Vec2 middle = (size_ - Vec2::Ones()) / 2;
  const auto here = lat_lon_deg(middle), next = lat_lon_deg(middle + Vec2::UnitX());
  if (here && next && here->y() != next->y()) {
    columns_per_turn_ = 360 / std::abs(std::remainder(next->y() - here->y(), 360));
  }
}

std::optional<Vec2> Georeference::lat_lon_deg(const Vec2& cell) const {
  const std::optional<Vec2> lon_lat = transformed(to_degrees_.get(), coordinates(cell));
  if (!lon_lat) return std::nullopt;
  return Vec2(lon_lat->y(), std::remainder(lon_lat->x(), 360));
}

std::optional<Vec2> Georeference::cell_at(const Vec2& lat_lon_deg) const {
  const std::optional<Vec2> point = transformed(from_degrees_.get(), lat_lon_deg.reverse());
  if (!point) return std::nullopt;
  Vec2 cell = map_from_cell_.inverse() * *point;
  // Longitudes repeat, and files count them from -180, from 0 or from anywhere.
  const double middle = (size_.x() - 1) / 2;
  if (columns_per_turn_) cell.x() = middle + std::remainder(cell.x() - middle, *columns_per_turn_);
  return cell;
}

std::optional<Vec3> Georeference::point_on_planet_m(const Vec2& cell) const {
  const std::optional<Vec2> place = lat_lon_deg(cell);
  return place ? std::optional<Vec3>(radius_m_ * up_east_north(*place).col(0)) : std::nullopt;
}

std::optional<Georeference::Sides> Georeference::sides_m(const Vec2& cell) const {
  if (given_cell_m_) return std::nullopt;
  // At least 10 m, because latitudes lose their digits by a pole; and towards the middle, which is never past one.
  Vec2 nudge = (10 / stated_cell_m().array()).max(0.01);
  if (2 * cell.y() > size_.y()) nudge.y() *= -1;
  const auto here = point_on_planet_m(cell);
  const auto across = point_on_planet_m(cell + Vec2(nudge.x(), 0)), down = point_on_planet_m(cell + Vec2(0, nudge.y()));
  if (!here || !across || !down) return std::nullopt;
  return Sides{*across - *here, *down - *here, nudge};
}

double Georeference::skew_rad(const Vec2& cell) const {
  const std::optional<Sides> sides = sides_m(cell);
  return sides ? std::asin(std::abs(sides->across.normalized().dot(sides->down.normalized()))) : 0;
}

Vec2 Georeference::stated_cell_m() const {
  if (given_cell_m_) return Vec2::Constant(*given_cell_m_);
  const Vec2 cell = map_from_cell_.linear().colwise().norm();
  if (system_.IsGeographic() == 0) return cell * system_.GetLinearUnits();
  const double latitude_rad = coordinates((size_ - Vec2::Ones()) / 2).y() * system_.GetAngularUnits();
  return cell.cwiseProduct(Vec2(std::cos(latitude_rad), 1)) * system_.GetAngularUnits() * radius_m_;
}

Vec2 Georeference::ground_cell_m(const Vec2& cell) const {
  const Vec2 stated_m = stated_cell_m();
  const std::optional<Sides> sides = sides_m(cell);
  const Vec2 measured_m =
      sides ? Vec2(Vec2(sides->across.norm(), sides->down.norm()).cwiseQuotient(sides->cells.cwiseAbs())) : stated_m;
  const auto stretch = (measured_m.array() / stated_m.array() - 1).abs();
  return (stretch > kIgnoredStretch).select(measured_m, stated_m);
}

Vec2 Georeference::signs() const {
  const double east = map_from_cell_(0, 0) < 0 ? -1 : 1;
  return {east, map_from_cell_.linear().determinant() < 0 ? -east : east};
}

bool Georeference::wraps() const { return columns_per_turn_ && std::abs(*columns_per_turn_ - size_.x()) < 0.5; }

std::optional<Stereographic> Georeference::projection_round(const Vec2& cell) const {
  const std::optional<Vec2> centre_deg = lat_lon_deg(cell);
  const std::optional<Sides> sides = sides_m(cell);
  if (!centre_deg || !sides) return std::nullopt;
  return Stereographic(*centre_deg, signs().x() * sides->across, radius_m_);
}

Eigen::Matrix2d Georeference::steps_m(const Vec2& cell, const Stereographic& projection) const {
  const Sides sides = sides_m(cell).value();
  Eigen::Matrix2d steps_m;
  steps_m << projection.along_map(sides.across) / sides.cells.x(), projection.along_map(sides.down) / sides.cells.y();
  return steps_m;
}

std::optional<SourceFrame> Georeference::source_frame() const {
  if (!has_coordinates_) return std::nullopt;
  if (system_.IsEmpty()) return SourceFrame{map_from_cell_};
  // A vertical system would give the heights its own unit.
  OGRSpatialReference level = system_;
  level.StripVertical();
  char* text = nullptr;
  constexpr std::array<const char*, 2> kOptions{"FORMAT=WKT2", nullptr};
  level.exportToWkt(&text, kOptions.data());
  const std::unique_ptr<char, decltype(&VSIFree)> owned(text, VSIFree);
  return SourceFrame{map_from_cell_, text};
}

Placement Georeference::placement_at(const Vec2& cell, const std::optional<Stereographic>& projection) const {
  Placement placement{lat_lon_deg(cell), north_rad(cell), radius_m_};
  if (!placement.centre_lat_lon_deg) return placement;
  const double latitude_rad = core::radians(placement.centre_lat_lon_deg->x());
  if (projection) {
    const Vec2 north = projection->along_map(Vec3::UnitZ());
    placement.north_rad = std::atan2(north.y(), north.x());
    placement.meridian_spread_per_m = -std::tan(latitude_rad) / radius_m_;
    return placement;
  }
  constexpr double kAside_m = 100;
  const Vec2 aside_m = kAside_m * core::direction_of(placement.north_rad + core::kPi / 2);
  const Vec2 aside = cell + aside_m.cwiseProduct(signs()).cwiseQuotient(ground_cell_m(cell));
  const double turn_rad = north_rad(aside) - placement.north_rad;
  placement.meridian_spread_per_m = std::copysign(std::tan(turn_rad) / kAside_m, -latitude_rad);
  return placement;
}

double Georeference::north_rad(const Vec2& cell) const {
  const std::optional<Vec2> here = lat_lon_deg(cell);
  if (!here) {
    const Vec2 north = map_from_cell_.linear().row(1).transpose().cwiseProduct(signs());
    return std::atan2(north.y(), north.x());
  }
  // Step towards the equator, which is never past a pole.
  const double step_deg = here->x() > 0 ? -1e-4 : 1e-4;
  const std::optional<Vec2> from = cell_at(*here), to = cell_at(*here + Vec2(step_deg, 0));
  if (!from || !to) return core::kPi / 2;
  const Vec2 north = (*to - *from).cwiseProduct(signs()).cwiseProduct(ground_cell_m(cell)) / step_deg;
  return std::atan2(north.y(), north.x());
}

}  // namespace hadley::terrain_io
