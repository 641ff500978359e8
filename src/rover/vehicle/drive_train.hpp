#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "messages/command.hpp"
#include "messages/state.hpp"
#include "vehicle/chassis.hpp"
#include "vehicle/steering.hpp"
#include "vehicle/traction_estimator.hpp"

// What turns a rover's wheels. Each drive train holds its own state, and steps from a DriveInput to a DriveOutput.
namespace hadley::vehicle {

struct DriveInput {
  const Demand& demand;
  const SteeringServos& steering;       // already stepped
  const messages::VehicleState& state;  // as of the last step
};

struct DriveOutput {
  JointEfforts& efforts;
  std::optional<messages::Articulation> articulation;  // of free axles
  double power_w = 0;                                  // mechanical, at the joints
};

// The speed loop of a motor and brake in one wheel.
struct WheelMotor {
  double rim_m_s = 0;    // the set point
  bool holding = false;  // the wheel is to stay where it is
  double integral_n_m = 0;
  bool rolling_free = false;
};

// Writes the effort of each of Rover::wheels, and returns their mechanical power.
double step_wheel_motors(const Chassis& chassis, const messages::Faults& faults, std::span<WheelMotor> motors,
                         JointEfforts& efforts) noexcept;

// A commanded speed, one step nearer to the demand within the motors' limits.
double ramp_speed_m_s(const Chassis& chassis, double speed_m_s, double demanded_m_s) noexcept;

// Sets each motor one step nearer to its own demand.
void follow_wheel_demands(const Chassis& chassis, const WheelDemands& demands, std::span<WheelMotor> motors) noexcept;

// A motor in each hub, each set to the speed at which its wheel rolls round the turn.
class HubDrive {
 public:
  explicit HubDrive(const Rover& rover) : motors_(rover.wheels.size()), shares_(rover.wheels.size(), 1) {}

  // From now on each rim is set to its own speed, whatever speed is demanded.
  void drive_wheels(std::span<const double> rims_m_s) {
    std::ranges::copy(rims_m_s, own_.rims_m_s.begin());
    own_.driven.set();
  }
  void step(const Chassis& chassis, const DriveInput& in, DriveOutput& out) noexcept;

 private:
  double heading_trim_per_m(const Chassis& chassis, const DriveInput& in) noexcept;
  void set_for_turn(const Chassis& chassis, const DriveInput& in) noexcept;
  void set_each(const Chassis& chassis, const WheelDemands& demands) noexcept;

  std::vector<WheelMotor> motors_;
  std::vector<double> shares_;  // of the commanded speed, at each rim
  WheelDemands own_;            // none is driven, unless by `drive_wheels`
  double speed_m_s_ = 0;
  double heading_error_rad_ = 0;  // since the rover was last steered or stopped
  double extra_scrub_ = 0;        // that the ground has been found to need, as a share of the manoeuvre's
};

// SHREW's cascade: an outer loop holds each free axle's yaw by the difference between the speeds of its wheels, and
// their motors are the inner loop. It also has poses and a gait.
class AxleDrive {
 public:
  // `seed` is of its sensors' errors.
  AxleDrive(const AxleSettings& settings, std::uint64_t seed)
      : settings_(settings), sensors_(seed, settings.sensor_noise) {}

  void apply(const messages::Command& command) noexcept;
  // For a rover that has been put down elsewhere.
  void reset() noexcept;
  void step(const Chassis& chassis, const DriveInput& in, DriveOutput& out) noexcept;

 private:
  // The gait: one axle stands braked while the stroke pushes or draws the other, and they take turns. A braked wheel
  // has all the soil's shear strength to give, and neither compacts nor digs.
  struct Inchworm {
    double length_m = 0, rate_m_s = 0;  // the stroke's set point
    double ahead = 1;                   // -1 in reverse
    bool extending = true;
  };

  void sense(const Chassis& chassis, const messages::VehicleState& state, messages::Articulation& report) noexcept;
  std::array<double, 2> step_stroke(const Chassis& chassis, double speed_m_s, DriveOutput& out) noexcept;
  void update_heading_error(const Chassis& chassis, const Demand& demand, double yaws_apart_rad) noexcept;
  std::array<double, 2> wanted_slants(const Rover& rover, const Demand& demand, double wheelbase_m) const noexcept;

  AxleSettings settings_;
  OnboardSensors sensors_;
  TractionEstimator estimator_;
  Inchworm inchworm_;
  std::array<WheelMotor, 4> motors_;
  messages::Stance stance_ = messages::Stance::kStandard;
  double stance_slant_ = 0;
  std::pair<messages::Stance, double> ordered_{stance_, stance_slant_};
  bool told_to_inch_ = false;
  double speed_m_s_ = 0;
  std::array<double, 2> references_rad_{};
  bool turning_ = false;
  double heading_error_rad_ = 0;  // since it was last turned or stopped; mirrored in reverse
  double since_sensing_s_ = 0;
};

// A road car: one engine behind open differentials, friction brakes, and a driver model that works the pedals to reach
// the speed asked for.
class EngineDrive {
 public:
  explicit EngineDrive(const Rover& rover) : corners_(rover.wheels.size()) {}

  void step(const Chassis& chassis, const DriveInput& in, DriveOutput& out) noexcept;

 private:
  struct Corner {
    double held_n_m = 0;  // by the brake, on a wheel that has stopped
    // In the last step. A positive torque spins the wheel faster.
    double slip = 0, torque_n_m = 0;
  };

  void update_pedals(const Chassis& chassis, const Demand& demand, double speed_m_s) noexcept;

  double thrust_n_ = 0, braking_n_ = 0;
  double observed_m_s_ = 0;  // a disturbance observer: it leads the true speed by as much as the car is held back
  std::vector<Corner> corners_;
};

using DriveTrain = std::variant<HubDrive, AxleDrive, EngineDrive>;

}  // namespace hadley::vehicle
