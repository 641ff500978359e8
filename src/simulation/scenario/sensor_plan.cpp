#include <algorithm>
#include <initializer_list>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "scenario/setup_steps.hpp"
#include "sensors/frames.hpp"
#include "vehicle/link_tree.hpp"
#include "vehicle/steering.hpp"

namespace hadley::scenario {
namespace {

using Words = std::initializer_list<std::string_view>;

// A shape that holds a sensor and is no larger than this is the sensor's own case.
constexpr double kLargestCase_m = 0.5;
constexpr double kUprightCosine = 0.5;
constexpr double kCameraPitch_rad = core::radians(20);
// By default lamps are this many of the cameras' baselines apart, and are aimed at level ground this far ahead.
constexpr double kLampBaselines = 2, kLampAim_m = 11;
// Soil resists a skid this many times as much as a road. It is a fit to arcs of four-wheeled rovers on lunar soils.
constexpr double kSoilScrub = 1.75;

bool names_optical_frame(const std::string& link) { return core::lower_case(link).find("optical") != link.npos; }

Eigen::AlignedBox3d extent_of(const multibody::Shape& shape) {
  if (shape.kind != multibody::ShapeKind::kMesh) return {-shape.half_size_m, shape.half_size_m};
  Eigen::AlignedBox3d box_m;
  for (const Vec3& vertex_m : shape.vertices_m) box_m.extend(vertex_m);
  return box_m;
}

Eigen::Isometry3d transform_of(const core::Pose& pose) {
  return Eigen::Translation3d(pose.position_m) * pose.orientation;
}

// Finds places on a rover by the names of its links, which it has before the fixed ones are fused.
class MountFinder {
 public:
  explicit MountFinder(const drive::VehiclePlan& vehicle)
      : vehicle_(vehicle),
        links_(vehicle::build_link_tree(vehicle.rover->file, vehicle.settings.name).mechanism),
        poses_(multibody::rest_poses(links_)),
        bounds_m_(vehicle.rover->bounds_m) {
    for (std::size_t link = 0; link < links_.size(); ++link) {
      for (const multibody::Shape& shape : links_[link].shapes) {
        bounds_m_.extend(extent_of(shape).transformed(transform_of(poses_[link] * shape.pose)));
      }
    }
  }

  // Over the rover's nose, high enough to look past the rest of it.
  Vec3 lookout_m(double share_of_length) const {
    return {bounds_m_.max().x(), bounds_m_.center().y(), bounds_m_.max().z() + share_of_length * bounds_m_.sizes().x()};
  }

  // By the settings; else where the rover has its `own`; else on a link whose name has one of the `words`; else at
  // `fallback` in base_link. A link that is only guessed lends its orientation if that is `plausible`, since not every
  // URDF keeps to REP 103.
  sensors::Mount mount(const sensors::MountSettings& settings, const vehicle::OwnSensor& own, std::string_view table,
                       Words words, const core::Pose& fallback, bool (*plausible)(const Mat3&)) const {
    int link = 0;
    core::Pose pose = fallback;
    if (!settings.link.empty()) {
      link = named(settings.link, table);
      const bool along_z = (table == "stereo" || table == "cameras") && names_optical_frame(settings.link);
      pose = {Vec3::Zero(), along_z ? sensors::optical_frame().orientation.conjugate() : Quat::Identity()};
    } else if (own.has_mount() && !settings.position_m) {
      link = own.link.empty() ? 0 : named(own.link, table);
      pose = {own.position_m.value_or(Vec3::Zero()),
              Quat(core::rotation_of(core::radians(1) * own.roll_pitch_yaw_deg.value_or(Vec3::Zero())))};
    } else if (const int guess = settings.position_m ? -1 : named_like(words); guess >= 0) {
      link = guess;
      pose = {};
      const Quat turn = poses_[link].orientation;
      if (!plausible(turn.toRotationMatrix())) pose.orientation = turn.conjugate() * fallback.orientation;
    }
    if (settings.position_m) pose.position_m = *settings.position_m;
    if (settings.roll_pitch_yaw_deg) {
      pose.orientation = core::rotation_of(core::radians(1) * *settings.roll_pitch_yaw_deg);
      if (settings.link.empty()) pose.orientation = poses_[link].orientation.conjugate() * pose.orientation;
    }
    for (; link > 0 && links_[link].joint.kind == multibody::JointKind::kFixed; link = links_[link].parent) {
      pose = links_[link].pose * pose;
    }
    return {multibody::find_link(vehicle_.rover->mechanism, links_[link].name), pose};
  }

