#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "input/phrases.hpp"
#include "input/recogniser.hpp"
#include "support/files.hpp"

namespace hadley::input {
namespace {

constexpr std::array kVoices = {"kal", "kal16", "awb", "rms", "slt"};
// The margins were not tuned on these.
constexpr std::array kOtherSpeech = {"how far is the crater",
                                     "open the hatch",
                                     "I see a big rock",
                                     "turn right",
                                     "thank you",
                                     "nice view",
                                     "battery is low",
                                     "houston we have a problem",
                                     "we should stop for lunch",
                                     "powerful",
                                     "the lidar is on the mast",
                                     "slowly",
                                     "speed limit",
                                     "base camp",
                                     "start the music",
                                     "level two",
                                     "pilot light",
                                     "emergency brake",
                                     "okay",
                                     "one two three",
                                     "hang on",
                                     "switch it off",
                                     "look up",
                                     "write that down",
                                     "cancel",
                                     "wait",
                                     "rover",
                                     "left",
                                     "my power is out",
                                     "stamp"};

// Each utterance takes 0.4 s, so unless HADLEY_ALL_VOICES is set each voice says only a fifth of them.
bool in_sample(std::size_t voice, std::size_t utterance) {
  return std::getenv("HADLEY_ALL_VOICES") != nullptr || utterance % kVoices.size() == voice;
}

class Speech : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string why = Recogniser::unavailable(); !why.empty()) GTEST_SKIP() << why;
    recogniser_.emplace();
  }

  Recognition recognise(const std::filesystem::path& file) { return recogniser_->recognise(read_wav(file)); }
  Recognition hear_said(std::string_view voice, std::string_view words) {
    const std::filesystem::path file = scratch_ / "said.wav";
    const std::string command = fmt::format("flite -voice {} -t '{}' -o '{}'", voice, words, file.string());
    EXPECT_EQ(std::system(command.c_str()), 0);  // NOLINT(bugprone-command-processor): every word is the test's own
    return recognise(file);
  }

 private:
  test::Scratch scratch_;
  std::optional<Recogniser> recogniser_;
};

TEST(Phrases, EachGivesTheCommandOfItsName) {
  for (const Phrase& phrase : kPhrases) {
    std::string name(phrase.words);
    std::ranges::replace(name, ' ', '_');
    EXPECT_EQ(phrase.command.name(), name.starts_with("stop") ? "stop_rover" : name);
  }
}

TEST_F(Speech, UnderstandsFlitesVoicesAndGivesNoWrongCommand) {
  int said = 0, understood = 0;
  for (std::size_t voice = 0; voice < kVoices.size(); ++voice) {
    for (std::size_t phrase = 0; phrase < kPhrases.size(); ++phrase) {
      if (!in_sample(voice, phrase)) continue;
      const Recognition result = hear_said(kVoices.at(voice), kPhrases.at(phrase).words);
      ++said;
      understood += result.command ? 1 : 0;
      if (!result.command)
        fmt::print("{} said '{}': heard '{}'\n", kVoices.at(voice), kPhrases.at(phrase).words, result.words);
      EXPECT_TRUE(!result.command || result.command->name() == kPhrases.at(phrase).command.name())
          << kVoices.at(voice) << ": " << result.words;
    }
  }
  fmt::print("understood {} of {}\n", understood, said);
  EXPECT_GE(understood, 0.95 * said);
}

TEST_F(Speech, IgnoresOtherSpeech) {
  int said = 0, accepted = 0;
  for (std::size_t voice = 0; voice < kVoices.size(); ++voice) {
    for (std::size_t other = 0; other < kOtherSpeech.size(); ++other) {
      if (!in_sample(voice, other)) continue;
      const Recognition result = hear_said(kVoices.at(voice), kOtherSpeech.at(other));
      ++said;
      accepted += result.command ? 1 : 0;
      if (result.command)
        fmt::print("{} said '{}': heard '{}'\n", kVoices.at(voice), kOtherSpeech.at(other), result.words);
    }
  }
  fmt::print("accepted {} of {}\n", accepted, said);
  EXPECT_LE(accepted, 0.05 * said);
}

TEST_F(Speech, HearsStopFromPeopleAndNothingInTheirOtherWords) {
  const std::filesystem::path folder = test::shared_path("data/speech");
  SKIP_WITHOUT(folder);
  int stops = 0, others = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::filesystem::path& file = entry.path();
    const std::string name = file.filename();
    const bool stop = name.starts_with("stop_"), other = name.starts_with("other_") || name.starts_with("sentence_");
    if (file.extension() != ".wav" || !(stop || other || in_sample(0, 1))) continue;
    const Recognition result = recognise(file);
    if (stop && result.command && result.command->is<cmd::StopRover>()) {
      ++stops;
    } else {
      EXPECT_FALSE(result.command) << name << ": " << result.words;
      others += stop ? 0 : 1;
    }
  }
  fmt::print("heard {} stops, and nothing in {} other clips\n", stops, others);
  EXPECT_GE(stops, 5);
  EXPECT_GE(others, 12);
}

}  // namespace
}  // namespace hadley::input
