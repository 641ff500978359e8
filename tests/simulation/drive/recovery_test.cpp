#include <any>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::drive {
namespace {

using messages::Outcome;

// Firm ground up to x = 14 m, and then a mire.
std::vector<std::string> before_a_mire(const test::Scratch& scratch) {
  const std::string mire = scratch.write("mire.toml", "friction_deg = 5\nkphi = 20000").string();
  return {fmt::format("terrain.patches=[{{soil='{}', x_m=[14,80], y_m=[-40,40]}}]", mire), "world.step_s=0.005"};
}

void recover(test::Ride& ride) {
  ride.command(cmd::Recover{});
  ride.drive(0, 0, 1.5);
}

TEST(Recovery, PutsABoggedRoverWhollyOnTheLastFirmGroundFromWhichItDrivesAway) {
  const test::Scratch scratch;
  for (const char* model : {"lrv", "rocker"}) {
    std::vector<std::string> overrides = before_a_mire(scratch);
    overrides.push_back(fmt::format("rover.model={}", model));
    test::Ride ride(overrides);
    const double length_m = ride.setup.plan.vehicles.front().rover->bounds_m.sizes().x();
    ride.drive(1.5, 0, 40);
    ASSERT_EQ(ride.state().outcome, Outcome::kStuck) << model;
    // A person lets go of the keys first, and the rover then no longer counts as stuck.
    ride.drive(0, 0, 1);
    recover(ride);
    const double x_m = ride.place_m().x();
    EXPECT_LT(x_m, 14 - length_m / 2) << model;
    EXPECT_GT(x_m, 14 - 3 * length_m) << model;
    ride.drive(-1, 0, 5);
    EXPECT_LT(ride.place_m().x(), x_m - 2) << model;
  }
}

TEST(Recovery, LeavesARoverThatDrivesWellWhereItIs) {
  test::Ride ride({"world.step_s=0.005"});
  ride.drive(2, 0.3, 12);
  ride.drive(0, 0, 4);
  const Vec3 before_m = ride.place_m();
  recover(ride);
  EXPECT_LT((ride.place_m() - before_m).norm(), 0.1);
}

TEST(Recovery, GoesFurtherBackIfItCannotLeaveThePlace) {
  test::Ride ride({"world.step_s=0.005"});
  ride.drive(2, 0, 12);
  ride.drive(0, 0, 4);
  ride.command(cmd::LockWheel{cmd::kAllWheels});
  for (int attempt = 0; attempt < 3; ++attempt) {
    const double before_m = ride.place_m().x();
    ride.drive(1, 0, 2);
    recover(ride);
    EXPECT_LT(ride.place_m().x(), before_m - 2.5) << attempt;
  }
}

TEST(Recovery, BringsARoverBackOnToTheMapFromBeyondItsTilesAndRepeatsFromASnapshot) {
  test::Ride ride({"terrain.size_m=40", "world.step_s=0.01"});
  ride.drive(3, 0, 35);
  ASSERT_GT(ride.place_m().x(), 70);
  ride.command(cmd::Recover{});
  const std::any between = ride.simulation.snapshot();
  ride.drive(0, 0, 1.5);
  EXPECT_NEAR(ride.place_m().x(), 15, 5);
  EXPECT_EQ(ride.state().outcome, Outcome::kRunning);
  EXPECT_LT(ride.state().velocity_B_m_s.norm(), 0.1);

  const std::uint64_t hash = ride.simulation.state_hash();
  ride.simulation.restore(between);
  ride.drive(0, 0, 1.5);
  EXPECT_EQ(ride.simulation.state_hash(), hash);
}

TEST(Recovery, NeverPutsARoverOnAnotherThatHasFollowedIt) {
  const test::Scratch scratch;
  std::vector<std::string> overrides = before_a_mire(scratch);
  overrides.emplace_back(R"(others=[{name="next", rover={start_m=[-8,0]}, driver={goal_m=[9,0], kind="script"}}])");
  test::Ride ride(overrides);
  ride.command({cmd::Drive{1, 0}, messages::Source::kScript, 1});
  ride.drive(1.5, 0, 18);
  ride.command({cmd::Drive{0, 0}, messages::Source::kScript, 1});
  ride.wait(8);
  const Vec3 other_m = ride.simulation.state()[1].pose.position_m;
  ASSERT_NEAR(other_m.x(), 8.5, 2);
  recover(ride);
  EXPECT_LT(ride.place_m().x(), other_m.x() - 3.5);
}

}  // namespace
}  // namespace hadley::drive
