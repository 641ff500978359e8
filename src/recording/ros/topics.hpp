#pragma once

#include <vector>

#include "mcap/message.hpp"
#include "messages/run_info.hpp"

// Each stream's enumerator, topic and message, whether it is latched, and its audience. A run has one topic for each
// stream before kOdom, and each vehicle has one for each of the others.
#define HADLEY_STREAMS(STREAM)                                             \
  STREAM(kScene, "/hadley/scene", String, true, kAll)                      \
  STREAM(kSummary, "/hadley/summary", String, true, kAll)                  \
  STREAM(kCommand, "/hadley/command", Command, false, kAll)                \
  STREAM(kClock, "/hadley/clock", Clock, false, kAll)                      \
  STREAM(kMotion, "/hadley/motion", Motion, false, kAll)                   \
  STREAM(kRig, "/hadley/rig", Rig, false, kAll)                            \
  STREAM(kRosClock, "/clock", RosClock, false, kAll)                       \
  STREAM(kEventLog, "/hadley/event_log", EventLog, true, kAll)             \
  STREAM(kEvent, "/hadley/event", Event, false, kAll)                      \
  STREAM(kConditions, "/hadley/conditions", Conditions, true, kAll)        \
  STREAM(kTimeline, "/hadley/timeline", Timeline, true, kAll)              \
  STREAM(kTickTimes, "/hadley/tick_times", TickTimes, true, kAll)          \
  STREAM(kFixedTf, "/tf_static", TfMessage, true, kNode)                   \
  STREAM(kOdom, "/odom", Odometry, false, kHadley)                         \
  STREAM(kImu, "/imu", Imu, false, kAll)                                   \
  STREAM(kJointStates, "/joint_states", JointState, false, kAll)           \
  STREAM(kTf, "/tf", TfMessage, false, kHadley)                            \
  STREAM(kCmdVel, "/cmd_vel", Twist, false, kAll)                          \
  STREAM(kVehicle, "/hadley/vehicle", Vehicle, false, kAll)                \
  STREAM(kRoute, "/hadley/route", Route, true, kAll)                       \
  STREAM(kSteering, "/hadley/steering", Steering, false, kAll)             \
  STREAM(kArticulation, "/hadley/articulation", Articulation, false, kAll) \
  STREAM(kPoints, "/points", PointCloud, false, kAll)                      \
  STREAM(kScan, "/scan", LaserScan, false, kAll)                           \
  STREAM(kLeftImage, "/stereo/left/image_rect", Image, false, kAll)        \
  STREAM(kRightImage, "/stereo/right/image_rect", Image, false, kAll)      \
  STREAM(kLeftInfo, "/stereo/left/camera_info", CameraInfo, false, kAll)   \
  STREAM(kRightInfo, "/stereo/right/camera_info", CameraInfo, false, kAll) \
  STREAM(kDepth, "/stereo/depth", Image, false, kAll)                      \
  STREAM(kDepthInfo, "/stereo/camera_info", CameraInfo, false, kAll)       \
  STREAM(kLabels, "/stereo/labels", Image, false, kAll)                    \
  STREAM(kRawImu, "/imu/data_raw", Imu, false, kAll)                       \
  STREAM(kWheelOdom, "/wheel/odom", Odometry, false, kHadley)              \
  STREAM(kTfStatic, "/tf_static", TfMessage, true, kHadley)                \
  STREAM(kHazards, "/hadley/hazards", HazardMap, true, kAll)               \
  STREAM(kSafeReturn, "/hadley/safe_return", SafeReturn, true, kAll)       \
  STREAM(kFaults, "/hadley/faults", Faults, true, kAll)                    \
  STREAM(kRobotDescription, "/robot_description", String, true, kAll)      \
  STREAM(kConsole, "/hadley/console", Console, true, kAll)                 \
  STREAM(kGoal, "/hadley/goal", Goal, true, kAll)                          \
  STREAM(kJointTf, "/tf", TfMessage, false, kNode)                         \
  STREAM(kOdometryTf, "/tf", TfMessage, false, kNode)                      \
  STREAM(kCorrectionTf, "/tf", TfMessage, false, kNode)                    \
  STREAM(kGroundTruth, "/ground_truth", Odometry, false, kNode)            \
  STREAM(kReckonedWheelOdom, "/wheel/odom", Odometry, false, kNode)        \
  STREAM(kReckonedOdom, "/odom", Odometry, false, kNode)

namespace hadley::ros {

using mcap::Audience;
using mcap::Message;
using mcap::Sink;
using mcap::Topic;

#define HADLEY_STREAM_ENUMERATOR(stream, topic, type, latched, audience) stream,
enum class Stream { HADLEY_STREAMS(HADLEY_STREAM_ENUMERATOR) kCount };

// Each vehicle has places for the streams of every further camera that it might have. They follow kCount.
enum class CameraStream { kInfo, kImage, kDepth, kLabels, kCount };
Stream stream_of(int camera, CameraStream stream);

struct TopicPlace {
  Stream stream;
  int vehicle = 0;
};

// With the name that it has for the first vehicle.
const Topic& topic_of(Stream stream);
std::vector<Topic> topics_of(const messages::RunInfo& info);

// Between a stream and its index in that list.
int index_of(TopicPlace place);
TopicPlace place_of(int index);

}  // namespace hadley::ros
