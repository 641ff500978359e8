#include <algorithm>
#include <cmath>
#include <regex>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"
#include "messages/run_info.hpp"
#include "urdf/gazebo.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

using Figures = std::map<std::string, double>;

// A ray sensor that covers less is a range finder.
constexpr double kLeastLidarSamples = 16, kLeastLidarView_deg = 40;
constexpr double kMostRaysPerTurn = 1'000'000;
constexpr double kMostPixels = 2048;
constexpr const char* kLimited = "sensors are brought within Hadley's limits";

void set_figure(Figures& figures, const std::string& name, std::optional<double> value, double scale = 1) {
  if (value) figures[name] = scale * *value;
}

// None for a range finder.
std::optional<Figures> lidar_figures(const pugi::xml_node& sensor, Robot& robot) {
  const pugi::xml_node ray = sensor.child("lidar").empty() ? sensor.child("ray") : sensor.child("lidar");
  const auto number = [&](const char* path) { return number_at(ray, {path}, robot); };
  const auto angle_deg = [&](const char* path) { return core::degrees(number(path).value_or(0)); };
  const double samples = number("scan/horizontal/samples").value_or(640);
  const double from_deg = angle_deg("scan/horizontal/min_angle");
  const double view_deg = std::min(angle_deg("scan/horizontal/max_angle") - from_deg, 360.0);
  if (samples < kLeastLidarSamples || !(view_deg >= kLeastLidarView_deg)) return std::nullopt;

  const double beams = std::round(number("scan/vertical/samples").value_or(1));
  const bool is_whole_turn = view_deg * (1 + 1.5 / samples) >= 360;
  const double step_deg = is_whole_turn ? 360 / samples : view_deg / (samples - 1);
  Figures figures{{"beams", beams},
                  {"lowest_deg", angle_deg("scan/vertical/min_angle")},
                  {"highest_deg", angle_deg("scan/vertical/max_angle")},
                  {"step_deg", std::max(step_deg, 360 * beams / kMostRaysPerTurn)}};
  if (!is_whole_turn) {
    const double middle_deg = std::remainder(from_deg + view_deg / 2, 360);
    figures.insert({{"from_deg", middle_deg - view_deg / 2}, {"to_deg", middle_deg + view_deg / 2}});
  }
  if (const auto near_m = number("range/min"), far_m = number("range/max"); far_m > near_m.value_or(0)) {
    figures.insert({{"min_range_m", near_m.value_or(0)}, {"max_range_m", *far_m}});
  }
  set_figure(figures, "noise_m", number("noise/stddev"));
  // Its period is in whole hundredths of a second.
  if (const double rate_hz = number_at(sensor, {"update_rate"}, robot).value_or(0); rate_hz > 0) {
    figures["rate_hz"] = 100 / std::max(1.0, std::round(100 / rate_hz));
  }
  return figures;
}

// Adds what a <camera> says.
SensorSite with_camera(SensorSite site, const pugi::xml_node& camera, Robot& robot) {
  const auto number = [&](const char* path) { return number_at(camera, {path}, robot); };
  const double width = number("image/width").value_or(320), height = number("image/height").value_or(240);
  const double shrink = std::max(1.0, std::max(width, height) / kMostPixels);
  if (shrink > 1) robot.assume(kLimited, "the size of " + site.name);
  // In Gazebo a calibration goes before the field of view.
  const double focal_px = number("lens/intrinsics/fx").value_or(0);
  const double fov_rad = focal_px > 0 ? 2 * std::atan(width / 2 / focal_px) : number("horizontal_fov").value_or(1.047);
  site.figures = {{"width", std::round(width / shrink)},
                  {"height", std::round(height / shrink)},
                  {"fov_deg", core::degrees(fov_rad)}};
  set_figure(site.figures, "noise", number("noise/stddev"), 255);
  // The default is R8G8B8. Greys are such as L8 and L_INT16, and depths R_FLOAT32.
  const std::string format = core::lower_case(core::trimmed(camera.child("image").child_value("format")));
  site.colour = !format.starts_with('l') && !format.starts_with("r_");
  for (std::size_t i = 0; const char* name : {"k1", "k2", "p1", "p2", "k3"}) {
    site.distortion.at(i++) = core::clamp_size(number_at(camera.child("distortion"), {name}, robot).value_or(0), 100);
  }
  return site;
}

// As a topic may have it: small letters, digits and single _, from a letter on.
std::string camera_name(const std::string& text) {
  constexpr std::size_t kMostLetters = 36;  // with room for a number
  std::string name = std::regex_replace(core::lower_case(text.substr(0, 200)), std::regex("[^a-z0-9]+"), "_");
  name = name.erase(0, name.find_first_not_of("_0123456789")).substr(0, kMostLetters);
  if (name.ends_with('_')) name.pop_back();
  return name.empty() ? "camera" : name;
}

