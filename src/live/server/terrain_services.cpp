#include "server/terrain_services.hpp"

#include <array>
#include <cstdint>
#include <vector>

#include "core/error.hpp"
#include "light/far_shadow.hpp"
#include "ros/definition.hpp"
#include "ros/terrain_msg.hpp"
#include "server/limits.hpp"

namespace hadley::server {
namespace {

constexpr core::Range kCoordinate_m = {-kMaxCoordinate_m, kMaxCoordinate_m};
constexpr std::size_t kMostRutSquares = 512;  // a quarter of a megabyte

std::array<double, 3> to_array(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }

terrain::Grid grid_in(const Json& request, double most_cell_m, double most_side) {
  return {.origin_m = {number_at(request, "x_m", kCoordinate_m), number_at(request, "y_m", kCoordinate_m)},
          .cell_m = number_at(request, "cell_m", {terrain::kFineCell_m, most_cell_m}),
          .columns = integer_at(request, "columns", {1, most_side}),
          .rows = integer_at(request, "rows", {1, most_side})};
}

std::string answer_heights(const terrain::Terrain& terrain, const Json& request) {
  const terrain::HeightGrid patch = terrain.heights(grid_in(request, kMaxPatchCell_m, kMaxPatchSide));
  ros::msg::Heights response{.base_m = patch.heights_m.front()};
  for (const double height_m : patch.heights_m) {
    response.above_m.push_back(static_cast<float>(height_m - response.base_m));
  }
  for (const terrain::Validity node : patch.validity) response.validity.push_back(static_cast<std::uint8_t>(node));
  return to_cdr(response);
}

std::string answer_rocks(const terrain::Terrain& terrain, const Json& request) {
  const Vec2 corner_m(number_at(request, "x_m", kCoordinate_m), number_at(request, "y_m", kCoordinate_m));
  const double min_diameter_m = number_at(request, "min_diameter_m", {0, kMaxRockDiameter_m});
  const double side_m = number_at(request, "side_m", {0, kRockAreaSide_m + kRockAreaSideDiameters * min_diameter_m});
  ros::msg::Rocks response;
  for (const terrain::Rock& rock : terrain.rocks({corner_m, corner_m + Vec2::Constant(side_m)}, min_diameter_m)) {
    response.rocks.push_back(
        {to_array(rock.centre_m), to_array(rock.half_size_m), rock.yaw_rad, static_cast<std::uint32_t>(rock.shape)});
  }
  return to_cdr(response);
}

std::string answer_rock_shapes(const terrain::Terrain& /*terrain*/, const Json& /*request*/) {
  ros::msg::RockShapes response;
  for (const terrain::RockShape& shape : terrain::rock_shapes()) {
    auto& [vertices, faces] = response.shapes.emplace_back();
    for (const terrain::RockLobe& lobe : shape.lobes) {
      const auto first = static_cast<std::uint32_t>(vertices.size() / 3);
      for (const Vec3& vertex : lobe.vertices) vertices.insert(vertices.end(), vertex.begin(), vertex.end());
      for (const auto& face : lobe.faces) {
        for (const int corner : face) faces.push_back(first + corner);
      }
    }
  }
  return to_cdr(response);
}

std::string answer_shadows(const terrain::Terrain& terrain, const light::Lighting& lighting, const Json& request) {
  const terrain::Grid grid = grid_in(request, kMaxShadowCell_m, kMaxShadowSide);
  const double from_m = number_at(request, "from_m", {terrain::kFineCell_m, kMaxCoordinate_m});
  sky::Disc sun = lighting.sky().sun(0);
  sun.direction =
      core::rotation_of({0, -number_at(request, "elevation_rad", {-2, 2}), number_at(request, "heading_rad", {-7, 7})})
          .col(0);
  const light::Relief& relief = lighting.relief();
  const std::vector<double> heights_m = terrain.heights(grid).heights_m;
  ros::msg::Shadows response;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const Vec2 node_m = grid.node_m(column, row);
      const auto [top_m, spread_m] =
          far_shadow(relief, sun, {node_m.x(), node_m.y(), heights_m[grid.index(column, row)]}, from_m);
      response.top_m.push_back(static_cast<float>(top_m));
      response.spread_m.push_back(static_cast<float>(spread_m));
    }
  }
  return to_cdr(response);
}

