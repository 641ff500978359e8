#include "publish/description.hpp"

#include <algorithm>
#include <utility>

#include "sensors/dead_reckoning.hpp"
#include "urdf/export.hpp"
#include "vehicle/link_tree.hpp"

namespace hadley::publish {
namespace {

using multibody::find_link;
using multibody::JointKind;

// Adds the frames that Hadley names to a rover's links. A link that has such a name, but is elsewhere, gives it up,
// since a frame has one parent.
class FrameNamer {
 public:
  explicit FrameNamer(vehicle::LinkTree& tree) : tree_(tree), links_(tree.mechanism), own_links_(links_.size()) {
    for (int link = 0; link < std::ssize(links_); ++link) {
      if (links_[link].joint.kind != JointKind::kFixed || link == 0) moving_.push_back(link);
      // tf2 refuses a leading slash.
      const std::string name = links_[link].name;
      if (name.starts_with('/')) rename(link, unused(name.substr(std::min(name.find_first_not_of('/'), name.size()))));
    }
    for (const char* name : {"map", "odom", "wheel_odom"}) release(name);
  }

  // Fixed on a link, whose index it returns.
  int add(const std::string& name, int parent, const core::Pose& pose) {
    if (const int own = find_link(links_, name); own >= 0 && carrier_of(own) == carrier_of(parent)) {
      const std::vector<core::Pose> rest = multibody::rest_poses(links_);
      const core::Pose wanted = rest[parent] * pose;
      if ((rest[own].position_m - wanted.position_m).norm() < kSame && is_turned_as(rest[own], wanted)) return own;
    }
    release(name);
    links_.push_back({.name = name, .parent = parent, .pose = pose});
    tree_.entries.push_back(tree_.entries.front());
    return static_cast<int>(links_.size()) - 1;
  }
  int add(const std::string& name, const sensors::Mount& mount) {
    return add(name, moving_.at(mount.link), mount.pose);
  }

  // Call it last. A rover keeps its own base_link if REP 103 holds for that, even below a root such as base_footprint.
  void finish(const std::string& prefix) {
    const int own = find_link(links_, "base_link");
    if (own < 0 || carrier_of(own) != 0 || !is_turned_as(multibody::rest_poses(links_)[own], {})) {
      release("base_link");
      // The frames that were added to the root go on the new one.
      for (std::size_t link = 0; link < links_.size(); ++link) {
        if (link < own_links_ || links_[link].parent > 0) ++links_[link].parent;
      }
      links_.insert(links_.begin(), {.name = "base_link"});
      tree_.entries.insert(tree_.entries.begin(), tree_.entries.front());
    }
    for (multibody::Link& link : links_) {
      link.name.insert(0, prefix);
      if (link.joint.follows) link.joint.follows->link.insert(0, prefix);
    }
  }

 private:
  static constexpr double kSame = 1e-4;  // metres or radians

  static bool is_turned_as(const core::Pose& one, const core::Pose& other) {
    return one.orientation.angularDistance(other.orientation) < kSame;
  }

  // The root, or the moving link to which it is fixed.
  int carrier_of(int link) const {
    while (link > 0 && links_[link].joint.kind == JointKind::kFixed) link = links_[link].parent;
    return link;
  }

  std::string unused(std::string name) const {
    while (name.empty() || find_link(links_, name) >= 0) name += "_link";
    return name;
  }

  void release(const std::string& name) {
    if (const int link = find_link(links_, name); link >= 0) rename(link, unused(name));
  }

  void rename(int link, const std::string& name) {
    for (multibody::Link& other : links_) {
      if (other.joint.follows && other.joint.follows->link == links_[link].name) other.joint.follows->link = name;
    }
    links_[link].name = name;
  }

  vehicle::LinkTree& tree_;
  multibody::Mechanism& links_;
  const std::size_t own_links_;
  std::vector<int> moving_;  // by their numbers once the fixed links are fused
};

void add_cameras(FrameNamer& frames, const sensors::Carrier& carrier, const sensors::Settings& settings) {
  const auto add = [&](const std::string& name, const sensors::Mount& mount, double left_m) {
    frames.add(name + "_optical", frames.add(name, mount), core::Pose{{0, left_m, 0}} * sensors::optical_frame());
  };
  if (settings.stereo.enabled) add("stereo", carrier.stereo, settings.stereo.baseline_m / 2);
  for (std::size_t i = 0; i < settings.running_cameras().size(); ++i)
    add(settings.cameras[i].frame(), carrier.cameras[i], 0);
}

}  // namespace

Description::Description(const scenario::Setup& setup) : trees(ros::bare_trees(setup.info)) {
  for (int index = 0; index < std::ssize(trees); ++index) {
    const drive::VehiclePlan& plan = setup.plan.vehicles[index];
    const vehicle::Rover& rover = *plan.rover;
    const sensors::Carrier& carrier = setup.sensors.vehicles[index];
    ros::FrameTree& tree = trees[index];
    tree.height_m = rover.wheels.front().tyre.radius_m - rover.wheels.front().place_m.z();

    // Below the lidar, where the obstacles are: Nav2 leaves out what is over 2 m high.
    const autonomy::Mobility mobility = setup.plan.mobility(index);
    Vec3 scan_m = multibody::rest_poses(carrier.links)[carrier.lidar.link] * carrier.lidar.pose.position_m;
    scan_m.z() = mobility.max_rock_m - tree.height_m;
    scan_rules.push_back({{scan_m}, mobility.max_rock_m, mobility.max_slope_rad, rover.reach_m()});

    vehicle::LinkTree links = vehicle::build_link_tree(rover.file, plan.settings.name);
    FrameNamer frames(links);
    frames.add("imu", 0, sensors::imu_mount(carrier));
    frames.add("lidar", carrier.lidar);
    frames.add("scan", 0, {scan_m});
    add_cameras(frames, carrier, setup.sensors.settings);
    if (find_link(links.mechanism, "base_footprint") < 0) frames.add("base_footprint", 0, {{0, 0, -tree.height_m}});
    frames.finish(tree.prefix);

    urdfs.push_back(urdf::robot_description(rover.file, links, plan.settings.name));
    tree.links = std::move(links.mechanism);
    for (multibody::Link& link : tree.links) link.shapes = {};
  }
}

}  // namespace hadley::publish
