#include "training/archive.hpp"

#include <gmock/gmock.h>

#include "core/files.hpp"
#include "hadley/hadley.hpp"
#include "report/reports.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::training {
namespace {

class Archived : public testing::Test {
 protected:
  // A second of driving, whose speed decides the verdict.
  void drive(const std::string& folder, const std::string& trainee, double speed_m_s, double started_utc_s) const {
    const std::filesystem::path place = scratch_ / "runs" / folder;
    create_directories(place);
    Simulation simulation("flat", {{"motion.algorithm=off", "driver.waypoints_m=[[10,0],[20,0]]",
                                    "pass.max_speed_m_s=0.2", "events=[{time_s=0.5, do='mark', text='Here'}]"}});
    record(simulation, place / "run.mcap");
    simulation.command(cmd::Drive{speed_m_s});
    simulation.step(0.8);
    simulation.command(cmd::FailMotor{0});
    simulation.step(0.2);
    simulation.finish();
    core::write_text(place / "summary.json", simulation.summary_json());
    record_result({trainee, "flat", started_utc_s}, place);
  }

  const test::Scratch scratch_;
  const Archive archive_{scratch_ / "runs"};
};

TEST_F(Archived, DrivesAreListedInTheOrderOfDrivingAndDebriefed) {
  EXPECT_TRUE(archive_.list({}).empty());
  drive("b", "Ann", 2, 1);
  drive("a", "Ann", 0.1, 2);
  const core::Json drives = archive_.list({});
  ASSERT_EQ(drives.size(), 2);
  EXPECT_EQ(drives[0]["verdict"], "fail");
  EXPECT_EQ(drives[1]["score"], 100);
  EXPECT_EQ(archive_.list(scratch_ / "runs/b"), core::Json::array({drives[1]}));

  const core::Json first = debrief(archive_.find(drives[0]["id"].get<std::string>()));
  EXPECT_EQ(first["failures"], drives[0]["failures"]);
  std::vector<std::string> timeline;
  for (const core::Json& entry : first["timeline"]) timeline.push_back(entry["name"]);
  EXPECT_THAT(timeline, testing::IsSupersetOf({"mark", "too_fast"}));
  EXPECT_THAT(first["map"].get<std::string>(), testing::HasSubstr(">goal<")) << "the last of its waypoints";
  EXPECT_THAT(first["map"].get<std::string>(), testing::HasSubstr("best route")) << "though it has no corridor";
}

TEST_F(Archived, NoNameOrLinkLeadsOutOfTheFolder) {
  drive("a", "Ann", 0.1, 1);
  drive("../elsewhere", "Bob", 0.1, 2);
  create_directory_symlink(scratch_ / "elsewhere", scratch_ / "runs/link");
  create_symlink(scratch_.write("secret.txt", "mine"), scratch_ / "runs/a/report.html");
  const core::Json drives = archive_.list({});
  ASSERT_EQ(drives.size(), 1);
  EXPECT_EQ(drives[0]["report"], false);
  const std::string elsewhere = describe_drive(scratch_ / "elsewhere")["id"];
  for (const std::string& id : {std::string("a"), std::string("../elsewhere"), std::string(), elsewhere}) {
    EXPECT_THAT([&] { archive_.find(id); }, test::refuses("no such drive")) << id;
  }
}

TEST_F(Archived, ADamagedRecordHidesNoOtherDrive) {
  drive("a", "Ann", 0.1, 1);
  drive("b", "Bob", 0.1, 2);
  scratch_.write("runs/b/attempt.json", "{\"format\": ");
  const core::Json drives = archive_.list({});
  ASSERT_EQ(drives.size(), 2);
  EXPECT_EQ(drives[0]["trainee"], "Ann");
  EXPECT_THAT(drives[1]["failures"][0].get<std::string>(), testing::HasSubstr("damaged"));
}

TEST_F(Archived, ADriveThatIsEndedBeforeItSetsOffIsNoAttempt) {
  drive("a", "Ann", 0, 1);
  const core::Json undriven = archive_.list({})[0];
  EXPECT_EQ(undriven["verdict"], "not driven");
  EXPECT_EQ(debrief(scratch_ / "runs/a")["score"], nullptr);
  EXPECT_THAT(report::trainees_report(archive_.folder()).html, testing::HasSubstr("Ended before setting off"));
  drive("b", "Ann", 0.1, 2);
  EXPECT_THAT(report::trainees_report(archive_.folder()).csv,
              testing::MatchesRegex("[^\n]*\n\"Ann\",\"flat\",1,[^\n]*,pass,[^\n]*\n"));
}

TEST_F(Archived, TheClassReportSaysWhenAndWhyAndWhatTheOperatorDid) {
  drive("a", "Ann", 2, 86'400 + 61);
  drive("b", "Bob", 0.1, 2);
  const auto [html, csv] = report::trainees_report(archive_.folder());
  EXPECT_THAT(csv, testing::ContainsRegex("\"Fail: Top speed[^\n]*fail_motor at 0.8 s[^\n]*,1970-01-02 00:01:01\n"));
  ASSERT_NE(html.find("assumed: grousers"), html.npos);
  EXPECT_EQ(html.find("assumed: grousers"), html.rfind("assumed: grousers")) << "once for the whole class";
}

TEST_F(Archived, TheClassReportHasTraineesByNameAndNamesStayText) {
  drive("a", "Zoë", 0.1, 3);
  drive("b", "=1+1 <img src=x>", 2, 2);
  drive("c", "Zoë", 2, 1);
  drive("d", "", 2, 4);
  const auto [html, csv] = report::trainees_report(archive_.folder());
  EXPECT_THAT(html, testing::AllOf(testing::HasSubstr("Zoë"), testing::Not(testing::HasSubstr("<img"))));
  EXPECT_THAT(csv, testing::ContainsRegex("\n\"'=1\\+1 <img src=x>\",\"flat\",1,[^\n]*,fail,[^\n]*\n"
                                          "\"Zoë\",\"flat\",1,[^\n]*,fail,[^\n]*\n"
                                          "\"Zoë\",\"flat\",2,[^\n]*,pass,[^\n]*\n$"));
}

}  // namespace
}  // namespace hadley::training
