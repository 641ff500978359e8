#include "terrain/georeference.hpp"

#include "core/error.hpp"
#include "core/log.hpp"

namespace hadley::terrain {
namespace {

constexpr double kIgnoredStretch = 0.01;
// Without a coordinate system, smaller cells than this at a latitude and longitude are taken for degrees.
constexpr double kLargestCellInDegrees = 0.01;
constexpr double kEarthRadius_m = 6'371'000;

std::optional<Vec2> transformed(OGRCoordinateTransformation* transformation, Vec2 point) {
  if (transformation == nullptr || transformation->Transform(1, &point.x(), &point.y()) == 0) return std::nullopt;
  return point.allFinite() ? std::optional(point) : std::nullopt;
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
  map_from_cell_.affine() << terms[1], terms[2], terms[0], terms[4], terms[5], terms[3];
  map_from_cell_.translate(Vec2(0.5, 0.5));
  const Vec2 across = map_from_cell_.linear().col(0), down = map_from_cell_.linear().col(1);
  if (!map_from_cell_.matrix().allFinite() || !(std::abs(across.dot(down)) < 1e-3 * across.norm() * down.norm())) {
    throw core::InputError("{}: its cells are skewed or have no size; resample it with gdalwarp", name);
  }

  const OGRSpatialReference* stated = raster.dataset().GetSpatialRef();
  const Vec2 corner = coordinates(Vec2::Zero()).cwiseAbs();
  if (stated != nullptr) {
    system_ = *stated;
  } else if (!cell_m && down.norm() < kLargestCellInDegrees && corner.x() <= 360 && corner.y() <= 90) {
    core::warn(
        fmt::format("{}: no coordinate system, so cells of {} are taken for degrees on the Moon; if they are "
                    "metres, give terrain.cell_m",
                    name, down.norm()));
    system_.SetGeogCS("Moon", "Moon", "Moon", core::kMoonRadius_m, 0);
  }
  if (system_.IsGeographic() != 0 || system_.IsProjected() != 0) connect_to_planet();
  if (system_.IsGeographic() != 0 && std::abs(radius_m_ / kEarthRadius_m - 1) < 0.01) {
    core::warn(
        fmt::format("{}: its degrees are the Earth's; if it shows the Moon, correct it with gdal_edit.py -a_srs "
                    "'+proj=longlat +R=1737400'",
                    name));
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
  if (!place) return std::nullopt;
  const double latitude_rad = core::radians(place->x());
  const Vec2 around = std::cos(latitude_rad) * core::direction_of(core::radians(place->y()));
  return radius_m_ * Vec3(around.x(), around.y(), std::sin(latitude_rad));
}

std::optional<Georeference::Sides> Georeference::sides_m(const Vec2& cell) const {
  if (given_cell_m_) return std::nullopt;
  // At least 10 m, because latitudes lose their digits by a pole; and towards the middle, which is never past one.
  Vec2 nudge = (10 / stated_cell_m().array()).max(0.01);
  if (2 * cell.y() > size_.y()) nudge.y() *= -1;
  const auto here = point_on_planet_m(cell);
  const auto across = point_on_planet_m(cell + Vec2(nudge.x(), 0)), down = point_on_planet_m(cell + Vec2(0, nudge.y()));
  if (!here || !across || !down) return std::nullopt;
  return Sides{*across - *here, *down - *here, nudge.cwiseAbs()};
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
      sides ? Vec2(Vec2(sides->across.norm(), sides->down.norm()).cwiseQuotient(sides->cells)) : stated_m;
  const auto stretch = (measured_m.array() / stated_m.array() - 1).abs();
  return (stretch > kIgnoredStretch).select(measured_m, stated_m);
}

Vec2 Georeference::signs() const {
  const double east = map_from_cell_(0, 0) < 0 ? -1 : 1;
  return {east, map_from_cell_.linear().determinant() < 0 ? -east : east};
}

bool Georeference::wraps() const { return columns_per_turn_ && std::abs(*columns_per_turn_ - size_.x()) < 0.5; }

double Georeference::north_rad(const Vec2& cell) const {
  const std::optional<Vec2> here = lat_lon_deg(cell);
  if (!here) return core::kPi / 2;
  // Step towards the equator, which is never past a pole.
  const double step_deg = here->x() > 0 ? -1e-4 : 1e-4;
  const std::optional<Vec2> from = cell_at(*here), to = cell_at(*here + Vec2(step_deg, 0));
  if (!from || !to) return core::kPi / 2;
  const Vec2 north = (*to - *from).cwiseProduct(signs()).cwiseProduct(ground_cell_m(cell)) / step_deg;
  return std::atan2(north.y(), north.x());
}

}  // namespace hadley::terrain
