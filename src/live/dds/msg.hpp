#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ros/standard_msg.hpp"

// The standard messages and services that only the node uses.
namespace hadley::dds::msg {

using ros::msg::Header;

struct TwistStamped {
  Header header;
  ros::msg::Twist twist;
  HADLEY_MESSAGE("geometry_msgs/TwistStamped", header, twist)
};

struct PoseStamped {
  Header header;
  core::Pose pose;
  HADLEY_MESSAGE("geometry_msgs/PoseStamped", header, pose)
};

struct Accel {
  Vec3 linear = Vec3::Zero(), angular = Vec3::Zero();
  HADLEY_MESSAGE("geometry_msgs/Accel", linear, angular)
};

// Unlike Hadley's own joint states, its lists may differ in length.
struct JointCommand {
  Header header;
  std::vector<std::string> name;
  std::vector<double> position, velocity, effort;
  HADLEY_MESSAGE("sensor_msgs/JointState", header, name, position, velocity, effort)
};

struct Log {
  static constexpr std::uint8_t kWarn = 30;
  ros::msg::Time stamp;
  std::uint8_t level = kWarn;
  std::string name, msg, file, function;
  std::uint32_t line = 0;
  HADLEY_MESSAGE("rcl_interfaces/Log", stamp, level, name, msg, file, function, line)
};

struct Result {
  // From 101 on, each service has its own.
  enum Code : std::uint8_t {
    kUnsupported,
    kOk,
    kNotFound,
    kIncorrectState,
    kFailed,
    kAlreadyInState = 101,
    kInvalidPose = 101,
    kIncorrectTransition = 103
  };
  std::uint8_t result = kOk;
  std::string error_message;
  HADLEY_MESSAGE("simulation_interfaces/Result", result, error_message)
};

struct SimulationState {
  enum State : std::uint8_t { kStopped, kPlaying, kPaused, kQuitting };
  std::uint8_t state = kStopped;
  HADLEY_MESSAGE("simulation_interfaces/SimulationState", state)
};

struct SimulatorFeatures {
  enum Feature : std::uint16_t {
    kEntityBounds = 5,
    kEntityCategories = 8,
    kEntityStateGetting = 10,
    kEntityStateSetting = 11,
    kEntityInfoGetting = 12,
    kReset = 20,
    kResetState = 22,
    kResetSpawned = 23,
    kStateGetting = 24,
    kStateSetting = 25,
    kStatePause = 26,
    kStepSingle = 31,
    kStepMultiple = 32
  };
  std::vector<std::uint16_t> features;
  std::vector<std::string> spawn_formats;
  std::string custom_info;
  HADLEY_MESSAGE("simulation_interfaces/SimulatorFeatures", features, spawn_formats, custom_info)
};

struct EntityState {
  Header header;
  core::Pose pose;
  ros::msg::Twist twist;
  Accel acceleration;
  HADLEY_MESSAGE("simulation_interfaces/EntityState", header, pose, twist, acceleration)
};

struct EntityCategory {
  static constexpr std::uint8_t kRobot = 1;
  std::uint8_t category = kRobot;
  HADLEY_MESSAGE("simulation_interfaces/EntityCategory", category)
};

struct EntityInfo {
  EntityCategory category;
  std::string description;
  std::vector<std::string> tags;
  HADLEY_MESSAGE("simulation_interfaces/EntityInfo", category, description, tags)
};

struct Bounds {
  enum Type : std::uint8_t { kEmpty, kBox, kConvexHull, kSphere };
  std::uint8_t type = kEmpty;
  std::vector<Vec3> points;
  HADLEY_MESSAGE("simulation_interfaces/Bounds", type, points)
};

struct TagsFilter {
  std::vector<std::string> tags;
  std::uint8_t filter_mode = 0;
  HADLEY_MESSAGE("simulation_interfaces/TagsFilter", tags, filter_mode)
};

struct EntityFilters {
  std::string filter;
  std::vector<EntityCategory> categories;
  TagsFilter tags;
  Bounds bounds;
  HADLEY_MESSAGE("simulation_interfaces/EntityFilters", filter, categories, tags, bounds)
};

#define HADLEY_REQUEST(service, ...) HADLEY_MESSAGE("simulation_interfaces/srv/" #service "_Request", __VA_ARGS__)
#define HADLEY_RESPONSE(service, ...) HADLEY_MESSAGE("simulation_interfaces/srv/" #service "_Response", __VA_ARGS__)

struct GetSimulatorFeatures {
  struct Request {
    std::uint8_t structure_needs_at_least_one_member = 0;
    HADLEY_REQUEST(GetSimulatorFeatures, structure_needs_at_least_one_member)
  };
  struct Response {
    SimulatorFeatures features;
    HADLEY_RESPONSE(GetSimulatorFeatures, features)
  };
};

struct GetSimulationState {
  struct Request {
    std::uint8_t structure_needs_at_least_one_member = 0;
    HADLEY_REQUEST(GetSimulationState, structure_needs_at_least_one_member)
  };
  struct Response {
    SimulationState state;
    Result result;
    HADLEY_RESPONSE(GetSimulationState, state, result)
  };
};

struct SetSimulationState {
  struct Request {
    SimulationState state;
    HADLEY_REQUEST(SetSimulationState, state)
  };
  struct Response {
    Result result;
    HADLEY_RESPONSE(SetSimulationState, result)
  };
};

struct StepSimulation {
  struct Request {
    std::uint64_t steps = 1;
    HADLEY_REQUEST(StepSimulation, steps)
  };
  struct Response {
    Result result;
    HADLEY_RESPONSE(StepSimulation, result)
  };
};

struct ResetSimulation {
  enum Scope : std::uint8_t { kDefault = 0, kTime = 1, kState = 2 };
  struct Request {
    std::uint8_t scope = kDefault;
    HADLEY_REQUEST(ResetSimulation, scope)
  };
  struct Response {
    Result result;
    HADLEY_RESPONSE(ResetSimulation, result)
  };
};

struct GetEntities {
  struct Request {
    EntityFilters filters;
    HADLEY_REQUEST(GetEntities, filters)
  };
  struct Response {
    Result result;
    std::vector<std::string> entities;
    HADLEY_RESPONSE(GetEntities, result, entities)
  };
};

struct GetEntitiesStates {
  struct Request {
    EntityFilters filters;
    HADLEY_REQUEST(GetEntitiesStates, filters)
  };
  struct Response {
    Result result;
    std::vector<std::string> entities;
    std::vector<EntityState> states;
    HADLEY_RESPONSE(GetEntitiesStates, result, entities, states)
  };
};

struct GetEntityState {
  struct Request {
    std::string entity;
    HADLEY_REQUEST(GetEntityState, entity)
  };
  struct Response {
    Result result;
    EntityState state;
    HADLEY_RESPONSE(GetEntityState, result, state)
  };
};

struct SetEntityState {
  struct Request {
    // Releases 1.x of the package have no flags, and set everything.
    static constexpr std::array<std::uint8_t, 3> kLaterFields{1, 1, 1};
    std::string entity;
    EntityState state;
    bool set_pose = true, set_twist = true, set_acceleration = true;
    HADLEY_REQUEST(SetEntityState, entity, state, set_pose, set_twist, set_acceleration)
  };
  struct Response {
    Result result;
    HADLEY_RESPONSE(SetEntityState, result)
  };
};

struct GetEntityInfo {
  struct Request {
    std::string entity;
    HADLEY_REQUEST(GetEntityInfo, entity)
  };
  struct Response {
    Result result;
    EntityInfo info;
    HADLEY_RESPONSE(GetEntityInfo, result, info)
  };
};

struct GetEntityBounds {
  struct Request {
    std::string entity;
    HADLEY_REQUEST(GetEntityBounds, entity)
  };
  struct Response {
    Result result;
    Bounds bounds;
    HADLEY_RESPONSE(GetEntityBounds, result, bounds)
  };
};

}  // namespace hadley::dds::msg
