#include "core/keys.hpp"

#include <array>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/units.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::core {
namespace {

using test::refuses;

enum class Colour { kRed, kGreen };

struct Part {
  std::string name;
};
void declare(Keys& keys, Part& part) { keys.text("name", part.name, "Name"); }

struct Sample {
  std::int64_t seed = 1, time_s = 0;
  double speed_m_s = 2, heading_rad = radians(35);
  bool enabled = false;
  Colour colour = Colour::kRed;
  std::optional<std::array<double, 2>> goal_m;
  std::filesystem::path path;
  std::vector<std::vector<double>> script;
  std::vector<Part> parts;
};

void declare(Keys& keys, Sample& sample) {
  keys.format(1);
  keys.integer("seed", sample.seed, {0, 100}, "Seed");
  keys.time("time_utc", sample.time_s, "Time");
  keys.path("path", sample.path, "File");
  keys.tables_of("parts", sample.parts, 2);
  keys.table("driver", [&](Keys& driver) {
    driver.number("speed_m_s", sample.speed_m_s, {0, 10}, "Speed");
    driver.angle("heading_deg", sample.heading_rad, {-360, 360}, "Heading");
    driver.flag("enabled", sample.enabled, "Switch");
    driver.choice("colour", sample.colour, {"red", "green"}, "Colour");
    driver.numbers("goal_m", sample.goal_m, {-50, 50}, "Goal");
    driver.rows("script", sample.script, {{0, 9}, {-1, 1}}, "Script");
  });
}

Sample parse(std::string_view text, const std::vector<std::string>& overrides = {}) {
  Document document = Document::parse(text, "a.toml", "/data");
  for (const std::string& assignment : overrides) document.set(assignment);
  return read<Sample>(document);
}

TEST(Keys, ReadsEveryKindOfValue) {
  const Sample sample = parse(R"(seed = 7
time_utc = 1971-07-31T14:00:00+01:00
path = "maps/../site.tif"
[Driver]
Speed_m_s = 3
heading_deg = 90
enabled = true
colour = "GREEN"
goal_m = [1, -2.5]
script = [[0, 1], [2, -0.5]]
[[parts]]
name = "mast")");
  EXPECT_EQ(sample.seed, 7);
  EXPECT_EQ(sample.time_s, 49'813'200);
  EXPECT_EQ(sample.path, "/data/site.tif");
  EXPECT_EQ(sample.speed_m_s, 3);
  EXPECT_DOUBLE_EQ(sample.heading_rad, kPi / 2);
  EXPECT_TRUE(sample.enabled);
  EXPECT_EQ(sample.colour, Colour::kGreen);
  EXPECT_EQ(sample.goal_m, (std::array{1.0, -2.5}));
  EXPECT_EQ(sample.script, (std::vector<std::vector<double>>{{0, 1}, {2, -0.5}}));
  EXPECT_EQ(sample.parts.at(0).name, "mast");
}

TEST(Keys, OverridesTakeBareWordsAndPathsFromTheWorkingFolder) {
  const Sample sample = parse("", {"driver.colour=green", "driver.goal_m=[3,4]", "path=it's here.tif"});
  EXPECT_EQ(sample.colour, Colour::kGreen);
  EXPECT_EQ(sample.goal_m, (std::array{3.0, 4.0}));
  EXPECT_EQ(sample.path, std::filesystem::current_path() / "it's here.tif");
}

TEST(Keys, NamesTheNearestKey) {
  EXPECT_THAT([] { parse("\n[driver]\nsped_m_s = 1"); }, refuses("a.toml line 3", "mean driver.speed_m_s?"));
  EXPECT_THAT([] { parse("[drivr]\nenabled = true"); }, refuses("line 1", "mean driver.enabled?"));
  EXPECT_THAT([] { parse("", {"speed=1"}); }, refuses("--set", "mean driver.speed_m_s?"));
}

TEST(Keys, NamesPlaceValueAndRange) {
  EXPECT_THAT([] { parse("[driver]\nspeed_m_s = 11.5"); }, refuses("line 2", "speed_m_s is 11.5", "from 0 to 10"));
  EXPECT_THAT([] { parse("", {"driver.speed_m_s=nan"}); }, refuses("--set", "is nan"));
  EXPECT_THAT([] { parse("seed = 1.5"); }, refuses("whole number"));
  EXPECT_THAT([] { parse("driver.colour = 'blue'"); }, refuses("red or green"));
  EXPECT_THAT([] { parse("driver.script = [[0, 1], [2]]"); }, refuses("row 2"));
  EXPECT_THAT([] { parse("driver = 3"); }, refuses("[driver]"));
  EXPECT_THAT([] { parse("parts = [{}, {}, {}]"); }, refuses("limit is 2"));
  EXPECT_THAT([] { parse("format = 2\nnew_key = 1"); }, refuses("format 2 is newer"));
  EXPECT_THAT([] { parse("seed = 1\nSEED = 2"); }, refuses("letter case"));
  EXPECT_THAT([] { parse("[driver]\nspeed_m_s = 1,5"); }, refuses("line 2", "1,5", "a point in numbers"));
}

TEST(Keys, RefusesKeysNestedWithoutEnd) {
  std::string key = "a";
  for (int i = 0; i < 100'000; ++i) key += ".a";
  EXPECT_THAT([&] { parse(key + " = 1"); }, refuses("nested"));
  EXPECT_THAT([&] { parse("", {key + "=1"}); }, refuses("nested"));
  EXPECT_EQ(parse("# " + key + "\nseed = 3").seed, 3);
}

TEST(Keys, ReadsFilesAsWindowsSavesThem) {
  const test::Scratch scratch;
  using namespace std::string_view_literals;
  for (const std::string_view bytes : {"\xef\xbb\xbfseed = 4\r\n"sv, "# 20 \u00b0\rseed = 4\r"sv}) {
    Document document = Document::load(scratch.write("a.toml", bytes));
    EXPECT_EQ(read<Sample>(document).seed, 4);
  }
  EXPECT_THAT([&] { Document::load(scratch.write("a.toml", "seed = 4\n# 20 \xb0")); }, refuses("a.toml:2", "UTF-8"));
}

RC_GTEST_PROP(Keys, ResolvedTextReadsBackToTheSameBits, (std::uint32_t speed, std::int32_t heading)) {
  Document document = Document::parse("", "a.toml");
  document.set(fmt::format("driver.speed_m_s={}", speed / 4.3e8));
  document.set(fmt::format("driver.heading_deg={}", heading / 6e6));
  const auto first = read<Sample>(document);
  const Sample second = parse(document.text());
  RC_ASSERT(first.speed_m_s == second.speed_m_s);
  RC_ASSERT(first.heading_rad == second.heading_rad);
}

TEST(Keys, TakesNoAccentedLetterForWhiteSpace) {
  EXPECT_EQ(Document::parse("description = \"\"\"\\\n  été\"\"\"", "a.toml").description(), "été");
  EXPECT_THAT([] { Document::parse("seed = 1°", "a.toml"); }, refuses("a.toml line 1", "saw '°'"));
}

TEST(Keys, DescribesEachKeyWithItsDefault) {
  const auto keys = describe<Sample>();
  const auto heading = std::ranges::find(keys, "driver.heading_deg", &KeyDescription::key);
  ASSERT_NE(heading, keys.end());
  EXPECT_EQ(heading->default_value, "35");
  EXPECT_EQ(heading->accepts, "a number from -360 to 360");
  EXPECT_NE(std::ranges::find(keys, "parts.name", &KeyDescription::key), keys.end());
}

}  // namespace
}  // namespace hadley::core
