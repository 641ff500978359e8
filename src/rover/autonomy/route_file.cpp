#include "autonomy/route_file.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "autonomy/waypoints.hpp"
#include "core/csv.hpp"
#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace hadley::autonomy {
namespace {

using Names = std::vector<std::string>;
using terrain_io::Coordinates;

constexpr std::size_t kMostWaypointBytes = 8 << 20;

// A field that only names a waypoint asks nothing of the rover.
bool is_label(std::string_view field) {
  constexpr std::array kLabels{"",     "name",        "id",      "fid",  "label", "station", "waypoint",
                               "desc", "description", "comment", "note", "notes", "title"};
  return std::ranges::count(kLabels, core::csv::bare_name(field)) > 0;
}

double checked_dwell_s(std::optional<double> dwell_s, const std::string& where) {
  if (dwell_s && *dwell_s >= 0 && *dwell_s <= kLongestDwell_s) return *dwell_s;
  throw core::InputError("{}: dwell_s must be a number of seconds from 0 to {:.0f}", where, kLongestDwell_s);
}

std::optional<std::size_t> find_any(const core::Csv& table, const Names& names) {
  for (const std::string& name : names) {
    if (const auto column = table.find(name)) return column;
  }
  return std::nullopt;
}

RouteFile read_table(const std::filesystem::path& path) {
  const Names x = {"x_m", "east_m", "x", "easting"}, y = {"y_m", "north_m", "y", "northing"};
  const Names latitude = {"lat_deg", "latitude_deg", "lat", "latitude"};
  const Names longitude = {"lon_deg", "longitude_deg", "lon", "longitude", "long", "lng"};
  Names keys = x;
  keys.insert(keys.end(), latitude.begin(), latitude.end());
  const core::Csv table(path, keys, {kMostWaypointBytes, kMostWaypoints});
  // Latitudes come first: an x beside them may be in the metres of some projection.
  const bool degrees = find_any(table, latitude).has_value();
  const auto east = find_any(table, degrees ? longitude : x), north = find_any(table, degrees ? latitude : y);
  if (!east || !north) {
    throw core::InputError("{} has no column {}; add it", path.string(), core::list_choices(degrees ? longitude : y));
  }
  RouteFile route{.cure_for_metres = "for metres, name the columns x_m and y_m"};
  const bool unstated = east == find_any(table, {"x", "easting"}) && north == find_any(table, {"y", "northing"});
  if (!degrees) route.coordinates = unstated ? Coordinates::kUnstated : Coordinates::kMetres;
  const std::optional<std::size_t> dwell = find_any(table, {"dwell_s", "dwell"});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const double dwell_s = dwell ? table.optional_number(row, *dwell).value_or(0) : 0;
    const Vec2 position{table.number(row, *east), table.number(row, *north)};
    route.waypoints.push_back({position, checked_dwell_s(dwell_s, table.place(row)), table.place(row)});
  }
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    const std::string& name = table.names()[column];
    if (column != east && column != north && column != dwell && !is_label(name)) route.unused.insert(name);
  }
  return route;
}

// The points and lines of a map's file.
class Drawing {
 public:
  explicit Drawing(std::string file) : file_(std::move(file)) {}

  void add(const terrain_io::VectorLayer& layer) {
    using enum terrain_io::VectorLayer::Shape::Kind;
    for (const auto& [kind, positions, fields] : layer.shapes) {
      if (std::exchange(last_fields_, fields.get()) != fields.get()) read_fields(*fields);
      if (kind == kLine && dwell_s_ > 0) {
        throw core::InputError("{}: a line has dwell_s; give it to a point on the corner where the rover is to wait",
                               file_);
      }
      Group& group = kind == kPoint ? points_ : lines_;
      if (group.layers.empty() || group.layers.back() != &layer) group.layers.push_back(&layer);
      for (const Vec2& position : positions) group.waypoints.push_back({position, dwell_s_});
    }
  }

