#include "training/draft.hpp"

#include <gmock/gmock.h>

#include "core/document.hpp"
#include "core/files.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::training {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

class Drafting : public testing::Test {
 protected:
  Drafting() {
    draft_.merge_patch(json::parse(R"({
      "description": "<b>\"Lesson\"\nformat = 2", "driver": "autopilot",
      "briefing": "Mind\n\nthe rock", "end_at_goal": true, "corridor_width_m": 6, "pass": {"goal": true, "max_time_s": 90},
      "start": {"at_m": [-3, 4], "heading_deg": 90}, "waypoints": [{"at_m": [10, 0]}, {"at_m": [10, 20], "dwell_s": 5}],
      "rocks": [{"at_m": [5, 5], "diameter_m": 1.5, "height_m": 0.5, "yaw_deg": 10, "shape": 2}],
      "craters": [{"at_m": [30, 0], "diameter_m": 10, "freshness": 1}],
      "soils": [{"at_m": [0, -20], "diameter_m": 6, "soil": "lunar-loose"}],
      "events": [{"near_m": [10, 0], "within_m": 3, "do": "message", "text": "=1+1 \\ é"}]})"));
  }

  fs::path save(const std::string& name = "lesson") {
    return flat_.save(draft_, {folder_, name}, [](const scenario::Setup&) {});
  }

  const test::Scratch scratch_;
  const fs::path folder_ = scratch_.write("keep.txt", "mine").parent_path();
  BaseScenario flat_{{.scenario = "flat"}, {}};
  json draft_ = flat_.describe()["draft"];
};

TEST_F(Drafting, WhatIsDrawnIsInTheWorldAndOpensAgain) {
  const fs::path path = save();
  const scenario::Setup setup = scenario::set_up(scenario::load(path));
  const terrain::Terrain& ground = *setup.plan.terrain;
  EXPECT_EQ(setup.plan.vehicles[0].settings.rover.start_m, Vec2(-3, 4));
  EXPECT_EQ(setup.plan.vehicles[0].waypoints->back().place_m, Vec2(10, 20));
  EXPECT_LT(ground.heights({{30, 0}, 0.125, 1, 1}).heights_m[0], -1);
  EXPECT_EQ(ground.rocks(core::box_around({5, 5}, 1)).size(), 1);
  EXPECT_EQ(ground.patch_soils().at(ground.soils({{0, -20}, 1, 1, 1})[0] - 1), "lunar-loose");

  const BaseScenario again({.scenario = path}, {});
  EXPECT_EQ(again.describe()["draft"], draft_);
  EXPECT_EQ(again.ground().heights({{30, 0}, 0.125, 1, 1}).heights_m[0], 0) << "or a moved crater would stay behind";
}

TEST_F(Drafting, ADepartureTimeStaysWithItsWaypoint) {
  const fs::path source = scratch_.write("source.toml", R"(terrain = { source = "plane", detail = false }
                                       driver = { waypoints_m = [[10, 0], [20, 0]], departures_s = [[2, 70]] })");
  BaseScenario timed({.scenario = source}, {});
  json draft = timed.describe()["draft"];
  draft["waypoints"].erase(0);
  const fs::path path = timed.save(draft, {folder_, "shorter"}, [](const scenario::Setup&) {});
  const auto waypoints = scenario::set_up(scenario::load(path)).plan.vehicles[0].itinerary();
  ASSERT_EQ(waypoints.size(), 1);
  EXPECT_EQ(waypoints[0].place_m, Vec2(20, 0));
  EXPECT_EQ(waypoints[0].departure_s, 70);
}

TEST_F(Drafting, AFilesOwnPathsAndFixedFeaturesSurviveTheMove) {
  scratch_.write(
      "hill.xml",
      R"(<terrain format="1"><relief><hill x_m="50" y_m="50" diameter_m="20" height_m="4"/></relief></terrain>)");
  scratch_.write("soil.toml", core::Document::open("soil", "dry-sand").text());
  const fs::path source = scratch_.write(
      "source.toml", R"(terrain = { source = "plane", detail = false, features = "hill.xml", soil = "soil.toml" })");
  BaseScenario hilly({.scenario = source}, {});
  hilly.save(draft_, {folder_, "moved"}, [](const scenario::Setup& setup) {
    EXPECT_NEAR(setup.plan.terrain->heights({{50, 50}, 0.125, 1, 1}).heights_m[0], 4, 0.01);
    EXPECT_LT(setup.plan.terrain->heights({{30, 0}, 0.125, 1, 1}).heights_m[0], -1);
  });
}

