#include <gmock/gmock.h>

#include "autonomy/navigator.hpp"
#include "core/files.hpp"
#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::autonomy {
namespace {

using messages::CommandKind;
using messages::Outcome;

// A ride whose requests for routes are answered on the spot.
class Outing {
 public:
  explicit Outing(const std::vector<std::string>& overrides)
      : ride(overrides),
        navigator(*ride.setup.plan.terrain, ride.setup.plan.mobility(0), Method::kAStar,
                  {*ride.setup.plan.vehicles.front().rover, ride.setup.plan.soils.front(), core::kMoonGravity_m_s2},
                  Vec2::Zero()) {}

  void order(CommandKind kind, const Vec2& place_m = Vec2::Zero()) {
    ride.command({.kind = kind, .values = {place_m.x(), place_m.y()}});
    answer();
  }

  // Until the rover is at its goal or in trouble, or `enough` says so.
  messages::SafeReturn go(const std::function<bool(const messages::SafeReturn&)>& enough = {}) {
    for (int second = 0;; ++second) {
      for (int tick = 0; tick < 1000; ++tick) {
        ride.wait(messages::kTick_s);
        answer();
      }
      navigator.homing().log(messages::time_at(ride.simulation.tick()), ride.place_m(), ride.state().totals.energy_wh);
      const bool in_question = navigator.homing().battery_in_question();
      messages::SafeReturn way = navigator.homing().safe_return();
      EXPECT_TRUE(in_question || !way.warning);
      if (ride.state().outcome != Outcome::kRunning || second == 300 || (enough && enough(way))) return way;
    }
  }

  test::Ride ride;
  Navigator navigator;

 private:
  void answer() {
    if (ride.simulation.route_requests().empty()) return;
    const messages::Route& route = routes_.emplace_back(navigator.answer(ride.simulation.route_requests().front()));
    ride.command({.kind = CommandKind::kFollowRoute, .source = messages::Source::kPlanner, .route = &route});
  }

  std::deque<messages::Route> routes_;
};

TEST(SafeReturn, ForetellsTheEnergyOfTheWayHome) {
  for (const std::vector<std::string>& ground : std::vector<std::vector<std::string>>{
           {"terrain.slope_deg=-10"}, {"terrain.source=fractal", "terrain.detail=true", "terrain.rock_scale=1"}}) {
    Outing outing(ground);
    outing.order(CommandKind::kGoTo, {45, 10});
    const messages::SafeReturn way = outing.go();
    ASSERT_EQ(outing.ride.state().outcome, Outcome::kGoal);
    EXPECT_FALSE(way.warning);
    EXPECT_EQ(way.points_m.back(), Vec2::Zero());
    EXPECT_LT((way.points_m.front() - outing.ride.place_m().head<2>()).norm(), 0.02);

    const double out_wh = outing.ride.state().totals.energy_wh;
    outing.order(CommandKind::kReturnToBase);
    outing.go();
    EXPECT_EQ(outing.ride.state().outcome, Outcome::kGoal);
    EXPECT_LT(outing.ride.place_m().head<2>().norm(), 1);
    const double ratio = way.energy_wh / (outing.ride.state().totals.energy_wh - out_wh);
    RecordProperty(ground.front(), fmt::format("{:.2f}", ratio));
    EXPECT_THAT(ratio, testing::AllOf(testing::Gt(0.85), testing::Lt(1.4))) << ground.front();
  }
}

// Downhill on the way out, so that half the battery would not do.
TEST(SafeReturn, WarnsWhileTheBatteryCanStillMakeIt) {
  const test::Scratch scratch;
  core::Document rover = core::Document::open("rover", "lrv");
  rover.set("battery.capacity_wh=20");
  Outing outing({"terrain.slope_deg=-8", "rover.model=" + scratch.write("weak.toml", rover.text()).string()});
  outing.order(CommandKind::kGoTo, {200, 0});
  const messages::SafeReturn way = outing.go([](const messages::SafeReturn& now) { return now.warning; });
  ASSERT_TRUE(way.warning);
  EXPECT_GT(way.battery_wh, 14);
  outing.order(CommandKind::kReturnToBase);
  outing.go();
  EXPECT_EQ(outing.ride.state().outcome, Outcome::kGoal);
  // What the reserve of 1.3 leaves, with an estimate that is up to 1.4 times too high.
  EXPECT_THAT(outing.ride.state().battery_share, testing::AllOf(testing::Gt(0), testing::Lt(1 - 1 / (1.3 * 1.4))))
      << "nor far too soon";
}

TEST(GoTo, IgnoresALateRouteToTheGoalBefore) {
  Outing outing({"driver.kind=autopilot", "driver.goal_m=[30,0]"});
  outing.ride.wait(messages::kTick_s);
  const messages::Route late = outing.navigator.answer(outing.ride.simulation.route_requests().front());
  outing.order(CommandKind::kGoTo, {10, 10});
  outing.ride.command({.kind = CommandKind::kFollowRoute, .source = messages::Source::kPlanner, .route = &late});
  outing.go();
  EXPECT_LT((outing.ride.place_m().head<2>() - Vec2(10, 10)).norm(), 1);
}

}  // namespace
}  // namespace hadley::autonomy
