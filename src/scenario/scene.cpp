#include "scenario/scene.hpp"

#include <algorithm>
#include <filesystem>

#include <nlohmann/json.hpp>

namespace hadley::scenario {
namespace {

using nlohmann::json;

json list_of(const Vec3& v) { return {v.x(), v.y(), v.z()}; }
std::string short_name(const std::string& name_or_path) { return std::filesystem::path(name_or_path).stem(); }

json placed(const core::Pose& pose, json object) {
  const Quat& q = pose.orientation;
  object["position_m"] = list_of(pose.position_m);
  object["orientation"] = {q.x(), q.y(), q.z(), q.w()};
  return object;
}

json shape_json(const multibody::Shape& shape) {
  constexpr std::array kTypes{"box", "cylinder", "sphere", "mesh"};
  json object{{"type", kTypes.at(static_cast<std::size_t>(shape.kind))},
              {"half_size_m", list_of(shape.half_size_m)},
              {"colour", shape.colour}};
  if (shape.kind == multibody::ShapeKind::kMesh) {
    std::vector<double> vertices;
    std::vector<int> faces;
    for (const Vec3& vertex : shape.vertices_m) vertices.insert(vertices.end(), vertex.begin(), vertex.end());
    for (const auto& face : shape.faces) faces.insert(faces.end(), face.begin(), face.end());
    object["vertices"] = vertices;
    object["faces"] = faces;
  }
  return placed(shape.pose, std::move(object));
}

json link_json(const multibody::Link& link) {
  json object{{"name", link.name}, {"parent", link.parent}, {"joint", nullptr}, {"shapes", json::array()}};
  if (link.joint.kind != multibody::JointKind::kFixed) {
    object["joint"] = {{"name", link.joint.name},
                       {"type", link.joint.kind == multibody::JointKind::kHinge ? "hinge" : "slide"},
                       {"axis", list_of(link.joint.axis)}};
  }
  for (const multibody::Shape& shape : link.shapes) {
    if (shape.visible) object["shapes"].push_back(shape_json(shape));
  }
  return placed(link.pose, std::move(object));
}

json vehicle_json(const drive::VehiclePlan& vehicle) {
  const vehicle::Rover& rover = *vehicle.rover;
  const double top_speed_m_s = rover.file.motors.top_speed_m_s;
  json object{{"name", vehicle.settings.name},
              {"model", short_name(vehicle.settings.rover.model)},
              {"cruise_speed_m_s", std::min(vehicle.settings.driver.speed_m_s, top_speed_m_s)},
              {"max_speed_m_s", top_speed_m_s},
              {"eye_m", list_of(rover.eye_m)}};
  for (const vehicle::RoverWheel& wheel : rover.wheels) object["wheels"].push_back(rover.mechanism[wheel.link].name);
  for (const multibody::Link& link : rover.mechanism) object["links"].push_back(link_json(link));
  return object;
}

json rig_json(const std::string& name, const rig::Rig& rig) {
  const rig::Platform& platform = rig.platform;
  const bool cranks = platform.actuator == rig::Actuator::kCrank;
  json object{{"name", short_name(name)},
              {"height_m", platform.height_m},
              {"head_m", list_of(platform.head_m)},
              {"actuators", platform.actuators},
              {cranks ? "crank_min_rad" : "leg_min_m", platform.limits.low},
              {cranks ? "crank_max_rad" : "leg_max_m", platform.limits.high}};
  for (int leg = 0; leg < platform.actuators; ++leg) {
    object["base_joints_m"].push_back(list_of(platform.base_joints_m.col(leg)));
    object["top_joints_m"].push_back(list_of(platform.top_joints_m.col(leg)));
    if (cranks) object["arms_m"].push_back(list_of(platform.arms_m.col(leg)));
  }
  if (rig.sled) object["sled_travel_m"] = rig.sled->limits.high;
  return object;
}

json track_json(const Track& track) {
  json object{{"lanes", track.lanes}, {"lane_width_m", track.lane_width_m}, {"cones_m", json::array()}};
  for (const Vec2& cone_m : track.cones_m()) object["cones_m"].push_back({cone_m.x(), cone_m.y()});
  return object;
}

json corridor_json(const Setup& setup) {
  json object{{"width_m", *setup.scenario.assessment.corridor.width_m}};
  for (const Vec2& point_m : setup.best_route_m) object["points_m"].push_back({point_m.x(), point_m.y()});
  return object;
}

json patches_json(const Setup& setup) {
  json patches = json::array();
  for (const terrain::Patch& patch : setup.scenario.terrain.patches) {
    patches.push_back({{"soil", short_name(patch.soil)}, {"x_m", patch.x_m}, {"y_m", patch.y_m}});
  }
  return patches;
}

}  // namespace

std::string scene_json(const Setup& setup) {
  const Box2& map_m = setup.plan.terrain->bounds();
  json scene{{"title", setup.scenario.title},
             {"bounds_m", {map_m.min().x(), map_m.min().y(), map_m.max().x(), map_m.max().y()}},
             {"gravity_m_s2", setup.plan.world.gravity_m_s2},
             {"to_sun", list_of(setup.sensors.sky.to_sun(0))},
             {"to_earth", list_of(setup.sensors.sky.to_earth(0))},
             {"rig", setup.rig ? rig_json(setup.scenario.rig, *setup.rig) : json()}};
  for (const drive::VehiclePlan& vehicle : setup.plan.vehicles) scene["vehicles"].push_back(vehicle_json(vehicle));
  if (setup.scenario.has_track()) scene["track"] = track_json(setup.scenario.track);
  if (!setup.best_route_m.empty()) scene["corridor"] = corridor_json(setup);
  scene["patches"] = patches_json(setup);
  return scene.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace hadley::scenario
