#include "vehicle/rover.hpp"

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/png.hpp"
#include "inspect/inspect.hpp"
#include "inspect/rover_picture.hpp"
#include "scenario/rover_changes.hpp"
#include "urdf/export.hpp"
#include "urdf/import.hpp"
#include "vehicle/link_tree.hpp"
#include "vehicle/steering.hpp"

namespace hadley::inspect {
namespace {

// To a micrometre, so that the noise of rotations does not show.
Json place_json(const Vec3& place_m) { return core::json_array(Vec3((place_m * 1e6).array().round() / 1e6 + 0.0)); }

Json wheel_rows(const vehicle::Rover& rover) {
  Json rows = Json::array();
  for (const vehicle::RoverWheel& wheel : rover.wheels) {
    rows.push_back({{"link", rover.mechanism[wheel.link].name},
                    {"radius_m", wheel.tyre.radius_m},
                    {"width_m", wheel.tyre.width_m},
                    {"steered", wheel.steering >= 0},
                    {"hub_m", place_json(wheel.place_m)}});
  }
  return rows;
}

Json joint_rows(const vehicle::LinkTree& tree) {
  Json rows = Json::array();
  for (std::size_t i = 0; i < tree.mechanism.size(); ++i) {
    const multibody::Joint& joint = tree.mechanism[i].joint;
    if (joint.kind == multibody::JointKind::kFixed) continue;
    Json row{
        {"name", joint.name},   {"role", vehicle::joint_role_names()[static_cast<std::size_t>(tree.entries[i]->joint)]},
        {"range_deg", nullptr}, {"range_m", nullptr},
        {"follows", nullptr},   {"ratio", nullptr}};
    if (joint.range && joint.kind == multibody::JointKind::kSlide) row["range_m"] = *joint.range;
    if (joint.range && joint.kind == multibody::JointKind::kHinge) {
      row["range_deg"] = {core::degrees((*joint.range)[0]), core::degrees((*joint.range)[1])};
    }
    if (joint.follows) {
      row["follows"] = tree.mechanism[multibody::find_link(tree.mechanism, joint.follows->link)].joint.name;
      row["ratio"] = joint.follows->ratio;
    }
    rows.push_back(row);
  }
  return rows;
}

Json link_rows(const multibody::Mechanism& links) {
  const std::vector<core::Pose> poses = multibody::rest_poses(links);
  Json rows = Json::array();
  for (std::size_t i = 0; i < links.size(); ++i) {
    rows.push_back({{"name", links[i].name},
                    {"mass_kg", links[i].mass_kg},
                    {"position_m", place_json(poses[i].position_m)},
                    {"inertia_kg_m2", core::json_array(Vec3(links[i].inertia_kg_m2.diagonal()))}});
  }
  return rows;
}

Json sensor_json(const vehicle::OwnSensor& sensor) {
  Json table = Json::object();
  if (!sensor.link.empty()) table["link"] = sensor.link;
  if (sensor.position_m) table["position_m"] = place_json(*sensor.position_m);
  if (sensor.roll_pitch_yaw_deg) table["roll_pitch_yaw_deg"] = place_json(*sensor.roll_pitch_yaw_deg);
  for (const auto& [key, figure] : sensor.figures) table[key] = figure;
  return table;
}

Json sensors_json(const vehicle::OwnSensors& sensors) {
  Json tables = Json::object();
  for (const auto& [name, sensor] :
       {std::pair("lidar", &sensors.lidar), std::pair("stereo", &sensors.stereo), std::pair("imu", &sensors.imu)}) {
    if (Json table = sensor_json(*sensor); !table.empty()) tables[name] = std::move(table);
  }
  for (const vehicle::OwnCamera& camera : sensors.cameras) {
    Json& row = tables["cameras"].emplace_back(Json{{"name", camera.name}});
    row.update(sensor_json(camera));
    row.update({{"colour", camera.colour}, {"distortion", core::or_null(camera.distortion)}});
  }
  return tables;
}

}  // namespace

Json rover_info(const RoverRequest& request, bool with_links, const std::filesystem::path& picture) {
  if (!picture.empty() && core::extension_of(picture) != ".png") {
    throw core::InputError("--out {}: name a .png file", picture.string());
  }
  core::Document document = urdf::open_rover(request);
  const auto rover = vehicle::read_rover(document);
  core::will_write({picture});
  const vehicle::RoverFile& file = rover->file;
  const vehicle::LinkTree tree = vehicle::build_link_tree(file, document.origin());
  Json info{{"description", file.description},
            {"assumed", rover->assumed},
            {"mass_kg", std::round(rover->mass_kg * 1e9) / 1e9},
            {"wheels", rover->wheels.size()},
            {"base_link", rover->mechanism.front().name},
            {"centre_of_mass_m", place_json(rover->centre_of_mass_m)},
            {"size_m", place_json(rover->bounds_m.sizes())},
            {"wheelbase_m", rover->wheel_bounds_m.sizes().x()},
            {"track_m", rover->wheel_bounds_m.sizes().y()},
            {"clearance_m", vehicle::loaded_clearance_m(*rover, core::kMoonGravity_m_s2)},
            {"motors",
             {{"torque_n_m", file.motors.torque_n_m},
              {"power_w", file.motors.power_w},
              {"brake_torque_n_m", file.motors.brake_torque_n_m},
              {"top_speed_m_s", file.motors.top_speed_m_s},
              {"acceleration_m_s2", file.motors.acceleration_m_s2},
              {"braking_m_s2", file.motors.braking_m_s2}}},
            {"steering",
             {{"mode", vehicle::steering_mode_names()[static_cast<std::size_t>(file.steering.mode)]},
              {"turning_radius_m", file.steering.turning_radius_m},
              {"rate_deg_s", core::degrees(file.steering.rate_rad_s)}}},
            {"steering_modes", vehicle::steering_modes(*rover)},
            {"battery",
             {{"capacity_wh", file.battery.capacity_wh},
              {"idle_power_w", file.battery.idle_power_w},
              {"drive_power_w", file.battery.drive_power_w},
              {"heater_power_w", file.battery.heater_power_w},
              {"lamp_power_w", file.battery.lamp_power_w},
              {"station_power_w", file.battery.station_power_w}}},
            {"panels", file.panels.size()},
            {"grousers", {{"count", file.grousers.count}, {"height_m", file.grousers.height_m}}}};
  info.update(sensors_json(file.sensors));
  info.update({{"tyres", wheel_rows(*rover)}, {"joints", joint_rows(tree)}});
  if (with_links) info["links"] = link_rows(tree.mechanism);
  if (picture.empty()) return info;
  core::write_text(picture, draw_rover(*rover));
  info["path"] = picture.string();
  return info;
}

Json preview_rover(const scenario::Scenario& scenario) {
  core::Document document = scenario::open_rover(scenario, 0);
  const auto rover = vehicle::read_rover(document);
  return {{"mass_kg", rover->mass_kg},
          {"wheels", rover->wheels.size()},
          {"assumed", rover->assumed},
          {"png", core::to_base64(draw_rover(*rover))}};
}

Json export_rover(const RoverRequest& request, const std::filesystem::path& out) {
  if (core::extension_of(out) != ".urdf") {
    throw core::InputError("--out {}: name a .urdf file", out.string());
  }
  core::Document document = urdf::open_rover(request);
  urdf::export_urdf(vehicle::read_rover(document)->file, document.origin(), out);
  return {{"path", out.string()}};
}

}  // namespace hadley::inspect
