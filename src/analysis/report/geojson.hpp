#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/json.hpp"
#include "terrain/terrain.hpp"

namespace hadley::report {

// From places on a map to latitude and east longitude.
class InverseProjection {
 public:
  // None if neither the terrain nor `site_lat_lon_deg` puts the map on a planet. The terrain must outlive it.
  static std::optional<InverseProjection> of(const terrain::Terrain& terrain,
                                             const std::optional<Vec2>& site_lat_lon_deg);

  bool is_moon() const;
  Vec2 lat_lon_deg(const Vec2& place_m) const;

 private:
  Vec2 tangent_to_lat_lon_deg(const Vec2& east_north_m) const;
  Vec2 on_map(const Vec2& east_north_m) const;

  const terrain::Terrain* terrain_ = nullptr;  // null if only the site is known
  Mat3 up_east_north_;
  double radius_m_ = 0;
};

// Points and lines on a map, for a GIS: in degrees if there is a projection, and otherwise in the map's metres.
class GeoJson {
 public:
  GeoJson(const std::string& title, std::optional<InverseProjection> projection);

  void add_point(const Vec3& place_m, core::Json properties);
  // With a time for each place, its properties gain `times_s`.
  void add_line(const std::vector<Vec3>& places_m, core::Json properties, const std::vector<double>& times_s = {});

  const char* units() const { return projection_ ? "deg" : "m"; }
  std::string text() const;

 private:
  core::Json position_of(const Vec3& place_m) const;
  void add(const char* type, core::Json coordinates, core::Json properties);

  std::optional<InverseProjection> projection_;
  core::Json root_;
};

}  // namespace hadley::report
