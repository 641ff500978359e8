#include <algorithm>

#include <gmock/gmock.h>

#include "autonomy/blind_spots.hpp"
#include "autonomy/planner.hpp"
#include "autonomy/stereo_matcher.hpp"
#include "sites.hpp"

namespace hadley::autonomy {
namespace {

// Of the ground between two depths that both cameras can see: the shares with any match, and with one within 5 %.
struct Matched {
  double any = 0, right = 0;
};

Matched matched_between(const sensors::StereoFrame& frame, const std::vector<float>& depths_m, double near_m,
                        double far_m) {
  Matched matched;
  double count = 0;
  for (std::size_t pixel = 0; pixel < depths_m.size(); ++pixel) {
    const double true_m = frame.depth_m[pixel];
    const bool in_both = static_cast<int>(pixel) % frame.intrinsics.width > frame.intrinsics.width / 10;
    if (frame.labels[pixel] != sensors::Label::kGround || true_m <= near_m || true_m > far_m || !in_both) continue;
    ++count;
    matched.any += depths_m[pixel] > 0 ? 1 : 0;
    matched.right += std::abs(depths_m[pixel] / true_m - 1) < 0.05 ? 1 : 0;
  }
  return {matched.any / count, matched.right / count};
}

TEST(Stereo, InAShadowedPolarCraterFailsWithoutLampsAndWorksToEightMetresWithThem) {
  Site site(R"(<craters><crater x_m="0" y_m="0" diameter_m="400" freshness="0.5"/></craters>)",
            {"terrain.detail=true", "terrain.rock_scale=1", "stereo.enabled=true", "world.site_lat_lon_deg=[-89.5, 0]",
             "world.sun_azimuth_elevation_deg=[60, 1.5]"});
  for (const bool lamps : {false, true}) {
    site.headlights = lamps;
    const sensors::StereoFrame& frame = site.pictures_from({0, 0});
    const std::vector<float> depths_m = match_stereo(frame).depths_m;
    for (const auto& [near_m, far_m] : {std::pair(0.0, 4.0), {4, 7}, {7, 8}}) {
      const auto [any, right] = matched_between(frame, depths_m, near_m, far_m);
      RecordProperty(fmt::format("{}_to_{}_m", lamps ? "lamps" : "dark", far_m), fmt::format("{:.3f}", right));
      EXPECT_TRUE(lamps ? right > 0.8 : any < 0.01) << far_m << " m: " << any << " matched, " << right << " rightly";
    }
  }
}

TEST(Stereo, MakesNothingOfNoiseOrSaturation) {
  for (const char* exposure : {"stereo.exposure_s=0.00001", "stereo.exposure_s=0.5"}) {
    Site site("", {"stereo.enabled=true", "stereo.width=320", "stereo.height=192", exposure, "stereo.gain=16",
                   "stereo.noise=10", "stereo.f_number=22"});
    const std::vector<float> depths_m = match_stereo(site.pictures_from({0, 0})).depths_m;
    EXPECT_LT(std::ranges::count_if(depths_m, [](float depth_m) { return depth_m > 0; }), 300) << exposure;
  }
}

TEST(Stereo, LeavesAShadowUnknownAndMapsTheLitGroundBesideIt) {
  Site site(rocks(rock(6, 8, 1.5)), {"stereo.enabled=true", "world.sun_azimuth_elevation_deg=[0, 5]"});
  site.look_from({0, 0});
  const Survey survey = site.chart.survey(core::box_around({5, 0}, 10));
  const auto sight_at = [&](const Vec2& place_m) { return survey.sight[node_at(survey.grid(), place_m)]; };
  EXPECT_THAT(sight_at({6, 1}), testing::AnyOf(Sight::kDark, Sight::kHidden));
  EXPECT_EQ(sight_at({9, 0}), Sight::kSeen);
  EXPECT_EQ(sight_at({0, 0}), Sight::kDriven);
  EXPECT_EQ(sight_at({0, 4}), Sight::kUnseen);
}

// How far a rover gets to the left of the wedge that it has seen, in the first steps towards a goal on that side.
double blind_overreach_m(Site& site, Senses senses, Method method) {
  site.chart.rely_on(senses);
  Planner planner(site.chart, method);
  planner.plan({}, Vec2(-10, 40));
  const Mobility& rover = site.chart.mobility();
  double most_m = -HUGE_VAL;
  for (const FlatPose& pose : std::span(planner.poses()).subspan(3, 3)) {
    const Vec2 corner_m =
        pose.place_m + Eigen::Rotation2Dd(pose.heading_rad) * Vec2(rover.half_body_m, rover.half_width_m);
    most_m = std::max(most_m, corner_m.y() - (corner_m.x() - rover.half_body_m));
  }
  return most_m;
}

TEST(BlindSpots, ARoverWithOnlyCamerasTurnsWithinTheirView) {
  Site site("", {"stereo.enabled=true", "stereo.width=480", "stereo.height=224"});
  site.look_from({0, 0});
  for (const Method method : {Method::kArcs, Method::kAStar}) {
    EXPECT_GT(blind_overreach_m(site, Senses::kLidar, method), 1);
    EXPECT_LT(blind_overreach_m(site, Senses::kCameras, method), 0.5);
  }
}

TEST(BlindSpots, ReachFurtherOnTheDownhillSide) {
  Site site("", {"stereo.enabled=true", "stereo.width=480", "stereo.height=224", "terrain.slope_deg=14"});
  const FlatPose from{{0, 0}, core::kPi / 2};
  site.look_from(from.place_m, from.heading_rad);
  const Mobility& rover = site.chart.mobility();
  const CostMap map = site.chart.cost_map(core::box_around(from.place_m, 20), rover.cell_m(), rover);
  const auto cost_of_turn = [&](double curvature_per_m) {
    float cost = 0;
    FlatPose pose = from;
    for (int step = 0; step < 6; ++step)
      cost += blind_cost(map, rover, from, pose = pose.after(rover, 1, curvature_per_m), 1);
    return cost;
  };
  EXPECT_GT(cost_of_turn(0.15), 1.5 * cost_of_turn(-0.15)) << "the ground falls to the left";
}

}  // namespace
}  // namespace hadley::autonomy
