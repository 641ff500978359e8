#include "dataset/masks.hpp"

#include <algorithm>
#include <unordered_map>

namespace hadley::dataset {
namespace {

// COCO's compressed counts. From the fourth on, a run is given as its change from the last of its kind. Each number is
// signed, and goes five bits to a letter from '0', the lowest first, with a sixth bit if more follow.
std::string compressed(std::span<const int> runs) {
  constexpr int kBits = 5, kMore = 1 << kBits, kSign = kMore / 2;
  std::string text;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    int rest = runs[i] - (i > 2 ? runs[i - 2] : 0);
    for (; rest < -kSign || rest >= kSign; rest >>= kBits)
      text += static_cast<char>('0' + kMore + (rest & (kMore - 1)));
    text += static_cast<char>('0' + (rest & (kMore - 1)));
  }
  return text;
}

}  // namespace

void Mask::add(int column, int row) {
  const int index = column * height_ + row;
  if (runs_.empty() || index > end_) runs_.insert(runs_.end(), {index - end_, 0});
  ++runs_.back();
  ++area_;
  end_ = index + 1;
  box_.extend(Eigen::Vector2i(column, row));
}

core::Json Mask::to_coco() const {
  std::vector<int> runs = runs_;
  if (end_ < width_ * height_) runs.push_back(width_ * height_ - end_);
  return {{"segmentation", {{"size", {height_, width_}}, {"counts", compressed(runs)}}},
          {"area", area_},
          {"bbox", {box_.min().x(), box_.min().y(), box_.sizes().x() + 1, box_.sizes().y() + 1}}};
}

std::map<std::uint32_t, Mask> masks_of(const InstanceMap& map, std::int64_t least_area) {
  std::unordered_map<std::uint32_t, int> areas;
  for (const std::uint32_t number : map.numbers) {
    if (number != 0) ++areas[number];
  }
  std::map<std::uint32_t, Mask> masks;
  for (int column = 0; column < map.width; ++column) {
    for (int row = 0; row < map.height; ++row) {
      const std::uint32_t number = map.numbers[static_cast<std::size_t>(row) * map.width + column];
      if (number == 0) continue;
      const std::uint32_t owner = areas[number] < least_area ? kCrowd : number;
      masks.try_emplace(owner, map.width, map.height).first->second.add(column, row);
    }
  }
  return masks;
}

InstanceMap connected_parts(std::span<const std::uint8_t> set, int width, int height) {
  InstanceMap parts{width, height, std::vector<std::uint32_t>(set.size())};
  std::uint32_t count = 0;
  std::vector<int> open;
  const auto reach = [&](int pixel, std::uint32_t number) {
    if (set[pixel] == 0 || parts.numbers[pixel] != 0) return false;
    parts.numbers[pixel] = number;
    open.push_back(pixel);
    return true;
  };
  for (int first = 0; first < width * height; ++first) {
    if (reach(first, count + 1)) ++count;
    while (!open.empty()) {
      const int column = open.back() % width, row = open.back() / width;
      open.pop_back();
      for (int y = std::max(row - 1, 0); y <= std::min(row + 1, height - 1); ++y) {
        for (int x = std::max(column - 1, 0); x <= std::min(column + 1, width - 1); ++x) reach(y * width + x, count);
      }
    }
  }
  return parts;
}

}  // namespace hadley::dataset
