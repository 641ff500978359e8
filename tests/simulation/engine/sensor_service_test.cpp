#include "engine/sensor_service.hpp"

#include <atomic>
#include <map>

#include "publish/drive_publisher.hpp"
#include "ros/recording.hpp"
#include "sensors/fixtures.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

using messages::Tick;

struct Notebook : Listener {
  bool wants_scan(int, Tick tick) const noexcept override { return tick % every == 0; }
  bool wants_stereo(int, Tick) const noexcept override { return false; }
  void take(const Scan& scan) override {
    ticks.push_back(scan.tick);
    last = scan.tick;
    while (stalled) realtime::sleep_briefly();
  }
  void take(const StereoFrame&) override { ADD_FAILURE() << "not wanted"; }

  Tick every = 100;
  std::vector<Tick> ticks;
  std::atomic<Tick> last = -1;
  std::atomic<bool> stalled = false;
};

// A service that follows a parked rover.
struct Served {
  explicit Served(bool paced) : service(outing.setup.sensors, {realtime::Threading::kBackground, paced}) {
    service.listen(notebook);
  }

  void run_to(Tick last) {
    for (; tick <= last; ++tick) {
      service.follow(tick, outing.simulation.state(), outing.simulation.ruts());
      while (!service.ready()) realtime::sleep_briefly();
    }
  }

  Outing outing{"flat", {"lidar.enabled=true", "stereo.enabled=true"}};
  Notebook notebook;
  engine::SensorService service;
  Tick tick = 0;
};

TEST(SensorService, HeadlessDeliversWhatIsWantedAtFixedTicks) {
  Served served(false);
  served.notebook.every = 300;
  for (Tick tick = 0; tick <= 1000; ++tick) {
    served.run_to(tick);
    ASSERT_EQ(served.service.delivered(), std::max<Tick>(0, tick - 100));
    ASSERT_GE(served.notebook.last, served.service.delivered() / 300 * 300);
  }
  EXPECT_EQ(served.notebook.ticks, (std::vector<Tick>{0, 300, 600, 900}));
  EXPECT_EQ(served.service.counts().scans, 4);
  EXPECT_EQ(served.service.counts().stereo_pairs, 0);
}

TEST(SensorService, InRealTimeDropsAndCountsLateFramesAndNeverHoldsUpTheTick) {
  Served served(true);
  served.run_to(0);
  served.notebook.stalled = true;
  served.run_to(100);
  while (served.notebook.last != 100) realtime::sleep_briefly();
  served.run_to(1050);
  EXPECT_EQ(served.service.delivered(), 99);
  served.notebook.stalled = false;
  served.service.wait();
  EXPECT_EQ(served.notebook.ticks, (std::vector<Tick>{0, 100, 1000}));
  EXPECT_EQ(served.service.counts().dropped_scans, 8);

  // Long enough to fill the queue.
  served.notebook.stalled = true;
  served.run_to(100'000);
  served.notebook.stalled = false;
  served.service.wait();
  EXPECT_EQ(served.service.counts().scans + served.service.counts().dropped_scans, 1001);
}

TEST(SensorService, InRealTimeAScanNeverWaitsForACamera) {
  struct SlowViewer : Notebook {
    bool wants_scan(int, Tick) const noexcept override { return false; }
    bool wants_stereo(int, Tick tick) const noexcept override { return tick > 0; }
    using Notebook::take;
    void take(const StereoFrame& frame) override {
      for (last = frame.tick; stalled;) realtime::sleep_briefly();
    }
  } viewer;
  Served served(true);
  served.service.listen(viewer);
  viewer.stalled = true;
  served.run_to(1000);
  while (viewer.last != 1000) realtime::sleep_briefly();
  for (Tick tick = 1100; tick <= 1500; tick += 100) {
    served.run_to(tick);
    while (served.notebook.last != tick) realtime::sleep_briefly();
  }
  EXPECT_EQ(served.service.counts().stereo_pairs, 0);
  viewer.stalled = false;
  served.service.wait();
  EXPECT_EQ(served.service.counts().stereo_pairs, 1);
}

TEST(SensorService, ALidarThatIsSwitchedOnDeliversOnlyWholeTurns) {
  Served served(false);
  served.run_to(150);
  served.service.apply(cmd::LidarOff{}, 150);
  served.run_to(450);
  EXPECT_FALSE(served.service.lidar_on(0));
  served.service.apply(cmd::LidarOn{}, 450);
  served.run_to(700);
  served.service.wait();
  EXPECT_EQ(served.notebook.ticks, (std::vector<Tick>{0, 100, 600, 700}));
}

TEST(SensorService, RecordsWithoutChangingTheRunAndCastsNothingForNobody) {
  const test::Scratch scratch;
  const auto setup = quiet_setup("flat", {"duration_s=2", "lidar.enabled=true", "lidar.record_hz=2",
                                          "stereo.enabled=true", "stereo.width=64", "stereo.height=48"});
  const engine::Summary recorded = publish::run(setup, scratch / "run.mcap");
  const engine::Summary unrecorded = engine::run(setup);
  EXPECT_EQ(recorded.state_hash, engine::run(quiet_setup("flat", {"duration_s=2"})).state_hash);
  EXPECT_EQ(unrecorded.sensors.scans + unrecorded.sensors.stereo_pairs, 0);

  std::map<std::string, int> counts;
  ros::Recording(scratch / "run.mcap").for_each_message([&](const auto& topic, const auto&) { ++counts[topic.name]; });
  EXPECT_EQ(counts["/points"], 5);
  EXPECT_EQ(recorded.sensors.scans, 5);
  for (const char* topic : {"left/image_rect", "right/image_rect", "left/camera_info", "depth", "labels"}) {
    EXPECT_EQ(counts[fmt::format("/stereo/{}", topic)], 3) << topic;
  }
  EXPECT_EQ(counts["/imu/data_raw"], 201);
  EXPECT_EQ(counts["/wheel/odom"], 101);
}

}  // namespace
}  // namespace hadley::sensors
