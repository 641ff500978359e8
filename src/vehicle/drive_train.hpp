#pragma once

#include <optional>
#include <span>
#include <vector>

#include "messages/state.hpp"
#include "vehicle/chassis.hpp"
#include "vehicle/engine.hpp"
#include "vehicle/steering.hpp"

namespace hadley::vehicle {

struct Demand {
  double speed_m_s = 0;  // of the rims; 0 brakes
  double steer = 0;
  bool along_arc = false;  // steer as a car does, whatever the rover's own mode
};

// The motors, brakes and steering servos.
class DriveTrain {
 public:
  explicit DriveTrain(const Rover& rover);

  // Returns the mechanical power delivered, and writes each driven joint's effort into `joints`.
  double apply(const Chassis& chassis, const Demand& demand, std::span<messages::JointState> joints) noexcept;
  const Manoeuvre& manoeuvre() const { return manoeuvre_; }

 private:
  void aim(const Rover& rover, const Demand& demand) noexcept;
  double steer(const Chassis& chassis, std::span<messages::JointState> joints) noexcept;
  double trim_per_m(const Chassis& chassis) noexcept;
  void ramp_speed(const Chassis& chassis, double demanded_m_s) noexcept;
  double drive(const Chassis& chassis, std::span<messages::JointState> joints) noexcept;

  struct Servo {
    double goal_rad = 0, setting_rad = 0;
    Vec2 heading = Vec2::UnitX();
  };
  struct Motor {
    double share = 1;  // of the commanded speed, at this rim
    double integral_n_m = 0;
  };
  Demand aimed_;
  Manoeuvre manoeuvre_;
  std::vector<Servo> servos_;
  std::vector<Motor> motors_;
  std::optional<Engine> engine_;  // in place of the motors
  double speed_m_s_ = 0;
  double veered_rad_ = 0;  // since the rover was last steered or stopped
};

}  // namespace hadley::vehicle
