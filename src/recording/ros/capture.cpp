#include "ros/capture.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "ros/definition.hpp"

namespace hadley::ros {
namespace {

// A capture has these topics of a drive, and then its own three.
constexpr std::array kDriveStreams = {Stream::kScene,  Stream::kSummary, Stream::kCommand,     Stream::kClock,
                                      Stream::kMotion, Stream::kOdom,    Stream::kJointStates, Stream::kTf};
constexpr int kCaptureIndex = kDriveStreams.size(), kWrenchIndex = kCaptureIndex + 1, kReadingIndex = kCaptureIndex + 2;
constexpr messages::Tick kTicksPerCaptureState = 20;

auto as_wrench(capture::Vec6& wrench) {
  return view("geometry_msgs/Wrench", [&](auto& field) {
    field("force", as_xyz(wrench.data()));
    field("torque", as_xyz(wrench.data() + 3));
  });
}

struct WrenchMessage {
  static constexpr std::string_view type_name = "geometry_msgs/WrenchStamped";
  msg::Header header;
  capture::Vec6 wrench = capture::Vec6::Zero();

  void declare(auto& field) {
    field("header", header);
    field("wrench", as_wrench(wrench));
  }
};

struct ReadingMessage {
  static constexpr std::string_view type_name = "hadley_msgs/Reading";
  msg::Header header;
  messages::Tick tick = 0;
  capture::Reading reading;

  void declare(auto& field) {
    field("header", header);
    field("tick", tick);
    field("fixture", reading.fixture_E);
    field("wrench", as_wrench(reading.wrench));
    field("alarm", messages::by_name(reading.alarm, capture::kAlarmNames));
  }
};

struct CaptureMessage {
  static constexpr std::string_view type_name = "hadley_msgs/Capture";
  msg::Header header;
  capture::State state;
  bool limp = false;
  Eigen::Matrix<float, 3, capture::kJoints> joints_m = decltype(joints_m)::Zero();
  Eigen::Matrix<float, 3, 3 * capture::kWires> wires_m = decltype(wires_m)::Zero();  // three points for each
  std::array<float, capture::kWires> tension_n{};

  void declare(auto& field) {
    field("header", header);
    field("tick", state.tick);
    field("phase", messages::by_name(state.phase, capture::kPhaseNames));
    field("outcome", messages::by_name(state.outcome, capture::kOutcomeNames));
    field("alarm", messages::by_name(state.reading.alarm, capture::kAlarmNames));
    field("limp", limp);
    field("in_envelope", state.in_envelope);
    field("closed", state.mechanism.closed);
    field("pulled", state.mechanism.pulled);
    field("base", state.base);
    field("tip", state.tip);
    field("fixture", state.fixture_E);
    field("wrench", as_wrench(state.reading.wrench));
    field("peak_force_n", state.totals.peak_force_n);
    field("housing_load_n", state.housing_load_n);
    field("surplus_j", state.surplus_j);
    field("joints_m", joints_m);
    field("wires_m", wires_m);
    field("tension_n", tension_n);
  }
};

CaptureMessage message_of(const capture::State& state) {
  CaptureMessage message{{.frame_id = "map"}, state, state.joint_mode == capture::JointMode::kLimp};
  for (int i = 0; i < capture::kJoints; ++i) message.joints_m.col(i) = state.joint_places_m[i].cast<float>();
  for (int i = 0; i < 3 * capture::kWires; ++i)
    message.wires_m.col(i) = state.wires[i / 3].points_E_m[i % 3].cast<float>();
  for (int i = 0; i < capture::kWires; ++i) message.tension_n[i] = static_cast<float>(state.wires[i].tension_n);
  return message;
}

// An alarm that this release does not know reads as a fault of the table.
bool decode_with_alarm(const Message& message, auto& decoded, capture::Alarm& alarm) {
  alarm = capture::Alarm::kTableFault;
  return cdr::decode(message.payload, decoded);
}

}  // namespace

CaptureEncoder::CaptureEncoder(const messages::RunInfo& info, Sink sink) : drive_(info), sink_(std::move(sink)) {
  drive_sink_ = [sink = sink_](const Message& message) {
    const auto index = std::ranges::find(kDriveStreams, place_of(message.topic).stream) - kDriveStreams.begin();
    if (index < kCaptureIndex) sink({static_cast<int>(index), message.time_ns, message.payload});
  };
}

std::vector<Topic> CaptureEncoder::topics() {
  std::vector<Topic> topics(kDriveStreams.size());
  std::ranges::transform(kDriveStreams, topics.begin(), topic_of);
  topics.push_back(make_topic<CaptureMessage>("/hadley/capture"));
  topics.push_back(make_topic<WrenchMessage>("/wrench"));
  topics.push_back(make_topic<ReadingMessage>("/hadley/reading"));
  return topics;
}

void CaptureEncoder::encode(const messages::Frame& frame, const capture::State& state, bool last) {
  const double time_s = messages::time_at(state.tick);
  sink_(stamped(writer_, kWrenchIndex, time_s, WrenchMessage{{.frame_id = "end_effector"}, state.reading.wrench}));
  if (last || state.tick % kTicksPerCaptureState == 0) {
    sink_(stamped(writer_, kCaptureIndex, time_s, message_of(state)));
    msg::TfMessage tip{{transform_of("map", "end_effector", state.tip)}};
    drive_sink_(stamped(writer_, index_of({Stream::kTf}), time_s, tip));
  }
  drive_.encode(frame, last, drive_sink_);
}

void CaptureEncoder::encode(messages::Tick tick, const capture::Reading& reading) {
  ReadingMessage message{{.frame_id = "end_effector"}, tick, reading};
  sink_(stamped(writer_, kReadingIndex, messages::time_at(tick), message));
}

void for_each_capture_state(const Recording& recording, const std::function<void(const capture::State&)>& visit) {
  CaptureMessage decoded;
  capture::State& state = decoded.state;
  recording.for_each_message(CaptureEncoder::topics(), [&](const Message& message) {
    if (message.topic != kCaptureIndex || !decode_with_alarm(message, decoded, state.reading.alarm)) return;
    state.joint_mode = decoded.limp ? capture::JointMode::kLimp : capture::JointMode::kPd;
    state.reading.fixture_E = state.fixture_E;
    for (int i = 0; i < capture::kJoints; ++i) state.joint_places_m[i] = decoded.joints_m.col(i).cast<double>();
    for (int i = 0; i < 3 * capture::kWires; ++i)
      state.wires[i / 3].points_E_m[i % 3] = decoded.wires_m.col(i).cast<double>();
    for (int i = 0; i < capture::kWires; ++i) state.wires[i].tension_n = decoded.tension_n[i];
    visit(state);
  });
}

std::vector<capture::Reading> hardware_readings(const Recording& recording) {
  const messages::Tick last_tick = messages::tick_at(capture::kLongestRun_s);
  std::vector<capture::Reading> readings;
  recording.for_each_message(CaptureEncoder::topics(), [&](const Message& message) {
    ReadingMessage decoded;
    if (message.topic != kReadingIndex || !decode_with_alarm(message, decoded, decoded.reading.alarm)) return;
    if (decoded.tick == std::ssize(readings) + 1 && decoded.tick <= last_tick) readings.push_back(decoded.reading);
  });
  return readings;
}

}  // namespace hadley::ros
