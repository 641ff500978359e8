#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "traverse/camera.hpp"
#include "traverse/pool.hpp"
#include "traverse/sight.hpp"

namespace hadley::traverse {

enum class Status { kRunning, kGoal, kTime, kCollision, kStuck, kRollover, kOffMap, kFault };
inline constexpr auto kStatusNames =
    std::to_array<std::string_view>({"running", "goal", "time", "collision", "stuck", "rollover", "off_map", "fault"});

// The goal, ahead and left; velocity; angular rate; roll and pitch; the worst slip and sinkage; the goal's bearing.
inline constexpr int kMotionValues = 13;
inline constexpr float kLargestValue = 1e4;

// One episode after another. They follow from its seed and its actions alone. The pool must outlast it.
class Environment {
 public:
  explicit Environment(Pool& pool) : pool_(pool), sight_(pool), camera_(pool) {}

  // Without a seed, it goes on to the next episode of the last one.
  void reset(std::optional<std::uint64_t> seed = {}, const Choices& choices = {});
  // Speeds, as shares of the cruise speed, and then the steer. Each is held to between -1 and 1.
  Terms step(std::span<const double> action);
  // `picture` is empty unless the task has a camera.
  void observe(std::span<float> values, std::span<std::byte> picture);

  const Settings& settings() const { return pool_.settings(); }
  bool started() const { return simulation_ != nullptr; }
  // The rest is for after a reset.
  Status status() const { return status_; }
  const Stretch& stretch() const { return stretch_; }
  const drive::Simulation& simulation() const { return *simulation_; }
  const messages::VehicleState& state() const { return simulation_->state().front(); }

 private:
  double range_m() const { return (stretch_.goal_m - state().pose.position_m.head<2>()).norm(); }
  messages::Command take_action(std::span<const double> action);
  bool advance(const messages::Command& command, messages::Tick until);
  Status judge(bool collided) const;

  Pool& pool_;
  Sight sight_;
  Camera camera_;
  std::uint64_t seed_ = 0, episode_ = 0;
  Stretch stretch_;
  std::unique_ptr<drive::Simulation> simulation_;
  Status status_ = Status::kRunning;
};

}  // namespace hadley::traverse
