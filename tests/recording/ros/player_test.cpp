#include "ros/player.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "mcap/records.hpp"
#include "ros/recording.hpp"
#include "support/files.hpp"
#include "support/recordings.hpp"

namespace hadley::ros {
namespace {

constexpr std::uint64_t kMillisecond_ns = 1'000'000;

using Stamps = std::vector<std::pair<int, std::uint64_t>>;

void record_in_chunks(const std::filesystem::path& path) {
  test::Tape tape(path);
  for (messages::Tick tick = 0; tick < 20'000; tick += 370) {
    tape.drive(tick, tick + 360);
    tape.recorder.flush();
  }
}

TEST(Player, ASeekGivesEachTopicsLastMessageAndPlayingGivesTheRest) {
  const test::Scratch scratch;
  record_in_chunks(scratch / "run.mcap");
  Stamps all;
  Recording(scratch / "run.mcap").for_each_message(topics_of(test::circle_info()), [&](const Message& message) {
    all.emplace_back(message.topic, message.time_ns);
  });
  Player player(scratch / "run.mcap");
  EXPECT_EQ(player.end_ns(), 20'340 * kMillisecond_ns);

  core::RandomStream random(3);
  for (int round = 0; round < 40; ++round) {
    const std::uint64_t time_ns = (round == 0 ? 0 : random.bits() % 21'000) * kMillisecond_ns;
    std::map<int, std::uint64_t> last, sought;
    Stamps rest, played;
    for (const auto& [topic, stamp_ns] : all) {
      if (stamp_ns <= time_ns) last[topic] = stamp_ns;
      if (stamp_ns > time_ns) rest.emplace_back(topic, stamp_ns);
    }
    player.seek(time_ns,
                [&](const Message& message) { EXPECT_TRUE(sought.emplace(message.topic, message.time_ns).second); });
    EXPECT_EQ(sought, last) << time_ns;
    for (std::uint64_t to_ns = time_ns; to_ns < 22'000 * kMillisecond_ns; to_ns += 777 * kMillisecond_ns) {
      player.play_to(to_ns, [&](const Message& message) { played.emplace_back(message.topic, message.time_ns); });
    }
    EXPECT_EQ(played, rest) << time_ns;
  }
}

TEST(Player, ACutOffFilePlaysAsFarAsItIsWhole) {
  const test::Scratch scratch;
  record_in_chunks(scratch / "run.mcap");
  std::filesystem::resize_file(scratch / "run.mcap", std::filesystem::file_size(scratch / "run.mcap") / 2);
  double last_s = 0;
  Recording(scratch / "run.mcap").for_each_frame([&](const messages::Frame& frame) { last_s = frame.time_s; });
  EXPECT_GT(last_s, 5);
  EXPECT_NEAR(Player(scratch / "run.mcap").end_ns() / 1e9, last_s, 0.4);
}

TEST(Player, EndsWhereTheChunksTogetherUnpackToTooMuch) {
  const test::Scratch scratch;
  {
    test::Tape tape(scratch / "run.mcap");
    tape.drive(0, 100);
    // Each is well within 1000 times the file.
    const std::string padding(std::filesystem::file_size(scratch / "run.mcap") * 400, ' ');
    for (int chunk = 0; chunk < 5; ++chunk) tape.encoder.encode_summary(0.1, padding, tape.sink);
    tape.drive(110, 200);
  }
  EXPECT_EQ(Player(scratch / "run.mcap").end_ns(), 100 * kMillisecond_ns);
}

TEST(Player, ReadsAChunkOnceHoweverOftenItIsIndexed) {
  const test::Scratch scratch;
  const int pose = index_of({Stream::kOdom});
  test::Tape tape(scratch / "run.mcap");
  tape.drive(20, 20);
  tape.recorder.flush();
  std::uint16_t channel = 0;  // the pose comes last
  mcap::McapReader(scratch / "run.mcap").scan([&](const Topic&, const Message& message) { channel = message.topic; });
  std::string index;
  mcap::put_record(index, mcap::Op::kMessageIndex, channel, std::string(16, '\0'));
  constexpr std::size_t kEndingBytes = 50;
  std::filesystem::resize_file(scratch / "run.mcap", file_size(scratch / "run.mcap") - kEndingBytes);
  std::ofstream(scratch / "run.mcap", std::ios::binary | std::ios::app) << index << index;

  int poses = 0;
  Player(scratch / "run.mcap").visit_all(pose, [&](const Message&) { ++poses; });
  EXPECT_EQ(poses, 1);
}

}  // namespace
}  // namespace hadley::ros
