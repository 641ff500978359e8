#include "sensors/settings.hpp"

#include <algorithm>
#include <numeric>
#include <regex>

#include <fmt/format.h>

#include "messages/run_info.hpp"

namespace hadley::sensors {
namespace {

constexpr std::size_t kMaxBeams = 256;
constexpr double kMaxRaysPerTurn = 1 << 20;
constexpr double kMaxPacketRange_m = 262;

void declare_rate(core::Keys& keys, double& rate_hz, core::Range range, std::string_view help) {
  keys.number("rate_hz", rate_hz, range, help);
  const double nearest_hz = 1 / messages::time_at(period_of(rate_hz));
  keys.require(std::abs(nearest_hz / rate_hz - 1) < 1e-3, "rate_hz",
               fmt::format("must give a period of whole hundredths of a second; the nearest is {:.4g}", nearest_hz));
}

void declare_mount(core::Keys& keys, MountSettings& mount) {
  keys.text("link", mount.link, "The rover's link that carries it, if not [the usual one](sensors.md#mounts)");
  keys.numbers("position_m", mount.position_m, {-20, 20}, "In `link`, or without that in base_link");
  keys.numbers("roll_pitch_yaw_deg", mount.roll_pitch_yaw_deg, {-360, 360},
               "The same; x is ahead, and positive pitch looks down");
}

void declare_lidar(core::Keys& keys, LidarSettings& lidar) {
  keys.flag("enabled", lidar.enabled, "Whether it starts out switched on");
  keys.built_in_or_path("model", "lidar", lidar.model, "A built-in lidar or a file");
  declare_mount(keys, lidar.mount);
  keys.number("noise_m", lidar.noise_m, {0, 1}, "Standard deviation of a range, if not the model's");
  keys.number("detail_m", lidar.detail_m, {30, 200}, "Lidar and cameras see the wheels' own surface out to this far");
  keys.number("record_hz", lidar.record_hz, {0, 50}, "How many turns a second are recorded, at about 0.4 MB each");
}

void declare_any_camera(core::Keys& keys, CameraSettings& camera) {
  declare_mount(keys, camera.mount);
  keys.integer("width", camera.width, {16, kMostPixelsAcross}, "In pixels");
  keys.integer("height", camera.height, {16, kMostPixelsAcross}, "In pixels");
  keys.angle("fov_deg", camera.fov_rad, {5, 140}, "From the left edge to the right");
  declare_rate(keys, camera.rate_hz, {0.01, 50}, "Frames a second");
  keys.integer("samples", camera.samples, {1, 64}, "For each pixel. With fewer than 4, pixels on an edge still get 4");
  keys.flag("motion_blur", camera.motion_blur, "Whether the rover moves during the exposure");
  keys.number("exposure_s", camera.exposure_s, {kShortestExposure_s, 10}, "A fixed one, in place of the automatic");
  keys.number("gain", camera.gain, {1, 1000}, "The same. At 1, a full well is white");
  keys.number("max_exposure_s", camera.max_exposure_s, {kShortestExposure_s, 10}, "The automatic exposure's limit");
  keys.number("max_gain", camera.max_gain, {1, 1000}, "The automatic gain's limit");
  keys.number("f_number", camera.f_number, {0.7, 64}, "Of the lens");
  keys.number("pixel_um", camera.pixel_um, {0.5, 100}, "The side of a pixel");
  keys.number("quantum_efficiency", camera.quantum_efficiency, {0.001, 1},
              "Electrons for each photon of 400 to 700 nm that enters the lens");
  keys.number("full_well_e", camera.full_well_e, {100, 1e7}, "The electrons that a pixel holds");
  keys.number("read_noise_e", camera.read_noise_e, {0, 1000}, "Standard deviation of a reading in the dark");
  keys.number("noise", camera.noise, {0, 50},
              "Multiplies the sensor's noise, which is about 1 grey level in good light");
}

void declare_stereo(core::Keys& keys, StereoSettings& stereo) {
  keys.flag("enabled", stereo.enabled, "Whether the rover has a pair of cameras");
  keys.number("baseline_m", stereo.baseline_m, {0.01, 5}, "Between the cameras; the mount is midway");
  declare_any_camera(keys, stereo);
}

void declare_lamps(core::Keys& keys, LampSettings& lamps) {
  declare_mount(keys, lamps.mount);
  keys.number("spacing_m", lamps.spacing_m, {0, 10}, "Between the two; the mount is midway");
  keys.number("lumens", lamps.lumens, {0, 1e7}, "Of both together, as they flash for an exposure");
}

void declare_imu(core::Keys& keys, ImuSettings& imu) {
  keys.flag("enabled", imu.enabled, "Whether /imu/data_raw is sent");
  declare_mount(keys, imu.mount);
  keys.number("accelerometer_noise", imu.accelerometer.noise, {0, 1}, "White noise, in m/s2 per root hertz");
  keys.number("accelerometer_bias_m_s2", imu.accelerometer.bias, {0, 10}, "Standard deviation of the first bias");
  keys.number("accelerometer_walk", imu.accelerometer.walk, {0, 1}, "Of the bias, in m/s2 per root second");
  keys.number("gyro_noise", imu.gyro.noise, {0, 1}, "White noise, in rad/s per root hertz");
  keys.number("gyro_bias_rad_s", imu.gyro.bias, {0, 1}, "Standard deviation of the first bias");
  keys.number("gyro_walk", imu.gyro.walk, {0, 1}, "Of the bias, in rad/s per root second");
}

void declare_odometry(core::Keys& keys, OdometrySettings& odometry) {
  keys.flag("enabled", odometry.enabled, "Whether /wheel/odom is sent");
  keys.number("noise_m_s", odometry.noise_m_s, {0, 1}, "Standard deviation of a turning wheel's speed, over 10 ms");
  keys.number("radius_error", odometry.radius_error, {0, 0.2},
              "Standard deviation of each wheel's assumed radius, as a share");
  keys.number("track_scale", odometry.track_scale, {0.1, 20},
              "The effective track over the true one. By default 1, and more for a rover that skids to turn");
}

}  // namespace

Vec3 LidarModel::direction(int beam, double azimuth_rad, double spin_rad_s) const {
  const auto& [elevation_rad, offset_rad, delay_s] = beams[beam];
  const Vec2 level = std::cos(elevation_rad) * core::direction_of(-(azimuth_rad + offset_rad + spin_rad_s * delay_s));
  return {level.x(), level.y(), std::sin(elevation_rad)};
}

bool LidarModel::sees(double azimuth_rad) const {
  const double off_middle_rad = std::remainder(-azimuth_rad - (from_rad + to_rad) / 2, 2 * core::kPi);
  return std::abs(off_middle_rad) <= (to_rad - from_rad) / 2 + 1e-9;
}

std::vector<int> LidarModel::rings() const {
  std::vector<int> order(beams.size()), rings(beams.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int beam) { return beams[beam].elevation_rad; });
  for (int ring = 0; ring < std::ssize(order); ++ring) rings[order[ring]] = ring;
  return rings;
}

