#include "sensors/lidar.hpp"

#include <algorithm>

#include "sensors/noise.hpp"

namespace hadley::sensors {
namespace {

// Beams start outside the lidar's own case.
constexpr float kCaseRadius_m = 0.06F;

// What the rays of a packet met, laid out so that all lanes are worked on at once.
struct Returns {
  using Lanes = Eigen::Array<float, Packet::kLanes, 1>;

  void set(int lane, const Hit& hit) {
    distance_m[lane] = hit.distance_m;
    normal.row(lane) = hit.normal;
    albedo[lane] = hit.albedo;
    // Straight back at the lamp, dust is nearly as bright at a slant as square on; paint and stone are not.
    lambert_share[lane] = hit.label == Label::kGround ? 0.3F : 0.8F;
    labels[lane] = hit.label;
  }
  Lanes intensity(const RTCRay16& ray) const {
    using From = Eigen::Map<const Lanes>;
    const Lanes facing =
        normal.col(0) * From(ray.dir_x) + normal.col(1) * From(ray.dir_y) + normal.col(2) * From(ray.dir_z);
    const Lanes size = (normal.col(0).square() + normal.col(1).square() + normal.col(2).square() + 1e-30F).sqrt();
    return 1 + 99 * albedo * (1 - lambert_share * (1 - facing.abs() / size));
  }

  Lanes distance_m, albedo, lambert_share;
  Eigen::Array<float, Packet::kLanes, 3> normal;
  std::array<Label, Packet::kLanes> labels;
};

}  // namespace

Lidar::Lidar(const Plan& plan) : plan_(plan), batches_((plan.lidar.firings() - 1) / Packet::kLanes + 1) {
  const LidarModel& model = plan.lidar;
  for (int firing = 0; firing < std::ssize(batches_) * Packet::kLanes; ++firing) {
    Batch& batch = batches_[firing / Packet::kLanes];
    const int lane = firing % Packet::kLanes;
    const double share = static_cast<double>(firing) / model.firings();
    batch.active[lane] = share < 1 && model.sees(2 * core::kPi * share) ? -1 : 0;
    batch.time[lane] = static_cast<float>(share);
    batch.directions.resize(model.beams.size());
    for (int beam = 0; beam < std::ssize(model.beams); ++beam) {
      batch.directions[beam].row(lane) =
          model.direction(beam, 2 * core::kPi * share, 2 * core::kPi * model.rate_hz).cast<float>();
    }
  }
}

void Lidar::aim(Packet& packet, const Batch& batch, int beam) const {
  using Into = Eigen::Map<Lanes>;
  RTCRay16& ray = packet.rays.ray;
  const std::array<float*, 3> origins{ray.org_x, ray.org_y, ray.org_z};
  const std::array<float*, 3> directions{ray.dir_x, ray.dir_y, ray.dir_z};
  const auto& own = batch.directions[beam];
  for (int axis = 0; axis < 3; ++axis) {
    Into{origins[axis]} = batch.from_m.col(axis);
    Into{directions[axis]} = batch.rotation.col(axis) * own.col(0) + batch.rotation.col(axis + 3) * own.col(1) +
                             batch.rotation.col(axis + 6) * own.col(2);
  }
  Into{ray.time} = batch.time;
  std::ranges::fill(ray.tnear, kCaseRadius_m);
  std::ranges::fill(ray.tfar, far_m_);
  std::ranges::fill(packet.rays.hit.geomID, RTC_INVALID_GEOMETRY_ID);
  packet.active = batch.active;
}

void Lidar::trace_path(const Scene& scene, const Motion& motion, Scan& scan) {
  const Mount& mount = plan_.vehicles[scan.vehicle].lidar;
  std::vector<core::Pose> path;
  for (const std::vector<core::Pose>& links : motion) path.push_back(links[mount.link] * mount.pose);
  scan.vehicle_pose = motion.back().front();
  scan.poses.resize(plan_.lidar.firings());
  for (int firing = 0; firing < scan.firings(); ++firing) {
    const double steps = static_cast<double>(firing * (path.size() - 1)) / scan.firings();
    const auto step = static_cast<std::size_t>(steps);
    const double share = steps - static_cast<double>(step);
    const core::Pose &from = path[step], &to = path[step + 1];
    core::Pose& pose = scan.poses[firing];
    pose.position_m = from.position_m + share * (to.position_m - from.position_m);
    // Over so small a turn, this is as good as a slerp.
    pose.orientation.coeffs() = ((1 - share) * from.orientation.coeffs() +
                                 std::copysign(share, from.orientation.dot(to.orientation)) * to.orientation.coeffs())
                                    .normalized();
    Batch& batch = batches_[firing / Packet::kLanes];
    batch.from_m.row(firing % Packet::kLanes) = (pose.position_m - scene.anchor_m()).cast<float>();
    batch.rotation.row(firing % Packet::kLanes) = pose.orientation.toRotationMatrix().cast<float>().reshaped();
  }
}

void Lidar::sweep(const Scene& scene, const Motion& motion, double far_m, Scan& scan) {
  const LidarModel& model = plan_.lidar;
  trace_path(scene, motion, scan);
  scan.duration_s = messages::time_at(period_of(model.rate_hz));
  scan.max_range_m = model.max_range_m;
  scan.beams = static_cast<int>(model.beams.size());
  scan.rays.resize(scan.poses.size() * scan.beams);

  const FrameNoise noise(plan_.seed, "lidar", scan.vehicle, scan.tick);
  const auto noise_m = static_cast<float>(plan_.settings.lidar.noise_m.value_or(model.noise_m));
  const auto near_m = std::max(kCaseRadius_m, static_cast<float>(model.min_range_m));
  far_m_ = static_cast<float>(far_m);
  const std::size_t beams = model.beams.size();
  const std::span rays(scan.rays);
  Packet packet;
  Returns returns;
  for (int first = 0; first < scan.firings(); first += Packet::kLanes) {
    const int lanes = std::min(Packet::kLanes, scan.firings() - first);
    for (int beam = 0; beam < scan.beams; ++beam) {
      aim(packet, batches_[first / Packet::kLanes], beam);
      scene.cast(packet);
      for (int lane = 0; lane < Packet::kLanes; ++lane) returns.set(lane, scene.hit_of(packet, lane, far_m_));
      const Lanes intensity = returns.intensity(packet.rays.ray);
      for (int lane = 0; lane < lanes; ++lane) {
        const std::size_t index = (first + lane) * beams + beam;
        Ray& shot = rays[index];
        shot.direction_W = packet.direction(lane);
        // Outside its field of view, a beam ends in the lidar's own case.
        const bool fired = packet.active[lane] != 0;
        shot.label = fired ? returns.labels[lane] : Label::kVehicle;
        const bool returned = fired && returns.distance_m[lane] >= near_m;
        shot.range_m = returned ? std::max(kCaseRadius_m, returns.distance_m[lane] + noise_m * noise.at(index)) : 0;
        shot.intensity = returned ? static_cast<std::uint8_t>(intensity[lane]) : 0;
      }
    }
  }
}

std::vector<Packet> Lidar::packets() const {
  std::vector<Packet> packets;
  packets.reserve(batches_.size() * plan_.lidar.beams.size());
  for (const Batch& batch : batches_) {
    for (int beam = 0; beam < std::ssize(plan_.lidar.beams); ++beam) aim(packets.emplace_back(), batch, beam);
  }
  return packets;
}

}  // namespace hadley::sensors
