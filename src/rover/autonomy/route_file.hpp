#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "terrain_io/vector_file.hpp"

namespace hadley::autonomy {

// A route as its file gives it, before it is placed on a map.
struct RouteFile {
  struct Waypoint {
    Vec2 position;
    double dwell_s = 0;
    std::string name;
    std::string where;  // starts a message
  };

  terrain_io::Coordinates coordinates = terrain_io::Coordinates::kDegrees;
  std::vector<Waypoint> waypoints;
  std::set<std::string> unused;  // what else it holds, other than labels
  std::string cure_for_metres;   // how this format says that it is in metres
};

// A table, or what terrain_io::read_vector_file reads. Any fault is an InputError, as is a file with no waypoints.
RouteFile read_route_file(const std::filesystem::path& path, const terrain::Terrain& terrain);

}  // namespace hadley::autonomy
