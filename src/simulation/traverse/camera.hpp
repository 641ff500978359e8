#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sensors/suite.hpp"
#include "traverse/pool.hpp"

namespace hadley::traverse {

// The left camera of one environment's rover. It keeps the ground that it has seen lately.
class Camera {
 public:
  // Depth is held to this, and the sky has it too.
  static constexpr float kFarthest_m = 50;

  // Of one picture: a byte for each pixel of grey, or a float for each of depth.
  static std::size_t bytes_of(const Settings& settings);

  explicit Camera(const Pool& pool) : pool_(pool) {}

  // For a new episode, whose pictures have other noise than those of another `key`.
  void restart(std::uint64_t key);
  void take(const Variant& variant, const drive::Simulation& simulation, std::span<std::byte> picture);

 private:
  const Pool& pool_;
  std::unique_ptr<sensors::Suite> suite_;
  int rover_ = -1;  // whose suite that is
  messages::Tick first_tick_ = 0;
};

}  // namespace hadley::traverse