void declare(core::Keys& keys, LidarModel& model) {
  keys.format(1);
  keys.text("description", model.description, "What the lidar is");
  declare_rate(keys, model.rate_hz, {1, 50}, "Turns a second");
  keys.angle("step_deg", model.step_rad, {0.01, 10}, "Between firings; rounded so that a turn has a whole number");
  keys.angle("from_deg", model.from_rad, {-360, 360}, "Where its field of view starts, anticlockwise from ahead");
  keys.angle("to_deg", model.to_rad, {-360, 360}, "Where it ends; other firings give no return");
  keys.number("min_range_m", model.min_range_m, {0, 100}, "Anything nearer blocks the beam, and gives no return");
  keys.number("max_range_m", model.max_range_m, {0.1, 2000}, "Anything further gives no return");
  keys.number("noise_m", model.noise_m, {0, 1}, "Standard deviation of a range");
  keys.choice("packets", model.packets, {"none", "vlp-32c"}, "The wire format, for a pcap file");
  std::vector<std::vector<double>> rows;
  keys.rows("beams", rows, {{-90, 90}, {-180, 180}, {0, 1000}},
            "elevation_deg, azimuth_offset_deg (clockwise) and delay_us within the firing");
  model.beams.clear();
  for (const auto& row : rows) model.beams.push_back({core::radians(row[0]), core::radians(row[1]), row[2] * 1e-6});

  keys.require(!rows.empty() && rows.size() <= kMaxBeams, "beams",
               fmt::format("needs 1 to {} rows, as in [[-15, 0, 0], [1, 0, 2.3]]", kMaxBeams));
  keys.require(model.from_rad < model.to_rad, "from_deg", "must be less than to_deg");
  keys.require(model.min_range_m < model.max_range_m, "min_range_m", "must be less than max_range_m");
  keys.require(static_cast<double>(rows.size()) * model.firings() <= kMaxRaysPerTurn, "step_deg",
               fmt::format("gives over {} rays a turn; widen it", kMaxRaysPerTurn));
  keys.require(model.packets == PacketKind::kNone || (rows.size() == 32 && model.max_range_m <= kMaxPacketRange_m),
               "packets", fmt::format("holds 32 beams out to {} m; make it \"none\"", kMaxPacketRange_m));
}

