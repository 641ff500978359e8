#include "ros/node_encoder.hpp"

#include <map>

#include <gmock/gmock.h>

#include "ros/decoded.hpp"
#include "support/recordings.hpp"

namespace hadley::ros {
namespace {

// What the node is given for one frame of the second vehicle.
struct NodeFrame {
  NodeFrame(const messages::Frame& frame, bool has_odometer) {
    const std::vector<FrameTree> trees{{}, {.prefix = "scout/", .height_m = 0.4}};
    const sensors::OdometryReading reading{.place_m = {3, -2}, .heading_rad = 0.7};
    NodeEncoder(trees, has_odometer).encode(frame, reading, [&](const Message& message) {
      const Stream stream = place_of(message.topic).stream;
      if (topic_of(stream).name != "/tf") {
        odometry[stream] = decoded<msg::Odometry>(message);
        return;
      }
      for (const auto& [header, child, transform] : decoded<msg::TfMessage>(message).transforms) {
        poses[header.frame_id + " " + child] = {transform.translation, transform.rotation};
      }
    });
  }

  std::map<std::string, core::Pose> poses;  // by parent and child
  std::map<Stream, msg::Odometry> odometry;
};

TEST(NodeEncoder, TheCorrectionLeadsFromTheOdometerToTheTruth) {
  const messages::Frame frame = test::circle_frame(7000, 1);
  for (const bool has_odometer : {true, false}) {
    const NodeFrame sent(frame, has_odometer);
    const core::Pose pose = sent.poses.at("map scout/odom") * sent.poses.at("scout/odom scout/base_link");
    EXPECT_LT((pose.position_m - frame.state.pose.position_m).norm(), 1e-12);
    EXPECT_LT(pose.orientation.angularDistance(frame.state.pose.orientation), 1e-12);
    EXPECT_EQ(sent.odometry.contains(Stream::kReckonedOdom), has_odometer);
  }
  const NodeFrame sent(frame, true);
  EXPECT_EQ(sent.poses.at("scout/odom scout/base_link").position_m, Vec3(3, -2, 0.4));
  EXPECT_EQ(sent.odometry.at(Stream::kReckonedOdom).pose.pose.position_m, Vec3(3, -2, 0.4));
}

TEST(NodeEncoder, AFailedOdometerLeavesOnlyTheGroundTruth) {
  messages::Frame frame = test::circle_frame(0, 1);
  frame.state.faults.sensors.set(static_cast<std::size_t>(messages::Sensor::kOdometer));
  const NodeFrame sent(frame, true);
  EXPECT_THAT(sent.poses, testing::IsEmpty());
  EXPECT_THAT(sent.odometry, testing::ElementsAre(testing::Key(Stream::kGroundTruth)));
}

}  // namespace
}  // namespace hadley::ros
