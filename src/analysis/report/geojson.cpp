#include "report/geojson.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace hadley::report {

std::optional<InverseProjection> InverseProjection::of(const terrain::Terrain& terrain,
                                                       const std::optional<Vec2>& site_lat_lon_deg) {
  const terrain::Placement placement = terrain.placement();
  const auto centre_deg = placement.centre_lat_lon_deg ? placement.centre_lat_lon_deg : site_lat_lon_deg;
  if (!centre_deg) return std::nullopt;
  InverseProjection projection;
  if (placement.centre_lat_lon_deg) projection.terrain_ = &terrain;
  projection.up_east_north_ = terrain::up_east_north(*centre_deg);
  projection.radius_m_ = placement.radius_m;
  return projection;
}

bool InverseProjection::is_moon() const { return std::abs(radius_m_ / core::kMoonRadius_m - 1) < 1e-3; }

// Newton's method inverts the DEM's projection, on the plane that touches the centre: that has no trouble at a pole.
Vec2 InverseProjection::lat_lon_deg(const Vec2& place_m) const {
  if (terrain_ == nullptr) return tangent_to_lat_lon_deg(place_m);
  Vec2 guess_m = Vec2::Zero();
  for (int step = 0; step < 20; ++step) {
    const Vec2 here_m = on_map(guess_m);
    if ((here_m - place_m).norm() < 1e-4) return tangent_to_lat_lon_deg(guess_m);
    Eigen::Matrix2d slope;
    slope << on_map(guess_m + Vec2::UnitX()) - here_m, on_map(guess_m + Vec2::UnitY()) - here_m;
    guess_m += slope.inverse() * (place_m - here_m);
  }
  throw core::RunError("[{}, {}] has no latitude and longitude in the DEM's projection", place_m.x(), place_m.y());
}

Vec2 InverseProjection::tangent_to_lat_lon_deg(const Vec2& east_north_m) const {
  const Vec2 share = east_north_m / radius_m_;
  const Vec3 up = up_east_north_ * Vec3(std::sqrt(std::max(1 - share.squaredNorm(), 0.0)), share.x(), share.y());
  return {core::degrees(std::atan2(up.z(), up.head<2>().norm())), core::degrees(std::atan2(up.y(), up.x()))};
}

Vec2 InverseProjection::on_map(const Vec2& east_north_m) const {
  return terrain_->place_at(tangent_to_lat_lon_deg(east_north_m)).value_or(Vec2(NAN, NAN));
}

GeoJson::GeoJson(const std::string& title, std::optional<InverseProjection> projection)
    : projection_(std::move(projection)), root_{{"type", "FeatureCollection"}, {"name", title}, {"units", units()}} {
  if (!projection_) {
    root_["description"] =
        "Metres along the map's x and y from its centre, and height; this map has no longitude and latitude";
  } else if (projection_->is_moon()) {
    root_["description"] = "East longitude, latitude, and metres above the terrain's datum; not on the Earth";
    root_["crs"] = {{"type", "name"}, {"properties", {{"name", "IAU_2015:30100"}}}};
  } else {
    root_["description"] = "East longitude, latitude and height in metres, on the DEM's own planet";
  }
  root_["features"] = core::Json::array();
}

void GeoJson::add_point(const Vec3& place_m, core::Json properties) {
  add("Point", position_of(place_m), std::move(properties));
}

void GeoJson::add_line(const std::vector<Vec3>& places_m, core::Json properties, const std::vector<double>& times_s) {
  using core::Json;
  Json parts = Json::array(), times_by_part = Json::array();
  for (std::size_t i = 0; i < places_m.size(); ++i) {
    const Json position = position_of(places_m[i]);
    // A line is cut where it crosses 180 degrees.
    if (parts.empty() ||
        (projection_ && std::abs(position[0].get<double>() - parts.back().back()[0].get<double>()) > 180)) {
      parts.push_back(Json::array());
      times_by_part.push_back(Json::array());
    }
    parts.back().push_back(position);
    if (!times_s.empty()) times_by_part.back().push_back(times_s[i]);
  }
  for (Json* lists : {&parts, &times_by_part}) {
    for (Json& list : *lists) {
      if (list.size() == 1) list.push_back(Json(list.front()));
    }
  }
  const bool whole = parts.size() == 1;
  if (!times_s.empty()) properties["times_s"] = whole ? times_by_part.front() : times_by_part;
  add(whole ? "LineString" : "MultiLineString", whole ? parts.front() : parts, std::move(properties));
}

std::string GeoJson::text() const { return core::json_text(root_) + "\n"; }

core::Json GeoJson::position_of(const Vec3& place_m) const {
  const auto rounded = [](double value, double parts) { return std::round(value * parts) / parts; };
  const Vec2 first = projection_ ? Vec2(projection_->lat_lon_deg(place_m.head<2>()).reverse()) : place_m.head<2>();
  const double parts = projection_ ? 1e8 : 1e3;
  return {rounded(first.x(), parts), rounded(first.y(), parts), rounded(place_m.z(), 1e3)};
}

void GeoJson::add(const char* type, core::Json coordinates, core::Json properties) {
  root_["features"].push_back({{"type", "Feature"},
                               {"properties", std::move(properties)},
                               {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}}});
}

}  // namespace hadley::report
