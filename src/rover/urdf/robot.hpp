#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "multibody/mechanism.hpp"
#include "urdf/mesh_file.hpp"
#include "urdf/vehicle_names.hpp"

namespace hadley::urdf {

// A hinge with a range this wide, which is nearly a full turn, counts as endless.
inline constexpr double kEndlessRange_rad = 6.2;

// What <ros2_control> or a drive plugin does with a joint.
enum class Control { kNone, kCommanded, kSteering, kWheel };

// Some shapes of a part, from a file that says that y is up.
struct YUpMesh {
  std::string address;
  MeshUp up = MeshUp::kGltfY;
  std::size_t first_shape = 0, shapes = 0;
  Vec3 scale = Vec3::Ones();
};

// A link and the joint above it: what the description says, and what has been made of them so far.
struct Part : multibody::Link {
  double effort = 0, velocity = 0, acceleration = 0, deceleration = 0;  // the joint's limits; 0 if not given
  double stiffness = 0, damping = 0;
  double start_position = 0;
  Control control = Control::kNone;
  int side = 0;  // of a wheel, as a drive plugin has it: 1 is left
  std::vector<YUpMesh> y_up_meshes;
  bool lacks_visual = false, lacks_collision = false;  // a mesh could not be read
  JointRole role = JointRole::kFixed;
  bool role_is_given = false;  // by the user, so nothing is inferred

  bool is_hinge() const { return joint.kind == multibody::JointKind::kHinge; }
  bool is_jointed() const { return joint.kind != multibody::JointKind::kFixed; }
  bool is_named_wheel() const { return role_is_given ? role == JointRole::kWheel : control == Control::kWheel; }
  bool is_bare_frame() const { return mass_kg == 0 && shapes.empty() && !lacks_visual && !lacks_collision; }
};

// From Gazebo's plugins; 0 if not given.
struct DriveSettings {
  double top_speed_m_s = 0, acceleration_m_s2 = 0, braking_m_s2 = 0, wheel_radius_m = 0, capacity_wh = 0;
};

enum class SensorKind { kLidar, kCamera, kImu };

struct SensorSite {
  SensorKind kind = SensorKind::kLidar;
  std::string name, link;
  core::Pose pose;                        // in that link
  std::map<std::string, double> figures;  // as in OwnSensor
  bool colour = false;                    // these two are a camera's
  std::array<double, 5> distortion{};
};

struct Robot {
  std::string origin;  // names the file in messages
  bool is_sdf = false;
  std::string name;
  DriveSettings drive;
  std::vector<SensorSite> sensors;
  std::vector<Part> parts;                                // depth first, so each subtree is one run of them
  std::map<std::string, std::vector<std::string>> notes;  // what was ignored or assumed, and of what
  std::set<std::string> guesses;                          // the notes that results depend on
  std::map<std::string, std::vector<std::string>> tried;  // by note: paths, which only the warning gives
  std::vector<std::string> defaults;                      // guesses that need no warning
  std::set<std::string> stated;                           // the keys of equipment that follow from the URDF

  int size() const { return static_cast<int>(parts.size()); }
  void note(const std::string& what, const std::string& subject) { notes[what].push_back(subject); }
  void assume(const std::string& what, const std::string& subject);
  // One line for each kind of note, and of guess.
  std::vector<std::string> warnings() const;
  std::vector<std::string> assumed() const;

  // Each link's pose in the root, with every joint at zero.
  std::vector<core::Pose> poses() const;
  // `part` and all that hangs on it as one body, in the frame of `part`.
  multibody::Link mass_below(int part) const;
  // One past the last part that hangs on `part`.
  int subtree_end(int part) const;
  bool carries(int part, int other) const { return other >= part && other < subtree_end(part); }
  std::vector<int> wheels_on(int part) const;
  bool has_drive_plugin() const;
  // The part that the named joint moves, or -1.
  int find_joint(const std::string& joint_name) const;
  int find_link(const std::string& link_name) const;
};

core::Pose inverse(const core::Pose& pose);

// Roll, pitch and yaw. They also hold at a pitch of 90 degrees, which URDFs are full of.
Vec3 angles_of(const Quat& orientation);
inline Vec3 angles_deg(const Quat& orientation) { return core::degrees(1) * angles_of(orientation); }

// Moves the joint's zero to `position`.
void shift_zero(Part& part, double position);

}  // namespace hadley::urdf
