#include "messages/state.hpp"

#include "arrays.hpp"

namespace hadley::python {

void bind_state(py::module_& module) {
  using State = messages::VehicleState;
  using Wheel = messages::WheelState;
  using Joint = messages::JointState;
  py::class_<State> state(module, "State", "One vehicle at one moment: the truth, in SI units.");
  const auto field = [&](const char* name, auto get) { state.def_property_readonly(name, get); };
  const auto of_wheels = [&](const char* name, double Wheel::* part) {
    field(name, [part](const State& s) { return column_of(s.wheels, s.wheel_count, part); });
  };
  const auto of_joints = [&](const char* name, double Joint::* part) {
    field(name, [part](const State& s) { return column_of(s.joints, s.joint_count, part); });
  };

  field("position_m", [](const State& s) { return array_of(s.pose.position_m); });
  field("orientation_xyzw", [](const State& s) { return array_of(s.pose.orientation.coeffs()); });
  field("roll_pitch_yaw_rad", [](const State& s) { return array_of(core::roll_pitch_yaw(s.pose.orientation)); });
  field("velocity_m_s", [](const State& s) { return array_of(s.velocity_B_m_s); });
  field("angular_rate_rad_s", [](const State& s) { return array_of(s.ride.angular_rate_B_rad_s); });
  field("specific_force_m_s2", [](const State& s) { return array_of(s.ride.specific_force_B_m_s2); });
  of_wheels("wheel_slip", &Wheel::slip);
  of_wheels("wheel_sinkage_m", &Wheel::sinkage_m);
  of_wheels("wheel_load_n", &Wheel::load_n);
  of_wheels("wheel_torque_n_m", &Wheel::torque_n_m);
  of_joints("joint_position", &Joint::position);
  of_joints("joint_velocity", &Joint::velocity);
  of_joints("joint_effort", &Joint::effort);
  field("mode", [](const State& s) { return name_of(s.mode); });
  field("outcome", [](const State& s) { return name_of(s.outcome); });
  field("distance_m", [](const State& s) { return s.totals.distance_m; });
  field("energy_wh", [](const State& s) { return s.totals.energy_wh; });
  state.def_readonly("power_w", &State::power_w);
  state.def_readonly("battery_share", &State::battery_share);
  state.def_readonly("airborne", &State::airborne);
  state.def_readonly("chassis_contact", &State::chassis_contact);
}

}  // namespace hadley::python