Intrinsics CameraSettings::intrinsics() const {
  Intrinsics lens{static_cast<int>(width), static_cast<int>(height), 0, distortion};
  const Vec2 edge(std::tan(fov_rad / 2), 0);
  lens.focal_px = focal_px.value_or(lens.width / (lens.distorted(edge) - lens.distorted(-edge)).x());
  return lens;
}

bool CameraSettings::sees_whole_picture() const {
  constexpr int kSteps = 8;
  const Intrinsics lens = intrinsics();
  for (int step = 0; step < (kSteps + 1) * (kSteps + 1); ++step) {
    const Vec2 share = Eigen::Vector2i(step % (kSteps + 1), step / (kSteps + 1)).cast<double>() / kSteps;
    const Vec2 off_px = (share.array() - 0.5) * Eigen::Array2d(lens.width, lens.height);
    if (!(lens.focal_px > 0) || !lens.undistorted(off_px / lens.focal_px)) return false;
  }
  return true;
}

void declare(core::Keys& keys, CameraSettings& camera) {
  keys.text("name", camera.name, "Of its topics, frame and files: small letters, digits and _");
  keys.flag("colour", camera.colour, "Red, green and blue, in place of grey");
  declare_any_camera(keys, camera);
  keys.number("focal_px", camera.focal_px, {1, 1e5}, "From a calibration, in place of `fov_deg`");
  keys.numbers("distortion", camera.distortion, {-100, 100}, "k1, k2, p1, p2 and k3, as OpenCV and ROS have them");
  keys.require(std::regex_match(camera.name.substr(0, 41), std::regex("(?=.{1,40}$)[a-z](_?[a-z0-9])*")), "name",
               "needs up to 40 small letters, digits and single _, starting with a letter, as in \"rear\"");
  keys.require(camera.sees_whole_picture(), "distortion",
               "folds back on itself before the picture's corners; weaken it, or narrow the field of view");
}

void declare_world(core::Keys& keys, Settings& settings) {
  declare(keys, settings.sky);
  keys.number("albedo", settings.albedo, {0.01, 0.5},
              "The soil's normal albedo: about 0.11 on a mare, and 0.2 on highlands");
}

void declare(core::Keys& keys, Settings& settings) {
  keys.table("lidar", [&](core::Keys& table) { declare_lidar(table, settings.lidar); });
  keys.table("stereo", [&](core::Keys& table) { declare_stereo(table, settings.stereo); });
  keys.tables_of("cameras", settings.cameras, messages::kMaxCameras);
  for (const CameraSettings& camera : settings.cameras) {
    keys.require(std::ranges::count(settings.cameras, camera.name, &CameraSettings::name) == 1, "cameras",
                 fmt::format("has two named {}; rename one", camera.name));
  }
  keys.table("lamps", [&](core::Keys& table) { declare_lamps(table, settings.lamps); });
  keys.table("imu", [&](core::Keys& table) { declare_imu(table, settings.imu); });
  keys.table("odometry", [&](core::Keys& table) { declare_odometry(table, settings.odometry); });
}

}  // namespace hadley::sensors
