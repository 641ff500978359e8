#include <future>
#include <mutex>
#include <thread>
#include <utility>

#include <gmock/gmock.h>

#include "publish/replay.hpp"
#include "realtime/clock.hpp"
#include "ros/topics.hpp"
#include "session/session.hpp"
#include "support/files.hpp"

namespace hadley::session {
namespace {

using ros::Stream;

// A person at the other end of the link, who waits for what they are shown.
class Viewer final : public Link {
 public:
  void open(CommandSink sink) override {
    sink_ = std::move(sink);
    open_ = true;
  }
  void publish(const mcap::Message& message) override {
    const std::scoped_lock lock(mutex_);
    const auto [stream, vehicle] = ros::place_of(message.topic);
    if (vehicle == 0) ros::update(frame_, stream, message);
    if (stream == Stream::kTimeline) timeline_.assign(message.payload.begin(), message.payload.end());
  }
  bool watched() const noexcept override { return true; }
  bool wants(int) const noexcept override { return false; }
  void close() override {
    const std::scoped_lock lock(sink_mutex_);
    sink_ = nullptr;
  }

  void give(const messages::Command& command) {
    while (!open_) realtime::sleep_briefly();
    const std::scoped_lock lock(sink_mutex_);
    if (sink_) sink_(command);
  }
  messages::Frame await(std::string_view state, const std::function<bool(const messages::Frame&)>& wanted) {
    for (int turn = 0; turn < 24'000; ++turn, std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      const std::scoped_lock lock(mutex_);
      if (timeline_.find(state) != std::string::npos && wanted(frame_)) return frame_;
    }
    ADD_FAILURE() << "never saw it " << state;
    return {};
  }
  messages::Frame await(std::string_view state, double time_s) {
    return await(state, [&](const messages::Frame& frame) { return std::abs(frame.time_s - time_s) < 1e-6; });
  }

