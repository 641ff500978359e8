#include "autonomy/waypoints.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/ranges.h>

#include "autonomy/route_file.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "terrain/dem.hpp"

namespace hadley::autonomy {
namespace {

// East and north on the plane that touches the Moon at the site; none for the far side.
std::optional<Vec2> seen_from(const Vec2& site_deg, const Vec2& lat_lon_deg) {
  const Vec3 place = terrain::up_east_north(site_deg).transpose() * terrain::up_east_north(lat_lon_deg).col(0);
  if (place.x() <= 0) return std::nullopt;
  return core::kMoonRadius_m * place.tail<2>();
}

bool could_be_degrees(const Vec2& lon_lat) { return std::abs(lon_lat.y()) <= 90 && std::abs(lon_lat.x()) <= 360; }

bool is_round(const Vec2& position, double step) {
  return (position / step).isApprox(Vec2((position / step).array().round()));
}

// Lays a file's positions on the map.
class Projector {
 public:
  Projector(const RouteFile& route, const terrain::Terrain& terrain, const std::optional<Vec2>& site_deg)
      : route_(route),
        terrain_(terrain),
        own_centre_(terrain.placement().centre_lat_lon_deg.has_value()),
        centre_deg_(own_centre_ ? terrain.placement().centre_lat_lon_deg : site_deg) {}

  std::vector<Waypoint> waypoints(const std::string& file) const {
    const Frame frame = frame_of(file);
    std::vector<Waypoint> waypoints;
    for (const auto& [position, dwell_s, name, where] : route_.waypoints) {
      const Vec2 place_m = frame == Frame::kDegrees  ? require_degrees(position, where)
                           : frame == Frame::kSource ? require_source(position, where)
                                                     : position;
      require_on_map(terrain_, place_m, where + ":");
      waypoints.push_back({.place_m = place_m, .dwell_s = dwell_s, .name = name});
    }
    const bool unstated = route_.coordinates == terrain_io::Coordinates::kUnstated;
    if (frame == Frame::kMap ? is_degrees_by_default() : frame == Frame::kDegrees && unstated) {
      core::warn(fmt::format("{}: its coordinates are taken for {}, since only those fit the map", file,
                             unstated ? "longitude and latitude" : "metres from the centre"));
    }
    return waypoints;
  }

 private:
  enum class Frame { kMap, kDegrees, kSource };

  // None if it is off the map.
  std::optional<Vec2> by_degrees(const Vec2& lon_lat_deg) const {
    if (!centre_deg_ || !could_be_degrees(lon_lat_deg)) return std::nullopt;
    const Vec2 lat_lon_deg = lon_lat_deg.reverse();
    const auto place_m = own_centre_ ? terrain_.place_at(lat_lon_deg) : seen_from(*centre_deg_, lat_lon_deg);
    return place_m && terrain_.bounds().contains(*place_m) ? place_m : std::nullopt;
  }

  Vec2 require_degrees(const Vec2& lon_lat_deg, const std::string& where) const {
    if (const auto place_m = by_degrees(lon_lat_deg)) return *place_m;
    if (!centre_deg_) {
      throw core::InputError("{}: this map has no latitudes and longitudes; set world.site_lat_lon_deg, or {}", where,
                             route_.cure_for_metres);
    }
    throw core::InputError(
        "{}: latitude {} and longitude {} are off the map, whose centre is at latitude {:.5f} and east longitude "
        "{:.5f}; check their order and signs",
        where, lon_lat_deg.y(), lon_lat_deg.x(), centre_deg_->x(), centre_deg_->y());
  }

  template <class Test>
  bool all(Test test) const {
    return std::ranges::all_of(route_.waypoints, test, &RouteFile::Waypoint::position);
  }

  // Whether it holds for half the positions or more.
  template <class Test>
  bool mostly(Test test) const {
    return 2 * std::ranges::count_if(route_.waypoints, test, &RouteFile::Waypoint::position) >=
           std::ssize(route_.waypoints);
  }

  // None if it is off the map.
  std::optional<Vec2> by_source(const Vec2& coordinates) const {
    const auto place_m = terrain_.dem() != nullptr ? terrain_.dem()->place_of_source(coordinates) : std::nullopt;
    return place_m && terrain_.bounds().contains(*place_m) ? place_m : std::nullopt;
  }

  Vec2 require_source(const Vec2& coordinates, const std::string& where) const {
    if (const auto place_m = by_source(coordinates)) return *place_m;
    throw core::InputError(
        "{}: [{}, {}] is not on the map as longitude and latitude, nor in a DEM's own coordinates; export the route "
        "with its coordinate system, or {}",
        where, coordinates.x(), coordinates.y(), route_.cure_for_metres);
  }

  Frame frame_of(const std::string& file) const {
    using enum terrain_io::Coordinates;
    if (route_.coordinates == kMetres) return Frame::kMap;
    if (route_.coordinates == kDegrees) return Frame::kDegrees;
    if (route_.coordinates == kOfDem) return Frame::kSource;
    return fitting_frame(file);
  }

