#include "autonomy/route_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "autonomy/waypoints.hpp"
#include "core/csv.hpp"
#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/text.hpp"

namespace hadley::autonomy {
namespace {

using Names = std::vector<std::string>;
using terrain_io::Coordinates;

constexpr std::size_t kMostWaypointBytes = 8 << 20;
const Names kNameFields{"name", "station", "waypoint", "label"};

// A field that only names a waypoint asks nothing of the rover.
bool is_label(std::string_view field) {
  constexpr std::array kLabels{"",     "name",        "id",      "fid",  "label", "station", "waypoint",
                               "desc", "description", "comment", "note", "notes", "title"};
  return std::ranges::count(kLabels, core::csv::bare_name(field)) > 0;
}

// A GIS keeps the columns that it made its points from.
bool is_coordinate(std::string_view field) {
  constexpr std::array kCoordinates{"x", "y", "lat", "lon", "latitude", "longitude"};
  return std::ranges::count(kCoordinates, core::csv::bare_name(field)) > 0;
}

// Short, and in UTF-8 whatever a shapefile holds.
std::string as_name(std::string_view text) {
  constexpr std::size_t kLongestName = 80;
  return core::Json::parse(core::json_text(std::string(core::trimmed(text).substr(0, kLongestName))));
}

// The seconds in one unit of a field such as dwell_s or "Dwell time (h)". None if it is no dwell.
std::optional<double> dwell_unit_s(std::string_view field) {
  static const std::map<std::string, double> kUnits_s{{"", 1},       {"s", 1},        {"sec", 1},    {"seconds", 1},
                                                      {"min", 60},   {"minutes", 60}, {"h", 3600},   {"hr", 3600},
                                                      {"hrs", 3600}, {"hours", 3600}, {"d", 86'400}, {"days", 86'400}};
  // GPX puts the name of its extension first.
  if (const std::size_t start = field.find("_dwell_"); start != std::string_view::npos) field.remove_prefix(start);
  const std::string bare = core::csv::bare_name(field);
  for (const std::string_view name : {"dwelltime", "dwell"}) {
    const auto unit = bare.starts_with(name) ? kUnits_s.find(bare.substr(name.size())) : kUnits_s.end();
    if (unit != kUnits_s.end()) return unit->second;
  }
  return std::nullopt;
}

double checked_dwell_s(std::optional<double> dwell, const std::string& field, const std::string& where) {
  const double unit_s = dwell_unit_s(field).value_or(1), longest = kLongestDwell_s / unit_s;
  if (dwell && *dwell >= 0 && *dwell <= longest) return *dwell * unit_s;
  throw core::InputError("{}: {:.60} must be a number from 0 to {:.0f}", where, field, std::floor(longest));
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
  std::optional<std::size_t> dwell;
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    const std::string& field = table.names()[column];
    if (!dwell && dwell_unit_s(field)) dwell = column;
    if (column != east && column != north && column != dwell && !is_label(field)) route.unused.insert(field);
  }
  const std::optional<std::size_t> name = find_any(table, kNameFields);
  for (std::size_t row = 0; row < table.rows(); ++row) {
    RouteFile::Waypoint waypoint{.position = {table.number(row, *east), table.number(row, *north)},
                                 .name = name ? as_name(table.text(row, *name)) : "",
                                 .where = table.place(row)};
    if (const auto time = dwell ? table.optional_number(row, *dwell) : std::nullopt)
      waypoint.dwell_s = checked_dwell_s(time, table.names()[*dwell], waypoint.where);
    route.waypoints.push_back(std::move(waypoint));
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
      for (const Vec2& position : positions)
        group.waypoints.push_back({position, dwell_s_, kind == kPoint ? name_ : ""});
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
    name_.clear();
    for (const auto& [field, text] : fields) {
      if (core::trimmed(text).empty()) continue;
      if (name_.empty() && std::ranges::count(kNameFields, core::csv::bare_name(field)) > 0) name_ = as_name(text);
      if (dwell_unit_s(field)) {
        dwell_s_ = checked_dwell_s(core::to_number(core::trimmed(text)), field, file_);
      } else if (!is_label(field) && !is_coordinate(field)) {
        unused_.insert(field);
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
        corner->second->name = point.name;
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
  std::string name_;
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
