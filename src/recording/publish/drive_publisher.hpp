#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <span>
#include <variant>
#include <vector>

#include "engine/engine.hpp"
#include "publish/description.hpp"
#include "publish/publisher.hpp"
#include "ros/encoder.hpp"
#include "ros/event_log.hpp"
#include "ros/laser_scanner.hpp"
#include "ros/node_encoder.hpp"
#include "ros/sensor_encoder.hpp"

namespace hadley::publish {

// Encodes a drive for its recording and its viewers. Frames and commands are encoded on a thread of its own; scans,
// pictures and maps on the workers that made them.
class DrivePublisher final : public engine::Observer {
 public:
  struct Options {
    Destinations destinations;
    const devices::Hardware* hardware = nullptr;
    std::function<void(const messages::Frame&)> on_frame;  // on the publisher's thread
  };

  // For an engine that has yet to step. Throws an InputError if the recording exists.
  DrivePublisher(const engine::Engine& engine, const Options& options);
  // Makes one, which the engine then owns.
  static DrivePublisher& attach(engine::Engine& engine, const Options& options);

  // Records what another recording holds from before the step at `tick`, and shows `visit` each of its frames.
  void copy_past(const std::filesystem::path& path, messages::Tick tick,
                 const std::function<void(const messages::Frame&)>& visit);
  void start() { publisher_.start(); }
  // From the tick, for the viewers alone. While the run is paused, the last frames go with it.
  void show_timeline(const ros::Timeline& timeline, const messages::RigState& rig) noexcept;
  void show_refusal(const drive::Refusal& refusal) noexcept;
  // From the tick, while the run is paused: any change in the frame's faults or sky.
  void show_world(const messages::Frame& frame) noexcept { publisher_.post(PausedWorld{frame}, false); }
  // The same, for the viewers alone: a state that none of the run's frames shows.
  void show_frame(const messages::Frame& frame) noexcept { publisher_.post(PausedFrame{frame}, false); }

  void on_command(const messages::TimedCommand& command) noexcept override { publisher_.post(command, false); }
  void on_frame(const engine::Sample& sample) noexcept override;
  void on_parking(double time_s, const messages::RigState& rig) noexcept override;
  bool wants_every_tick() const noexcept override { return every_tick_; }
  void on_hazards(int vehicle, messages::Tick tick, const messages::HazardMap& map, bool recorded) override;
  void on_way_home(int vehicle, messages::Tick tick, const messages::SafeReturn& way) override;
  bool has_viewers() const noexcept override { return !outlet_.destinations().viewers.empty(); }
  messages::Tick sent_tick() const noexcept override { return sent_tick_; }
  void close(engine::Summary& summary, double time_s, const realtime::TickTimes& ticks, bool over) override;

  bool wants_scan(int vehicle, messages::Tick tick) const noexcept override;
  bool wants_stereo(int vehicle, messages::Tick tick) const noexcept override;
  bool wants_picture(int vehicle, int camera) const noexcept override;
  double scan_range_m() const noexcept override { return setup_.sensors.lidar.max_range_m; }
  void take(const sensors::Scan& scan) override;
  void take(const sensors::StereoFrame& frame) override;
  void take_picture(const sensors::Picture& picture) override;

 private:
  struct Parking {
    double time_s = 0;
    messages::RigState rig;
  };
  struct Standing {
    ros::Timeline timeline;
    messages::RigState rig;
  };
  struct PausedWorld {
    messages::Frame frame;
  };
  struct PausedFrame {
    messages::Frame frame;
  };
  using Item =
      std::variant<engine::Sample, messages::TimedCommand, Parking, Standing, PausedWorld, PausedFrame, drive::Refusal>;
  // A message that another worker has encoded.
  struct Parcel {
    int topic = 0;
    std::uint64_t time_ns = 0;
    std::vector<std::uint8_t> payload;
    bool recorded = false;
  };

  void send_description(const engine::Engine& engine);
  void send_to_node(const engine::Sample& sample);
  void show_paused(const engine::Sample& sample);
  bool wants_any(std::span<const ros::Stream> streams, int vehicle) const noexcept;
  bool records_turn(ros::TopicPlace place, messages::Tick tick) const noexcept;
  bool wants_turn(ros::TopicPlace place, messages::Tick tick) const noexcept;
  void hand_over(const mcap::Message& message, bool recorded);
  void send_parcels();
  void send(const engine::Sample& sample);
  void send(const messages::TimedCommand& command);
  void send(const Parking& parking);
  void send(const Standing& standing);
  void send(const PausedWorld& world);
  void send(const PausedFrame& paused);
  void send(const drive::Refusal& refusal) const;

  const scenario::Setup& setup_;
  const devices::Hardware* const hardware_;
  const bool every_tick_;
  const std::function<void(const messages::Frame&)> on_frame_;
  const Description description_;

  ros::SensorEncoder scans_;                 // on the sensors' worker
  std::vector<ros::LaserScanner> scanners_;  // likewise; by vehicle
  ros::SensorEncoder pictures_;              // on the cameras'
  ros::Encoder navigation_;                  // on the planners'
  std::mutex parcels_mutex_;
  std::vector<Parcel> parcels_;
  std::atomic<std::size_t> parcel_bytes_ = 0;

  ros::Encoder encoder_;
  ros::SensorEncoder readings_;
  ros::NodeEncoder node_;
  ros::EventLog event_log_;
  std::vector<engine::Sample> last_samples_;
  std::atomic<messages::Tick> sent_tick_ = 0;
  Outlet outlet_;
  const mcap::Sink sink_;
  Publisher<Item> publisher_;
};

// Encodes the state of the rig and of any device, from each of the first vehicle's frames.
void encode_rig_status(ros::Encoder& encoder, const messages::Frame& frame, const devices::Hardware* hardware,
                       const mcap::Sink& sink);

// As engine::run, with a recording. `on_start` is called once its file is open.
engine::Summary run(const scenario::Setup& setup, const std::filesystem::path& recording,
                    const std::function<void()>& on_start = {});

}  // namespace hadley::publish
