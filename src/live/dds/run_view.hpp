#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dds/msg.hpp"
#include "mcap/message.hpp"

namespace hadley::dds {

// What the node knows of the run, from the messages that it is shown. Any thread may use it.
class RunView {
 public:
  struct Vehicle {
    std::optional<msg::EntityState> truth;  // in map
    std::string body_frame;
    std::optional<ros::msg::TransformStamped> odom;  // in map
    int places = 0;                                  // the `place` commands whose result `truth` has shown
    bool placing = false;
  };
  struct State {
    bool paused = false;
    bool replaying = false;
    std::optional<std::uint64_t> stood_at_ns;  // if it was last heard of at a standstill
    std::uint64_t time_ns = 0;
    std::uint32_t jumps = 0;
    std::vector<Vehicle> vehicles;

    // Whether every vehicle has been seen since time last jumped.
    bool complete() const;
    bool standing() const { return stood_at_ns == time_ns; }
    // A pose in map, from one in map, or in a vehicle's odom or body frame. Throws an InputError for any other frame,
    // or a pose that is not finite.
    core::Pose in_map(const msg::Header& header, const core::Pose& pose) const;
  };

  explicit RunView(std::size_t vehicles) : state_{.vehicles = std::vector<Vehicle>(vehicles)} {}

  void follow(const mcap::Message& message);
  // Ends every wait.
  void close();

  State state() const;
  // The first state that is `reached`. None if the run ends first, or its clock does not move for a long time.
  std::optional<State> await(const std::function<bool(const State&)>& reached) const;

 private:
  void follow_timeline(const mcap::Message& message);
  void follow_truth(Vehicle& vehicle, const mcap::Message& message);

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  State state_;
  bool closed_ = false;
};

}  // namespace hadley::dds
