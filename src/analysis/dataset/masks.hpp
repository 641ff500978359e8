#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/json.hpp"

namespace hadley::dataset {

// For each pixel, row by row from the top left: the number of the instance that it shows, or 0.
struct InstanceMap {
  int width = 0, height = 0;
  std::vector<std::uint32_t> numbers;
};

// The pixels of one instance, as COCO holds them: runs of clear and set pixels in turn, down one column after another.
class Mask {
 public:
  Mask(int width, int height) : width_(width), height_(height) {}

  // In COCO's order.
  void add(int column, int row);

  // The first that was added, as its index in an InstanceMap.
  std::size_t first_pixel() const { return static_cast<std::size_t>(runs_[0] % height_) * width_ + runs_[0] / height_; }
  // `segmentation`, `area` and `bbox`.
  core::Json to_coco() const;

 private:
  int width_, height_;
  std::vector<int> runs_;
  int end_ = 0, area_ = 0;
  Eigen::AlignedBox2i box_;
};

// All instances that have under `least_area` pixels make up one mask, with this number.
inline constexpr std::uint32_t kCrowd = 0;
std::map<std::uint32_t, Mask> masks_of(const InstanceMap& map, std::int64_t least_area);

// Numbers each group of set pixels that touch, by a side or a corner.
InstanceMap connected_parts(std::span<const std::uint8_t> set, int width, int height);

}  // namespace hadley::dataset
