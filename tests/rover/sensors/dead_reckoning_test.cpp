#include "sensors/dead_reckoning.hpp"

#include <algorithm>
#include <array>

#include <Eigen/LU>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/random.hpp"
#include "sensors/fixtures.hpp"
#include "support/ride.hpp"

namespace hadley::sensors {
namespace {

std::vector<std::string> with_exact_imu(std::vector<std::string> overrides) {
  for (const char* key : {"accelerometer_noise", "accelerometer_bias_m_s2", "accelerometer_walk", "gyro_noise",
                          "gyro_bias_rad_s", "gyro_walk"}) {
    overrides.insert(overrides.begin(), fmt::format("imu.{}=0", key));
  }
  return overrides;
}

messages::Frame frame_at(messages::Tick tick, const messages::Ride& ride = {}) {
  return {.tick = tick, .time_s = messages::time_at(tick), .state = {.ride = ride}};
}

TEST(Imu, ParkedOnTenDegreesReadsGravitysShares) {
  // Springs and soil would add a little pitch of their own, so the rover is rigid and on firm ground.
  Outing outing("flat", with_exact_imu({"terrain.slope_deg=10", "rover.model=rocker", "terrain.soil=lunar-firm"}));
  const Vec3 force_m_s2 = Imu(outing.setup.sensors, 0).read(frame_at(0, outing.state().ride)).specific_force_m_s2;
  EXPECT_NEAR(force_m_s2.x(), 0.281, 0.005);
  EXPECT_NEAR(force_m_s2.z(), 1.595, 0.002);
}

TEST(Imu, TurnsWithItsMountFeelsItsLeverAndReadsNothingInFreeFall) {
  const auto setup =
      quiet_setup("flat", with_exact_imu({"imu.position_m=[2,0,0]", "imu.roll_pitch_yaw_deg=[0,-10,0]"}));
  Imu imu(setup.sensors, 0);
  EXPECT_EQ(imu.read(frame_at(0)).specific_force_m_s2.norm(), 0);
  EXPECT_LT((imu.read(frame_at(10, {{0, 0, 1.62}})).specific_force_m_s2 - Vec3(0.281, 0, 1.595)).norm(), 1e-3);
  const messages::Ride spinning{.angular_rate_B_rad_s = {0, 0, 0.5}};
  EXPECT_NEAR(imu.read(frame_at(20, spinning)).specific_force_m_s2.y(), 2 * 0.5 / 0.01, 1e-9);
  EXPECT_NEAR(imu.read(frame_at(30, spinning)).specific_force_m_s2.x(), -2 * 0.25 * std::cos(core::radians(10)), 1e-9);
}

TEST(Imu, NoiseBiasAndWalkAreAsLargeAsStated) {
  // Over 1 s, each gives the last reading a variance of 1e-4.
  for (const char* error : {"imu.gyro_noise=0.001", "imu.gyro_bias_rad_s=0.01", "imu.gyro_walk=0.01"}) {
    Plan plan = quiet_setup("flat", with_exact_imu({error})).sensors;
    double variance = 0;
    for (plan.seed = 0; plan.seed < 400; ++plan.seed) {
      Imu imu(plan, 0);
      for (messages::Tick tick = 10; tick < 1000; tick += 10) imu.read(frame_at(tick));
      variance += imu.read(frame_at(1000)).angular_rate_rad_s.squaredNorm() / 1200;
    }
    EXPECT_NEAR(variance, 1e-4, 1.5e-5) << error;
  }
}

TEST(Odometer, FollowsATurnAndIsFooledBySlip) {
  for (const std::string model : {"lrv", "rocker-bogie"}) {
    Outing level("flat", {"rover.model=" + model, "odometry.radius_error=0"});
    Odometer odometer(level.setup.sensors, 0);
    OdometryReading reading;
    level.drive(12, 0.5, 0.5, [&](const messages::Frame& frame) { reading = odometer.read(frame); });
    const double yaw_rad = core::roll_pitch_yaw(level.state().pose.orientation).z();
    EXPECT_GT(yaw_rad, 0.5);
    EXPECT_NEAR(reading.heading_rad, yaw_rad, 0.1 * yaw_rad) << model;
    EXPECT_LT((reading.place_m - level.state().pose.position_m.head<2>()).norm(),
              0.1 * level.state().totals.distance_m);
  }

  Outing uphill("flat", {"terrain.slope_deg=15"});
  Odometer odometer(uphill.setup.sensors, 0);
  OdometryReading reading;
  uphill.drive(30, 0.5, 0, [&](const messages::Frame& frame) { reading = odometer.read(frame); });
  const double slip = (uphill.state().wheels[0].slip + uphill.state().wheels[3].slip) / 2;
  EXPECT_GT(slip, 0.1);
  EXPECT_NEAR(reading.place_m.x() * (1 - slip), uphill.state().totals.distance_m, 0.05 * reading.place_m.x());
}

TEST(Odometer, AllowsForTheSkidOfARoverThatCannotSteer) {
  const auto overstatement = [](std::vector<std::string> overrides) {
    overrides.insert(overrides.end(), {"rover.model=shrew-rigid", "odometry.radius_error=0"});
    Outing level("flat", overrides);
    Odometer odometer(level.setup.sensors, 0);
    double heading_rad = 0;
    level.drive(8, 0.4, 0.3, [&](const messages::Frame& frame) { heading_rad = odometer.read(frame).heading_rad; });
    return heading_rad / core::roll_pitch_yaw(level.state().pose.orientation).z();
  };
  EXPECT_NEAR(overstatement({"terrain.soil=lunar"}), 1, 0.2);
  EXPECT_NEAR(overstatement({"terrain.soil=asphalt"}), 1, 0.2);
  EXPECT_GT(overstatement({"odometry.track_scale=1"}), 2);
}

// An error is covered if it lies within the ellipsoid that holds 99 % of a normal distribution in three axes.
TEST(Odometer, ItsCovarianceCoversItsErrorAndNotMuchMore) {
  constexpr double kCovered = 11.34;
  const std::array models{"lrv", "rocker-bogie", "shrew-rigid", "shrew", "car"};
  const std::array<std::vector<std::string>, 4> grounds{
      {{"terrain.soil=asphalt"},
       {"terrain.slope_deg=17", "terrain.soil=lunar-loose"},
       {"terrain.source=fractal", "terrain.detail=true", "terrain.rock_scale=3"},
       {"terrain.slope_deg=6", "terrain.soil=lunar-fluffy"}}};
  double readings = 0, covered_twists = 0;
  std::vector<double> excesses;
  for (int seed = 0; seed < 20; ++seed) {
    core::RandomStream random(seed, "odometer");
    std::vector<std::string> overrides = grounds[seed % grounds.size()];
    overrides.insert(overrides.end(),
                     {fmt::format("seed={}", seed), fmt::format("rover.model={}", models[seed % models.size()]),
                      fmt::format("rover.heading_deg={}", random.uniform(-180, 180))});
    SCOPED_TRACE(fmt::to_string(fmt::join(overrides, " ")));
    test::Ride ride(overrides);
    Odometer odometer(ride.setup.sensors, 0);
    const auto yaw_of = [](const messages::VehicleState& state) {
      return core::roll_pitch_yaw(state.pose.orientation).z();
    };
    const messages::VehicleState start = ride.state();
    OdometryReading reading = odometer.read({.state = start});
    Vec3 error = Vec3::Zero();
    double worst = 0;
    const auto compare = [&](const messages::VehicleState& state) {
      const messages::Tick tick = ride.simulation.tick();
      if (tick % 20 != 0) return;
      reading = odometer.read({.tick = tick, .time_s = messages::time_at(tick), .state = state});
      const Vec2 place_m =
          Eigen::Rotation2Dd(-yaw_of(start)) * (state.pose.position_m - start.pose.position_m).head<2>();
      error << reading.place_m - place_m, core::wrap_angle(reading.heading_rad - yaw_of(state) + yaw_of(start));
      worst = std::max(worst, error.dot(reading.pose_covariance.inverse() * error));
      Vec3 twist_error;
      twist_error << reading.velocity_B_m_s - state.velocity_B_m_s.head<2>(),
          reading.yaw_rate_rad_s - state.ride.angular_rate_B_rad_s.z();
      covered_twists += twist_error.dot(reading.twist_covariance.inverse() * twist_error) < kCovered ? 1 : 0;
      ++readings;
    };
    for (int leg = 0; leg < 4; ++leg) {
      const double speed_m_s = leg == 2 ? random.uniform(-1, 1) : random.uniform(0.3, 2);
      ride.drive(speed_m_s, leg == 0 ? 0 : random.uniform(-1, 1), 6, compare);
    }
    EXPECT_LT(worst, kCovered);
    excesses.push_back(std::sqrt(reading.pose_covariance.topLeftCorner<2, 2>().trace()) / error.head<2>().norm());
  }
  std::ranges::sort(excesses);
  const double median_excess = excesses[excesses.size() / 2];
  fmt::print("deviation over error, median {:.1f}; {:.1f} % of twists covered\n", median_excess,
             100 * covered_twists / readings);
  EXPECT_LT(median_excess, 3);
  EXPECT_GT(covered_twists / readings, 0.97);
}

}  // namespace
}  // namespace hadley::sensors