Json answer_sky(const sky::Sky& sky, const Json& request) {
  allow_only(request, {"time_s"});
  const double time_s = number_at(request, "time_s", {0, kMaxSkyTime_s});
  return {{"to_sun", to_array(sky.sun(time_s).direction)}, {"to_earth", to_array(sky.earth(time_s).direction)}};
}

std::string answer_ruts(const session::RutMirror& mirror, const Json& request) {
  const auto version = static_cast<std::uint64_t>(number_at(request, "version", {0, 0x1p53}));
  const session::RutMirror::Changes changes = mirror.since(version, kMostRutSquares);
  ros::msg::Ruts response{
      .cell_m = changes.cell_m, .version = static_cast<double>(changes.version), .afresh = changes.afresh};
  // Each half of a key is a cell's number without its lowest bits.
  const auto square_of = [](std::uint64_t half) {
    return static_cast<std::int32_t>(half << terrain::Ruts::kSideBits) >> terrain::Ruts::kSideBits;
  };
  for (const terrain::Ruts::Patch& patch : changes.patches) {
    response.slots.push_back(patch.index);
    response.columns.push_back(square_of(patch.key));
    response.rows.push_back(square_of(patch.key >> 32U));
    response.depths_10um.insert(response.depths_10um.end(), patch.depths.begin(), patch.depths.end());
  }
  return to_cdr(response);
}

// /hadley/terrain/NAME, for anyone. `keys` are all that its request may have: numbers, of which a grid's sides are
// whole.
template <class Response>
Service cdr_service(const std::string& name, const std::string& type, const std::vector<std::string>& keys,
                    const std::function<std::string(const Json&)>& answer) {
  Json schema{{"type", "object"}, {"properties", Json::object()}};
  for (const std::string& key : keys)
    schema["properties"][key]["type"] = key == "columns" || key == "rows" ? "integer" : "number";
  return {.name = "/hadley/terrain/" + name,
          .type = "hadley_msgs/srv/" + type,
          .access = Access::kAnyone,
          .answer =
              [keys, answer](const Json& request, const Caller&) {
                if (keys.empty() && !request.empty()) throw core::InputError("this service takes no keys; send {{}}");
                allow_only(request, keys);
                return answer(request);
              },
          .request_schema = schema.dump(),
          .response_schema = ros::schema_of<Response>()};
}

auto on_terrain(const terrain::Terrain* terrain, auto answer) {
  return [terrain, answer](const Json& request) {
    if (terrain == nullptr) throw core::InputError("this run has no terrain");
    return answer(*terrain, request);
  };
}

}  // namespace

std::vector<Service> survey_services(const terrain::Terrain* terrain) {
  return {cdr_service<ros::msg::Heights>("heights", "Heights", {"x_m", "y_m", "cell_m", "columns", "rows"},
                                         on_terrain(terrain, answer_heights)),
          cdr_service<ros::msg::Rocks>("rocks", "Rocks", {"x_m", "y_m", "side_m", "min_diameter_m"},
                                       on_terrain(terrain, answer_rocks))};
}

std::vector<Service> terrain_services(const terrain::Terrain* terrain) {
  std::vector<Service> services = survey_services(terrain);
  services.push_back(
      cdr_service<ros::msg::RockShapes>("rock_shapes", "RockShapes", {}, on_terrain(terrain, answer_rock_shapes)));
  return services;
}

std::vector<Service> light_services(const terrain::Terrain& terrain, const light::Lighting& lighting) {
  return {
      cdr_service<ros::msg::Shadows>(
          "shadows", "Shadows", {"x_m", "y_m", "cell_m", "columns", "rows", "from_m", "heading_rad", "elevation_rad"},
          [&](const Json& request) { return answer_shadows(terrain, lighting, request); }),
      json_service("terrain/sky", "Sky", Access::kAnyone,
                   [&](const Json& request, const Caller&) { return answer_sky(lighting.sky(), request); })};
}

Service rut_service(const session::RutMirror& mirror) {
  return cdr_service<ros::msg::Ruts>("ruts", "Ruts", {"version"},
                                     [&mirror](const Json& request) { return answer_ruts(mirror, request); });
}

}  // namespace hadley::server
