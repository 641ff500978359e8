#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/keys.hpp"
#include "messages/rates.hpp"
#include "sensors/lens.hpp"
#include "sky/sky.hpp"

namespace hadley::sensors {

// The spacing of the poses that a turn of the lidar is made from. Every sensor's period is a multiple of it.
inline constexpr messages::Tick kTicksPerPosture = messages::kTicksPerFrame;

inline messages::Tick period_of(double rate_hz) {
  return kTicksPerPosture * std::max<messages::Tick>(1, messages::tick_at(1 / rate_hz / kTicksPerPosture));
}

enum class PacketKind { kNone, kVlp32c };

// A spinning lidar, as its file gives it. It turns clockwise seen from above, starting straight ahead.
struct LidarModel {
  struct Beam {
    double elevation_rad = 0, azimuth_offset_rad = 0, delay_s = 0;
  };

  std::string description;
  double rate_hz = 10;
  double step_rad = core::radians(0.2);
  double from_rad = -core::kPi, to_rad = core::kPi;  // its field of view, anticlockwise
  double min_range_m = 0.4, max_range_m = 100;
  double noise_m = 0.015;
  PacketKind packets = PacketKind::kNone;
  std::vector<Beam> beams;

  int firings() const { return static_cast<int>(std::lround(2 * core::kPi / step_rad)); }
  // Whether the firing that starts at this clockwise azimuth is in its field of view.
  bool sees(double azimuth_rad) const;
  // In the lidar's frame, of a firing that starts at `azimuth_rad` while the head turns at `spin_rad_s`.
  Vec3 direction(int beam, double azimuth_rad, double spin_rad_s) const;
  // For each beam, its rank by elevation from the lowest: the `ring` of ROS's drivers.
  std::vector<int> rings() const;
};

struct MountSettings {
  std::string link;
  std::optional<Vec3> position_m, roll_pitch_yaw_deg;
};

struct LidarSettings {
  bool enabled = false;
  std::string model = "vlp-32c";
  MountSettings mount;
  std::optional<double> noise_m;
  double detail_m = 30;
  double record_hz = 1;
};

inline constexpr int kMostPixelsAcross = 2048;
inline constexpr double kShortestExposure_s = 1e-5;

// The defaults are assumed, and like those of a rover's navigation camera.
struct CameraSettings {
  std::string name;
  MountSettings mount;
  std::int64_t width = 640, height = 384;
  double fov_rad = core::radians(90);
  std::optional<double> focal_px;
  std::array<double, 5> distortion{};
  double rate_hz = 1;
  bool colour = false;
  std::int64_t samples = 1;
  bool motion_blur = false;

  std::optional<double> exposure_s, gain;
  double max_exposure_s = 0.02, max_gain = 8;
  double f_number = 8, pixel_um = 5.5, quantum_efficiency = 0.45;
  double full_well_e = 16'000, read_noise_e = 13;
  double noise = 1;

  Intrinsics intrinsics() const;
  // False if the distortion folds back on itself before the corners.
  bool sees_whole_picture() const;
  std::string frame() const { return name + "_camera"; }
};

struct StereoSettings : CameraSettings {
  bool enabled = false;
  double baseline_m = 0.3;
};

// A pair, which shine while the headlights are on.
struct LampSettings {
  MountSettings mount;
  std::optional<double> spacing_m;
  double lumens = 100'000;
};

// Of one kind of inertial sensor, in its own unit.
struct Errors {
  double noise = 0;  // white, per root hertz
  double bias = 0;   // at switching on, one standard deviation
  double walk = 0;   // of the bias, per root second
};

struct ImuSettings {
  bool enabled = true;
  MountSettings mount;
  Errors accelerometer{1e-3, 5e-3, 1e-4};
  Errors gyro{5e-5, 1e-4, 2e-6};
};

struct OdometrySettings {
  bool enabled = true;
  double noise_m_s = 0.01;
  double radius_error = 0.005;
  std::optional<double> track_scale;
};

// Every vehicle carries the same sensors.
struct Settings {
  LidarSettings lidar;
  StereoSettings stereo;
  std::vector<CameraSettings> cameras;
  bool cameras_are_rovers = false;  // the scenario lists none, so they are switched on and off with the pair
  LampSettings lamps;
  ImuSettings imu;
  OdometrySettings odometry;
  sky::Settings sky;
  double albedo = 0.11;  // of mare soil

  // Those that take pictures at their rate. The others can still be asked for one.
  std::span<const CameraSettings> running_cameras() const {
    return std::span(cameras).first(cameras_are_rovers && !stereo.enabled ? 0 : cameras.size());
  }
  bool has_cameras() const { return stereo.enabled || !running_cameras().empty(); }
};

void declare(core::Keys& keys, LidarModel& model);
void declare(core::Keys& keys, CameraSettings& camera);
// Their own tables, and then their keys of [world].
void declare(core::Keys& keys, Settings& settings);
void declare_world(core::Keys& keys, Settings& settings);

}  // namespace hadley::sensors
