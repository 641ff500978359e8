#include "autonomy/planner.hpp"

#include <numbers>

#include <gmock/gmock.h>

#include "autonomy/arc_search.hpp"
#include "autonomy/chart.hpp"
#include "sites.hpp"

namespace hadley::autonomy {
namespace {

messages::Route plan_on(const terrain::Terrain& terrain, const std::optional<Vec2>& goal_m, double heading_rad = 0) {
  const Chart chart(terrain, {});
  return Planner(chart).plan({Vec2::Zero(), heading_rad}, goal_m);
}

double nearest_m(const std::vector<Vec2>& path_m, const Vec2& place_m) {
  double least_m = HUGE_VAL;
  for (const Vec2& point_m : path_m) least_m = std::min(least_m, (point_m - place_m).norm());
  return least_m;
}

TEST(Planner, TheSweptBodyTouchesNoBigRockAndKeepsToItsTurningCircle) {
  const Mobility mobility;
  const Box2 body_m(-Vec2(mobility.half_body_m, mobility.half_width_m),
                    Vec2(mobility.half_body_m, mobility.half_width_m));
  int near_misses = 0;
  for (const int seed : {1, 2, 3, 4}) {
    const terrain::Terrain terrain({.size_m = 300, .rock_scale = 12}, seed);
    const Chart chart(terrain, mobility);
    const Vec2 start_m = clear_place_near(terrain, mobility, Vec2::Zero());
    const messages::Route route = Planner(chart).plan({start_m, 2.0 * seed}, {});
    ASSERT_GT((route.goal_m - start_m).norm(), 100) << route.reason;
    const std::vector<Vec2>& path = route.points_m;
    for (const terrain::Rock& rock : terrain.rocks_in_plan(terrain.bounds(), 0.2)) {
      if (rock.height_m <= mobility.max_rock_m) continue;
      for (std::size_t i = 3; i < path.size(); ++i) {
        const Vec2 chord_m = path[i] - path[i - 1];
        const Eigen::Rotation2Dd to_body(-std::atan2(chord_m.y(), chord_m.x()));
        for (const double share : {0.0, 0.25, 0.5, 0.75}) {
          const Vec2 rock_B_m = to_body * (rock.centre_m.head<2>() - path[i] + share * chord_m);
          const double gap_m = body_m.exteriorDistance(rock_B_m) - rock.radius_m();
          EXPECT_GT(gap_m, 0);
          near_misses += gap_m < 1.5 ? 1 : 0;
        }
      }
    }
    for (std::size_t i = 2; i < path.size(); ++i) {
      const double turn_rad =
          std::acos(std::min(1.0, std::abs((path[i] - path[i - 1]).dot(path[i - 1] - path[i - 2]))));
      EXPECT_LT(turn_rad, 1 / mobility.turning_radius_m);
    }
  }
  EXPECT_GT(near_misses, 50);
}

TEST(Planner, SaysWhyThereIsNoRoute) {
  const terrain::Terrain steep({.source = terrain::Source::kPlane, .size_m = 100, .slope_rad = core::radians(25)}, 1);
  const messages::Route route = plan_on(steep, Vec2(30, 0));
  EXPECT_TRUE(route.points_m.empty());
  EXPECT_THAT(route.reason, testing::HasSubstr("slopes over 19 degrees"));
  EXPECT_THAT(plan_on(steep, Vec2(300, 0)).reason, testing::HasSubstr("off the map"));
}

TEST(Planner, GivesAFarGoalInLegs) {
  const terrain::Terrain plane({.source = terrain::Source::kPlane, .size_m = 20'000}, 1);
  const Chart chart(plane, {});
  Planner planner(chart);
  const messages::Route first = planner.plan({}, Vec2(6000, -6000));
  ASSERT_FALSE(first.points_m.empty()) << first.reason;
  EXPECT_FALSE(first.reaches_goal);
  const Vec2 onwards = Vec2(1, -1) / std::numbers::sqrt2;
  EXPECT_GT(first.points_m.back().dot(onwards), 150);
  EXPECT_FALSE(planner.review({first.points_m[50], -0.8}, 50));
  const int late = static_cast<int>(first.points_m.size()) - 20;
  EXPECT_GT(planner.review({first.points_m[late], -0.8}, late).value().points_m.back().dot(onwards), 300);
}

TEST(Planner, PicksAGoalThatIsWorthTheDriveOrNone) {
  const auto in_pen = [](double half_m) {
    const Vec2 a(-half_m, -half_m), b(half_m, -half_m);
    const Site site(rocks(wall(a, b) + wall(b, -a) + wall(-a, -b) + wall(-b, a)), {"rover.model=shrew"});
    return Planner(site.chart).plan({}, {});
  };
  EXPECT_THAT(in_pen(4).reason, testing::HasSubstr("no goal 10 m away or more"));
  const messages::Route route = in_pen(12);
  ASSERT_FALSE(route.points_m.empty()) << route.reason;
  EXPECT_GE(route.goal_m.norm(), 10);
}

TEST(Planner, SlowsInTimeForStonesThatItMustCross) {
  std::string stones;
  for (int y_m = -60; y_m <= 60; ++y_m) stones += rock(30, y_m, 0.18);
  const Site site(rocks(stones));
  const messages::Route route = Planner(site.chart).plan({}, Vec2(60, 0));
  ASSERT_EQ(route.speeds_m_s.size(), 61);
  EXPECT_EQ(route.speeds_m_s[10], 2);
  EXPECT_NEAR(route.speeds_m_s[30], 0.41 * std::sqrt(1.62 / 0.18), 1e-3);
  EXPECT_EQ(route.speeds_m_s[35], 2);
  for (std::size_t i = 1; i < route.speeds_m_s.size(); ++i) {
    EXPECT_LE(core::square(route.speeds_m_s[i - 1]) - core::square(route.speeds_m_s[i]), 2 * 0.2 * 1.62 + 1e-6);
  }
}

TEST(Planner, KnowsNoRockUntilItIsSeenAndKeepsARouteThatIsStillGood) {
  Site site(rocks(rock(26, 0, 0.5)));
  site.chart.rely_on(Senses::kLidar);
  Planner planner(site.chart);
  const messages::Route blind = planner.plan({}, Vec2(60, 0));
  EXPECT_LT(nearest_m(blind.points_m, {26, 0}), 0.1);
  EXPECT_LT(std::ranges::max(blind.speeds_m_s), 0.7) << "on unseen ground";
  EXPECT_EQ(blind.speeds_m_s.back(), 0) << "the far part is only shown";
  EXPECT_FALSE(planner.review({{1, 0}, 0}, 1));

  site.approach(0, 12);
  planner.notice(core::box_around({12, 0}, 40));
  const messages::Route seeing = planner.review({{12, 0}, 0}, 12).value();
  EXPECT_GT(nearest_m(seeing.points_m, {26, 0}), 0.5 + 1.03);
  EXPECT_EQ(seeing.speeds_m_s[1], 2);
  EXPECT_FALSE(planner.review({seeing.points_m[1], 0}, 1));
}

std::optional<Arc> best_arc(const Site& site, const Mobility& mobility, const Vec2& goal_m) {
  CostMap map = site.chart.cost_map(core::box_around(Vec2::Zero(), 50), 0.5, mobility);
  CostToGo way(map, mobility, Vec2::Zero(), goal_m);
  return choose_arc(way, find_obstacles(site.chart.survey(core::box_around(Vec2::Zero(), 12))), mobility, {}, 0, {});
}

TEST(Fan, KeepsOnChangesDirectionOrTurnsBack) {
  EXPECT_EQ(best_arc(Site(""), {}, {30, 0})->instruction, Instruction::kKeepDirection);
  const Arc leftwards = best_arc(Site(""), {}, {10, 30}).value();
  EXPECT_EQ(leftwards.instruction, Instruction::kChangeDirection);
  EXPECT_GT(leftwards.curvature_per_m, 0.15);
  const Arc back = best_arc(Site(rocks(wall({3, -8}, {3, 8}))), {}, {30, 0}).value();
  EXPECT_EQ(back.instruction, Instruction::kTurnBack);
  EXPECT_LT(back.poses.back().place_m.x(), -1);
}

// For a rover that could take far larger rocks, so that it is the table that decides.
TEST(Fan, CrossesOrBypassesARockAsTheTableSays) {
  const Mobility monster{.max_rock_m = 2};
  EXPECT_LT(nearest_m(places_of(best_arc(Site(rocks(rock(5, 0, 0.24))), monster, {30, 0})->poses), {5, 0}), 0.1);
  const Arc round = best_arc(Site(rocks(rock(5, 0, 0.26))), monster, {30, 0}).value();
  EXPECT_GT(nearest_m(places_of(round.poses), {5, 0}), 1.03);
}

}  // namespace
}  // namespace hadley::autonomy
