#include "input/force.hpp"

#include <fmt/format.h>

#include "support/draw.hpp"
#include "support/files.hpp"
#include "terrain_io/load.hpp"

namespace hadley::input {
namespace {

using test::draw;

Sectors sectors_among(const std::string& features, double heading_rad = 0, bool backwards = false,
                      double slope_deg = 0) {
  const test::Scratch scratch;
  const auto terrain = terrain_io::load_terrain(
      {.source = terrain::Source::kPlane,
       .slope_rad = core::radians(slope_deg),
       .detail = false,
       .rock_scale = 0,
       .features = scratch.write("site.xml", "<terrain format=\"1\">" + features + "</terrain>")},
      1);
  return SectorSurvey(terrain, 0.2).look(Vec2::Zero(), heading_rad, backwards);
}

std::vector<std::string> hazards_at(const Vec2& place_m) {
  const std::string at = fmt::format(R"(x_m="{}" y_m="{}")", place_m.x(), place_m.y());
  return {"<craters><crater " + at + R"( diameter_m="5" freshness="1"/></craters>)",
          "<relief><hill " + at + R"( diameter_m="6" height_m="2"/></relief>)",
          "<rocks><rock " + at + R"( diameter_m="1.2" height_m="0.6"/></rocks>)"};
}

Sectors any_sectors() {
  Sectors sectors{.backwards = *rc::gen::arbitrary<bool>()};
  for (double& level : sectors.level) level = draw(-2, 2);
  for (double& threat : sectors.threat) threat = draw(0, 1);
  return sectors;
}

TEST(Guide, PushesAwayFromAHazardOnEitherSideUpOrDown) {
  for (const double heading_rad : {0.0, 2.0}) {
    for (const double bearing_deg : {-55, -30, -10, 10, 30, 55}) {
      for (const std::string& hazard : hazards_at(8 * core::direction_of(heading_rad + core::radians(bearing_deg)))) {
        const Vec2 force = Guide().force(sectors_among(hazard, heading_rad), {1, 0});
        EXPECT_LT(force.y() * std::copysign(1, bearing_deg), -0.03) << hazard << " at " << bearing_deg;
      }
    }
  }
}

TEST(Guide, LooksAsternWhenReversing) {
  const std::string behind_left = hazards_at({-7, 4}).front();
  EXPECT_EQ(Guide().force(sectors_among(behind_left), {1, 0}), Vec2::Zero());
  EXPECT_LT(Guide().force(sectors_among(behind_left, 0, true), {-1, 0}).y(), -0.1);
}

TEST(Guide, IsZeroOnSafeGround) {
  const std::string pebble = R"(<rocks><rock x_m="5" y_m="1" diameter_m="0.4" height_m="0.1"/></rocks>)";
  for (const Sectors& sectors : {sectors_among(""), sectors_among("", 1, false, 9.9), sectors_among(pebble),
                                 sectors_among(hazards_at({22, 0}).front())}) {
    for (const Vec2& handle : {Vec2(0, 0), Vec2(1, 0.7), Vec2(-1, -1)}) {
      EXPECT_EQ(Guide().force(sectors, handle), Vec2::Zero());
      EXPECT_EQ(paper_force(sectors, handle), Vec2::Zero());
    }
  }
}

TEST(Sectors, LevelsAreThoseOfTableOne) {
  EXPECT_EQ(sectors_among("", 0, false, 15).level[2], 1);
  EXPECT_EQ(sectors_among("", 0, false, 30).level[2], 2);
  EXPECT_EQ(sectors_among("", core::kPi, false, 15).level[2], -1);
  EXPECT_EQ(sectors_among("", 0, true, 30).level[2], -2);
  // Across the slope, the ground to the right rises away.
  const Sectors across = sectors_among("", core::kPi / 2, false, 20);
  EXPECT_EQ(across.level[0], 1);
  EXPECT_EQ(across.level[2], 0);
  EXPECT_EQ(across.level[4], -1);
}

TEST(Sectors, ACratersLevelsCancelButItsThreatDoesNot) {
  const Sectors sectors = sectors_among(hazards_at({7, 0}).front());
  EXPECT_LT(std::abs(sectors.level[2]), 0.2);
  EXPECT_GT(sectors.threat[2], 0.6);
}

TEST(Sectors, TheEdgeOfTheMapIsAHazard) {
  const terrain::Terrain terrain({.source = terrain::Source::kPlane, .size_m = 100, .detail = false, .rock_scale = 0},
                                 1);
  SectorSurvey survey(terrain, 0.2);
  EXPECT_EQ(survey.look({0, 0}, 0, false).threat[2], 0);
  EXPECT_GT(survey.look({44, 0}, 0, false).threat[2], 0.9);
}

TEST(Paper, IsEquation21AsPrinted) {
  const Sectors sectors{.level = {0, -0.5, 0.25, 0.5, 0}};
  EXPECT_TRUE(paper_force(sectors, {0.8, 0.1}).isApprox(0.25 * Vec2(-0.8, -0.1)));
  // It pulls towards the middle of a sector that rises, and opens the throttle in one that falls.
  EXPECT_TRUE(paper_force(sectors, {1, 0.3}).isApprox(0.5 * Vec2(-1, 0.4 - 0.3)));
  EXPECT_TRUE(paper_force(sectors, {1, -0.3}).isApprox(-0.5 * Vec2(-1, -0.4 + 0.3)));
}

RC_GTEST_PROP(Guide, IsPassive, ()) {
  const Sectors sectors = any_sectors();
  const Vec2 handle(draw(-1, 1), draw(-1, 0.9));
  Guide guide;
  const Vec2 force = guide.force(sectors, handle);
  RC_ASSERT(force.x() * handle.x() <= 0);
  RC_PRE(sectors.threat[2] > 0.05);
  RC_ASSERT(guide.force(sectors, handle + Vec2(0, 0.1)).y() <= force.y());
}

RC_GTEST_PROP(ForceFeedback, IsBoundedAndRateLimitedWhateverItIsGiven, ()) {
  ForceFeedback feedback(*rc::gen::element(Law::kGuide, Law::kPaper));
  const Motor motor{.centring = draw(0, 1), .damping_s = draw(0, 0.5)};
  for (int turn = 0; turn < 5; ++turn) {
    const Sectors sectors = any_sectors();
    const ForceFeedback::Input input{
        {draw(-1, 1), draw(-1, 1)}, draw(-5, 5), *rc::gen::element(0.0, -3.0, 1e300, std::nan(""))};
    for (int step = 0; step < 30; ++step) {
      const Vec2 before = feedback.force();
      feedback.step(sectors, input, motor, 0.008);
      RC_ASSERT(feedback.force().cwiseAbs().maxCoeff() <= 1);
      RC_ASSERT((feedback.force() - before).cwiseAbs().maxCoeff() <= ForceFeedback::kMostRate_per_s * 0.008 + 1e-12);
    }
  }
}

TEST(ForceFeedback, DampingResistsTheRateOfSteering) {
  ForceFeedback feedback(Law::kOff);
  for (int step = 0; step < 100; ++step) {
    feedback.step({}, {.handle = {1, -0.8 + 2 * 0.008 * step}}, {.centring = 0, .damping_s = 0.1}, 0.008);
  }
  EXPECT_NEAR(feedback.force().y(), -0.1 * 2, 1e-6);
}

}  // namespace
}  // namespace hadley::input
