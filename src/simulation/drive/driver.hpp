#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "autonomy/autopilot.hpp"
#include "drive/console.hpp"
#include "drive/plan.hpp"
#include "drive/spot_turn.hpp"
#include "vehicle/drive_train.hpp"

namespace hadley::drive {

inline constexpr double kGoalRadius_m = 1;

// Whoever has the controls of one vehicle: autopilot, script or person.
class Driver {
 public:
  Driver(const Plan& plan, int vehicle);

  void initialise(messages::VehicleState& state) const noexcept;
  // Takes the commands of every vehicle, since an emergency stop halts them all.
  void apply(const messages::Command& command, messages::Tick tick, messages::VehicleState& state) noexcept;
  // Whether the command would make its halted rover move, then or once it is started; or cannot reach it.
  bool refuses(const messages::Command& command, const messages::VehicleState& state) const noexcept;
  vehicle::Demand demand(messages::Tick tick, const messages::VehicleState& state) noexcept;
  std::optional<messages::RouteRequest> take_route_request(const messages::VehicleState& state) noexcept;

  messages::Mode mode() const { return controls_.mode; }
  int route_point() const {
    return controls_.mode == messages::Mode::kAutopilot && !arrived() ? autopilot_.route_point() : -1;
  }
  messages::Goal goal() const noexcept;
  // From coming within 1 m of the goal, or of the last waypoint, until the rover leaves the place.
  bool at_goal() const { return trip_.at_goal; }
  // The same for its base, once it has been sent back there.
  bool at_home() const { return trip_.at_home; }
  bool halted() const { return console_.halted(); }

  // The autopilot stands at a waypoint: for its dwell, which is the station's work, and then until its departure.
  bool waiting() const { return trip_.waiting; }
  bool at_station(messages::Tick tick) const { return trip_.waiting && tick < trip_.dwell_ends.value_or(0); }
  double wait_s(messages::Tick tick) const;
  // The first tick at which a parked rover's demand may change without a command.
  messages::Tick next_change(messages::Tick tick) const;
  // Whether it would now turn on the spot for the sake of its panels.
  bool may_turn(const messages::VehicleState& state) const;
  void turn(double turn_rad, messages::Tick tick, const messages::VehicleState& state) {
    sun_turn_.begin(turn_rad, tick, state);
  }
  bool turning() const { return sun_turn_.active() || route_turn_.active(); }
  bool has_no_route() const { return controls_.mode == messages::Mode::kAutopilot && autopilot_.has_no_route(); }

 private:
  void change_cruise(const messages::Command& command, messages::Tick tick, messages::VehicleState& state) noexcept;
  void apply_to_controls(const messages::Command& command, messages::Tick tick, messages::VehicleState& state) noexcept;
  void choose_steering(messages::Steering mode, messages::VehicleState& state) noexcept;
  void steer(const vehicle::Demand& demand, messages::Source source, messages::Tick tick) noexcept;
  void apply_program(const messages::Command& command, messages::Tick tick) noexcept;
  vehicle::Demand wheel_demand(messages::Tick tick, const messages::VehicleState& state) noexcept;
  void set_mode(messages::Mode mode) noexcept;
  void send_to(const Vec2& goal_m, messages::Mode mode) noexcept;
  void follow(const messages::Route& route, const messages::VehicleState& state) noexcept;
  void set_goal(const autonomy::Waypoint& waypoint) noexcept;
  void check_goal(messages::Tick tick, const messages::VehicleState& state) noexcept;
  void check_base(const Vec2& place_m) noexcept;
  bool arrived() const { return trip_.at_goal || trip_.at_home || trip_.waiting; }
  std::optional<Vec2> destination_m() const { return trip_.homing ? base_m_ : trip_.goal_m; }

  // Who drives, and what they last asked for.
  struct Controls {
    messages::Mode mode = messages::Mode::kHuman;
    vehicle::Demand demand;
    messages::Tick expires = 0;                   // when a person's or a program's demand lapses
    std::optional<vehicle::WheelDemands> wheels;  // in place of `demand`
    messages::Tick wheel_speeds_expire = 0;       // which angles alone do not renew
    double steer = 0;                             // that is kept while the rover is not started
    std::optional<messages::Steering> steering;   // in place of the rover's own
    bool cruising = false;                        // straight ahead at the cruise speed, with nobody steering
    bool forced_manual = false;  // a stop has taken over from any autopilot or script, until the rover is started
  };
  // Where the autopilot is going.
  struct Trip {
    std::optional<Vec2> goal_m;
    std::size_t waypoints_left = 0;  // after the present goal
    messages::Tick dwell = 0, departure = 0;
    std::optional<messages::Tick> dwell_ends;  // once it stands there
    bool waiting = false, at_goal = false, homing = false, at_home = false;
  };

  int vehicle_;
  const vehicle::Rover* rover_;
  messages::Tick twist_timeout_;
  Vec2 base_m_;
  bool faces_sun_;
  std::shared_ptr<const std::vector<autonomy::Waypoint>> waypoints_;

  Console console_;
  autonomy::Autopilot autopilot_;
  Controls controls_;
  Trip trip_;
  SpotTurn sun_turn_, route_turn_;
  bool may_request_route_ = false;
};

}  // namespace hadley::drive
