#include "sensors/lidar.hpp"

#include <algorithm>

#include "sensors/noise.hpp"

namespace hadley::sensors {
namespace {

// Beams start outside the lidar's own case.
constexpr float kCaseRadius_m = 0.06F;

// Straight back at the lamp, dust is as bright at a slant as square on; paint and stone dim with the cosine.
std::uint8_t intensity_of(const Hit& hit, const Vec3f& direction) {
  const float incidence = std::abs(hit.normal.dot(direction)) / (hit.normal.norm() + 1e-30F);
  const float lambert_share = hit.label == Label::kGround ? 0.3F : 0.8F;
  return static_cast<std::uint8_t>(1 + 99 * hit.albedo * (1 - lambert_share * (1 - incidence)));
}

}  // namespace

Lidar::Lidar(const Plan& plan) : plan_(plan), firings_(plan.lidar.firings()) {
  const LidarModel& model = plan.lidar;
  for (int firing = 0; firing < model.firings(); ++firing) {
    for (int beam = 0; beam < std::ssize(model.beams); ++beam) {
      const double azimuth_rad = 2 * core::kPi * firing / model.firings();
      directions_.emplace_back(model.direction(beam, azimuth_rad, 2 * core::kPi * model.rate_hz).cast<float>());
    }
  }
}

// One beam over successive firings, which is as close as a lidar's rays run.
void Lidar::aim(Packet& packet, int first_firing, int beam) const {
  const std::size_t beams = plan_.lidar.beams.size();
  const int lanes = std::min(Packet::kLanes, static_cast<int>(firings_.size()) - first_firing);
  std::fill(packet.active.begin() + lanes, packet.active.end(), 0);
  for (int lane = 0; lane < lanes; ++lane) {
    const std::size_t index = first_firing + lane;
    const Firing& firing = firings_[index];
    packet.aim(lane, firing.from_m, firing.rotation.lazyProduct(directions_[index * beams + beam]), kCaseRadius_m,
               far_m_, firing.time);
  }
}

void Lidar::sweep(const Scene& scene, const Motion& motion, double far_m, Scan& scan) {
  const LidarModel& model = plan_.lidar;
  const Mount& mount = plan_.vehicles[scan.vehicle].lidar;
  const int firings = model.firings();
  scan.duration_s = messages::time_at(period_of(model.rate_hz));
  scan.max_range_m = model.max_range_m;
  scan.vehicle_pose = motion.back().front();
  scan.beams = static_cast<int>(model.beams.size());
  scan.poses.resize(firings);
  scan.rays.resize(directions_.size());

  std::vector<core::Pose> path;
  for (const std::vector<core::Pose>& links : motion) path.push_back(links[mount.link] * mount.pose);
  scan.mount = seen_from(scan.vehicle_pose, path.back());
  for (int firing = 0; firing < firings; ++firing) {
    const double time = static_cast<double>(firing) / firings, steps = time * static_cast<double>(path.size() - 1);
    const auto step = static_cast<std::size_t>(steps);
    const double share = steps - static_cast<double>(step);
    const core::Pose &from = path[step], &to = path[step + 1];
    core::Pose& pose = scan.poses[firing];
    pose.position_m = from.position_m + share * (to.position_m - from.position_m);
    // Over so small a turn, this is as good as a slerp.
    pose.orientation.coeffs() = ((1 - share) * from.orientation.coeffs() +
                                 std::copysign(share, from.orientation.dot(to.orientation)) * to.orientation.coeffs())
                                    .normalized();
    firings_[firing] = {(pose.position_m - scene.anchor_m()).cast<float>(),
                        pose.orientation.toRotationMatrix().cast<float>(), static_cast<float>(time)};
  }

  const FrameNoise noise(plan_.seed, "lidar", scan.vehicle, scan.tick);
  const auto noise_m = static_cast<float>(plan_.settings.lidar.noise_m.value_or(model.noise_m));
  const auto near_m = static_cast<float>(model.min_range_m);
  far_m_ = static_cast<float>(far_m);
  Packet packet;
  for (int first = 0; first < firings; first += Packet::kLanes) {
    for (int beam = 0; beam < scan.beams; ++beam) {
      aim(packet, first, beam);
      scene.cast(packet);
      for (int lane = 0; lane < std::min(Packet::kLanes, firings - first); ++lane) {
        const std::size_t index = static_cast<std::size_t>(first + lane) * scan.beams + beam;
        const Hit hit = scene.hit_of(packet, lane, far_m_);
        Ray& ray = scan.rays[index] = {.direction_W = packet.direction(lane), .label = hit.label};
        if (hit.label == Label::kNothing || hit.distance_m < near_m) continue;
        ray.range_m = std::max(kCaseRadius_m, hit.distance_m + noise_m * noise.at(index));
        ray.intensity = intensity_of(hit, ray.direction_W);
      }
    }
  }
}

std::vector<Packet> Lidar::packets() const {
  std::vector<Packet> packets;
  for (int first = 0; first < std::ssize(firings_); first += Packet::kLanes) {
    for (int beam = 0; beam < std::ssize(plan_.lidar.beams); ++beam) aim(packets.emplace_back(), first, beam);
  }
  return packets;
}

}  // namespace hadley::sensors
