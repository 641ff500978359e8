#include "ros/sensor_encoder.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <limits>
#include <string>

#include "ros/odometry.hpp"

namespace hadley::ros {
namespace {

// Coordinates are whole multiples of about a millimetre, which leaves zeros for the compressor.
constexpr float kPointUnits_per_m = 1024;

// As Velodyne's ROS driver lays it out.
#pragma pack(push, 1)
struct PackedPoint {
  float x, y, z, intensity;
  std::uint16_t ring;
  float time_s;
};
#pragma pack(pop)

std::array<double, 9> noise_covariance(double variance) {
  return diagonal<3>(variance > 0 ? variance : kExactVariance);
}

// REP 118: where a ray meets nothing, the depth is infinite.
std::vector<float> with_infinite_sky(std::vector<float> depth_m) {
  std::ranges::replace(depth_m, 0.0F, std::numeric_limits<float>::infinity());
  return depth_m;
}

template <class Pixel>
msg::Image image_of(const std::vector<Pixel>& pixels, const sensors::Intrinsics& lens, const msg::Header& header) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(pixels.data());
  const std::size_t pixel_bytes = pixels.size() * sizeof(Pixel) / lens.width / lens.height;
  return {.header = header,
          .height = static_cast<std::uint32_t>(lens.height),
          .width = static_cast<std::uint32_t>(lens.width),
          .step = static_cast<std::uint32_t>(lens.width * pixel_bytes),
          .encoding = pixel_bytes == 1   ? "mono8"
                      : pixel_bytes == 3 ? "rgb8"
                                         : "32FC1",
          .data = {bytes, bytes + pixels.size() * sizeof(Pixel)}};
}

// `offset_m` is from the left camera.
msg::CameraInfo camera_info_of(const sensors::Intrinsics& lens, double offset_m, msg::Header header) {
  const double f = lens.focal_px, x = lens.centre_px().x(), y = lens.centre_px().y();
  return {.header = std::move(header),
          .height = static_cast<std::uint32_t>(lens.height),
          .width = static_cast<std::uint32_t>(lens.width),
          .d = {lens.distortion.begin(), lens.distortion.end()},
          .k = {f, 0, x, 0, f, y, 0, 0, 1},
          .p = {f, 0, x, -f * offset_m, 0, f, y, 0, 0, 0, 1, 0}};
}

}  // namespace

// The messages of one vehicle at one tick.
struct SensorEncoder::Batch {
  SensorEncoder& encoder;
  int vehicle;
  messages::Tick tick;
  const Sink& sink;

  msg::Header header(const std::string& frame) const { return {.frame_id = encoder.trees_[vehicle].prefix + frame}; }
  void send(Stream stream, auto&& message) const {
    sink(stamped(encoder.writer_, index_of({stream, vehicle}), messages::time_at(tick), message));
  }
};

SensorEncoder::SensorEncoder(const std::vector<FrameTree>& trees, const sensors::Plan& plan)
    : trees_(trees), plan_(plan), rings_(plan.lidar.rings()) {}

// As a real lidar gives them: each point is in the frame that the lidar had when it fired.
void SensorEncoder::encode(const sensors::Scan& scan, const Sink& sink) {
  const Batch batch{*this, scan.vehicle, scan.tick, sink};
  msg::PointCloud cloud{.header = batch.header("lidar"),
                        .fields = {{"x", offsetof(PackedPoint, x)},
                                   {"y", offsetof(PackedPoint, y)},
                                   {"z", offsetof(PackedPoint, z)},
                                   {"intensity", offsetof(PackedPoint, intensity)},
                                   {"ring", offsetof(PackedPoint, ring), msg::PointField::kUint16},
                                   {"time", offsetof(PackedPoint, time_s)}},
                        .point_step = sizeof(PackedPoint)};
  cloud.data.resize(scan.rays.size() * sizeof(PackedPoint));
  for (int firing = 0; firing < scan.firings(); ++firing) {
    const Eigen::Matrix3f to_lidar = scan.poses[firing].orientation.conjugate().toRotationMatrix().cast<float>();
    const auto time_s = static_cast<float>(scan.duration_s * (firing - scan.firings()) / scan.firings());
    for (int beam = 0; beam < scan.beams; ++beam) {
      const sensors::Ray& ray = scan.ray(firing, beam);
      if (!ray.returned()) continue;
      const Eigen::Array3f at_m =
          (kPointUnits_per_m * ray.range_m * (to_lidar * ray.direction_W)).array().rint() / kPointUnits_per_m;
      const PackedPoint point{
          at_m.x(), at_m.y(), at_m.z(), static_cast<float>(ray.intensity), static_cast<std::uint16_t>(rings_[beam]),
          time_s};
      std::memcpy(&cloud.data[cloud.width++ * sizeof point], &point, sizeof point);
    }
  }
  cloud.row_step = cloud.width * cloud.point_step;
  cloud.data.resize(cloud.row_step);
  batch.send(Stream::kPoints, cloud);
}

