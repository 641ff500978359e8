#include <gmock/gmock.h>

#include "support/ride.hpp"

namespace hadley::drive {
namespace {

// Returns how many steps and skips it took.
int pass(Simulation& simulation, double until_s, bool skipping, std::vector<messages::Tick>* fired = nullptr) {
  int turns = 0;
  for (const messages::Tick end = messages::tick_at(until_s); simulation.tick() < end && simulation.ready(); ++turns) {
    if (skipping && simulation.skip_towards(end)) continue;
    simulation.step({});
    if (fired != nullptr && !simulation.fired().empty()) fired->push_back(simulation.tick());
  }
  return turns;
}

TEST(Sleep, OneLongStepGivesTheBitsOfManyShortOnes) {
  // It dwells, and then waits; events fire by the time, in a narrow band of the battery, and after a delay.
  const std::string events = R"(events=[{time_s=700.01, do="headlights_on"},
      {name="low", quantity="battery_share", above=0.9799, below=0.98, do="headlights_off"},
      {after="low", for_s=333, do="mark"}])";
  const std::vector<std::string> overrides{"rover.model=viper",
                                           "world.step_s=0.02",
                                           "world.sun_azimuth_elevation_deg=[0, -10]",
                                           "driver.kind=autopilot",
                                           "driver.waypoints_m=[[0, 0]]",
                                           "driver.dwells_s=[[1, 1234.56]]",
                                           "driver.departures_s=[[1, 2900]]",
                                           events};
  test::Ride stepped(overrides), skipped(overrides);
  std::vector<messages::Tick> stepped_events, skipped_events;
  const int steps = pass(stepped.simulation, 3000, false, &stepped_events);
  EXPECT_LT(pass(skipped.simulation, 3000, true, &skipped_events), steps / 20);
  EXPECT_EQ(skipped.simulation.state_hash(), stepped.simulation.state_hash());
  EXPECT_THAT(skipped_events, testing::AllOf(testing::SizeIs(3), testing::Eq(stepped_events)));
  EXPECT_EQ(skipped.state().totals.mean_sinkage_m, stepped.state().totals.mean_sinkage_m);
  EXPECT_EQ(skipped.state().outcome, messages::Outcome::kGoal);
  EXPECT_NEAR(skipped.state().totals.stations_wh, 150 * 1234.56 / 3600, 1e-3);
  EXPECT_NEAR(skipped.state().totals.idling_wh, 60 * 3000 / 3600.0, 1e-6);
}

TEST(Sleep, ADwellLastsAsLongAtAnyStep) {
  for (const char* step : {"world.step_s=0.001", "world.step_s=0.01"}) {
    test::Ride ride({step, "driver.kind=autopilot", "driver.waypoints_m=[[0, 0]]", "driver.dwells_s=[[1, 86400]]"});
    EXPECT_LT(pass(ride.simulation, 86'399, true), 10'000);
    EXPECT_NEAR(ride.state().wait_s, 1, 0.02);
    EXPECT_EQ(ride.state().outcome, messages::Outcome::kRunning);
    pass(ride.simulation, 86'401, true);
    EXPECT_EQ(ride.state().outcome, messages::Outcome::kGoal);
  }
}

TEST(Sleep, ParkedDaysDoNotDiluteTheMeanSlip) {
  const auto slip_after = [](double parked_s) {
    test::Ride ride({"rover.model=viper", "terrain.slope_deg=10", "world.step_s=0.01"});
    pass(ride.simulation, parked_s, true);
    ride.drive(0.2, 0, 20);
    return ride.state().totals.mean_slip;
  };
  EXPECT_NEAR(slip_after(86'400) / slip_after(0), 1, 0.25);
}

TEST(Sleep, ARoverDrivesOnAfterItAsIfItHadJustStopped) {
  const auto after = [](double parked_s) {
    test::Ride ride({"rover.model=viper", "terrain.slope_deg=10", "world.step_s=0.01"});
    pass(ride.simulation, parked_s, true);
    EXPECT_EQ(ride.simulation.asleep(), parked_s > 1);
    const std::any snapshot = ride.simulation.snapshot();
    ride.drive(0.2, 0.3, 1);
    ride.simulation.restore(snapshot);
    ride.drive(0.2, 0.3, 10);
    return ride.place_m();
  };
  EXPECT_LT((after(1) - after(100'000)).norm(), 2e-3);
}

TEST(Sleep, NeverComesToARoverThatSlidesOrHasNothingToWaitFor) {
  test::Ride sliding({"rover.model=viper", "terrain.slope_deg=45", "world.step_s=0.01"});
  sliding.wait(10, [&](const auto&) { ASSERT_FALSE(sliding.simulation.asleep()); });
  test::Ride plain({"world.step_s=0.02"});
  plain.wait(599, [&](const auto&) { ASSERT_FALSE(plain.simulation.asleep()); });
  plain.wait(2);
  EXPECT_TRUE(plain.simulation.asleep());
}

}  // namespace
}  // namespace hadley::drive
