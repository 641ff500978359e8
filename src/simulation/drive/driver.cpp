#include "drive/driver.hpp"

#include <algorithm>
#include <utility>

namespace hadley::drive {
namespace {

using messages::Mode;
using messages::Power;

// Hysteresis: a rover that has arrived has left again only this far away.
constexpr double kLeftGoal_m = 8;
constexpr double kStanding_m_s = 0.1;

autonomy::PlanarState whereabouts_of(const messages::VehicleState& state) {
  return {state.pose.position_m.head<2>(), (state.pose.orientation * Vec3::UnitX()).head<2>().normalized(),
          state.velocity_B_m_s.x()};
}

}  // namespace

Driver::Driver(const Plan& plan, int vehicle)
    : vehicle_(vehicle),
      rover_(plan.vehicles[vehicle].rover.get()),
      twist_timeout_(
          std::max(messages::kLinkTimeoutTicks, messages::tick_at(plan.vehicles[vehicle].settings.driver.step_s))),
      base_m_(plan.vehicles[vehicle].settings.rover.start_m),
      faces_sun_(plan.vehicles[vehicle].faces_sun()),
      waypoints_(plan.vehicles[vehicle].waypoints),
      console_(plan, vehicle),
      autopilot_(plan.mobility(vehicle)),
      trip_{plan.vehicles[vehicle].settings.driver.goal_m, waypoints_ ? waypoints_->size() - 1 : 0} {
  if (waypoints_) set_goal(waypoints_->front());
  set_mode(plan.vehicles[vehicle].settings.driver.kind);
}

void Driver::initialise(messages::VehicleState& state) const noexcept {
  console_.initialise(state);
  state.steering = vehicle::own_steering(*rover_);
}

void Driver::set_goal(const autonomy::Waypoint& waypoint) noexcept {
  trip_.goal_m = waypoint.place_m;
  trip_.dwell = messages::tick_at(waypoint.dwell_s);
  trip_.departure = messages::tick_at(waypoint.departure_s);
  trip_.dwell_ends.reset();
  trip_.waiting = false;
}

double Driver::wait_s(messages::Tick tick) const {
  if (!trip_.waiting) return 0;
  return messages::time_at(std::max({trip_.dwell_ends.value_or(tick + trip_.dwell), trip_.departure, tick}) - tick);
}

messages::Tick Driver::next_change(messages::Tick tick) const {
  messages::Tick next = messages::kNoTick;
  for (const messages::Tick change : {controls_.expires, trip_.dwell_ends.value_or(0), trip_.departure}) {
    if (change >= tick) next = std::min(next, change);
  }
  return next;
}

bool Driver::may_turn(const messages::VehicleState& state) const {
  constexpr double kShortestWait_s = 60;
  return faces_sun_ && trip_.dwell_ends && state.wait_s > kShortestWait_s && state.console.power == Power::kStarted;
}

void Driver::choose_steering(messages::Steering mode, messages::VehicleState& state) noexcept {
  if (!vehicle::can_steer(*rover_, mode)) return;
  state.steering = mode;
  controls_.steering = mode == vehicle::own_steering(*rover_) ? std::nullopt : std::optional(mode);
  if (controls_.mode == Mode::kHuman || controls_.mode == Mode::kScript) controls_.demand.mode = controls_.steering;
}

messages::Goal Driver::goal() const noexcept {
  const std::size_t number = waypoints_ ? waypoints_->size() - trip_.waypoints_left : 0;
  const bool listed = number > 0 && trip_.goal_m == (*waypoints_)[number - 1].place_m;
  return {trip_.goal_m, listed ? static_cast<int>(number) : 0, trip_.homing};
}

// A person takes the controls; a script steers only while it has them.
void Driver::steer(const vehicle::Demand& demand, messages::Source source, messages::Tick tick) noexcept {
  if (source == messages::Source::kPerson) {
    controls_.mode = Mode::kHuman;
  } else if (controls_.mode != Mode::kScript) {
    return;
  }
  controls_.demand = demand;
  controls_.demand.mode = controls_.steering;
  controls_.cruising = false;
  controls_.expires = tick + messages::kLinkTimeoutTicks;
}

void Driver::apply_program(const messages::Command& command, messages::Tick tick) noexcept {
  // A person who is steering overrules a program.
  if (controls_.mode == Mode::kHuman && tick < controls_.expires) return;
  vehicle::WheelDemands wheels = std::exchange(controls_.wheels, std::nullopt).value_or(vehicle::WheelDemands{});
  set_mode(Mode::kExternal);
  controls_.expires = tick + twist_timeout_;
  const auto set_each = [&](int chosen, const auto& set) {
    for (int index = 0; index < std::ssize(rover_->wheels); ++index) {
      if (chosen == index || chosen == cmd::kAllWheels) set(index, rover_->wheels[index]);
    }
    controls_.wheels = wheels;
  };
  command.dispatch(
      [&](const cmd::CmdVel& twist) {
        controls_.demand = vehicle::demand_for(*rover_, twist.speed_m_s, twist.yaw_rate_rad_s, twist.left_m_s);
      },
      [&](const cmd::WheelSpeed& speed) {
        controls_.wheel_speeds_expire = controls_.expires;
        set_each(speed.wheel, [&](int index, const vehicle::RoverWheel& wheel) {
          wheels.driven[index] = true;
          wheels.rims_m_s[index] = speed.rate_rad_s * soil::rolling_radius_m(wheel.tyre);
        });
      },
      [&](const cmd::WheelAngle& angle) {
        set_each(angle.wheel, [&](int /*index*/, const vehicle::RoverWheel& wheel) {
          if (wheel.steering >= 0) wheels.angles_rad[wheel.steering] = angle.angle_rad;
        });
      });
}

vehicle::Demand Driver::wheel_demand(messages::Tick tick, const messages::VehicleState& state) noexcept {
  vehicle::WheelDemands& wheels = *controls_.wheels;
  if (tick >= controls_.wheel_speeds_expire || state.console.power != Power::kStarted) wheels.driven.reset();
  vehicle::Demand demand{.wheels = &wheels};
  for (std::size_t index = 0; index < rover_->wheels.size(); ++index) {
    if (wheels.driven[index]) demand.speed_m_s += wheels.rims_m_s[index] / static_cast<double>(wheels.driven.count());
  }
  return demand;
}

void Driver::set_mode(Mode mode) noexcept {
  controls_.mode = mode;
  controls_.demand = {};
  controls_.cruising = false;
  if (mode != Mode::kAutopilot) return;
  // Sent on from its goal, the rover is given a new one.
  if (trip_.at_goal) trip_.goal_m.reset();
  trip_.homing = trip_.homing && !trip_.at_home;
  trip_.at_goal = trip_.at_home = false;
  autopilot_.engage();
}

void Driver::send_to(const Vec2& goal_m, Mode mode) noexcept {
  trip_.at_goal = trip_.homing = false;
  set_goal({goal_m});
  trip_.waypoints_left = 0;
  trip_.at_home = false;
  if (mode == Mode::kAutopilot) set_mode(mode);
}

void Driver::follow(const messages::Route& route, const messages::VehicleState& state) noexcept {
  // A route to an earlier goal is stale. The planner counts the present route as replaced, so ask for a new one.
  if (route.goal_m != destination_m().value_or(route.goal_m)) return autopilot_.engage();
  if (!route.points_m.empty() && !trip_.homing) trip_.goal_m = route.goal_m;
  autopilot_.follow(route, whereabouts_of(state));
  route_turn_ = {};
}

void Driver::check_goal(messages::Tick tick, const messages::VehicleState& state) noexcept {
  const double radius_m = trip_.at_goal || trip_.waiting ? kLeftGoal_m : kGoalRadius_m;
  const bool there = (state.pose.position_m.head<2>() - *trip_.goal_m).squaredNorm() < core::square(radius_m);
  // Only the autopilot waits; a person may drive on.
  trip_.waiting = there && controls_.mode == Mode::kAutopilot &&
                  tick < std::max(trip_.dwell_ends.value_or(tick + trip_.dwell), trip_.departure);
  if (trip_.waiting) {
    if (!trip_.dwell_ends && state.velocity_B_m_s.norm() < kStanding_m_s) trip_.dwell_ends = tick + trip_.dwell;
    return;
  }
  trip_.at_goal = there && trip_.waypoints_left == 0;
  if (trip_.at_goal) trip_.homing = trip_.at_home = false;
  if (!there || trip_.at_goal) return;
  set_goal((*waypoints_)[waypoints_->size() - trip_.waypoints_left--]);
  autopilot_.engage();
}

void Driver::check_base(const Vec2& place_m) noexcept {
  const bool there = (place_m - base_m_).squaredNorm() < core::square(trip_.at_home ? kLeftGoal_m : kGoalRadius_m);
  trip_.homing = there || !trip_.at_home;
  trip_.at_home = there;
}

// A script's or an event's command is accepted, since the scenario goes on after the stop.
// A stop needs no link, as it may be for the safety of whoever is on the rig.
bool Driver::refuses(const messages::Command& command, const messages::VehicleState& state) const noexcept {
  if (command.source != messages::Source::kPerson) return false;
  return (halted() && command.has(cmd::kMoves)) ||
         (state.link_lost && !command.has(cmd::kStop) && !command.is<cmd::Recover>());
}

// A voice holds no key down, so speed_up also starts to cruise, and slow_down from the lowest speed also stops.
void Driver::change_cruise(const messages::Command& command, messages::Tick tick,
                           messages::VehicleState& state) noexcept {
  const bool held = tick < controls_.expires && (controls_.demand.speed_m_s != 0 || controls_.demand.steer != 0);
  if (command.is<cmd::SpeedUp>() && controls_.mode == Mode::kHuman && !held) controls_.cruising = true;
  if (command.is<cmd::EndCruise>() || (command.is<cmd::SlowDown>() && console_.at_slowest()))
    controls_.cruising = false;
  console_.apply(command, state);
  autopilot_.set_cruise(state.console.cruise_m_s);
}

void Driver::apply(const messages::Command& command, messages::Tick tick, messages::VehicleState& state) noexcept {
  const bool own = command.vehicle == vehicle_;
  if (own && command.is<cmd::SpeedUp, cmd::SlowDown, cmd::EndCruise>()) {
    change_cruise(command, tick, state);
  } else {
    console_.apply(command, state);
  }
  if (state.console.power != Power::kStarted) controls_.cruising = false;
  // The first rover carries the person, whichever was stopped.
  if (command.is<cmd::EmergencyStop>() && (own || vehicle_ == 0)) controls_.forced_manual = true;
  if (command.is<cmd::PowerOff>() && own && halted()) controls_.forced_manual = true;
  if (state.console.power == Power::kStarted) controls_.forced_manual = false;
  if (own) apply_to_controls(command, tick, state);
  if (controls_.forced_manual && controls_.mode != Mode::kHuman) set_mode(Mode::kHuman);
  if (halted() && controls_.mode != Mode::kScript) controls_.demand.speed_m_s = 0;
}

void Driver::apply_to_controls(const messages::Command& command, messages::Tick tick,
                               messages::VehicleState& state) noexcept {
  if (command.has(cmd::kProgram)) return apply_program(command, tick);
  command.dispatch(
      [&](const cmd::Drive& drive) { steer({drive.speed_m_s, drive.steer}, command.source, tick); },
      [&](const cmd::Coast& coast) { steer({.steer = coast.steer, .coasting = true}, command.source, tick); },
      [&](const cmd::Steering& steering) { choose_steering(steering.mode, state); },
      [&](cmd::AutopilotOn) { set_mode(Mode::kAutopilot); }, [&](cmd::AutopilotOff) { set_mode(Mode::kHuman); },
      [&](cmd::Recover) {
        controls_.cruising = false;
        if (controls_.mode == Mode::kAutopilot && !arrived()) autopilot_.engage();
      },
      [&](const cmd::FollowRoute& planned) {
        if (planned.route != nullptr && controls_.mode == Mode::kAutopilot) follow(*planned.route, state);
      },
      [&](const cmd::GoTo& goal) { send_to({goal.x_m, goal.y_m}, Mode::kAutopilot); },
      [&](const cmd::MoveGoal& goal) { send_to({goal.x_m, goal.y_m}, controls_.mode); },
      [&](cmd::ReturnToBase) {
        set_mode(Mode::kAutopilot);
        trip_.homing = true;
        trip_.waiting = false;
      });
}

vehicle::Demand Driver::demand(messages::Tick tick, const messages::VehicleState& state) noexcept {
  if (trip_.homing) check_base(state.pose.position_m.head<2>());
  if (trip_.goal_m && (!trip_.homing || controls_.mode != Mode::kAutopilot)) check_goal(tick, state);
  if (!trip_.waiting || state.console.power != Power::kStarted) sun_turn_ = {};
  if (!route_turn_.active() || route_point() < 0) route_turn_ = {};
  if (state.link_lost) controls_.cruising = false;
  if ((controls_.mode == Mode::kHuman || controls_.mode == Mode::kExternal) && tick >= controls_.expires)
    controls_.demand = {};
  // A halted rover keeps the angles of its wheels.
  if (!halted() && (controls_.mode != Mode::kExternal || tick >= controls_.expires)) controls_.wheels.reset();
  if (state.console.power == Power::kOff) return {};
  if (controls_.wheels) return wheel_demand(tick, state);
  // It can still be steered while it brakes. Once a halted rover stands, nothing on it moves.
  if (!halted() || state.velocity_B_m_s.norm() > kStanding_m_s) controls_.steer = controls_.demand.steer;
  if (state.console.power != Power::kStarted) return {0, controls_.steer, controls_.demand.mode};
  if (turning()) return (sun_turn_.active() ? sun_turn_ : route_turn_).demand(*rover_, tick, state);
  if (controls_.cruising && controls_.mode == Mode::kHuman) return {state.console.cruise_m_s};
  if (controls_.demand.coasting) controls_.demand.speed_m_s = state.velocity_B_m_s.x();
  if (controls_.mode == Mode::kAutopilot && tick % messages::kTicksPerGuidance == 0) {
    const autonomy::Guidance guidance =
        arrived() ? autonomy::Guidance{}
                  : autopilot_.update(whereabouts_of(state), messages::kTicksPerGuidance * messages::kTick_s);
    controls_.demand = {guidance.speed_m_s,
                        core::clamp_size(guidance.curvature_per_m * rover_->file.steering.turning_radius_m, 1),
                        messages::Steering::kArc};
    if (guidance.spot_turn_rad != 0) route_turn_.begin(guidance.spot_turn_rad, tick, state);
    may_request_route_ = !arrived();
  }
  return controls_.demand;
}

std::optional<messages::RouteRequest> Driver::take_route_request(const messages::VehicleState& state) noexcept {
  if (!std::exchange(may_request_route_, false)) return std::nullopt;
  std::optional<messages::RouteRequest> request = autopilot_.take_request(whereabouts_of(state));
  if (request) {
    request->vehicle = vehicle_;
    request->goal_m = destination_m();
  }
  return request;
}

}  // namespace hadley::drive