 private:
  CommandSink sink_;
  std::atomic<bool> open_ = false;
  std::mutex mutex_, sink_mutex_;
  messages::Frame frame_;
  std::string timeline_;
};

const std::vector<std::string> kEventfulRide{
    "duration_s=24", "motion.algorithm=washout", "driver.kind=script",
    "driver.script=[[0, 1.5, 0.3], [12, -1.5, 0.3], [22.5, 1, 0]]",
    R"(events=[{time_s=4, do="fail_motor", wheel="rear_left_wheel"}, {time_s=22, do="lock_wheel", wheel="all"},
               {time_s=23, do="repair"}])"};

TEST(Rewind, TakingOverAndGivingTheSameCommandsGivesTheSameBits) {
  // The script backs over its own ruts.
  for (const auto& [name, overrides] :
       {std::pair("bumps", kEventfulRide), {"mare", {"duration_s=24", "motion.algorithm=predictive"}}}) {
    const test::Scratch scratch;
    scenario::Scenario scenario = scenario::load(name, overrides);
    const scenario::Setup setup = scenario::set_up(scenario);
    scenario.motion.algorithm = cueing::AlgorithmKind::kOff;
    const engine::Summary first = run(scenario::set_up(scenario), {.recording = scratch / "first.mcap"});

    Viewer viewer;
    const Options options{
        .paced = true, .recording = scratch / "run.mcap", .played = scratch / "first.mcap", .links = {&viewer}};
    auto watched = std::async(std::launch::async, [&] { return watch(setup, options); });
    for (const double time_s : {15.0, 3.0, 21.54}) {
      viewer.give(cmd::Seek{time_s});
      viewer.await("still", time_s);
    }
    viewer.give(cmd::TakeOver{});
    const std::optional<engine::Summary> second = watched.get();
    ASSERT_TRUE(second);
    EXPECT_EQ(second->state_hash, first.state_hash) << name;

    const ros::Recording recording(scratch / "run.mcap");
    EXPECT_FALSE(publish::replay(recording).parts_at_s);
    messages::Tick next = 0;
    recording.for_each_frame([&](const messages::Frame& frame) {
      if (frame.tick % 20 == 0) {
        EXPECT_EQ(frame.tick, std::exchange(next, frame.tick + 20)) << "one unbroken past";
      }
    });
    EXPECT_EQ(next, 24'020);
  }
}

TEST(Rewind, APausedDriveIsSteppedByTicksAndResetToItsFirstBits) {
  const test::Scratch scratch;
  const scenario::Setup setup = scenario::set_up(scenario::load("flat", {"duration_s=1", "motion.algorithm=off"}));
  Viewer viewer;
  const Options options{.recording = scratch / "run.mcap", .links = {&viewer}, .paused = true};
  auto driven = std::async(std::launch::async, [&] { return run(setup, options); });
  viewer.give(cmd::Step{3});
  viewer.await("paused", 0.003);
  viewer.give(cmd::Place{5, 7, 0});
  viewer.await("paused",
               [](const auto& frame) { return frame.time_s == 0.003 && frame.state.pose.position_m.y() == 7; });
  viewer.give(cmd::Step{204});
  viewer.await("paused", 0.207);
  viewer.give(cmd::Reset{});
  viewer.await("paused", 0);
  viewer.give(cmd::Resume{});
  EXPECT_EQ(driven.get().state_hash, run(setup).state_hash);
  EXPECT_FALSE(publish::replay(ros::Recording(scratch / "take-1.mcap")).parts_at_s);
}

TEST(Rewind, ALiveDriveIsPausedRewoundAndDrivenOnWithTheRigAtNeutralBetween) {
  const test::Scratch scratch;
  const scenario::Setup setup =
      scenario::set_up(scenario::load("flat", {"terrain.slope_deg=8", "motion.algorithm=washout"}));
  Viewer viewer;
  std::atomic<bool> stop = false;
  auto driven = std::async(std::launch::async, [&] {
    return run(setup, {.paced = true, .recording = scratch / "run.mcap", .links = {&viewer}, .stop = &stop});
  });
  viewer.await("live", [](const auto& frame) { return frame.time_s > 1.2 && frame.rig.leg_use > 0.1; });
  viewer.give(cmd::Pause{});
  const double paused_s = viewer.await("paused", [](const auto& frame) { return frame.rig.at_rest; }).time_s;
  viewer.give(cmd::Advance{0.1});
  viewer.await("paused", paused_s + 0.1);

  viewer.give(cmd::Seek{0.5});
  viewer.await("still", 0.5);
  viewer.give(cmd::TakeOver{});
  viewer.await("live", [](const auto& frame) { return frame.time_s > 0.5; });
  viewer.give(cmd::LockWheel{cmd::kAllWheels});
  viewer.await("live", [](const auto& frame) { return frame.time_s > 1 && frame.rig.leg_use > 0.1; });
  stop = true;
  const engine::Summary summary = driven.get();
  EXPECT_TRUE(summary.final.faults.locks.any());

  const publish::Replayed earlier = publish::replay(ros::Recording(scratch / "take-1.mcap"));
  EXPECT_NEAR(earlier.sim_s, paused_s + 0.1, 0.002);
  EXPECT_FALSE(earlier.parts_at_s);
  const publish::Replayed last = publish::replay(ros::Recording(scratch / "run.mcap"));
  EXPECT_EQ(last.state_hash, summary.state_hash);
  EXPECT_FALSE(last.parts_at_s);
}

TEST(Rewind, GoingBackToLiveLosesNothingThatWasGivenInThePauseAndIsNoTakeOver) {
  const test::Scratch scratch;
  const scenario::Setup setup = scenario::set_up(scenario::load("flat", {"motion.algorithm=off"}));
  Viewer viewer;
  std::atomic<bool> stop = false;
  auto driven = std::async(std::launch::async, [&] {
    return run(setup, {.paced = true, .recording = scratch / "run.mcap", .links = {&viewer}, .stop = &stop});
  });
  viewer.await("live", [](const auto& frame) { return frame.time_s > 0.3; });
  viewer.give(cmd::Pause{});
  const double paused_s = viewer.await("paused", [](const auto&) { return true; }).time_s;
  viewer.give(cmd::Mark{});
  viewer.give(cmd::FailMotor{1});
  viewer.give(cmd::Seek{0.1});
  viewer.await("still", 0.1);
  viewer.give(cmd::Seek{1e7});
  viewer.give(cmd::TakeOver{});
  viewer.await("live", [&](const auto& frame) { return frame.time_s > paused_s + 0.2; });
  stop = true;
  const engine::Summary summary = driven.get();
  EXPECT_TRUE(summary.final.faults.motors[1]);

  const ros::Recording recording(scratch / "run.mcap");
  std::vector<std::string> events;
  for (const ros::Event& event : recording.events()) events.push_back(event.name);
  EXPECT_THAT(events, ::testing::ElementsAre("mark", "fail_motor"));
  EXPECT_EQ(publish::replay(recording).state_hash, summary.state_hash);
  EXPECT_FALSE(exists(scratch / "take-1.mcap"));
}

TEST(Rewind, AtTheEndOfAReplayTheRigEasesToNeutral) {
  const test::Scratch scratch;
  const scenario::Setup setup =
      scenario::set_up(scenario::load("flat", {"duration_s=1", "terrain.slope_deg=8", "motion.algorithm=washout"}));
  run(setup, {.recording = scratch / "first.mcap"});
  Viewer viewer;
  std::atomic<bool> stop = false;
  const Options options{.paced = true, .played = scratch / "first.mcap", .links = {&viewer}, .stop = &stop};
  auto watched = std::async(std::launch::async, [&] { return watch(setup, options); });
  viewer.await("", [](const auto& frame) { return !frame.rig.at_rest; });
  viewer.await("still", [](const auto& frame) { return frame.rig.at_rest; });
  stop = true;
  EXPECT_FALSE(watched.get());
}

}  // namespace
}  // namespace hadley::session