  // By the settings, with what they leave out from `usual`.
  sensors::Mount mount_or(const sensors::MountSettings& settings, std::string_view table, sensors::Mount usual) const {
    const Quat link_turn = multibody::rest_poses(vehicle_.rover->mechanism)[usual.link].orientation;
    if (!settings.link.empty() || settings.position_m) {
      return mount(settings, {}, table, {}, {Vec3::Zero(), link_turn * usual.pose.orientation}, nullptr);
    }
    if (const auto& angles_deg = settings.roll_pitch_yaw_deg) {
      usual.pose.orientation = link_turn.conjugate() * Quat(core::rotation_of(core::radians(1) * *angles_deg));
    }
    return usual;
  }

  // Where the rover has a camera of that name; else on a camera's link that is named like it; else at the `pair`.
  sensors::Mount usual_camera(const std::string& name, const sensors::Mount& pair) const {
    const vehicle::OwnCamera* own = vehicle_.rover->file.sensors.camera(name);
    if (own != nullptr && own->has_mount()) return mount({}, *own, "cameras", {}, {}, nullptr);
    const int link = named_like({name}, "cam");
    return link < 0 ? pair : mount({links_[link].name}, {}, "cameras", {}, {}, nullptr);
  }

 private:
  int named(const std::string& name, std::string_view table) const {
    if (const int link = multibody::find_link(links_, name); link >= 0) return link;
    std::vector<std::string> names;
    for (const multibody::Link& link : links_) names.push_back(link.name);
    throw core::InputError("{}.link: {} has no link named {}; did you mean {}?", table, vehicle_.settings.name, name,
                           core::nearest_word(name, names).value_or("another"));
  }

  // The last such link, since a mast or bracket comes before what it carries.
  int named_like(Words words, std::string_view also = {}) const {
    for (const std::string_view word : words) {
      for (int link = static_cast<int>(links_.size()) - 1; link > 0; --link) {
        const std::string name = core::lower_case(links_[link].name);
        if (name.find(word) != name.npos && name.find(also) != name.npos && !names_optical_frame(name)) return link;
      }
    }
    return -1;
  }

