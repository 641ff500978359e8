#include <algorithm>
#include <tuple>

#include <gmock/gmock.h>

#include "hadley/hadley.hpp"
#include "ros/recording.hpp"
#include "session/session.hpp"
#include "support/files.hpp"

namespace hadley {
namespace {

TEST(Simulation, LeftAloneItIsTheThreadedRunAndASnapshotHoldsWhatThePlannerHasSensed) {
  // The whole trip, since a scan that is taken in at another moment changes a route only now and then.
  Simulation simulation("lidar");
  Simulation other = simulation.copy();
  simulation.step(2.46);
  const Simulation::Snapshot snapshot = simulation.snapshot();
  EXPECT_FALSE(simulation.step(600));
  const std::uint64_t hash = session::run(scenario::set_up(scenario::load("lidar"))).state_hash;
  EXPECT_EQ(simulation.state_hash(), hash);
  for (Simulation* again : {&simulation, &other}) {
    again->restore(snapshot);
    again->step(600);
    EXPECT_EQ(again->state_hash(), hash);
  }
}

TEST(Simulation, ASnapshotHoldsTheSensorsNoiseAndThatOfTickZeroIsAReset) {
  Simulation simulation("bumps");
  const auto after_a_step = [&] {
    simulation.step(0.5);
    return std::tuple(simulation.state_hash(), simulation.imu()->specific_force_m_s2.x(),
                      simulation.odometry()->place_m.x());
  };
  const auto start = simulation.snapshot();
  const auto first = after_a_step();
  const auto middle = simulation.snapshot();
  const auto second = after_a_step();
  EXPECT_NE(second, first);
  simulation.restore(middle);
  EXPECT_EQ(after_a_step(), second);
  simulation.restore(start);
  EXPECT_EQ(after_a_step(), first);
}

TEST(Simulation, DroppedWithoutAFinishItHasRecordedEveryStep) {
  const test::Scratch scratch;
  {
    Simulation simulation("flat");
    record(simulation, scratch / "run.mcap");
    simulation.step(0.3);
    EXPECT_THROW(record(simulation, scratch / "late.mcap"), InputError);
  }
  const ros::Recording recorded(scratch / "run.mcap");
  ASSERT_FALSE(recorded.checkpoints().empty());
  EXPECT_EQ(recorded.checkpoints().back().tick, 300);
}

TEST(Simulation, HoldsACoastStraightAhead) {
  const auto speed_after_m_s = [](double steer) {
    Simulation simulation("flat", {.set = {"terrain.soil=asphalt", "motion.algorithm=off"}});
    simulation.command(cmd::Drive{1, 0});
    simulation.step(2);
    simulation.command(cmd::Coast{steer});
    simulation.step(1.5);
    return simulation.state().velocity_B_m_s.x();
  };
  const double rolling_m_s = speed_after_m_s(1e-9);
  EXPECT_GT(rolling_m_s, 0.5);
  EXPECT_NEAR(speed_after_m_s(0), rolling_m_s, 1e-3);
}

TEST(Simulation, HoldsTheSpeedOfEachWheelUntilTheWholeRoverIsCommanded) {
  Simulation together("flat", {.set = {"motion.algorithm=off"}});
  Simulation singly = together.copy();
  together.command(cmd::WheelSpeed{cmd::kAllWheels, 2});
  for (int wheel = 0; wheel < singly.state().wheel_count; ++wheel) singly.command(cmd::WheelSpeed{wheel, 2});
  singly.command(cmd::WheelAngle{0, 0});
  together.step(2);
  singly.step(2);
  EXPECT_GT(together.state().velocity_B_m_s.x(), 0.5);
  EXPECT_NEAR(singly.state().velocity_B_m_s.x(), together.state().velocity_B_m_s.x(), 1e-3);

  singly.command(cmd::CmdVel{});
  singly.step(3);
  EXPECT_NEAR(singly.state().velocity_B_m_s.x(), 0, 0.01);
}

TEST(Simulation, RefusesWhatItCannotDo) {
  EXPECT_THROW(Simulation("no-such-scenario"), InputError);
  Simulation simulation("flat");
  EXPECT_THROW(simulation.state(1), InputError);
  EXPECT_THROW(simulation.scan(-1), InputError);
  EXPECT_THROW(simulation.step(NAN), InputError);
  EXPECT_THROW(simulation.command(cmd::Drive{NAN, 0}), InputError);
  EXPECT_THROW(simulation.command(cmd::Drive{1, 0}, 1), InputError);
  EXPECT_THROW(simulation.command(cmd::FollowRoute{}), InputError);
  EXPECT_THROW(simulation.command(cmd::Pause{}), InputError);
  EXPECT_THROW(simulation.command("go_to", {{"x_m", 1.0}}), InputError);
  EXPECT_THROW(simulation.restore(Simulation("flat").snapshot()), InputError);
  simulation.finish();
  EXPECT_THROW(simulation.step(), InputError);
}

TEST(Simulation, FogShortensTheLidarAndHidesTheGroundAndFailedSensorsAreSilent) {
  Simulation simulation("flat", {{"stereo.width=64", "stereo.height=64", "stereo.noise=0"}});
  const auto furthest_m = [&] { return std::ranges::max(simulation.scan()->rays, {}, &sensors::Ray::range_m).range_m; };
  const auto apply = [&](const cmd::Action& command) {
    simulation.command(command);
    simulation.step(0.001);
  };
  EXPECT_GT(furthest_m(), 30);
  const auto sunlit = [&] { return std::ranges::count(simulation.stereo()->sunlit, 1); };
  EXPECT_GT(sunlit(), 1000);
  apply(cmd::SetSun{-0.2});
  EXPECT_EQ(sunlit(), 0);
  apply(cmd::SetSun{0.8, 1});
  apply(cmd::SetFog{12});
  EXPECT_THAT(furthest_m(), testing::AllOf(testing::Gt(3.5), testing::Le(6)));
  const sensors::StereoFrame& frame = *simulation.stereo();
  const auto sky = std::ranges::find(frame.labels, sensors::Label::kNothing) - frame.labels.begin();
  for (std::size_t pixel = 0; pixel < frame.left.size(); ++pixel) {
    if (frame.depth_m[pixel] > 12) {
      EXPECT_NEAR(frame.left[pixel], frame.left.at(sky), 2);
    }
  }
  using enum messages::Sensor;
  for (const messages::Sensor sensor : {kLidar, kCameras, kImu, kOdometer}) apply(cmd::FailSensor{sensor});
  EXPECT_FALSE(simulation.scan() || simulation.stereo() || simulation.imu() || simulation.odometry());
}

}  // namespace
}  // namespace hadley
