#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "sensors/frames.hpp"

// Scans and images as files for other programs.
namespace hadley::sensors {

struct CloudPoint {
  Vec3 position_m = Vec3::Zero();
  int beam = 0;
  std::uint8_t intensity = 0;
  Label label = Label::kNothing;
};

// The returns, in the world.
std::vector<CloudPoint> cloud_of(const Scan& scan);

std::string csv_of(std::span<const CloudPoint> cloud);
// The Point Cloud Library's binary format.
std::string pcd_of(std::span<const CloudPoint> cloud, const core::Pose& viewpoint);

std::string pfm_of(std::span<const float> pixels, const Intrinsics& lens);
// left.png, right.png, labels.png, depth.pfm and camera.json.
void write_images(const std::filesystem::path& folder, const StereoFrame& frame);
// The same, with image.png in place of the pair.
void write_images(const std::filesystem::path& folder, const Picture& picture);

}  // namespace hadley::sensors
