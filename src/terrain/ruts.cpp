#include "terrain/ruts.hpp"

#include <algorithm>
#include <cmath>

namespace hadley::terrain {
namespace {

constexpr double kRutUnit_m = 1e-5;

}  // namespace

Ruts::Ruts(double cell_m, int squares) : cell_m_(cell_m), squares_(squares), buckets_(squares, kNone) {}

Ruts::Cell Ruts::cell_at(const Vec2& place_m) const noexcept {
  const auto x = static_cast<std::uint32_t>(std::llround(place_m.x() / cell_m_));
  const auto y = static_cast<std::uint32_t>(std::llround(place_m.y() / cell_m_));
  constexpr std::uint32_t kWithin = (1U << kSideBits) - 1;
  return {std::uint64_t{y >> kSideBits} << 32U | x >> kSideBits, (y & kWithin) << kSideBits | (x & kWithin)};
}

int Ruts::find(std::uint64_t key) const noexcept {
  int index = buckets_[bucket_of(key)];
  while (index != kNone && squares_[index].key != key) index = squares_[index].next;
  return index;
}

int Ruts::reuse_oldest(std::uint64_t key) noexcept {
  const int index = oldest_;
  oldest_ = (oldest_ + 1) % static_cast<int>(squares_.size());
  assign(index, key);
  return index;
}

void Ruts::assign(int index, std::uint64_t key) noexcept {
  Square& square = squares_[index];
  if (square.used) {
    int* link = &buckets_[bucket_of(square.key)];
    while (*link != index) link = &squares_[*link].next;
    *link = square.next;
  }
  int& first = buckets_[bucket_of(key)];
  square = {.key = key, .next = first, .used = true, .earlier = square.earlier, .later = square.later};
  first = index;
}

void Ruts::revise(int index) noexcept {
  Square& square = squares_[index];
  square.revision = ++revision_;
  if (index == latest_) return;
  if (square.earlier != kNone) squares_[square.earlier].later = square.later;
  if (square.later != kNone) squares_[square.later].earlier = square.earlier;
  if (latest_ != kNone) squares_[latest_].later = index;
  square.earlier = latest_;
  square.later = kNone;
  latest_ = index;
}

void Ruts::apply(const Patch& patch) noexcept {
  assign(patch.index, patch.key);
  squares_[patch.index].depths = patch.depths;
}

double Ruts::depth_m(const Vec2& place_m) const noexcept {
  const Cell cell = cell_at(place_m);
  const int index = find(cell.key);
  return index == kNone ? 0 : kRutUnit_m * squares_[index].depths[cell.index];
}

void Ruts::press(const Vec2& place_m, double depth_m) noexcept {
  if (!(depth_m >= kRutUnit_m)) return;
  const Cell cell = cell_at(place_m);
  const int found = find(cell.key);
  const int index = found == kNone ? reuse_oldest(cell.key) : found;
  revise(index);
  std::uint16_t& depth = squares_[index].depths[cell.index];
  depth = std::max(depth, static_cast<std::uint16_t>(std::min(depth_m / kRutUnit_m, 65'535.0)));
  changes_.add(cell.key).add(cell.index << 16U | depth);
}

}  // namespace hadley::terrain