  bool is_degrees_by_default() const { return route_.coordinates == terrain_io::Coordinates::kByDefault; }

  // Where none fits, it is the likeliest, so that the message names the place that is off the map.
  Frame fitting_frame(const std::string& file) const {
    const auto on_map = [&](const Vec2& position) { return terrain_.bounds().contains(position); };
    const auto refuse_two = [&](std::string_view other, std::string_view cure) {
      throw core::InputError("{}: its coordinates fit the map both as metres from its centre and as {}; {}, or {}",
                             file, other, cure, route_.cure_for_metres);
    };
    const auto moves = [&](auto place) {
      return std::ranges::any_of(route_.waypoints, [&](const RouteFile::Waypoint& waypoint) {
        return ((this->*place)(waypoint.position).value_or(waypoint.position) - waypoint.position).norm() > 0.1;
      });
    };
    // A map spans so few degrees that metres hardly ever fall among them by chance, unless they are round numbers.
    const auto in_degrees = [&](const Vec2& position) { return by_degrees(position).has_value(); };
    const auto surely_in_degrees = [&](const Vec2& position) { return !is_round(position, 1) && in_degrees(position); };
    if (all(in_degrees) || mostly(surely_in_degrees)) {
      const bool could_be_metres = extent().sizes().y() >= 1 || !mostly(surely_in_degrees);
      if (!is_degrees_by_default() && could_be_metres && all(on_map) && all(in_degrees) &&
          moves(&Projector::by_degrees)) {
        refuse_two("degrees", "for degrees, name the columns lon and lat or give the layer its coordinate system");
      }
      return Frame::kDegrees;
    }
    const auto in_source = [&](const Vec2& position) { return by_source(position).has_value(); };
    if (all(on_map) && all(in_source) && moves(&Projector::by_source)) {
      refuse_two("the DEM's own",
                 "for the DEM's, export the route with its coordinate system or in longitude and latitude");
    }
    if (!all(on_map) && mostly(in_source) && moves(&Projector::by_source)) return Frame::kSource;
    const bool swapped = mostly([&](const Vec2& position) { return surely_in_degrees(position.reverse()); });
    if (!swapped && !is_huddled() && (all(on_map) || !is_degrees_by_default())) return Frame::kMap;
    if (is_degrees_by_default()) return all(could_be_degrees) ? Frame::kDegrees : Frame::kSource;
    throw core::InputError(
        "{}: x and y look like degrees, but as longitude and latitude they are not on this map; check their order and "
        "the map's site, or {}",
        file, route_.cure_for_metres);
  }

  Box2 extent() const {
    Box2 extent;
    for (const RouteFile::Waypoint& waypoint : route_.waypoints) extent.extend(waypoint.position);
    return extent;
  }

  // As degrees of some other place are. As metres, all would be reached at once, or their digits are too fine.
  bool is_huddled() const {
    constexpr double kWidestMap_deg = 7, kPolar_deg = 80;
    const Vec2 sizes = extent().sizes();
    if (!all(could_be_degrees)) return false;
    if (!sizes.isZero() && sizes.norm() < 1) return true;
    const bool round_a_pole = sizes.y() < 1 && std::abs(extent().center().y()) > kPolar_deg;
    const double coarse_m = is_degrees_by_default() ? 0.1 : 1e-3;
    return (round_a_pole || sizes.norm() < (is_degrees_by_default() ? kWidestMap_deg : 1)) &&
           !all([&](const Vec2& position) { return is_round(position, coarse_m); });
  }

  const RouteFile& route_;
  const terrain::Terrain& terrain_;
  bool own_centre_;
  std::optional<Vec2> centre_deg_;
};

}  // namespace

void require_on_map(const terrain::Terrain& terrain, const Vec2& place_m, std::string_view name) {
  const Box2& map_m = terrain.bounds();
  if (map_m.contains(place_m)) return;
  throw core::InputError("{} [{}, {}] is off the map; choose x from {:.6g} to {:.6g} and y from {:.6g} to {:.6g}", name,
                         place_m.x(), place_m.y(), map_m.min().x(), map_m.max().x(), map_m.min().y(), map_m.max().y());
}

std::vector<Waypoint> read_waypoints(const std::filesystem::path& path, const terrain::Terrain& terrain,
                                     const std::optional<Vec2>& site_lat_lon_deg) {
  const RouteFile route = read_route_file(path, terrain);
  std::vector<Waypoint> waypoints = Projector(route, terrain, site_lat_lon_deg).waypoints(path.string());
  if (!route.unused.empty()) {
    core::warn(fmt::format("{}: only the places and dwell_s are used, and not {:.300}", path.string(),
                           fmt::to_string(fmt::join(route.unused, ", "))));
  }
  return waypoints;
}

}  // namespace hadley::autonomy
