#include "session/playback.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "core/log.hpp"
#include "publish/drive_publisher.hpp"
#include "ros/encoder.hpp"
#include "ros/event_log.hpp"
#include "ros/player.hpp"
#include "ros/recording.hpp"

namespace hadley::session {
namespace {

using ros::Stream;
using TimelineState = ros::Timeline::State;

constexpr std::uint64_t kTick_ns = 1'000'000;
// A still picture is sent again, for whoever has just joined.
constexpr messages::Tick kTicksPerStill = 200;
constexpr std::array kStillStreams{Stream::kOdom,  Stream::kJointStates, Stream::kVehicle,
                                   Stream::kClock, Stream::kRosClock,    Stream::kTf};
constexpr messages::Tick kTicksPerRigReport = 20;

class Playback {
 public:
  Playback(Context& context, const std::filesystem::path& path, Rewinder& rewinder, bool ends_live)
      : context_(context),
        rewinder_(rewinder),
        ends_live_(ends_live),
        player_(path),
        end_(static_cast<messages::Tick>(player_.end_ns() / kTick_ns)),
        encoder_(player_.info()),
        send_([&context](const mcap::Message& message) { context.show(message); }) {}

  std::shared_ptr<const Moment> run(double from_s) {
    context_.inbox.open();
    encoder_.encode_scene(send_);
    ros::EventLog log;
    player_.visit_all(ros::index_of({Stream::kEvent}), [&](const auto& event) { log.add(event); });
    log.send(0, send_);
    sought_ = messages::tick_at(from_s);
    state_ = ends_live_ ? TimelineState::kStill : TimelineState::kPlaying;
    realtime::Pacer pacer(realtime::catch_up_for(context_.options.hardware != nullptr));
    for (messages::Tick beat = 0; !context_.options.stopped(); ++beat, pacer.wait()) {
      const TimelineState before = state_;
      for (messages::Command command; context_.inbox.dequeue(command);) apply(command);
      const bool jumping = sought_.has_value();
      if (jumping) jump(*std::exchange(sought_, std::nullopt));
      if (state_ == TimelineState::kPlaying && tick_ >= end_) state_ = TimelineState::kStill;
      if (state_ == TimelineState::kPlaying)
        player_.play_to(++tick_ * kTick_ns, [this](const auto& seen) { show(seen); });
      move_rig(beat, state_ == TimelineState::kPlaying && !jumping);
      if (jumping || state_ != before || beat % kTicksPerStill == 0) show_timeline();
      if (state_ != TimelineState::kPlaying && beat % kTicksPerStill == 0) show_still();
      if (jumping || beat % kTicksPerStill == 0) rewinder_.head_for(frame_shown());
      if (auto moment = state_ == TimelineState::kPreparing ? prepare() : nullptr) return moment;
    }
    return nullptr;
  }

 private:
  void apply(const messages::Command& command) {
    // An instructor may talk the driver through it, which is not recorded.
    if (command.is<cmd::Message>()) return encoder_.encode_event({tick_, command}, send_);
    if (command.target() == cmd::kRig || command.has(cmd::kInternal)) return;
    // At an emergency stop the rover that is shown stops too, and any take-over that is being prepared is called off.
    if ((command.target() != cmd::kClock && !command.is<cmd::EmergencyStop>()) || command.is<cmd::Reset>()) {
      return context_.refuse(command, ends_live_ ? "this is a replay; take over, or go back to live, first"
                                                 : "this is a replay; take over first");
    }
    if (command.is<cmd::Seek>()) sought_ = messages::tick_at(command.as<cmd::Seek>()->time_s);
    if (command.is<cmd::Advance>())
      sought_ = sought_.value_or(tick_) + messages::tick_at(command.as<cmd::Advance>()->duration_s);
    if (const auto* step = command.as<cmd::Step>()) sought_ = sought_.value_or(tick_) + step->ticks;
    if (command.is<cmd::Resume>() && !sought_ && tick_ >= end_) sought_ = 0;
    state_ = command.is<cmd::Resume>()     ? TimelineState::kPlaying
             : command.is<cmd::TakeOver>() ? TimelineState::kPreparing
                                           : TimelineState::kStill;
  }

  void jump(messages::Tick tick) {
    tick_ = std::clamp<messages::Tick>(tick, 0, end_);
    ++context_.jumps;
    show_timeline();
    forget_plans();
    stills_.clear();
    player_.seek(tick_ * kTick_ns, [this](const mcap::Message& message) {
      const Stream stream = ros::place_of(message.topic).stream;
      if (stream != Stream::kCommand && stream != Stream::kEvent) show(message);
    });
    ride_before_ = frame_.state.ride;
  }