// Gazebo gives the noise of one sample, which as a density falls with the root of the rate.
double per_root_hertz(std::optional<double> rate_hz) { return 1 / std::sqrt(rate_hz > 0 ? *rate_hz : 100); }

Figures imu_figures(const pugi::xml_node& sensor, Robot& robot) {
  struct Names {
    const char *path, *old_path, *noise, *bias, *walk;
  };
  const double density = per_root_hertz(number_at(sensor, {"update_rate"}, robot));
  Figures figures;
  for (const Names& names :
       {Names{"imu/angular_velocity/x/noise", "imu/noise/rate", "gyro_noise", "gyro_bias_rad_s", "gyro_walk"},
        Names{"imu/linear_acceleration/x/noise", "imu/noise/accel", "accelerometer_noise", "accelerometer_bias_m_s2",
              "accelerometer_walk"}}) {
    pugi::xml_node noise = sensor.first_element_by_path(names.path);
    if (noise.empty()) noise = sensor.first_element_by_path(names.old_path);
    if (noise.empty()) continue;
    const auto number = [&](const char* path) { return number_at(noise, {path}, robot).value_or(0); };
    figures[names.noise] = density * number("stddev");
    figures[names.bias] = std::hypot(number("bias_mean"), number("bias_stddev"));
    figures[names.walk] = number("dynamic_bias_stddev");
  }
  return figures;
}

class SensorChooser {
 public:
  explicit SensorChooser(Robot& robot) : robot_(robot), poses_(robot.poses()) {}

  OwnSensors choose() {
    OwnSensors own;
    if (const SensorSite* site =
            best(SensorKind::kLidar, [](const SensorSite& one) { return one.figures.at("beams"); })) {
      own.lidar = entry_of(*site, "lidar");
      if (!sees_ground(*site)) {
        own.lidar.figures.erase("beams");
        robot_.defaults.emplace_back(
            "a level 2D lidar cannot see the ground, so lidar.model stands in its place; to keep it, set lidar.beams "
            "= 1 in a rover file");
      }
    }
    const auto worth = [&](const SensorSite& one) {
      return ahead_of(one).x() + (partner_of(one) != nullptr ? 0.5 : 0);
    };
    if (const SensorSite* site = best(SensorKind::kCamera, worth)) own.stereo = entry_of(paired(*site), "stereo");
    own.cameras = further_cameras();
    if (const SensorSite* site = best(SensorKind::kImu, [](const SensorSite& one) { return one.figures.size(); })) {
      own.imu = entry_of(*site, "imu");
    }
    for (const SensorSite& site : robot_.sensors) {
      if (!used_.contains(&site)) robot_.note("ignored", "sensor " + site.name);
    }
    return own;
  }

 private:
  core::Pose place_of(const SensorSite& site) const { return poses_[robot_.find_link(site.link)] * site.pose; }
  Vec3 ahead_of(const SensorSite& site) const { return place_of(site).orientation * Vec3::UnitX(); }

  const SensorSite* best(SensorKind kind, const auto& worth) {
    const SensorSite* found = nullptr;
    for (const SensorSite& site : robot_.sensors) {
      if (site.kind == kind && (found == nullptr || worth(site) > worth(*found) + 1e-6)) found = &site;
    }
    used_.insert(found);
    return found;
  }

  bool sees_ground(const SensorSite& lidar) const {
    const double up = (place_of(lidar).orientation * Vec3::UnitZ()).z();
    return lidar.figures.at("beams") > 1 || std::abs(up) < 0.996 || up * lidar.figures.at("lowest_deg") < -1;
  }

  // A like camera that is beside it, and looks the same way.
  const SensorSite* partner_of(const SensorSite& camera) const {
    for (const SensorSite& other : robot_.sensors) {
      if (other.kind != SensorKind::kCamera || other.figures != camera.figures) continue;
      const core::Pose apart = inverse(place_of(camera)) * place_of(other);
      const double across_m = std::abs(apart.position_m.y());
      if (across_m >= 0.01 && across_m > 0.999 * apart.position_m.norm() && apart.orientation.vec().norm() < 0.01)
        return &other;
    }
    return nullptr;
  }

  // A camera without a partner lends the pair its mount, but neither eye is in its place, so it stays a camera too.
  SensorSite paired(const SensorSite& one) {
    SensorSite camera = one;
    const SensorSite* partner = partner_of(camera);
    if (partner == nullptr) {
      used_.erase(&one);
      return camera;
    }
    used_.insert(partner);
    const Vec3 apart_m = inverse(place_of(camera)) * place_of(*partner).position_m;
    camera.pose.position_m = camera.pose * Vec3(apart_m / 2);
    camera.figures["baseline_m"] = apart_m.norm();
    return camera;
  }

