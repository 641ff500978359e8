#include "traverse/camera.hpp"

#include <algorithm>
#include <vector>

namespace hadley::traverse {

std::size_t Camera::bytes_of(const Settings& settings) {
  if (!settings.has_camera()) return 0;
  return settings.camera_width * settings.camera_height *
         (settings.observation == Observation::kDepth ? sizeof(float) : 1);
}

// The tick keys the noise. In so short a time the Sun moves a hundredth of a degree.
void Camera::restart(std::uint64_t key) {
  constexpr std::uint64_t kMostTicks = 60'000;
  first_tick_ = static_cast<messages::Tick>(key % kMostTicks);
  if (suite_) suite_->forget();
}

void Camera::take(const Variant& variant, const drive::Simulation& simulation, std::span<std::byte> picture) {
  if (variant.rover != rover_) suite_ = std::make_unique<sensors::Suite>(variant.sensors);
  rover_ = variant.rover;
  suite_->observe(first_tick_ + simulation.tick(), 0, simulation.state().front());
  if (simulation.ruts() != nullptr) suite_->observe(*simulation.ruts());
  const sensors::Picture& taken = suite_->left(0);
  if (pool_.settings().observation == Observation::kCamera) {
    std::ranges::copy(std::as_bytes(std::span(taken.pixels)), picture.begin());
    return;
  }
  std::vector<float> depths_m = taken.depth_m;
  for (float& depth_m : depths_m) depth_m = depth_m == 0 ? kFarthest_m : std::min(depth_m, kFarthest_m);
  std::ranges::copy(std::as_bytes(std::span(depths_m)), picture.begin());
}

}  // namespace hadley::traverse
