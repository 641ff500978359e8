#include <cmath>

#include <fmt/format.h>

#include "fuzz/targets.hpp"
#include "urdf/import.hpp"
#include "urdf/mesh_file.hpp"
#include "vehicle/rover.hpp"

namespace hadley::fuzz {
namespace {

constexpr std::string_view kGazeboSensors = R"(
<sensor name="a" type="gpu_lidar"><pose>0 0 0.3 0 0.2 0</pose><update_rate>15</update_rate><ray><scan>
<horizontal><samples>90</samples><min_angle>-2</min_angle><max_angle>2</max_angle></horizontal></scan>
<range><min>0.1</min><max>9</max></range></ray></sensor>
<sensor name="b" type="multicamera"><camera><image><width>64</width></image></camera></sensor>
<sensor name="c" type="imu"><imu><noise><rate><stddev>0.01</stddev></rate></noise></imu></sensor>)";
constexpr std::string_view kGazeboDrive = R"(
<plugin name="d" filename="libgazebo_ros_diff_drive.so"><left_joint>a</left_joint><right_joint>b</right_joint>
<wheel_diameter>0.2</wheel_diameter><max_wheel_torque>2</max_wheel_torque></plugin>)";

void open_description(const std::filesystem::path& path) {
  core::Document document = urdf::open_rover(path);
  const auto rover = vehicle::read_rover(document);
  require(std::isfinite(rover->mass_kg) && rover->centre_of_mass_m.allFinite(), "a rover's mass is finite");
  require(rover->wheels.size() >= 2, "a rover has wheels");
}

Seeds urdf_seeds() {
  return {fmt::format(R"(<robot name="r" version="1.2">
<link name="body"><inertial><origin xyz="0 0 0.1"/><mass value="9"/>
<inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/></inertial>
<collision><origin xyz="0 0 0.1"/><geometry><capsule radius="0.05" length="0.1"/></geometry></collision></link>
<link name="l"><visual><origin quat_xyzw="1 0 0 1"/><geometry><cylinder radius="0.1" length="0.05"/></geometry></visual></link>
<link name="r"/>
<joint name="a" type="continuous"><parent link="body"/><child link="l"/><origin xyz="0 0.2 0"/><axis xyz="0 1 0"/>
<limit acceleration="3"/></joint>
<joint name="b" type="continuous"><parent link="body"/><child link="r"/><origin xyz="0 -0.2 0"/><axis xyz="0 1 0"/></joint>
<gazebo reference="body">{}</gazebo><gazebo>{}</gazebo>
<ros2_control><joint name="a"><command_interface name="velocity"><param name="max">9</param></command_interface></joint>
</ros2_control></robot>)",
                      kGazeboSensors, kGazeboDrive)};
}

void parse_urdf(std::string_view bytes) { open_description(file_of("rover.urdf", bytes)); }

Seeds sdf_seeds() {
  const std::string model = fmt::format(R"(<model name="m">
<link name="body"><inertial auto="true"/><collision name="c"><pose>0 0 0.1 0 0 0</pose><geometry><box><size>0.2 0.2 0.1</size>
</box></geometry></collision>{}</link>
<model name="l"><pose degrees="true">0 0.2 0 90 0 0</pose><link name="w"><visual name="v"><geometry><cylinder>
<radius>0.1</radius><length>0.05</length></cylinder></geometry><material><diffuse>1 0 0</diffuse></material></visual></link></model>
<link name="r"><pose>0 -0.2 0 0 0 0</pose><inertial><mass>0.5</mass></inertial></link>
<joint name="a" type="revolute"><parent>body</parent><child>l::w</child><axis><xyz>0 0 -1</xyz></axis></joint>
<joint name="b" type="revolute"><parent>body</parent><child>r</child><axis><xyz>0 1 0</xyz><mimic joint="a"/></axis></joint>
{}</model>)",
                                        kGazeboSensors, kGazeboDrive);
  return {R"(<sdf version="1.11">)" + model + "</sdf>",
          R"(<sdf version="1.9"><world name="w"><include><uri>lamp.sdf</uri></include>)" + model + "</world></sdf>"};
}

// The bytes may include themselves, as rover.sdf, and a sound model, as lamp.sdf.
void parse_sdf(std::string_view bytes) {
  file_of("lamp.sdf", R"(<sdf version="1.6"><model name="lamp"><link name="a"/></model></sdf>)");
  open_description(file_of("rover.sdf", bytes));
}

Seeds rover_seeds() {
  Seeds seeds = built_ins("rover");
  seeds.emplace_back("extends = 'rocker'\nwheels.radius_m = 0.3\n");
  return seeds;
}

void parse_rover(std::string_view bytes) { open_description(file_of("rover.toml", bytes)); }

Seeds mesh_seeds() {
  return {R"(<COLLADA><asset><up_axis>Y_UP</up_axis></asset><library_nodes><node id="a"><node id="b"/></node>
</library_nodes><library_visual_scenes><visual_scene><node><instance_node url="#a"/></node></visual_scene>
</library_visual_scenes></COLLADA>)",
          R"({"scenes": [{"nodes": [0]}], "nodes": [{"children": [1, 2]}, {"mesh": 0}, {"children": [1]}]})"};
}

// Only what Hadley reads of a mesh before Assimp does.
void parse_mesh(std::string_view bytes) {
  const std::filesystem::path path = file_of("mesh", bytes);
  urdf::check_collada(path);
  for (const bool is_binary : {false, true}) urdf::gltf_problem(path, is_binary);
}

}  // namespace

std::vector<Target> rover_targets() {
  return {{"urdf", urdf_seeds, parse_urdf},
          {"sdf", sdf_seeds, parse_sdf},
          {"rover", rover_seeds, parse_rover},
          {"mesh", mesh_seeds, parse_mesh}};
}

}  // namespace hadley::fuzz