void SensorEncoder::encode(const sensors::Scan& scan, msg::LaserScan planar, const Sink& sink) {
  const Batch batch{*this, scan.vehicle, scan.tick, sink};
  planar.header = batch.header(planar.header.frame_id);
  batch.send(Stream::kScan, planar);
}

void SensorEncoder::encode(const sensors::StereoFrame& frame, const Sink& sink) {
  const Batch batch{*this, frame.vehicle, frame.tick, sink};
  // ROS gives both cameras of a rectified pair the left one's frame.
  const msg::Header header = batch.header("stereo_optical");
  const sensors::Intrinsics& lens = frame.intrinsics;
  // ROS looks for an image's camera_info beside it.
  batch.send(Stream::kDepthInfo, camera_info_of(lens, 0, header));
  batch.send(Stream::kLeftInfo, camera_info_of(lens, 0, header));
  batch.send(Stream::kRightInfo, camera_info_of(lens, frame.baseline_m, header));
  batch.send(Stream::kLeftImage, image_of(frame.left, lens, header));
  batch.send(Stream::kRightImage, image_of(frame.right, lens, header));
  batch.send(Stream::kDepth, image_of(with_infinite_sky(frame.depth_m), lens, header));
  batch.send(Stream::kLabels, image_of(frame.labels, lens, header));
}

void SensorEncoder::encode(const sensors::Picture& picture, const Sink& sink) {
  const Batch batch{*this, picture.vehicle, picture.tick, sink};
  const msg::Header header = batch.header(plan_.settings.cameras[picture.camera].frame() + "_optical");
  const sensors::Intrinsics& lens = picture.intrinsics;
  batch.send(stream_of(picture.camera, CameraStream::kInfo), camera_info_of(lens, 0, header));
  batch.send(stream_of(picture.camera, CameraStream::kImage), image_of(picture.pixels, lens, header));
  batch.send(stream_of(picture.camera, CameraStream::kDepth),
             image_of(with_infinite_sky(picture.depth_m), lens, header));
  batch.send(stream_of(picture.camera, CameraStream::kLabels), image_of(picture.labels, lens, header));
}

void SensorEncoder::encode(const messages::Frame& frame, const sensors::ImuReading& imu,
                           const sensors::OdometryReading& odometry, const Sink& sink) {
  const Batch batch{*this, frame.vehicle, frame.tick, sink};
  const sensors::Settings& settings = plan_.settings;
  const messages::Faults& faults = frame.state.faults;
  if (settings.imu.enabled && !faults.failed(messages::Sensor::kImu)) {
    batch.send(Stream::kRawImu, msg::Imu{.header = batch.header("imu"),
                                         .angular_velocity = imu.angular_rate_rad_s,
                                         .linear_acceleration = imu.specific_force_m_s2,
                                         .orientation_covariance = {-1},  // in ROS: it has no orientation
                                         .angular_velocity_covariance = noise_covariance(imu.rate_variance),
                                         .linear_acceleration_covariance = noise_covariance(imu.force_variance)});
  }
  if (!settings.odometry.enabled || faults.failed(messages::Sensor::kOdometer)) return;
  if (frame.tick % messages::kTicksPerOdometry != 0) return;
  const FrameTree& tree = trees_[frame.vehicle];
  batch.send(Stream::kWheelOdom, wheel_odometry(odometry, tree.prefix + "wheel_odom", tree.body()));
}

}  // namespace hadley::ros
