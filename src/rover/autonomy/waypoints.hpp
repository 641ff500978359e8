#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "autonomy/itinerary.hpp"
#include "terrain/terrain.hpp"

namespace hadley::autonomy {

// Throws an InputError, which starts with `name`, unless the place is on the map.
void require_on_map(const terrain::Terrain& terrain, const Vec2& place_m, std::string_view name);

// Those of a route file, in order, on the map. Any fault is an InputError, as is a place off the map; what the file
// holds and the rover will not use gets a warning. `site_lat_lon_deg` is the centre of a map that does not know its
// own.
std::vector<Waypoint> read_waypoints(const std::filesystem::path& path, const terrain::Terrain& terrain,
                                     const std::optional<Vec2>& site_lat_lon_deg = {});

}  // namespace hadley::autonomy
