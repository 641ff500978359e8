#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <gmock/gmock.h>

#include "autonomy/obstacles.hpp"
#include "autonomy/planner.hpp"
#include "autonomy/sighting.hpp"
#include "autonomy/stereo_matcher.hpp"
#include "sites.hpp"
#include "terrain/features.hpp"

namespace hadley::autonomy {
namespace {

using messages::Hazard;
using messages::SlopeClass;

std::string crater(double x_m, double diameter_m, double depth_m) {
  const double freshness = depth_m / terrain::Crater{{}, diameter_m}.depth_m();
  return fmt::format(R"(<craters><crater x_m="{}" y_m="0" diameter_m="{}" freshness="{}"/></craters>)", x_m, diameter_m,
                     freshness);
}

// The worst of one type within a few metres.
std::optional<Obstacle> worst_near(const Chart& chart, const Vec2& place_m, ObstacleType type) {
  std::optional<Obstacle> worst;
  for (const Obstacle& obstacle : chart.obstacles_near({place_m}, 6)) {
    if (obstacle.type == type && (!worst || obstacle.verdict > worst->verdict)) worst = obstacle;
  }
  return worst;
}

int cell_at(const messages::HazardMap& map, const Vec2& place_m) {
  return node_at({map.origin_m, map.cell_m, map.columns, map.rows}, place_m);
}

messages::HazardMap hazards_round(const Chart& chart, const Vec2& rover_m) {
  return hazard_map_of(chart.survey(core::box_around(rover_m, 22)), rover_m);
}

TEST(BaosTable, EachLimitJustUnderAndJustOver) {
  using enum ObstacleType;
  using enum Verdict;
  for (const auto& [type, limit, under, over] : {std::tuple(kRock, 0.25, kCross, kBypass),
                                                 {kHole, 0.1, kClear, kCross},
                                                 {kHole, 0.25, kCross, kBypass},
                                                 {kHole, 0.4, kBypass, kBypass},
                                                 {kSlope, core::radians(15), kClear, kCross},
                                                 {kSlope, core::radians(30), kCross, kBypass}}) {
    EXPECT_EQ(verdict_on(type, 0.999 * limit), under) << limit;
    EXPECT_EQ(verdict_on(type, 1.001 * limit), over) << limit;
  }
}

// From the true terrain, and again from the lidar of a rover that drives up to it.
TEST(BaosTable, RocksAndHolesAreMeasuredWellEnoughToBeClassed) {
  using enum ObstacleType;
  for (const auto& [type, size_m, verdict] : {std::tuple(kRock, 0.23, Verdict::kCross),
                                              {kRock, 0.27, Verdict::kBypass},
                                              {kHole, 0.08, Verdict::kClear},
                                              {kHole, 0.12, Verdict::kCross},
                                              {kHole, 0.23, Verdict::kCross},
                                              {kHole, 0.27, Verdict::kBypass},
                                              {kHole, 0.38, Verdict::kBypass}}) {
    Site site(type == kRock ? rocks(rock(15.1, 0.1, size_m)) : crater(15.1, 3, size_m));
    for (const bool sensed : {false, true}) {
      SCOPED_TRACE(fmt::format("{} m, sensed: {}", size_m, sensed));
      if (sensed) site.approach(0, 12);
      const std::optional<Obstacle> found = worst_near(site.chart, {15, 0}, type);
      EXPECT_EQ(found ? found->verdict : Verdict::kClear, verdict);
      if (!found) continue;
      EXPECT_NEAR(found->altitude_m, type == kRock ? size_m : -size_m, size_m < 0.3 ? 0.02 : 0.05);
      EXPECT_LT((found->place_m.head<2>() - Vec2(15.1, 0)).norm(), 0.5);
      EXPECT_FALSE(worst_near(site.chart, {15, 0}, type == kRock ? kHole : kRock));
    }
  }
}

TEST(BaosTable, SoAreSlopes) {
  for (const auto& [slope_deg, verdict] :
       {std::pair(14.0, Verdict::kClear), {16, Verdict::kCross}, {29, Verdict::kCross}, {31, Verdict::kBypass}}) {
    // A ramp that the prior does not have.
    const terrain::Terrain plane({.source = terrain::Source::kPlane, .detail = false, .rock_scale = 0}, 1);
    Sighting ramp;
    for (int i = 0; i < 100 * 100; ++i) {
      const Vec2 place_m = 0.1 * Eigen::Vector2i(i % 100, i / 100).cast<double>();
      ramp.points.push_back(
          {{place_m.x(), place_m.y(), std::tan(core::radians(slope_deg)) * std::clamp(place_m.x() - 3, 0.0, 4.0)},
           0.005});
    }
    Chart chart(plane, {});
    chart.rely_on(Senses::kLidar);
    chart.add(ramp);
    const std::optional<Obstacle> found = worst_near(chart, {5, 5}, ObstacleType::kSlope);
    EXPECT_EQ(found ? found->verdict : Verdict::kClear, verdict) << slope_deg;
    EXPECT_FALSE(worst_near(chart, {5, 5}, ObstacleType::kRock)) << slope_deg;
  }
}

TEST(Obstacles, AreListedAsXml) {
  const Site site(rocks(rock(5, -2, 0.5)));
  EXPECT_THAT(to_xml(site.chart.obstacles_near({{0, 0}}, 10)),
              testing::ContainsRegex(R"(<obstacle type="rock" action="bypass" x_m="5.00" y_m="-2.00" z_m="0.00" )"
                                     R"(altitude_m="0.500" diameter_m="1\.[0-9]+" area_m2="0\.[78])"));
}

TEST(SlopeClasses, AreXiesFive) {
  for (const auto& [angle_deg, level] :
       {std::pair(-25.1, -2), {-24.9, -1}, {-10.1, -1}, {-9.9, 0}, {9.9, 0}, {10.1, 1}, {24.9, 1}, {25.1, 2}}) {
    EXPECT_EQ(messages::slope_class_of(core::radians(angle_deg)), static_cast<SlopeClass>(level)) << angle_deg;
  }
}

TEST(SlopeClasses, AreSignedAlongTheLineOfSight) {
  const Site site("", {"terrain.slope_deg=27"});
  const messages::HazardMap map = hazards_round(site.chart, {3, 4});
  for (const auto& [bearing_deg, level] : {std::pair(0.0, 2), {50, 1}, {90, 0}, {130, -1}, {180, -2}, {-90, 0}}) {
    const Vec2 place_m = Vec2(3, 4) + 10 * core::direction_of(core::radians(bearing_deg));
    EXPECT_EQ(map.slope_classes[cell_at(map, place_m)], static_cast<SlopeClass>(level)) << bearing_deg;
  }
}

TEST(SensorMap, HoldsOnlyWhatWasSeen) {
  Site site(rocks(rock(12, 0, 1) + rock(15, 0, 0.3) + rock(-60, 0, 1)));
  site.chart.rely_on(Senses::kLidar);
  EXPECT_THAT(hazards_round(site.chart, {0, 0}).hazards, testing::Each(Hazard::kUnknown));
  site.approach(0, 4);
  const messages::HazardMap map = hazards_round(site.chart, {0, 0});
  EXPECT_EQ(map.hazards[cell_at(map, {9, 0})], Hazard::kClear);
  EXPECT_NEAR(map.datum_m + map.heights_m[cell_at(map, {9, 0})], 0, 0.01);
  EXPECT_EQ(map.hazards[cell_at(map, {11, 0})], Hazard::kBypass);
  EXPECT_EQ(map.hazards[cell_at(map, {15, 0})], Hazard::kUnknown) << "behind the boulder";
  EXPECT_TRUE(std::isnan(map.heights_m[cell_at(map, {15, 0})]));
  EXPECT_TRUE(site.chart.obstacles_near({{-60, 0}}, 10).empty());
}

TEST(SensorMap, FollowsTheTrueGroundAndFindsItsRocks) {
  Site site("", {"terrain.source=fractal", "terrain.detail=true", "terrain.rock_scale=10"});
  const Chart truth(*site.setup.plan.terrain, site.chart.mobility());
  site.approach(-15, 25);
  const Box2 area_m(Vec2(0, -8), Vec2(30, 8));
  const Survey seen = site.chart.survey(area_m), real = truth.survey(area_m);
  std::vector<double> errors_m;
  for (std::size_t node = 0; node < seen.sight.size(); ++node) {
    if (seen.sight[node] == Sight::kSeen)
      errors_m.push_back(std::abs(seen.ground.heights_m[node] - real.ground.heights_m[node]));
  }
  std::ranges::sort(errors_m);
  EXPECT_GT(errors_m.size(), 0.9 * static_cast<double>(seen.sight.size()));
  EXPECT_LT(errors_m[errors_m.size() * 95 / 100], 0.03);

  const auto has_match = [](const Stone& stone, const Survey& other, double least_m) {
    return std::ranges::any_of(other.stones, [&](const Stone& match) {
      return match.height_m > least_m &&
             (match.centre_m - stone.centre_m).norm() < match.radius_m + stone.radius_m + 0.2;
    });
  };
  int big = 0;
  for (const Stone& stone : real.stones) {
    if (stone.height_m < 0.25 || !widened(area_m, -1).contains(stone.centre_m)) continue;
    ++big;
    EXPECT_TRUE(has_match(stone, seen, 0.2)) << "missed: " << stone.centre_m.transpose();
  }
  EXPECT_GE(big, 3);
  for (const Stone& stone : seen.stones) {
    EXPECT_TRUE(stone.height_m < 0.2 || has_match(stone, real, 0.1)) << "made up: " << stone.centre_m.transpose();
  }
}

// At every distance on the way up to it. None of them is wide enough to be in the prior.
TEST(SensorMap, ACraterWhoseFloorIsHiddenIsNeverTakenForFlatGround) {
  for (const double diameter_m : {3.0, 5.0, 7.5}) {
    const double depth_m = terrain::Crater{{}, diameter_m}.depth_m();
    const Vec2 floor_m(20 + diameter_m / 2, 0);
    Site site(crater(floor_m.x(), diameter_m, depth_m));
    int hidden = 0;
    for (int x_m = 0; x_m <= 14; ++x_m) {
      SCOPED_TRACE(fmt::format("{} m wide, from {} m", diameter_m, x_m));
      site.approach(x_m, x_m);
      const messages::HazardMap map = hazards_round(site.chart, floor_m);
      const int cell = cell_at(map, floor_m);
      EXPECT_NE(map.hazards[cell], Hazard::kClear);
      if (std::isnan(map.heights_m[cell])) {
        ++hidden;
        EXPECT_EQ(map.slope_classes[cell], SlopeClass::kUnknown);
      }
      if (x_m < 10 || x_m % 2 == 1) continue;
      for (const Vec2& point_m : Planner(site.chart).plan({{x_m, 0}, 0}, Vec2(45, 0)).points_m) {
        EXPECT_GT((point_m - floor_m).norm(), diameter_m / 2);
      }
    }
    EXPECT_GT(hidden, 8);
  }
}

TEST(SensorMap, ForgetsTheOldestGroundRatherThanGrow) {
  const terrain::Terrain plane({.source = terrain::Source::kPlane, .size_m = 50'000}, 1);
  SensorMap map(plane, 0.25);
  for (int i = 0; i < 600; ++i) map.add({.points = {{{16.0 * i + 8, 8, 0}, 0.01}}});
  const std::vector<Box2> squares_m = map.seen_squares();
  EXPECT_EQ(squares_m.size(), 400);
  EXPECT_EQ(squares_m.front().min().x(), 16 * 200);
}

std::ptrdiff_t thread_count() { return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}); }

// Whether a scan and a pair of pictures, mapped and planned on, give a route and start no thread.
bool perceives_in_one_thread(Site& site) {
  const std::ptrdiff_t before = thread_count();
  site.approach(0, 0);
  site.chart.add(sighting_of(site.pictures_from({0, 0}), sensor_reach_m(site.chart.mobility())));
  return !Planner(site.chart).plan({}, Vec2(15, 0)).points_m.empty() && thread_count() == before;
}

const std::vector<std::string> kSmallCameras{"stereo.enabled=true", "stereo.width=320", "stereo.height=192"};

TEST(Threads, SensingAndPlanningStartNoneAndWorkInAForkedChild) {
  const std::ptrdiff_t before = thread_count();
  Site site(rocks(rock(8, 3, 0.5)), kSmallCameras);
  EXPECT_TRUE(perceives_in_one_thread(site));
  EXPECT_EQ(thread_count(), before);
  EXPECT_EXIT(std::_Exit(perceives_in_one_thread(site) ? 0 : 1), testing::ExitedWithCode(0), "");
}

TEST(Threads, TheMatcherGivesTheSameDepthsWithAPool) {
  Site site("", kSmallCameras);
  const sensors::StereoFrame& frame = site.pictures_from({0, 0});
  const std::vector<float> pooled_m = match_stereo(frame, sensors::Threads::kAllCores).depths_m;
  EXPECT_GT(std::ranges::max(pooled_m), 0);
  EXPECT_EQ(match_stereo(frame, sensors::Threads::kCallerOnly).depths_m, pooled_m);
}

TEST(Stereo, DepthIsWithinThreePercentOutToTenMetresOnLitGround) {
  Site site("", {"terrain.source=fractal", "terrain.detail=true", "terrain.rock_scale=1", "stereo.enabled=true"});
  // Up-sun, down-sun and across.
  for (const double heading_deg : {0, 90, 180}) {
    const sensors::StereoFrame& frame = site.pictures_from({0, 0}, core::radians(heading_deg));
    const std::vector<float> depths_m = match_stereo(frame).depths_m;
    for (const auto& [near_m, far_m] : {std::pair(0.0, 4.0), {4, 7}, {7, 9}, {9, 10}}) {
      // A pixel with no match counts as wholly wrong.
      std::vector<double> errors;
      for (std::size_t pixel = 0; pixel < depths_m.size(); ++pixel) {
        const double true_m = frame.depth_m[pixel];
        if (frame.labels[pixel] != sensors::Label::kGround || frame.sunlit[pixel] == 0) continue;
        if (true_m > near_m && true_m <= far_m) errors.push_back(std::abs(depths_m[pixel] / true_m - 1));
      }
      ASSERT_GT(errors.size(), 1000);
      std::ranges::sort(errors);
      const double median = errors[errors.size() / 2];
      RecordProperty(fmt::format("heading_{}_to_{}_m", heading_deg, far_m), fmt::format("{:.4f}", median));
      EXPECT_LT(median, 0.03) << heading_deg << " degrees, out to " << far_m;
    }
  }
}

TEST(Stereo, MapsARockAndLeavesWhatIsOutOfViewUnknown) {
  Site site(rocks(rock(8, 1, 0.35)), {"stereo.enabled=true"});
  site.look_from({0, 0});
  const std::vector<Obstacle> obstacles = site.chart.seen_obstacles().value();
  ASSERT_EQ(std::ranges::count(obstacles, Verdict::kBypass, &Obstacle::verdict), 1);
  const Obstacle& found = *std::ranges::find(obstacles, Verdict::kBypass, &Obstacle::verdict);
  EXPECT_LT((found.place_m.head<2>() - Vec2(8, 1)).norm(), 0.5);
  EXPECT_NEAR(found.altitude_m, 0.35, 0.08);
  const messages::HazardMap map = hazards_round(site.chart, {0, 0});
  EXPECT_EQ(map.hazards[cell_at(map, {6, -1})], Hazard::kClear);
  EXPECT_EQ(map.hazards[cell_at(map, {-6, 0})], Hazard::kUnknown);
}

}  // namespace
}  // namespace hadley::autonomy
