#include "dds/simulator.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <regex>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"

namespace hadley::dds {
namespace {

using msg::Result;
using msg::SimulationState;

constexpr std::uint64_t kStep_ns = 1'000'000, kMostSteps = 1'000'000'000;
// A parked rover's state, read and set again, is slower than this.
constexpr double kAtRest_m_s = 0.1;
constexpr std::size_t kLongestFilter = 200;

struct CallFailed : std::runtime_error {
  CallFailed(Result::Code code, const std::string& why) : runtime_error(why), code(code) {}
  Result::Code code;
};

msg::SimulatorFeatures features() {
  using enum msg::SimulatorFeatures::Feature;
  return {.features = {kEntityBounds, kEntityCategories, kEntityStateGetting, kEntityStateSetting, kEntityInfoGetting,
                       kReset, kResetState, kResetSpawned, kStateGetting, kStateSetting, kStatePause, kStepSingle,
                       kStepMultiple},
          .custom_info = "Hadley. A step is 1 ms. A rover is set on the ground, at rest."};
}

// Counts that nest or are large would make it huge, and backtracking could make it slow.
std::regex pattern_of(const std::string& filter) {
  if (filter.size() > kLongestFilter || std::regex_search(filter, std::regex(R"(\{.*\{|\d{3}[,}])"))) {
    throw core::InputError("the filter may have {} bytes, and one count in braces of up to 99", kLongestFilter);
  }
  return std::regex(filter, std::regex::extended | std::regex_constants::__polynomial);
}

}  // namespace

Simulator::Simulator(GraphNode& node, const scenario::Setup& setup, const NodeOptions& options, const RunView& view,
                     messages::CommandSource::CommandSink sink)
    : setup_(setup), options_(options), view_(view), sink_(std::move(sink)) {
  const auto name_of = [this](int vehicle) { return setup_.info.vehicles[vehicle].name; };
  const auto plan_of = [this](const auto& request) { return &setup_.plan.vehicles[vehicle_named(request.entity)]; };
  services_.emplace_back(node, "/get_simulator_features", msg::GetSimulatorFeatures{},
                         [](const auto&) { return msg::GetSimulatorFeatures::Response{features()}; });
  serve<msg::GetSimulationState>(node, "/get_simulation_state",
                                 [this](const auto&, auto& response) { response.state.state = state_now(); });
  serve<msg::SetSimulationState>(node, "/set_simulation_state",
                                 [this](const auto& request, auto&) { set_state(request.state.state); });
  serve<msg::StepSimulation>(node, "/step_simulation", [this](const auto& request, auto&) { step(request.steps); });
  serve<msg::ResetSimulation>(node, "/reset_simulation", [this](const auto& request, auto&) { reset(request.scope); });
  serve<msg::GetEntities>(node, "/get_entities", [this, name_of](const auto& request, auto& response) {
    for (const int vehicle : vehicles_passing(request.filters)) response.entities.push_back(name_of(vehicle));
  });
  serve<msg::GetEntitiesStates>(node, "/get_entities_states", [this, name_of](const auto& request, auto& response) {
    for (const int vehicle : vehicles_passing(request.filters)) {
      response.entities.push_back(name_of(vehicle));
      response.states.push_back(state_of(vehicle));
    }
  });
  serve<msg::GetEntityState>(node, "/get_entity_state", [this](const auto& request, auto& response) {
    response.state = state_of(vehicle_named(request.entity));
  });
  serve<msg::SetEntityState>(node, "/set_entity_state",
                             [this](const auto& request, auto&) { set_entity_state(request); });
  serve<msg::GetEntityInfo>(node, "/get_entity_info", [plan_of](const auto& request, auto& response) {
    response.info.description = plan_of(request)->rover->file.description;
  });
  serve<msg::GetEntityBounds>(node, "/get_entity_bounds", [plan_of](const auto& request, auto& response) {
    const Eigen::AlignedBox3d& box_m = plan_of(request)->rover->bounds_m;
    response.bounds = {msg::Bounds::kBox, {box_m.max(), box_m.min()}};
  });
}

void Simulator::stop() { std::ranges::for_each(services_, &Service::stop); }

template <class Type>
void Simulator::serve(GraphNode& node, const std::string& name,
                      const std::function<void(const typename Type::Request&, typename Type::Response&)>& handle) {
  services_.emplace_back(node, name, Type{}, [handle](const std::optional<typename Type::Request>& request) {
    typename Type::Response response;
    try {
      if (!request) throw core::InputError("this is not a {}", Type::Request::type_name);
      handle(*request, response);
    } catch (const CallFailed& failure) {
      response.result = {failure.code, failure.what()};
    } catch (const std::exception& error) {
      response.result = {Result::kFailed, error.what()};
    }
    return response;
  });
}

Simulator::State Simulator::await(const std::function<bool(const State&)>& reached) const {
  const std::optional<State> state = view_.await([&](const State& run) { return run.complete() && reached(run); });
  if (!state) throw CallFailed(Result::kFailed, "the run has ended, or does not go on");
  return *state;
}

Simulator::State Simulator::live_state() const {
  // One that is not in real time begins with a standstill.
  const State run = await([&](const State& seen) { return options_.paced || seen.stood_at_ns || seen.time_ns > 0; });
  if (run.replaying) throw CallFailed(Result::kIncorrectState, "this is a replay; take over first");
  return run;
}

std::uint8_t Simulator::state_now() const {
  const State run = live_state();
  if (run.paused && run.time_ns == 0 && stopped_) return SimulationState::kStopped;
  return run.paused || stepping_ ? SimulationState::kPaused : SimulationState::kPlaying;
}

void Simulator::set_state(std::uint8_t target) {
  if (target > SimulationState::kQuitting) {
    throw CallFailed(Result::kIncorrectTransition, "the states are 0 stopped, 1 playing, 2 paused and 3 quitting");
  }
  if (target == SimulationState::kQuitting) return options_.quit();
  if (target == state_now() && !stepping_) throw CallFailed(Result::kAlreadyInState, "it is in that state already");
  const bool pausing = target != SimulationState::kPlaying;
  sink_(pausing ? messages::Command(cmd::Pause{}) : cmd::Resume{});
  await([&](const State& run) { return run.paused == pausing; });
  if (target == SimulationState::kStopped) reset(msg::ResetSimulation::kDefault);
  stopped_ = target == SimulationState::kStopped;
}

void Simulator::step(std::uint64_t steps) {
  const State start = live_state();
  if (!start.paused && !options_.lockstep)
    throw CallFailed(Result::kFailed, "the simulation is playing; pause it first");
  if (steps > kMostSteps) throw core::InputError("one call may make {} steps", kMostSteps);
  if (steps == 0) return;
  const std::uint64_t start_ns = start.stood_at_ns.value_or(start.time_ns), end_ns = start_ns + steps * kStep_ns;
  stepping_ = start.paused;
  sink_(cmd::Step{static_cast<int>(steps)});
  const std::optional<State> end = view_.await([&](const State& run) {
    const bool moved = run.time_ns > start_ns, resumed = run.time_ns > end_ns && !options_.lockstep;
    return run.jumps != start.jumps || resumed || (run.standing() && (run.time_ns >= end_ns || (run.paused && moved)));
  });
  stepping_ = false;
  if (!end) throw CallFailed(Result::kFailed, "the run has ended");
  if (end->jumps != start.jumps || end->time_ns < end_ns) throw CallFailed(Result::kFailed, "the steps were cut short");
}

void Simulator::reset(std::uint8_t scope) {
  using Reset = msg::ResetSimulation;
  const State before = live_state();
  const bool time = scope == Reset::kDefault || (scope & Reset::kTime) != 0;
  const bool state = scope == Reset::kDefault || (scope & Reset::kState) != 0;
  if (time && !state) throw CallFailed(Result::kUnsupported, "time cannot be reset without the state");
  if (time) {
    sink_(cmd::Reset{});
    const bool stands = before.paused || options_.lockstep;
    await([&](const State& run) { return run.jumps != before.jumps && (!stands || run.stood_at_ns); });
  } else if (state) {
    for (int vehicle = 0; vehicle < std::ssize(setup_.plan.vehicles); ++vehicle) {
      const drive::RoverSettings& rover = setup_.plan.vehicles[vehicle].settings.rover;
      place(vehicle, rover.start_m, rover.heading_rad);
    }
  }
}

int Simulator::vehicle_named(const std::string& name) const {
  const std::vector<messages::VehicleInfo>& vehicles = setup_.info.vehicles;
  const auto found = std::ranges::find(vehicles, name, &messages::VehicleInfo::name);
  if (found != vehicles.end()) return static_cast<int>(found - vehicles.begin());
  throw CallFailed(Result::kNotFound,
                   fmt::format("there is no entity '{}'; the first is '{}'", excerpt(name), vehicles.front().name));
}

// Every entity is a robot, and has no tags.
std::vector<int> Simulator::vehicles_passing(const msg::EntityFilters& filters) const {
  const auto& [type, points] = filters.bounds;
  const bool in_sphere = type == msg::Bounds::kSphere;
  if (!in_sphere && type != msg::Bounds::kEmpty) throw CallFailed(Result::kUnsupported, "bounds must be a sphere");
  if (in_sphere && points.size() != 2)
    throw core::InputError("a sphere has two points: its centre, and its radius as x");
  const std::regex pattern = pattern_of(filters.filter.empty() ? ".*" : filters.filter);
  const auto robots =
      std::ranges::count(filters.categories, msg::EntityCategory::kRobot, &msg::EntityCategory::category);
  if (!filters.tags.tags.empty() || (robots == 0 && !filters.categories.empty())) return {};
  std::vector<int> passing;
  for (int vehicle = 0; vehicle < std::ssize(setup_.plan.vehicles); ++vehicle) {
    if (in_sphere) {
      const core::Pose pose = state_of(vehicle).pose;
      const Vec3 centre_B_m = pose.orientation.conjugate() * (points[0] - pose.position_m);
      if (!(setup_.plan.vehicles[vehicle].rover->bounds_m.exteriorDistance(centre_B_m) <= points[1].x())) continue;
    }
    if (std::regex_search(setup_.info.vehicles[vehicle].name, pattern)) passing.push_back(vehicle);
  }
  return passing;
}

msg::EntityState Simulator::state_of(int vehicle) const {
  return await([](const State&) { return true; }).vehicles[vehicle].truth.value();
}

void Simulator::set_entity_state(const msg::SetEntityState::Request& request) {
  const int vehicle = vehicle_named(request.entity);
  const ros::msg::Twist& twist = request.state.twist;
  if (request.set_twist && !(twist.linear.norm() + twist.angular.norm() <= kAtRest_m_s)) {
    throw CallFailed(Result::kUnsupported, "a rover can be set only at rest; give a twist of zero");
  }
  if (!request.set_pose && !request.set_twist) return;
  core::Pose pose = state_of(vehicle).pose;
  try {
    if (request.set_pose) pose = live_state().in_map(request.state.header, request.state.pose);
    if (!setup_.plan.terrain->bounds().contains(pose.position_m.head<2>())) throw core::InputError("it is off the map");
  } catch (const core::InputError& error) {
    throw CallFailed(Result::kInvalidPose, error.what());
  }
  place(vehicle, pose.position_m.head<2>(), core::roll_pitch_yaw(pose.orientation).z());
}

void Simulator::place(int vehicle, const Vec2& place_m, double heading_rad) {
  const int before = live_state().vehicles[vehicle].places;
  sink_({cmd::Place{place_m.x(), place_m.y(), heading_rad}, messages::Source::kPerson, vehicle});
  await([&](const State& run) { return run.vehicles[vehicle].places > before; });
}

}  // namespace hadley::dds