  // Each goes by its own name, or by its link's if it shares that name, as many a "camera" does.
  std::vector<OwnCamera> further_cameras() {
    std::vector<OwnCamera> cameras;
    for (const SensorSite& site : robot_.sensors) {
      if (site.kind != SensorKind::kCamera || cameras.size() == messages::kMaxCameras) continue;
      if (!used_.insert(&site).second) continue;
      const auto is_namesake = [&](const SensorSite& other) {
        return other.kind == site.kind && other.name == site.name && other.link != site.link;
      };
      const std::string stem = camera_name(std::ranges::any_of(robot_.sensors, is_namesake) ? site.link : site.name);
      std::string name = stem;
      for (int number = 2; std::ranges::count(cameras, name, &OwnCamera::name) > 0; ++number) {
        name = fmt::format("{}_{}", stem, number);
      }
      cameras.push_back({entry_of(site, "cameras"), name, site.colour});
      if (site.distortion != decltype(site.distortion){}) cameras.back().distortion = site.distortion;
    }
    return cameras;
  }

  OwnSensor entry_of(const SensorSite& site, std::string_view table) {
    OwnSensor sensor{site.link, site.pose.position_m, angles_deg(site.pose.orientation), site.figures};
    for (const SensorKey& key : sensor_keys()) {
      const auto figure = sensor.figures.find(std::string(key.name));
      if (key.table != table || figure == sensor.figures.end()) continue;
      const double allowed = std::clamp(figure->second, key.range.low, key.range.high);
      if (std::exchange(figure->second, allowed) == allowed) continue;
      robot_.assume(kLimited, fmt::format("{}.{}", table, key.name));
    }
    return sensor;
  }

  Robot& robot_;
  std::vector<core::Pose> poses_;
  std::set<const SensorSite*> used_;
};

void add_sensor(SensorSite site, Robot& robot) {
  constexpr std::size_t kMostSensors = 256;
  if (robot.sensors.size() == kMostSensors || robot.find_link(site.link) < 0) {
    robot.note("ignored", "sensor " + site.name);
  } else {
    robot.sensors.push_back(std::move(site));
  }
}

}  // namespace

void read_sensor(const pugi::xml_node& sensor, const std::string& link, const core::Pose& pose, Robot& robot) {
  const std::string type = sensor.attribute("type").value(), name = sensor.attribute("name").value();
  const auto is_any = [&](std::initializer_list<const char*> types) { return std::ranges::count(types, type) > 0; };
  const std::optional<Figures> lidar =
      is_any({"ray", "gpu_ray", "lidar", "gpu_lidar"}) ? lidar_figures(sensor, robot) : std::nullopt;
  if (lidar) {
    add_sensor({SensorKind::kLidar, name, link, pose, *lidar}, robot);
  } else if (type == "imu") {
    add_sensor({SensorKind::kImu, name, link, pose, imu_figures(sensor, robot)}, robot);
  } else if (is_any({"camera", "multicamera", "depth", "depth_camera", "rgbd", "rgbd_camera"})) {
    for (const pugi::xml_node& camera : sensor.children("camera")) {
      SensorSite site{SensorKind::kCamera, name, link, pose};
      if (type == "multicamera") {
        site.name += std::string(" ") + camera.attribute("name").value();
        site.pose = pose * pose_in(camera, robot);
      }
      add_sensor(with_camera(std::move(site), camera, robot), robot);
    }
  } else {
    robot.note("ignored", "sensor " + name);
  }
}

void read_imu_plugin(const pugi::xml_node& plugin, const std::string& scope, Robot& robot) {
  const double density = per_root_hertz(number_at(plugin, {"updateRate", "updateRateHZ"}, robot));
  Figures figures;
  set_figure(figures, "accelerometer_noise", number_at(plugin, {"accelGaussianNoise", "gaussianNoise"}, robot),
             density);
  set_figure(figures, "gyro_noise", number_at(plugin, {"rateGaussianNoise", "gaussianNoise"}, robot), density);
  set_figure(figures, "accelerometer_bias_m_s2", number_at(plugin, {"accelDrift"}, robot));
  set_figure(figures, "gyro_bias_rad_s", number_at(plugin, {"rateDrift"}, robot));
  add_sensor({SensorKind::kImu, plugin.attribute("name").value(), scope + plugin.child_value("bodyName"), {}, figures},
             robot);
}

OwnSensors choose_sensors(Robot& robot) { return SensorChooser(robot).choose(); }

}  // namespace hadley::urdf
