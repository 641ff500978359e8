#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "urdf/import.hpp"
#include "urdf/overrides.hpp"
#include "urdf/robot.hpp"
#include "vehicle/rover.hpp"

// The stages of an import, in the order that they run.
namespace hadley::urdf {

// Guesses that a later change to the rover can settle.
inline constexpr const char* kGuessedMass = "the body has no mass in the file, so its mass is a guess";
inline constexpr const char* kGuessedWheelSize =
    "wheels have no shape, so their size is a guess; set wheels.radius_m and width_m in a rover file";

// A URDF, xacro or SDF file as it stands, with its meshes at full size and no joint yet given a role.
Robot read_robot(const Overrides& overrides, const ModelAccess& access);

// Turns each mesh whose file has y up, if the robot was made with that in mind. `given` is the user's answer.
void settle_mesh_axes(Robot& robot, Direction given);

struct Tyre {
  double radius_m = 0, width_m = 0;
  double offset_m = 0;  // of its middle, along the joint's axis
  bool is_guess = false;
};

// The tyre that a hinge turns: from the collision shapes that it carries, else the visuals, else, if meshes are
// missing, a guess from its inertia. None if it is plainly not round.
std::optional<Tyre> fit_tyre(const Robot& robot, int part);

// The radius of the rim, if the tyre was measured over the tips of a mesh's grousers.
std::optional<double> rim_inside_grousers_m(const Robot& robot, int part, const Tyre& tyre);

// Whether shapes at `pose` are round about an axis through the origin.
bool is_round(std::span<const multibody::Shape> shapes, const core::Pose& pose, const Vec3& axis);

// From inertia alone. The radius is 0 if there is none.
Tyre guess_tyre(const Robot& robot, int part);

// Places and directions are in the root link.
struct Roller {
  int part = 0;
  Tyre tyre;
  Vec3 hub_m = Vec3::Zero();
  Vec3 axle = Vec3::UnitY();
  int swivel = -1;  // the upright hinge that turns it and no other wheel

  double radius_m() const { return tyre.radius_m; }
};

// From the wheels named rear to those named front, and from right to left. Each is zero if the names do not say.
std::array<Vec3, 2> directions_by_name(const Robot& robot, const std::vector<Roller>& wheels);

// What a robot stands on.
struct Undercarriage {
  Vec3 up = Vec3::UnitZ();
  std::vector<Roller> wheels, casters;
};

// Round things on endless, level hinges, all at the bottom of the robot, and the way up in which they are.
Undercarriage find_undercarriage(Robot& robot, const Overrides& overrides);

// Makes x forward and z up, in the middle of the wheels, adding a root link if the URDF's own will not do. Steered
// wheels are turned to point ahead. `found` is kept true to the robot.
void face_forward(Robot& robot, Undercarriage& found, Direction forward);

// Gives the body and the wheels a mass, and every mass a possible inertia. The total stays the URDF's, if it has one.
void repair_masses(Robot& robot, const Undercarriage& found);

// The heaviest link that is not below a wheel's joint.
int main_body(const Robot& robot, const Undercarriage& found);

// Of the hubs and the rims.
Eigen::AlignedBox3d bounds_of(const Undercarriage& found);

// Gives every joint its role. Those between body and wheels stay free, and are coupled, sprung or held only if the body
// would otherwise flop; the rest are held, unless they mimic one that moves. `differential` names two joints, or none.
void assign_roles(Robot& robot, const Undercarriage& found, const std::vector<std::string>& differential);

// Leaves each wheel one colliding cylinder, makes casters of what else it stands on, draws stand-ins for missing
// meshes, and reduces the others.
void finish_shapes(Robot& robot, const Undercarriage& found);

// The finished robot, as a rover file gives it.
std::vector<LinkEntry> link_entries(Robot& robot);

// Of each kind, the one that tells a driver most.
OwnSensors choose_sensors(Robot& robot);

// Motors, steering and battery: from the joints' limits and Gazebo's plugins where those are plausible, else from size
// and weight.
RoverFile choose_equipment(Robot& robot, const Rover& rover, std::optional<SteeringMode> mode);

}  // namespace hadley::urdf