  // These are latched, and the moment may be from before their first message.
  void forget_plans() {
    for (int vehicle = 0; vehicle < std::ssize(player_.info().vehicles); ++vehicle) {
      encoder_.encode_route(vehicle, tick_, {}, send_);
      encoder_.encode_hazards(vehicle, tick_, {}, send_);
      encoder_.encode_safe_return(vehicle, tick_, {}, send_);
    }
  }

  void show(const mcap::Message& message) {
    const ros::TopicPlace place = ros::place_of(message.topic);
    // The rig that people see is the one they sit on.
    const bool of_rig = place.stream == Stream::kMotion || place.stream == Stream::kRig;
    if (place.stream == Stream::kSummary || place.stream == Stream::kScene ||
        (of_rig && context_.motion->loop() != nullptr)) {
      return;
    }
    send_(message);
    if (std::ranges::count(kStillStreams, place.stream) > 0) {
      Still& still = stills_[message.topic];
      if (std::exchange(still.time_ns, message.time_ns) != message.time_ns) still.payloads.clear();
      still.payloads.emplace_back(message.payload.begin(), message.payload.end());
    }
    if (place.vehicle != 0) return;
    if (place.stream == Stream::kImu) {
      ride_before_ = frame_.state.ride;
      ridden_ = tick_;
    }
    ros::update(frame_, place.stream, message);
  }

  void show_still() {
    for (const auto& [topic, still] : stills_) {
      for (const auto& payload : still.payloads) send_({topic, still.time_ns, payload});
    }
  }

  void show_timeline() {
    encoder_.encode_timeline({state_, messages::time_at(tick_), messages::time_at(end_), context_.jumps, ends_live_},
                             send_);
  }

  // The recorded ride is a mean over each frame, so the rig is led from one to the next.
  rig::VehicleMotion ride() const {
    const messages::VehicleState& state = frame_.state;
    const double share = std::min(1.0, static_cast<double>(tick_ - ridden_) / messages::kTicksPerFrame);
    const auto between = [&](Vec3 messages::Ride::* part) -> Vec3 {
      return ride_before_.*part + share * (state.ride.*part - ride_before_.*part);
    };
    const Vec3 down_m_s2(0, 0, -context_.setup.plan.world.gravity_m_s2);
    return {tick_,
            state.pose,
            state.velocity_B_m_s,
            {between(&messages::Ride::specific_force_B_m_s2), between(&messages::Ride::angular_rate_B_rad_s),
             state.pose.orientation.conjugate() * down_m_s2}};
  }

  void move_rig(messages::Tick beat, bool riding) {
    cueing::MotionLoop* motion = context_.motion->loop();
    if (motion == nullptr) return;
    riding ? motion->feed(ride()) : motion->suspend();
    if (beat % kTicksPerRigReport != 0) return;
    const messages::Frame frame{.time_s = messages::time_at(tick_), .rig = motion->state()};
    publish::encode_rig_status(encoder_, frame, context_.options.hardware, send_);
    encoder_.encode_rig(frame.time_s, frame.rig, send_);
  }

  // The last pose of a finished drive may be that of a failed step, or fall between frames.
  messages::Tick frame_shown() const {
    if (ends_live_ && tick_ >= end_) return end_;
    const messages::Tick last = std::max<messages::Tick>(0, std::min(tick_, end_ - 1));
    return last - last % messages::kTicksPerFrame;
  }

  std::shared_ptr<const Moment> prepare() {
    try {
      auto moment = rewinder_.reach(frame_shown());
      return context_.motion->hardware_moving() ? nullptr : moment;
    } catch (const std::exception& error) {
      const std::string why = fmt::format("This moment cannot be taken over: {}", error.what());
      core::warn(why);
      messages::Command message{cmd::Message{}, messages::Source::kEvent};
      message.note = messages::Note(why);
      encoder_.encode_event({tick_, message}, send_);
      state_ = TimelineState::kStill;
      return nullptr;
    }
  }

  struct Still {
    std::uint64_t time_ns = 0;
    std::vector<std::vector<std::uint8_t>> payloads;  // /tf has one for each vehicle
  };

  Context& context_;
  Rewinder& rewinder_;
  const bool ends_live_;
  ros::Player player_;
  const messages::Tick end_;
  ros::Encoder encoder_;
  mcap::Sink send_;

  TimelineState state_ = TimelineState::kStill;
  messages::Tick tick_ = 0, ridden_ = 0;
  std::optional<messages::Tick> sought_;
  std::map<int, Still> stills_;  // by topic
  messages::Frame frame_;        // of the first vehicle
  messages::Ride ride_before_;
};

}  // namespace

std::shared_ptr<const Moment> play_back(Context& context, const std::filesystem::path& path, Rewinder& rewinder,
                                        double from_s, bool ends_live) {
  return Playback(context, path, rewinder, ends_live).run(from_s);
}

}  // namespace hadley::session
