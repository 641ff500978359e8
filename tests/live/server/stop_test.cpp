// Each stop, from each source, in each world and state, behind queues that are full.
#include <array>
#include <future>
#include <map>
#include <mutex>
#include <random>

#include <gmock/gmock.h>

#include "core/log.hpp"
#include "realtime/clock.hpp"
#include "ros/capture.hpp"
#include "ros/topics.hpp"
#include "server/peer.hpp"
#include "server/server.hpp"
#include "session/capture_run.hpp"
#include "session/session.hpp"
#include "support/files.hpp"
#include "support/tick_hook.hpp"

namespace hadley::server {
namespace {

using messages::Command;

bool comes_true(const std::function<bool()>& condition) {
  for (int turn = 0; turn < 30'000 && !condition(); ++turn) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return condition();
}

// Who stops it. The host is this computer's microphone and handles.
struct Stopper {
  const char* name;
  const char* target;  // of its socket; null for the host
  bool may_drive;
};
constexpr std::array<Stopper, 4> kStoppers{{{"the host", nullptr, true},
                                            {"a driver", "/", true},
                                            {"an operator", "/?delay=none", true},
                                            {"a watcher", "/?watch", false}}};

// A live link that notes what it shows.
class NotingServer final : public Server {
 public:
  NotingServer(const std::shared_ptr<const Listener>& listener, const messages::RunInfo& info,
               std::vector<mcap::Topic> topics, const terrain::Terrain* terrain)
      : Server(listener, info, topics, terrain), port_(listener->port()), topics_(std::move(topics)) {}

  void publish(const mcap::Message& message) override {
    if (on_publish) on_publish(message);
    const std::scoped_lock lock(mutex_);
    shown_[topics_[message.topic].name] = {message.time_ns, {message.payload.begin(), message.payload.end()}};
  }
  bool watched() const noexcept override { return true; }

  bool shows(const std::string& topic, std::string_view word) {
    const std::scoped_lock lock(mutex_);
    return shown_[topic].second.find(word) != std::string::npos;
  }
  std::uint64_t time_ns(const std::string& topic) {
    const std::scoped_lock lock(mutex_);
    return shown_[topic].first;
  }
  bool rover_is_braked() {
    const std::scoped_lock lock(mutex_);
    const std::string& twist = shown_["/cmd_vel"].second;
    return !twist.empty() && test::number_in<double>(twist, 4) == 0;
  }

  // Both return once the server has passed it on.
  void flood(std::mt19937& random) {
    constexpr std::array<Command, 6> kNoise{cmd::Mark{},        cmd::HeadlightsOn{}, cmd::RigEngage{},
                                            cmd::AutopilotOn{}, cmd::StartRover{},   cmd::PowerOn{}};
    for (int i = 0; i < 2000; ++i) command(kNoise[random() % kNoise.size()]);
    send(kStoppers[0], cmd::Mark{});
  }
  void send(const Stopper& stopper, const Command& given) {
    if (stopper.target == nullptr) command(given);
    test::Peer peer(port_);
    peer.upgrade("Host: localhost\r\n", "foxglove.sdk.v1", stopper.target != nullptr ? stopper.target : "/");
    peer.send(test::Peer::kText,
              R"({"op": "advertise", "channels": [{"id": 1, "topic": "/hadley/command", "encoding": "json"}]})");
    if (stopper.target != nullptr) {
      peer.send(test::Peer::kBinary,
                test::little_endian(std::uint8_t{1}, 1U) + fmt::format(R"({{"name": "{}"}})", given.name()));
    }
    peer.send(test::Peer::kText, R"({"op": "settle"})");
    while (peer.receive().payload.find("'settle'") == std::string::npos) {
    }
  }

  mcap::Sink on_publish;

 private:
  int port_;
  std::vector<mcap::Topic> topics_;
  std::mutex mutex_;
  std::map<std::string, std::pair<std::uint64_t, std::string>> shown_;
};

enum class Situation { kLive, kDelayed, kPaused, kPlayback };

// A drive in real time, on autopilot and with the rig running, whose tick can be held up.
class StoppableDrive {
 public:
  StoppableDrive(const scenario::Setup& setup, Situation situation, const std::filesystem::path& played)
      : server(std::make_shared<Listener>(0), setup.info, ros::topics_of(setup.info), setup.plan.terrain.get()) {
    server.set_delay(situation == Situation::kDelayed ? 0.05 : 0);
    options_ = {.paced = true, .played = played, .links = {&hook_, &server}, .stop = &over_};
    // A playback has no tick, and publishes from the thread that takes the commands.
    if (situation == Situation::kPlayback) server.on_publish = [this](const mcap::Message&) { hook_.in_tick(); };
    running_ = std::async(std::launch::async, [this, &setup, situation] {
      const core::WarningScope of_this_drive;
      return situation == Situation::kPlayback ? session::watch(setup, options_) : session::run(setup, options_);
    });
  }
  ~StoppableDrive() {
    if (running_.valid()) finish();
  }
  std::optional<engine::Summary> finish() {
    hang = false;
    over_ = true;
    return running_.get();
  }

  NotingServer server;
  std::atomic<bool> hang = false, hung = false;

 private:
  test::TickHook hook_{[this] {
    for (; hang; realtime::sleep_briefly()) hung = true;
  }};
  std::atomic<bool> over_ = false;
  session::Options options_;
  std::future<std::optional<engine::Summary>> running_;
};

void expect_to_stop(StoppableDrive& drive, Situation situation, const Stopper& stopper, const Command& stop,
                    std::mt19937& random) {
  NotingServer& server = drive.server;
  ASSERT_TRUE(comes_true([&] { return server.time_ns("/cmd_vel") > 0 && !server.rover_is_braked(); }));
  if (situation == Situation::kPaused) {
    server.send(kStoppers[1], cmd::Pause{});
    ASSERT_TRUE(comes_true([&] { return server.shows("/hadley/timeline", "paused"); }));
    server.flood(random);
  }
  drive.hang = true;
  ASSERT_TRUE(comes_true([&] { return drive.hung.load(); }));
  server.flood(random);
  server.send(stopper, stop);
  drive.hang = false;

  if (stop.has(cmd::kStopsHardware)) {
    ASSERT_TRUE(comes_true([&] { return server.shows("/hadley/rig", "stopped"); }));
  }
  if (situation == Situation::kPaused) {
    ASSERT_TRUE(comes_true([&] {
      server.send(kStoppers[1], cmd::Resume{});
      return server.shows("/hadley/timeline", "live");
    }));
  }
  if (situation == Situation::kPlayback) {
    if (stop.is<cmd::EmergencyStop>()) {
      EXPECT_TRUE(comes_true([&] { return server.shows("/hadley/timeline", "still"); }));
    }
    EXPECT_TRUE(server.shows("/hadley/rig", "stopped"));
    return;
  }
  if (!stop.is<cmd::RigStop>()) {
    ASSERT_TRUE(comes_true([&] { return server.rover_is_braked(); }));
  }

  // Neither what waited in a queue or a delay, nor the same again, undoes it.
  if (stop.has(cmd::kStopsHardware)) server.flood(random);
  const std::uint64_t later_ns = server.time_ns("/odom") + 120'000'000;
  ASSERT_TRUE(comes_true([&] { return server.time_ns("/odom") > later_ns; }));
  EXPECT_EQ(server.shows("/hadley/rig", "stopped"), stop.has(cmd::kStopsHardware));
  // The flood engages the autopilot afresh, so a rover that may drive on first waits for its planner.
  EXPECT_TRUE(stop.is<cmd::RigStop>() ? comes_true([&] { return !server.rover_is_braked(); })
                                      : server.rover_is_braked());
  const engine::Summary summary = *drive.finish();
  if (situation != Situation::kDelayed) {
    EXPECT_GT(summary.lost_commands, 1000);
    EXPECT_THAT(summary.warnings, testing::Contains(testing::HasSubstr("found the queue full")));
  }
}

class EveryStop : public testing::TestWithParam<Situation> {};

TEST_P(EveryStop, FromEverySourceGetsPastFullQueuesAndHolds) {
  const test::Scratch scratch;
  const scenario::Setup setup =
      scenario::set_up(scenario::load("flat", {"duration_s=120", "driver.kind=autopilot", "driver.goal_m=[20,0]",
                                               "driver.speed_m_s=0.2", "motion.algorithm=washout"}));
  if (GetParam() == Situation::kPlayback) session::run(setup, {.recording = scratch / "run.mcap"});
  std::mt19937 random(static_cast<unsigned>(GetParam()));
  for (const Stopper& stopper : kStoppers) {
    for (const Command& stop : std::vector<Command>{cmd::EmergencyStop{}, cmd::RigStop{}, cmd::StopRover{},
                                                    cmd::PowerOff{}, cmd::AutopilotOff{}}) {
      if (!stop.has(cmd::kStopsHardware) && (!stopper.may_drive || GetParam() == Situation::kPlayback)) continue;
      // An operator's ordinary command may overtake the driver's, which then stand.
      if (!stop.has(cmd::kStopsHardware) && GetParam() == Situation::kDelayed && &stopper == &kStoppers[2]) continue;
      SCOPED_TRACE(fmt::format("{} from {}", stop.name(), stopper.name));
      StoppableDrive drive(setup, GetParam(), scratch / "run.mcap");
      expect_to_stop(drive, GetParam(), stopper, stop, random);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Drives, EveryStop,
                         testing::Values(Situation::kLive, Situation::kDelayed, Situation::kPaused,
                                         Situation::kPlayback));

TEST(CaptureStop, EitherStopFromEverySourceHoldsTheTableUntilAPersonReleasesIt) {
  const capture::Settings settings = [] {
    core::Document document = core::Document::parse("case = 1", "capture");
    return core::read<capture::Settings>(document);
  }();
  const messages::RunInfo info = publish::describe_capture(settings);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): so that it repeats
  for (const Stopper& stopper : kStoppers) {
    for (const Command& stop : std::vector<Command>{cmd::EmergencyStop{}, cmd::RigStop{}}) {
      SCOPED_TRACE(fmt::format("{} from {}", stop.name(), stopper.name));
      NotingServer server(std::make_shared<Listener>(0), info, ros::CaptureEncoder::topics(), nullptr);
      // While the publisher is held up here, the tick runs on for under 4 s, into the approach, and then waits for it.
      bool sent = false;
      server.on_publish = [&](const mcap::Message& message) {
        if (message.time_ns == 0 || std::exchange(sent, true)) return;
        server.flood(random);
        server.send(stopper, stop);
      };
      int releases = 0;
      const publish::CaptureSummary summary = session::run_capture(
          settings, {.session = {.links = {&server}}, .loopback = true, .await_release = [&] { ++releases; }});
      EXPECT_EQ(summary.final.outcome, capture::Outcome::kStopped);
      ASSERT_TRUE(summary.table->stopped_at_s);
      EXPECT_LT(*summary.table->stopped_at_s, messages::time_at(summary.final.tick) + 0.1);
      EXPECT_LT(*summary.table->stopped_at_s, 4.5);
      EXPECT_EQ(releases, 1);
    }
  }
}

}  // namespace
}  // namespace hadley::server
