#include <array>
#include <cstdlib>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "capture/settings.hpp"
#include "core/files.hpp"
#include "scenario/setup.hpp"
#include "support/files.hpp"
#include "vehicle/resize.hpp"

namespace hadley::scenario {
namespace {

// An error message says "a number from 0 to 10". A column of ranges needs only "0 to 10".
std::string as_range(std::string accepts) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kShorter = {
      {{"a whole number from ", "integer, "}, {"a number from ", ""}, {" numbers from ", " numbers, "}, {"from ", ""}}};
  for (const auto& [phrase, shorter] : kShorter) {
    for (auto at = accepts.find(phrase); at != std::string::npos; at = accepts.find(phrase))
      accepts.replace(at, phrase.size(), shorter);
  }
  return accepts;
}

template <class Settings>
std::string section(std::string_view title, std::string_view introduction) {
  std::string text = fmt::format("\n## {}\n\n{}\n\n| Key | Takes | Default | Meaning |\n| --- | --- | --- | --- |\n",
                                 title, introduction);
  for (const core::KeyDescription& key : core::describe<Settings>()) {
    if (key.key.starts_with("others.rover.") || key.key.starts_with("others.driver.")) continue;
    const std::string default_value = key.default_value.empty() ? "" : "`" + key.default_value + "`";
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.key, as_range(key.accepts), default_value, key.help);
  }
  return text;
}

// With HADLEY_UPDATE_DOCS set, this rewrites the page.
TEST(Reference, TheKeysPageIsMadeFromTheDeclarations) {
  const std::string page =
      "# Keys\n\n"
      "<!-- Made from the declarations in src/: HADLEY_UPDATE_DOCS=1 build/tests/scenario_test -->\n\n"
      "Every file is TOML, up to 8 MB. Keys and choices are not case-sensitive, units are in the names, and a path is\n"
      "relative to the file that gives it. `--set key=value` overrides any key of a scenario.\n" +
      section<Scenario>("Scenario",
                        "Each `[[others]]` table is a further vehicle, with its own `rover` and `driver` keys.") +
      section<vehicle::RoverFile>("Rover",
                                  "`links` and `links.shapes` are lists of tables. See [rovers.md](rovers.md).") +
      section<vehicle::Sizes>("Rover's sizes", "For any rover; see [rovers.md](rovers.md#changing-a-rover).") +
      section<urdf::Extension>("Rover that extends another", "See [rovers.md](rovers.md#changing-a-rover).") +
      section<soil::Soil>("Soil", "See [soil.md](soil.md).") + section<rig::Rig>("Rig", "See [motion.md](motion.md).") +
      section<sensors::LidarModel>("Lidar", "See [sensors.md](sensors.md).") +
      section<capture::Settings>("Capture", "For `hadley capture`; see [capture.md](capture.md).");
  const std::filesystem::path file = HADLEY_SOURCE_DIR "/docs/keys.md";
  if (std::getenv("HADLEY_UPDATE_DOCS") != nullptr) core::write_text(file, page);
  EXPECT_EQ(core::read_text(file, 1 << 20), page);
}

TEST(BuiltIns, EveryScenarioLoadsAndReadsBackFromItsRecordedForm) {
  for (const std::string& name : core::built_in_names("scenario")) {
    const scenario::Setup first = set_up(load(name));
    const scenario::Setup second = set_up(from_recording(first.info));
    EXPECT_EQ(first.info.documents, second.info.documents) << name;
    EXPECT_EQ(first.info.scene_json, second.info.scene_json) << name;
  }
}

}  // namespace
}  // namespace hadley::scenario