  // A file that draws a line through its points means the line.
  RouteFile route(std::string cure_for_metres) && {
    Group& chosen = lines_.layers.empty() ? points_ : lines_;
    if (chosen.layers.empty()) return {};
    if (chosen.layers.size() > 1) {
      throw core::InputError("{}: both {:.60} and {:.60} could be the route; export one layer or folder by itself",
                             file_, chosen.layers[0]->name, chosen.layers[1]->name);
    }
    if (!lines_.layers.empty()) merge_points_into_lines();
    RouteFile route{chosen.layers[0]->coordinates, std::move(chosen.waypoints), std::move(unused_),
                    std::move(cure_for_metres)};
    for (std::size_t i = 0; i < route.waypoints.size(); ++i)
      route.waypoints[i].where = fmt::format("{}, waypoint {}", file_, i + 1);
    return route;
  }

 private:
  struct Group {
    std::vector<RouteFile::Waypoint> waypoints;
    std::vector<const terrain_io::VectorLayer*> layers;
  };

  void read_fields(const terrain_io::VectorLayer::Shape::Fields& fields) {
    dwell_s_ = 0;
    for (const auto& [name, text] : fields) {
      if (core::trimmed(text).empty() || is_label(name)) continue;
      // GPX puts the name of its extension first.
      if (core::csv::bare_name(name) == "dwells" || core::lower_case(name) == "dwell" || name.ends_with("_dwell_s")) {
        dwell_s_ = checked_dwell_s(core::to_number(core::trimmed(text)), file_);
      } else {
        unused_.insert(name);
      }
    }
  }

  void merge_points_into_lines() {
    std::map<std::pair<double, double>, RouteFile::Waypoint*> corners;
    for (RouteFile::Waypoint& corner : lines_.waypoints)
      corners.try_emplace({corner.position.x(), corner.position.y()}, &corner);
    for (const RouteFile::Waypoint& point : points_.waypoints) {
      if (const auto corner = corners.find({point.position.x(), point.position.y()}); corner != corners.end()) {
        corner->second->dwell_s = std::min(kLongestDwell_s, corner->second->dwell_s + point.dwell_s);
      } else if (point.dwell_s > 0) {
        throw core::InputError("{}: the point at [{}, {}] has dwell_s, and is not a corner of the line; snap it to one",
                               file_, point.position.x(), point.position.y());
      } else {
        unused_.insert("the points that are off its line");
      }
    }
  }

  std::string file_;
  const terrain_io::VectorLayer::Shape::Fields* last_fields_ = nullptr;
  double dwell_s_ = 0;
  Group points_, lines_;
  std::set<std::string> unused_;
};

RouteFile read_drawing(const std::filesystem::path& path, const terrain::Terrain& terrain) {
  const terrain_io::VectorFile file = terrain_io::read_vector_file(path, terrain, kMostWaypoints);
  Drawing drawing(path.string());
  for (const terrain_io::VectorLayer& layer : file.layers) drawing.add(layer);
  RouteFile route =
      std::move(drawing).route(file.is_geojson ? R"(for metres, add "units": "m" beside the first "type")"
                                               : "for metres, give a CSV file with the columns x_m and y_m");
  route.unused.insert(file.left_out.begin(), file.left_out.end());
  return route;
}

}  // namespace

RouteFile read_route_file(const std::filesystem::path& path, const terrain::Terrain& terrain) {
  constexpr auto kOtherFormats = std::to_array<std::string_view>({".dbf", ".shx", ".fgb", ".sqlite", ".dxf", ".tif"});
  if (std::ranges::count(kOtherFormats, core::extension_of(path)) > 0) {
    throw core::InputError(
        "{} is in no format of a route; give CSV, GeoJSON, GPX, KML, a GeoPackage or a shapefile's .shp",
        path.string());
  }
  RouteFile route = terrain_io::is_vector_file(path) ? read_drawing(path, terrain) : read_table(path);
  if (route.waypoints.empty()) {
    throw core::InputError("{} holds no waypoints; give it points or a line", path.string());
  }
  return route;
}

}  // namespace hadley::autonomy
