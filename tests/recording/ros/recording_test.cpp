#include "ros/recording.hpp"

#include <bit>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/recordings.hpp"

namespace hadley::ros {
namespace {

using test::refuses;

std::string bytes_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<messages::Frame> frames_of(const Recording& recording) {
  std::vector<messages::Frame> frames;
  recording.for_each_frame([&](const messages::Frame& frame) { frames.push_back(frame); });
  return frames;
}

// Four chunks of 100 ms, and the file's size as it starts and after each.
struct SmallRecording {
  std::string bytes;
  std::vector<std::size_t> sizes;

  SmallRecording() {
    const test::Scratch scratch;
    test::Tape tape(scratch / "run.mcap");
    sizes.push_back(file_size(scratch / "run.mcap"));
    for (int tick = 0; tick < 400; tick += 100) {
      tape.encoder.encode({tick, cmd::Drive{1, 0}}, tape.sink);
      tape.drive(tick, tick + 90);
      tape.recorder.flush();
      sizes.push_back(file_size(scratch / "run.mcap"));
    }
    tape.recorder.finish();
    bytes = bytes_of(scratch / "run.mcap");
  }
};

TEST(Recording, GivesBackTheRun) {
  const test::Scratch scratch;
  messages::RunInfo info = test::circle_info();
  info.step_s = 1e-3 / 3;
  info.vehicles.push_back({"scout", {"a"}, {}});
  {
    test::Tape tape(scratch / "new/run.mcap", info);
    tape.drive(0, 30'000);
    tape.drive(0, 0, 1);
    tape.encoder.encode_tick_times(30, std::vector<realtime::TickBin>{{10, 20, 39}, {20, 40, 1}}, tape.sink);
    tape.encoder.encode_summary(30, R"({"outcome":"time"})", tape.sink);
  }
  const Recording recording(scratch / "new/run.mcap");
  EXPECT_TRUE(recording.complete());
  EXPECT_EQ(recording.summary_json(), R"({"outcome":"time"})");
  EXPECT_EQ(recording.info().step_s, info.step_s);
  EXPECT_EQ(recording.info().documents, info.documents);
  EXPECT_EQ(recording.info().provenance, info.provenance);
  EXPECT_EQ(recording.info().scene_json, info.scene_json);
  EXPECT_EQ(recording.info().vehicles.at(0).joint_names, info.vehicles[0].joint_names);
  EXPECT_EQ(recording.info().vehicles.at(1).wheel_names, info.vehicles[1].wheel_names);
  EXPECT_THAT(recording.tick_times(),
              testing::ElementsAre(testing::FieldsAre(10, 20, 39), testing::FieldsAre(20, 40, 1)));
  ASSERT_EQ(recording.checkpoints().size(), 301);
  EXPECT_EQ(recording.checkpoints()[7].tick, 700);
  EXPECT_EQ(recording.checkpoints()[7].state_hash, ~std::uint64_t{700});

  const std::vector<messages::Frame> frames = frames_of(recording);
  ASSERT_EQ(frames.size(), 1502);
  EXPECT_EQ(frames.back().vehicle, 1);
  const messages::Frame &read = frames[1000], written = test::circle_frame(20'000);
  EXPECT_EQ(read.time_s, 20);
  EXPECT_EQ(read.state.pose.position_m, written.state.pose.position_m);
  EXPECT_EQ(read.state.pose.orientation, written.state.pose.orientation);
  EXPECT_EQ(read.state.ride.specific_force_B_m_s2, written.state.ride.specific_force_B_m_s2);
  EXPECT_EQ(read.state.power_w, written.state.power_w);
  EXPECT_EQ(read.state.mode, messages::Mode::kScript);
  EXPECT_EQ(read.state.wheels[1].sinkage_m, 0.03125);
  EXPECT_EQ(read.state.joints[1].velocity, 5.2);
  EXPECT_EQ(read.rig.legs_m, written.rig.legs_m);
}

RC_GTEST_PROP(Recording, KeepsCommandsAndRoutesBitForBit,
              (const std::array<std::uint64_t, 2>& bits, const std::vector<std::pair<double, double>>& points)) {
  const test::Scratch scratch;
  messages::Route route{{}, {0.1, -1e-300}, false, "walled in"};
  for (const auto& [x, y] : points) route.points_m.emplace_back(x, y);
  const auto [elevation_rad, azimuth_rad] = std::bit_cast<std::array<double, 2>>(bits);
  {
    test::Tape tape(scratch / "run.mcap");
    tape.encoder.encode({3, {cmd::FollowRoute{&route}, messages::Source::kPlanner, 0}}, tape.sink);
    tape.encoder.encode({5, cmd::SetSun{elevation_rad, azimuth_rad}}, tape.sink);
  }
  const Recording recording(scratch / "run.mcap");
  RC_ASSERT(recording.commands().size() == 2U);
  const auto &first = recording.commands()[0], &second = recording.commands()[1];
  RC_ASSERT(first.command.route()->points_m == route.points_m);
  RC_ASSERT(first.command.route()->goal_m == route.goal_m && first.command.route()->reason == route.reason);
  RC_ASSERT(first.command.source == messages::Source::kPlanner && !first.command.route()->reaches_goal);
  RC_ASSERT(second.tick == 5 && second.command.is<cmd::SetSun>());
  RC_ASSERT((std::bit_cast<std::array<std::uint64_t, 2>>(*second.command.as<cmd::SetSun>())) == bits);
}

TEST(Recording, KeepsEveryFlushedChunkWhereverItIsCut) {
  const SmallRecording whole;
  const test::Scratch scratch;
  const auto path = scratch.write("cut.mcap", whole.bytes);
  for (std::size_t size = whole.bytes.size(); size-- > 0;) {
    resize_file(path, size);
    try {
      const Recording recording(path);
      const std::ptrdiff_t flushed = std::ranges::upper_bound(whole.sizes, size) - whole.sizes.begin() - 1;
      ASSERT_EQ(recording.flaw(), "is cut off") << size;
      // A chunk counts without the indexes that follow it.
      ASSERT_THAT(std::ssize(recording.commands()), testing::AnyOf(flushed, flushed + 1)) << size;
    } catch (const core::InputError&) {
      ASSERT_LT(size, whole.sizes.front());
    }
  }
}

RC_GTEST_PROP(Recording, NoticesDamageAndNeverGivesAWrongState, ()) {
  static const SmallRecording whole;
  std::string bytes = whole.bytes;
  const auto anywhere = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, whole.sizes.back()));
  for (int i = *rc::gen::inRange(1, 5); i > 0; --i) bytes[*anywhere] = *rc::gen::arbitrary<char>();
  RC_PRE(bytes != whole.bytes);
  const test::Scratch scratch;
  try {
    const Recording recording(scratch.write("damaged.mcap", bytes));
    RC_ASSERT(!recording.complete());
    for (const messages::Frame& frame : frames_of(recording)) {
      RC_ASSERT(frame.state.pose.position_m ==
                test::circle_frame(std::lround(frame.time_s * 1e3)).state.pose.position_m);
    }
  } catch (const core::InputError& error) {
    RC_ASSERT(std::string(error.what()).find("damaged.mcap") != std::string::npos);
  }
}

// Checksums do not guard against this: the file is sound, and its messages are not.
RC_GTEST_PROP(Recording, StopsAtAMalformedMessage, (const std::vector<std::uint8_t>& noise)) {
  const test::Scratch scratch;
  {
    test::Tape tape(scratch / "run.mcap");
    tape.drive(0, 0);
    std::vector<std::uint8_t> payload = {0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0};
    payload.insert(payload.end(), noise.begin(), noise.end());
    const int topics = static_cast<int>(tape.encoder.topics().size());
    tape.recorder.write({*rc::gen::resize(100, rc::gen::inRange(0, topics)), 0, payload});
  }
  RC_ASSERT(frames_of(Recording(scratch / "run.mcap")).size() == 1U);
}

TEST(Recording, DoesNotUnpackABomb) {
  const test::Scratch scratch;
  test::Tape tape(scratch / "run.mcap");
  tape.encoder.encode_summary(1, std::string(60 << 20, ' '), tape.sink);
  EXPECT_THAT(Recording(scratch / "run.mcap").flaw(), testing::HasSubstr("1000 times"));
}

TEST(Recording, NamesWhatItCannotRead) {
  const test::Scratch scratch;
  const auto opening = [&](const std::string& bytes) {
    return [&, bytes] { Recording{scratch.write("a.mcap", bytes)}; };
  };
  const auto changed = [](const std::string& from, const std::string& to) {
    std::string bytes = SmallRecording().bytes;
    return bytes.replace(bytes.find(from), from.size(), to);
  };
  using namespace std::string_literals;
  EXPECT_THAT([&] { Recording{scratch / "none.mcap"}; }, refuses("none.mcap", "no such file"));
  EXPECT_THAT(opening(""), refuses("a.mcap", "not an MCAP file"));
  EXPECT_THAT(opening("time_s,ax,ay\n0,0,0\n"), refuses("not an MCAP file"));
  EXPECT_THAT(opening(changed("hadley\x0c", "others\x03")), refuses("not as Hadley wrote it"));
  EXPECT_THAT(opening(changed("format\1\0\0\0001"s, "format\1\0\0\0002"s)), refuses("format 2", "update Hadley"));
}

}  // namespace
}  // namespace hadley::ros
