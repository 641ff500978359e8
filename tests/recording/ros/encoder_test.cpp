#include "ros/encoder.hpp"

#include <cstring>
#include <map>

#include <gmock/gmock.h>

#include "support/recordings.hpp"

namespace hadley::ros {
namespace {

using testing::ElementsAre;
using testing::Pair;
using Payload = std::vector<std::uint8_t>;

struct Listener {
  explicit Listener(const messages::RunInfo& info = test::circle_info()) : encoder(info) {}

  std::map<std::string, std::size_t> counts() const {
    std::map<std::string, std::size_t> found;
    for (const auto& [topic, payloads] : heard) found[topic] = payloads.size();
    return found;
  }

  Encoder encoder;
  std::map<std::string, std::vector<Payload>> heard;
  Sink sink = [this](const Message& message) {
    heard[encoder.topics().at(message.topic).name].emplace_back(message.payload.begin(), message.payload.end());
  };
};

template <class Number>
Number number_at(const Payload& payload, std::size_t offset) {
  Number value{};
  std::memcpy(&value, &payload.at(offset), sizeof value);
  return value;
}

TEST(Encoder, SendsEachTopicAtItsRate) {
  Listener listener;
  for (int tick = 0; tick < 10'000; tick += 10) listener.encoder.encode(test::circle_frame(tick), false, listener.sink);
  EXPECT_THAT(listener.counts(),
              ElementsAre(Pair("/clock", 1000), Pair("/cmd_vel", 100), Pair("/hadley/clock", 100),
                          Pair("/hadley/motion", 500), Pair("/hadley/vehicle", 200), Pair("/imu", 1000),
                          Pair("/joint_states", 500), Pair("/odom", 500), Pair("/tf", 500)));
}

TEST(Encoder, SendsEverythingWithTheLastFrame) {
  Listener listener;
  listener.encoder.encode(test::circle_frame(0), false, listener.sink);
  listener.encoder.encode(test::circle_frame(3), true, listener.sink);
  EXPECT_THAT(listener.counts(), testing::Each(Pair(testing::_, 2)));
}

TEST(Encoder, PutsFurtherVehiclesUnderTheirNames) {
  messages::RunInfo info = test::circle_info();
  info.vehicles.push_back({"scout"});
  Listener listener(info);
  listener.encoder.encode(test::circle_frame(0, 1), false, listener.sink);
  EXPECT_THAT(listener.counts(), ElementsAre(Pair("/scout/cmd_vel", 1), Pair("/scout/hadley/vehicle", 1),
                                             Pair("/scout/imu", 1), Pair("/scout/joint_states", 1),
                                             Pair("/scout/odom", 1), Pair("/scout/tf", 1), Pair("/tf", 1)));
}

TEST(Encoder, LaysOutOdometryAsCdrWithCleanPadding) {
  Listener listener;
  listener.encoder.encode_summary(0, std::string(10'000, 'x'), listener.sink);
  const messages::Frame frame = test::circle_frame(1020);
  listener.encoder.encode(frame, false, listener.sink);
  const Payload& odom = listener.heard["/odom"].at(0);
  // Little-endian CDR; 1 s and 20,000,000 ns; two strings, each padded to the next field's size.
  const Payload start = {0,   1,   0,   0,   1,   0,   0,   0, 0x00, 0x2d, 0x31, 0x01, 5, 0,   0,
                         0,   'o', 'd', 'o', 'm', 0,   0,   0, 0,    10,   0,    0,    0, 'b', 'a',
                         's', 'e', '_', 'l', 'i', 'n', 'k', 0, 0,    0,    0,    0,    0, 0};
  ASSERT_EQ(odom.size(), start.size() + 8 * (7 + 36 + 6 + 36));
  EXPECT_EQ(Payload(odom.begin(), odom.begin() + std::ssize(start)), start);
  EXPECT_EQ(number_at<double>(odom, start.size()), frame.state.pose.position_m.x());
  EXPECT_EQ(number_at<double>(odom, start.size() + 8 * 6), frame.state.pose.orientation.w());
  EXPECT_EQ(number_at<double>(odom, start.size() + 8 * 43), 2);
}

TEST(Encoder, ReportsTheLongestTickSinceTheLastClock) {
  Listener listener;
  for (int tick = 0; tick <= 200; tick += 10) {
    messages::Frame frame = test::circle_frame(tick);
    frame.longest_tick_us = tick == 30 ? 900 : 20;
    listener.encoder.encode(frame, false, listener.sink);
  }
  std::vector<float> longest_us;
  for (const Payload& clock : listener.heard["/hadley/clock"]) longest_us.push_back(number_at<float>(clock, 36));
  EXPECT_THAT(longest_us, ElementsAre(20, 900, 20));
}

TEST(Encoder, SendsFaultsConditionsTheGoalAndTheConsoleAtFirstAndWhenTheyChange) {
  Listener listener;
  messages::Frame frame = test::circle_frame(0);
  const auto send_twice = [&](const Switches& switches) {
    for (int i = 0; i < 2; ++i) listener.encoder.encode_changes(frame, switches, listener.sink);
  };
  send_twice({});
  send_twice({.lidar = true});
  frame.state.faults.motors[1] = true;
  frame.state.console.headlights = frame.state.goal.homing = true;
  send_twice({.lidar = true});
  EXPECT_THAT(listener.counts(), ElementsAre(Pair("/hadley/conditions", 1), Pair("/hadley/console", 3),
                                             Pair("/hadley/faults", 2), Pair("/hadley/goal", 2)));
}

}  // namespace
}  // namespace hadley::ros
