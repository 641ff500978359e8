#include <gmock/gmock.h>

#include "outing.hpp"
#include "sites.hpp"

namespace hadley::autonomy {
namespace {

using messages::Outcome;

std::string lrv_with(const test::Scratch& scratch, const std::vector<std::string>& changes) {
  core::Document rover = core::Document::open("rover", "lrv");
  for (const std::string& change : changes) rover.set(change);
  return scratch.write("changed.toml", rover.text());
}

std::vector<std::string> sent_to(const Vec2& goal_m, const std::string& model) {
  return {"driver.kind=autopilot", "rover.model=" + model,
          fmt::format("driver.goal_m=[{}, {}]", goal_m.x(), goal_m.y()),
          model == "car" ? "terrain.soil=asphalt" : "terrain.soil=lunar"};
}

TEST(NearGoal, EveryRoverReachesFifteenOfFifteenWithinAMinute) {
  const test::Scratch scratch;
  std::vector<std::string> models = core::built_in_names("rover");
  models.push_back(lrv_with(scratch, {"steering.mode=ackermann"}));
  for (const std::string& model : models) {
    double longest_s = 0;
    for (const double distance_m : {2, 3, 4}) {
      for (const double bearing_deg : {30, -60, 90, -135, 180}) {
        Outing outing(sent_to(distance_m * core::direction_of(core::radians(bearing_deg)), model));
        EXPECT_EQ(outing.drive(60), Outcome::kGoal) << model << ": " << distance_m << " m at " << bearing_deg;
        longest_s = std::max(longest_s, outing.time_s());
      }
    }
    RecordProperty(std::filesystem::path(model).stem(), fmt::format("{:.0f} s", longest_s));
  }
}

TEST(NearGoal, ACarThatHasNoRoomToTurnSaysSoAndStays) {
  const test::Scratch scratch;
  const auto in_pen = [&](const Vec2& half_m) {
    const Vec2 other_m(half_m.x(), -half_m.y());
    const std::string pen =
        wall(half_m, other_m) + wall(other_m, -half_m) + wall(-half_m, -other_m) + wall(-other_m, half_m);
    std::vector<std::string> overrides = sent_to({0, 2}, "car");
    overrides.insert(overrides.end(), {"rover.start_m=[0, 0]", "terrain.features=" + write_site(scratch, rocks(pen))});
    return overrides;
  };
  Outing cramped(in_pen({3, 4}));
  EXPECT_EQ(cramped.drive(1), Outcome::kNoRoute);
  EXPECT_THAT(cramped.reason(), testing::HasSubstr("no room to turn"));
  EXPECT_EQ(Outing(in_pen({4, 4})).drive(60), Outcome::kGoal);
}

TEST(SpotTurn, TakesARoverRoundACornerThatIsTooTightForItsArcs) {
  const test::Scratch scratch;
  const auto along_passage = [&](const std::string& model, double side) {
    const std::vector<Vec2> corners_m{{-3, -2.5}, {12.5, -2.5}, {12.5, 13}, {7.5, 13}, {7.5, 2.5}, {-3, 2.5}};
    std::string walls;
    for (std::size_t i = 0; i < corners_m.size(); ++i) {
      walls += wall(corners_m[i].cwiseProduct(Vec2(1, side)),
                    corners_m[(i + 1) % corners_m.size()].cwiseProduct(Vec2(1, side)));
    }
    std::vector<std::string> overrides = sent_to({10, 10 * side}, model);
    overrides.emplace_back("rover.steering.turning_radius_m=30");
    overrides.insert(overrides.end(),
                     {"rover.start_m=[0, 0]", "terrain.features=" + write_site(scratch, rocks(walls))});
    return overrides;
  };
  for (const auto& [model, side] : {std::pair("viper", 1), {"rocker-bogie", -1}, {"shrew-rigid", 1}}) {
    Outing outing(along_passage(model, side));
    EXPECT_EQ(outing.drive(300), Outcome::kGoal) << model << ": " << outing.reason();
  }
  EXPECT_EQ(Outing(along_passage("lrv", 1)).drive(1), Outcome::kNoRoute) << "its steering stops forbid it";
}

TEST(NearGoal, ARoverThatSteersWorseThanPlannedIsGivenWiderTurns) {
  const test::Scratch scratch;
  const std::string sluggish = lrv_with(scratch, {"steering.mode=ackermann", "steering.rate_deg_s=3"});
  EXPECT_EQ(Outing(sent_to({-2, 3.5}, sluggish)).drive(300), Outcome::kGoal);
}

TEST(NearGoal, ThatIsMissedAgainAndAgainIsGivenUp) {
  const Site site("");
  Navigator navigator(*site.setup.plan.terrain, site.chart.mobility(), Method::kAStar,
                      {*site.setup.plan.vehicles.front().rover, site.setup.plan.soils.front(), 1.62}, Vec2::Zero());
  const auto ask = [&](int turn) {
    return navigator.answer(
        {.from_m = 3 * core::direction_of(turn), .heading_rad = turn + 1.5, .goal_m = Vec2::Zero()});
  };
  for (int turn = 0; turn < 6; ++turn) EXPECT_FALSE(ask(turn).points_m.empty());
  EXPECT_THAT(ask(6).reason, testing::HasSubstr("does not steer as planned"));
  EXPECT_FALSE(ask(7).points_m.empty()) << "it may be sent again";
}

TEST(Setback, InTheOnlyGateIsNoReasonToGiveUp) {
  const Site site(rocks(wall({10, -60}, {10, -2}) + wall({10, 2}, {10, 60})), {"terrain.size_m=100"});
  Navigator navigator(*site.setup.plan.terrain, site.chart.mobility(), Method::kAStar,
                      {*site.setup.plan.vehicles.front().rover, site.setup.plan.soils.front(), 1.62}, Vec2::Zero());
  EXPECT_FALSE(navigator.answer({.goal_m = Vec2(30, 0), .blocked_m = Vec2(10, 0)}).points_m.empty());
}

}  // namespace
}  // namespace hadley::autonomy