  const drive::VehiclePlan& vehicle_;
  multibody::Mechanism links_;
  std::vector<core::Pose> poses_;
  Eigen::AlignedBox3d bounds_m_;
};

void remove_case(multibody::Mechanism& links, const sensors::Mount& mount) {
  const std::vector<core::Pose> poses = multibody::rest_poses(links);
  const Vec3 sensor_m = poses[mount.link] * mount.pose.position_m;
  for (std::size_t link = 0; link < links.size(); ++link) {
    std::erase_if(links[link].shapes, [&](const multibody::Shape& shape) {
      const Eigen::AlignedBox3d box_m = extent_of(shape);
      return box_m.sizes().maxCoeff() <= kLargestCase_m &&
             box_m.exteriorDistance(transform_of(poses[link] * shape.pose).inverse() * sensor_m) < 1e-3;
    });
  }
}

// Where the settings say; else the highest of the lamps in the rover's trim; else on each side of its cameras.
std::vector<sensors::Mount> lamps_of(const drive::VehiclePlan& vehicle, const sensors::Settings& settings,
                                     const MountFinder& finder, const sensors::Mount& cameras) {
  const std::vector<core::Pose> poses = multibody::rest_poses(vehicle.rover->mechanism);
  sensors::Mount middle = cameras;
  double spacing_m = kLampBaselines * settings.stereo.baseline_m, highest_m = -HUGE_VAL;
  for (const vehicle::Trim& trim : vehicle.rover->file.links.front().trim) {
    if (trim.finish != vehicle::Finish::kLamp || trim.position_m.x() <= 0 || trim.position_m.z() < highest_m) continue;
    highest_m = trim.position_m.z();
    const double front_m = trim.position_m.x() + trim.size_m.value_or(Vec3::Zero()).x();
    middle = {0, {{front_m, trim.paired ? 0 : trim.position_m.y(), highest_m}}};
    spacing_m = trim.paired ? 2 * std::abs(trim.position_m.y()) : 0;
  }
  const core::Pose in_base = poses[middle.link] * middle.pose;
  const double dip_rad = std::atan((in_base.position_m.z() - vehicle.rover->bounds_m.min().z()) / kLampAim_m);
  const Quat aim(core::rotation_of({0, dip_rad, core::roll_pitch_yaw(in_base.orientation).z()}));
  middle.pose.orientation = poses[middle.link].orientation.conjugate() * aim;
  middle = finder.mount_or(settings.lamps.mount, "lamps", middle);
  spacing_m = settings.lamps.spacing_m.value_or(spacing_m);
  if (spacing_m == 0) return {middle};
  return {{middle.link, middle.pose * core::Pose{{0, spacing_m / 2, 0}}},
          {middle.link, middle.pose * core::Pose{{0, -spacing_m / 2, 0}}}};
}

// The odometry of a rover that can only skid is calibrated with a wider track than it has.
double usual_track_scale(const vehicle::Rover& rover, const soil::Soil& soil) {
  if (rover.frame || !rover.steering_joints.empty()) return 1;
  const double scrub = vehicle::manoeuvre_of(rover, vehicle::SteeringMode::kSkid, 0).scrub;
  return 1 + (scrub - 1) * (soil.hard_friction ? 1 : kSoilScrub);
}

sensors::Carrier carrier_of(const drive::VehiclePlan& vehicle, const sensors::Settings& settings,
                            const soil::Soil& soil) {
  const MountFinder finder(vehicle);
  const vehicle::OwnSensors& own = vehicle.rover->file.sensors;
  sensors::Carrier carrier;
  carrier.links = vehicle.rover->mechanism;
  carrier.lidar = finder.mount(settings.lidar.mount, own.lidar, "lidar", {"lidar", "velodyne", "vlp", "laser"},
                               {finder.lookout_m(0.2)}, [](const Mat3& turn) { return turn(2, 2) > kUprightCosine; });
  carrier.stereo = finder.mount(settings.stereo.mount, own.stereo, "stereo", {"stereo", "navcam", "camera"},
                                {finder.lookout_m(0.1), Quat(core::rotation_of({0, kCameraPitch_rad, 0}))},
                                [](const Mat3& turn) { return std::min(turn(0, 0), turn(1, 1)) > kUprightCosine; });
  for (const sensors::CameraSettings& camera : settings.cameras) {
    carrier.cameras.push_back(
        finder.mount_or(camera.mount, "cameras", finder.usual_camera(camera.name, carrier.stereo)));
    remove_case(carrier.links, carrier.cameras.back());
  }
  carrier.lamps = lamps_of(vehicle, settings, finder, carrier.stereo);
  carrier.imu = finder.mount(settings.imu.mount, own.imu, "imu", {"imu"}, {}, [](const Mat3&) { return true; });
  remove_case(carrier.links, carrier.lidar);
  if (settings.stereo.enabled) remove_case(carrier.links, carrier.stereo);
  for (const vehicle::RoverWheel& wheel : vehicle.rover->wheels) {
    carrier.wheels.push_back(
        {wheel.link, wheel.forward_sign * wheel.tyre.radius_m, wheel.hub_in_link_m, wheel.axle_in_link});
  }
  carrier.track_scale = settings.odometry.track_scale.value_or(usual_track_scale(*vehicle.rover, soil));
  return carrier;
}

}  // namespace

sensors::Plan plan_sensors(const sensors::Settings& settings, sensors::LidarModel lidar, const drive::Plan& drive,
                           std::uint64_t seed) {
  sensors::Plan plan{settings, std::move(lidar), drive.terrain, seed, drive.lighting};
  for (const drive::VehiclePlan& vehicle : drive.vehicles) {
    plan.vehicles.push_back(carrier_of(vehicle, settings, drive.soils.front()));
  }
  const bool unlit = settings.has_cameras() && !drive.vehicles.front().settings.rover.headlights;
  if (const Vec3 to_sun = plan.lighting->sky().sun(0).direction; unlit && to_sun.z() < 0) {
    core::warn(
        fmt::format("the Sun is {:.1f} degrees below the horizon, so the cameras may see nothing; set "
                    "world.time_utc, world.sun_azimuth_elevation_deg or rover.headlights",
                    -plan.lighting->sky().azimuth_elevation_deg(to_sun).y()));
  }
  return plan;
}

}  // namespace hadley::scenario
