#pragma once

#include "messages/state.hpp"
#include "soil/tyre.hpp"
#include "vehicle/chassis.hpp"

namespace hadley::vehicle {

// The ground's load on a wheel, in the world's axes.
struct HubLoad {
  Vec3 hub_m, force_n, torque_n_m;
};

// One wheel on the ground: finds the plane under it, applies the soil's load, and reads and leaves ruts.
class WheelContact {
 public:
  // Fills in the slip, sinkage, load and traction of `report`.
  HubLoad apply(const Chassis& chassis, const RoverWheel& wheel, messages::WheelState& report) noexcept;

 private:
  soil::TyreLoad on_hard_ground(const Chassis& chassis, const RoverWheel& wheel, const soil::Soil& ground,
                                soil::WheelMotion motion) noexcept;
  void follow_rut(const Chassis& chassis, const soil::Wheel& tyre, const soil::Soil& soil, const Vec2& foot_m,
                  const Vec2& heading, const soil::WheelMotion& motion) noexcept;

  soil::ShearState shear_;
  soil::TreadState tread_;
  double kerb_m_ = 0;  // still to be climbed, from the soil that it had sunk in up to hard ground
  Vec3 normal_ = Vec3::UnitZ();
  double rut_depth_m_ = 0;    // under the wheel, as earlier wheels left it
  double rut_ahead_m_ = 0;    // what it is rolling on to
  double since_print_m_ = 0;  // travelled since it last pressed its own; negative in reverse
};

}  // namespace hadley::vehicle
