#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "messages/command.hpp"
#include "messages/navigation.hpp"
#include "messages/run_info.hpp"
#include "messages/state.hpp"
#include "realtime/tick_times.hpp"
#include "ros/frame_tree.hpp"
#include "ros/stamped.hpp"

namespace hadley::ros {

// What a vehicle's console shows from outside the simulation.
struct Switches {
  bool lidar = false;
  double cueing_gain = 0;  // 0 without a rig
  double delay_s = 0;

  bool operator==(const Switches&) const = default;
};

// Where a live link's viewers are in time.
struct Timeline {
  enum class State { kLive, kPaused, kPlaying, kStill, kPreparing, kStepped };

  State state = State::kLive;
  double time_s = 0;
  double end_s = 0;  // of what has been driven
  std::uint32_t jumps = 0;
  bool ends_live = true;  // at its end a drive waits to go on, as none does at the end of a finished recording
};

// Turns all that a drive puts out, apart from its sensors' readings, into ROS 2 messages. For one thread.
class Encoder {
 public:
  explicit Encoder(const messages::RunInfo& info) : Encoder(info, bare_trees(info)) {}
  Encoder(const messages::RunInfo& info, std::vector<FrameTree> trees);

  const std::vector<Topic>& topics() const { return topics_; }

  // Sends each topic at its own rate, or all of them if this is the vehicle's `last` frame. /odom comes last, so
  // whoever waits for it has the rest of the frame.
  void encode(const messages::Frame& frame, bool last, const Sink& sink);
  // For a tick between two frames, if every tick is recorded: the wheels and joints alone.
  void encode_between(const messages::Frame& frame, const Sink& sink);
  // Sends the faults and the conditions at first, and then whenever each changes.
  void encode_world(const messages::Frame& frame, const Sink& sink);
  // The same, and likewise the goal and the console.
  void encode_changes(const messages::Frame& frame, const Switches& switches, const Sink& sink);
  // Keeps its own rate. `device` is empty without one, and `fault` is empty unless one stands.
  void encode_rig_status(const messages::Frame& frame, std::string_view device, std::string_view fault,
                         const Sink& sink);
  // Sends nothing for a routine command, such as steering.
  void encode_event(const messages::TimedCommand& timed, const Sink& sink);

  // Each call of these sends its message.
  void encode(const messages::TimedCommand& timed, const Sink& sink);
  void encode_scene(const Sink& sink);
  void encode_robot(int vehicle, const std::string& urdf, const Sink& sink);
  // Of all vehicles. `starts` are their first poses, from which their odometers count.
  void encode_fixed_frames(std::span<const core::Pose> starts, const Sink& sink);
  void encode_route(int vehicle, messages::Tick tick, const messages::Route& route, const Sink& sink);
  void encode_hazards(int vehicle, messages::Tick tick, const messages::HazardMap& map, const Sink& sink);
  void encode_safe_return(int vehicle, messages::Tick tick, const messages::SafeReturn& way, const Sink& sink);
  void encode_rig(double time_s, const messages::RigState& rig, const Sink& sink);
  void encode_timeline(const Timeline& timeline, const Sink& sink);
  void encode_tick_times(double time_s, std::span<const realtime::TickBin> bins, const Sink& sink);
  void encode_summary(double time_s, std::string_view json, const Sink& sink);

 private:
  // A vehicle's messages are kept between frames, so that their names and arrays are allocated once.
  struct VehicleMessages {
    msg::Imu imu;
    msg::JointState joints;
    msg::TfMessage tf;  // odom, the body, and the links that move
    msg::Vehicle status;
    std::uint64_t next_ns = 0;               // just after the frame before
    std::optional<messages::Faults> faults;  // these three as last sent
    std::optional<messages::Goal> goal;
    std::optional<std::pair<messages::Console, Switches>> console;
  };

  void send(TopicPlace place, double time_s, auto&& message, const Sink& sink) {
    sink(stamped(writer_, index_of(place), time_s, message));
  }
  void send_status(const messages::Frame& frame, const Sink& sink);
  void send_joints(const messages::Frame& frame, const Sink& sink);
  void send_tf(const messages::Frame& frame, const Sink& sink);

  messages::RunInfo info_;
  std::vector<FrameTree> trees_;
  std::vector<Topic> topics_;
  std::vector<VehicleMessages> vehicles_;
  std::optional<messages::Conditions> conditions_;  // as last sent
  double longest_tick_us_ = 0;                      // since the last /hadley/clock
  cdr::Writer writer_;
};

}  // namespace hadley::ros