TEST_F(Drafting, NothingIsOverwrittenOrWrittenElsewhere) {
  for (const char* name : {"", "..", "../out", "/tmp/out", "a/b", ".hidden", "keep.txt", "a\nb"}) {
    EXPECT_THAT([&] { save(name); }, test::refuses("a name has")) << name;
  }
  fs::create_symlink(folder_ / "nowhere", folder_ / "link");
  EXPECT_THAT([&] { save("link"); }, test::refuses("link"));
  EXPECT_FALSE(fs::exists(folder_ / "nowhere"));
  const fs::path path = save();
  const std::string first = core::read_text(path, 100'000);
  draft_["duration_s"] = 5;
  BaseScenario another({.scenario = "flat"}, {});
  EXPECT_THAT([&] { another.save(draft_, {folder_, "lesson"}, [](const scenario::Setup&) {}); },
              test::refuses("exists, and is left as it is"));
  EXPECT_EQ(core::read_text(path, 100'000), first);
}

TEST_F(Drafting, ALessonIsSavedAgainAndItsLastVersionAndItsGroundAreKept) {
  const fs::path path = save();
  const json first = draft_;
  draft_["rocks"][0]["at_m"] = {6, 6};
  draft_["pass"].erase("max_time_s");
  draft_.erase("corridor_width_m");
  EXPECT_EQ(save(), path);
  EXPECT_EQ(save(), path) << "with no change, and so no further version";
  const auto draft_of = [](const fs::path& file) { return BaseScenario({.scenario = file}, {}).describe()["draft"]; };
  EXPECT_EQ(draft_of(path), draft_);
  EXPECT_EQ(draft_of(folder_ / "lesson/lesson.1.toml"), first);
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 4);
  EXPECT_THAT(lessons_in(folder_), testing::ElementsAre(path));

  const json second = draft_;
  draft_["rocks"][0]["diameter_m"] = 50;
  EXPECT_THAT([&] { save(); }, test::refuses("diameter_m"));
  EXPECT_EQ(draft_of(path), second);
  EXPECT_EQ(std::distance(fs::directory_iterator(path.parent_path()), {}), 4);
}

TEST_F(Drafting, AFileThatWasWrittenByHandIsSavedWhereItIs) {
  const fs::path path = scratch_.write("mine.toml", "# A comment\nterrain.source = 'plane'\n");
  EXPECT_EQ(BaseScenario({.scenario = path}, {}).save(draft_, LessonPlace::of(path), [](const scenario::Setup&) {}),
            path);
  EXPECT_THAT(core::read_text(folder_ / "mine.1.toml", 1000), testing::StartsWith("# A comment"));
  EXPECT_THAT(lessons_in(folder_), testing::ElementsAre(path));
}

TEST_F(Drafting, ALessonOpensAndIsSavedWithEveryRover) {
  for (const std::string& rover : core::built_in_names("rover")) {
    BaseScenario base({.scenario = "lesson", .rover = rover}, {});
    json draft = base.describe()["draft"];
    base.save(draft, {folder_, rover}, [&](const scenario::Setup& setup) {
      const int wheel = setup.plan.triggers.at(1).command.as<cmd::FailMotor>()->wheel;
      const vehicle::Rover& made = *setup.plan.vehicles[0].rover;
      const Vec2 place_m = made.wheels.at(wheel).place_m.head<2>() - made.wheel_bounds_m.center().head<2>();
      EXPECT_GT(place_m.minCoeff(), 0) << "the front left wheel of " << rover;
    });
  }
  const BaseScenario unfit({.scenario = "flat", .keys = {"events=[{time_s=1, do='lock_wheel', wheel='spare'}]"}}, {});
  EXPECT_EQ(unfit.describe()["draft"]["events"][0]["wheel"], "spare") << "so that it can be mended";
}

TEST_F(Drafting, ABadDraftSaysWhyAndLeavesNothing) {
  const json good = draft_;
  const std::vector<std::tuple<std::string, json, std::string>> cases = {
      {"/start/at_m/0", 1e5, "rover.start_m"},
      {"/rocks/0/diameter_m", 50, "diameter_m"},
      {"/rocks/0/at_m", "here", "malformed"},
      {"/soils/0/soil", "../soil.toml", "no built-in soil"},
      {"/events/0/do", "explode", "do"},
      {"/events/0/text", nullptr, "TOML"},
      {"/pass/max_time_s", -1, "max_time_s"},
      {"/waypoints", std::vector<json>(kMostDrafted + 1, good["start"]), "at most 200 waypoints"}};
  for (const auto& [pointer, value, cause] : cases) {
    draft_ = good;
    draft_[json::json_pointer(pointer)] = value;
    EXPECT_THAT([&] { save(); }, test::refuses(cause)) << pointer;
    EXPECT_FALSE(fs::exists(folder_ / "lesson"));
  }
}

TEST(Choice, ATraineesNameIsOneLine) {
  EXPECT_EQ(trainee_named("  Zoë O'Neil "), "Zoë O'Neil");
  for (const std::string& name : {std::string("a\nb"), std::string(200, 'a'), std::string("a\0b", 3)}) {
    EXPECT_THAT([&] { trainee_named(name); }, test::refuses("one line"));
  }
}

TEST(Choice, OnlyBuiltInNamesNameNoFile) {
  EXPECT_FALSE((Choice{.scenario = "flat", .rover = "rocker", .rig = "seat-2", .driver = "human"}.names_files()));
  for (const Choice& choice : {Choice{.scenario = "./mare"},
                               {.rover = "a.urdf"},
                               {.rig = "../rigs/sara"},
                               {.dem = "mare"},
                               {.keys = {"terrain.features=a.xml"}}}) {
    EXPECT_TRUE(choice.names_files());
  }
  EXPECT_THAT([] { Choice{.driver = "human\"\nroute = \"a.csv"}.load(); }, test::refuses("driver.kind"));
}

}  // namespace
}  // namespace hadley::training
