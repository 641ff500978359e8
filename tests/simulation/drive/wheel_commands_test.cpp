#include <algorithm>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "support/ride.hpp"

namespace hadley::drive {
namespace {

const std::vector<std::string> kOnAsphalt{"terrain.soil=asphalt", "world.step_s=0.002"};

void repeat(test::Ride& ride, const std::vector<messages::Command>& commands, int time_s) {
  for (int turn = 0; turn < 5 * time_s; ++turn) {
    for (const messages::Command& command : commands) ride.command(command);
    ride.wait(0.2);
  }
}

const vehicle::Rover& rover_in(const test::Ride& ride) { return *ride.setup.plan.vehicles.front().rover; }

double spin_rad_s(const test::Ride& ride, int wheel) {
  const vehicle::RoverWheel& own = rover_in(ride).wheels[wheel];
  return own.forward_sign * ride.state().joints[own.link - 1].velocity;
}

double steering_rad(const test::Ride& ride, int wheel) {
  const vehicle::SteeringJoint& joint = rover_in(ride).steering_joints[rover_in(ride).wheels[wheel].steering];
  return joint.leftward_sign * ride.state().joints[joint.link - 1].position;
}

TEST(WheelCommands, DriveEveryKindOfRoverAndLapse) {
  for (const std::string model : {"lrv", "rocker-bogie", "shrew", "car"}) {
    SCOPED_TRACE(model);
    std::vector<std::string> overrides = kOnAsphalt;
    overrides.push_back("rover.model=" + model);
    test::Ride ride(overrides);
    const double speed_m_s = std::min(1.0, rover_in(ride).file.motors.top_speed_m_s / 2);
    const double rate_rad_s = speed_m_s / soil::rolling_radius_m(rover_in(ride).wheels[0].tyre);
    repeat(ride, {cmd::WheelSpeed{cmd::kAllWheels, rate_rad_s}}, 4);
    EXPECT_EQ(ride.state().mode, messages::Mode::kExternal);
    EXPECT_NEAR(spin_rad_s(ride, 0), rate_rad_s, 0.05 * rate_rad_s);
    EXPECT_NEAR(ride.state().velocity_B_m_s.x(), speed_m_s, 0.05 * speed_m_s);
    // Angles alone do not keep it going.
    repeat(ride, {cmd::WheelAngle{cmd::kAllWheels, 0}}, 3);
    EXPECT_LT(ride.state().velocity_B_m_s.norm(), 0.02);
  }
}

TEST(WheelCommands, SetEachJointByItselfAndLeaveTheOtherWheelsFree) {
  test::Ride ride(kOnAsphalt);
  repeat(ride, {cmd::WheelAngle{0, 0.05}, cmd::WheelAngle{1, 0.04}, cmd::WheelSpeed{2, 1}, cmd::WheelSpeed{3, 1.02}},
         4);
  EXPECT_NEAR(steering_rad(ride, 0), 0.05, 0.005);
  EXPECT_NEAR(steering_rad(ride, 1), 0.04, 0.005);
  EXPECT_NEAR(steering_rad(ride, 2), 0, 0.005);
  EXPECT_NEAR(spin_rad_s(ride, 2), 1, 0.03);
  EXPECT_NEAR(spin_rad_s(ride, 0), 1, 0.05);
  EXPECT_EQ(ride.state().wheels[0].torque_n_m, 0);
  EXPECT_GT(ride.state().ride.angular_rate_B_rad_s.z(), 0);
}

TEST(WheelCommands, GiveWayToAPersonAndToAStop) {
  test::Ride ride(kOnAsphalt);
  const std::vector<messages::Command> turning{cmd::WheelAngle{0, 0.2}, cmd::WheelSpeed{cmd::kAllWheels, 1}};
  ride.command(cmd::Drive{0, 0});
  ride.command(turning[1]);
  EXPECT_EQ(ride.state().demanded_speed_m_s, 0);
  ride.wait(0.5);
  repeat(ride, turning, 2);
  ASSERT_GT(ride.state().velocity_B_m_s.x(), 0.2);
  ride.command(cmd::EmergencyStop{});
  repeat(ride, turning, 2);
  EXPECT_LT(ride.state().velocity_B_m_s.norm(), 0.02);
  EXPECT_NEAR(steering_rad(ride, 0), 0.2, 0.01) << "nothing on a halted rover moves";
}

TEST(Place, SetsARoverOnFarGroundWithTheSameBitsBetweenStepsAsInOne) {
  const cmd::Place place{120, -80, 1};
  test::Ride in_step({"driver.kind=external"}, "mare"), between({"driver.kind=external"}, "mare");
  in_step.command(place);
  between.simulation.apply(place);
  EXPECT_EQ(between.place_m().head<2>(), Vec2(120, -80));
  between.wait(messages::kTick_s);
  EXPECT_EQ(between.simulation.state_hash(), in_step.simulation.state_hash());
  in_step.wait(2);
  EXPECT_LT((in_step.place_m().head<2>() - Vec2(120, -80)).norm(), 0.2);
  EXPECT_NEAR(core::roll_pitch_yaw(in_step.state().pose.orientation).z(), 1, 0.05);
  EXPECT_FALSE(in_step.state().airborne);

  in_step.command(cmd::Place{1e6, 0, 0});
  EXPECT_EQ(in_step.simulation.refusals().size(), 1);
  EXPECT_NEAR(in_step.place_m().x(), 120, 0.2);
}

}  // namespace
}  // namespace hadley::drive
