#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "core/keys.hpp"
#include "terrain/terrain.hpp"

namespace hadley::autonomy {

inline constexpr std::size_t kMostWaypoints = 10'000;

// Waypoints as a recording keeps them.
struct Itinerary {
  std::vector<Vec2> places_m;
};
void declare(core::Keys& keys, Itinerary& itinerary);

// Throws an InputError, which starts with `name`, unless the place is on the map.
void require_on_map(const terrain::Terrain& terrain, const Vec2& place_m, std::string_view name);

// The places in a CSV or GeoJSON file, in order, on the map. They are metres from its centre, or latitudes and
// longitudes. Any fault is an InputError, as is a place off the map. `site_lat_lon_deg` is the centre of a map that
// does not know its own.
std::vector<Vec2> read_waypoints(const std::filesystem::path& path, const terrain::Terrain& terrain,
                                 const std::optional<Vec2>& site_lat_lon_deg = {});

}  // namespace hadley::autonomy
