#include "server/commands.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "server/outbox.hpp"
#include "support/errors.hpp"

namespace hadley::server {
namespace {

TEST(Commands, EachNameGivesItsKind) {
  for (const char* name : {"autopilot_on", "autopilot_off", "recover", "levelling_on", "levelling_off"}) {
    EXPECT_EQ(name_of(parse_command(fmt::format(R"({{"name": "{}"}})", name), 1).kind), name);
  }
  EXPECT_EQ(parse_command(R"({"name": "tune_levelling", "gain": 1.5})", 1).values[0], 1.5);
}

TEST(Commands, ABadOneIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {R"({"name": "follow_route"})", "unknown command 'follow_route'; use drive, autopilot_on"},
      {R"({"name": "drive", "speed_m_s": 1})", "'steer' is missing"},
      {R"({"name": "drive", "speed": 1, "steer": 0})", "unknown key 'speed'"},
      {R"({"name": "drive", "speed_m_s": "1", "steer": 0})", "must be a number"},
      {R"({"name": "drive", "speed_m_s": 101, "steer": 0})", "from -100 to 100"},
      {R"({"name": "drive", "speed_m_s": 1e999, "steer": 0})", "well-formed"},
      {R"({"name": "drive", "speed_m_s": NaN, "steer": 0})", "well-formed"},
      {R"({"name": "tune_levelling", "gain": -0.1})", "from 0 to 2"},
      {R"({"name": "move_tip", "axis": 6, "share": 1})", "from 0 to 5"},
      {R"({"name": "recover", "vehicle": 2})", "from 0 to 1"},
      {R"({"name": "recover", "vehicle": 0.5})", "whole number"},
      {R"({"name": "\"[[[[[[[[[[[[[[[[[[[[["})", "unknown command"},
  };
  for (const auto& bad : cases) EXPECT_THAT([&] { parse_command(bad.first, 2); }, test::refuses(bad.second));
}

RC_GTEST_PROP(Commands, ADamagedOneIsRefusedOrInRange, (std::size_t place, char letter)) {
  std::string json = R"({"name":"drive","speed_m_s":12.5,"steer":0.111,"vehicle":1})";
  json[place % json.size()] = *rc::gen::element(letter, '9', 'e', '-');
  try {
    const messages::Command command = parse_command(json, 2);
    RC_ASSERT(std::abs(command.values[0]) <= 100);
    RC_ASSERT(std::abs(command.values[1]) <= 1);
    RC_ASSERT(command.vehicle < 2);
  } catch (const core::InputError&) {
    RC_SUCCEED("refused");
  }
}

RC_GTEST_PROP(Outbox, KeepsEveryReplyAndTheNewestFramesThatFit, (const std::vector<std::uint16_t>& sizes)) {
  Outbox outbox;
  for (const std::size_t size : sizes) {
    outbox.add_frame({.text = false, .bytes = std::string(size, 'x')});
    outbox.add_reply({.text = true});
  }
  for (std::size_t i = 0; i < sizes.size(); ++i) RC_ASSERT(outbox.take()->text);
  std::vector<std::uint16_t> kept;
  std::size_t bytes = 0;
  while (const auto frame = outbox.take()) bytes += kept.emplace_back(frame->bytes.size());
  RC_ASSERT(bytes <= kMaxQueuedFrameBytes);
  RC_ASSERT(std::equal(kept.rbegin(), kept.rend(), sizes.rbegin()));
  if (kept.size() < sizes.size()) RC_ASSERT(bytes + sizes[sizes.size() - kept.size() - 1] > kMaxQueuedFrameBytes);
}

}  // namespace
}  // namespace hadley::server
