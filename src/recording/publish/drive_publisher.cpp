#include "publish/drive_publisher.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "core/json.hpp"
#include "devices/hardware.hpp"
#include "publish/recorded_topics.hpp"
#include "ros/player.hpp"
#include "ros/recording.hpp"
#include "ros/stamped.hpp"

namespace hadley::publish {
namespace {

using ros::Stream;

constexpr std::size_t kQueuedItems = 2000;
// Frames are turned away first, since replay needs every command.
constexpr std::size_t kRoomForCommands = 500;
constexpr std::size_t kQueuedParcelBytes = 32 << 20;
constexpr std::array kStereoStreams{Stream::kLeftImage, Stream::kRightImage, Stream::kLeftInfo, Stream::kRightInfo,
                                    Stream::kDepth,     Stream::kDepthInfo,  Stream::kLabels};

std::uint64_t nanoseconds_at(messages::Tick tick) { return ros::nanoseconds(messages::time_at(tick)); }

}  // namespace

void encode_rig_status(ros::Encoder& encoder, const messages::Frame& frame, const devices::Hardware* hardware,
                       const mcap::Sink& sink) {
  const char* fault = hardware != nullptr ? hardware->fault() : nullptr;
  encoder.encode_rig_status(frame, hardware != nullptr ? hardware->activity() : "", fault != nullptr ? fault : "",
                            sink);
}

DrivePublisher::DrivePublisher(const engine::Engine& engine, const Options& options)
    : setup_(engine.setup()),
      hardware_(options.hardware),
      every_tick_(setup_.info.every_tick && !options.destinations.recording.empty()),
      on_frame_(options.on_frame),
      description_(setup_),
      scans_(description_.trees, setup_.sensors),
      pictures_(description_.trees, setup_.sensors),
      navigation_(setup_.info),
      encoder_(setup_.info, description_.trees),
      readings_(description_.trees, setup_.sensors),
      node_(description_.trees, setup_.sensors.settings.odometry.enabled),
      last_samples_(setup_.info.vehicles.size()),
      outlet_(setup_.info, encoder_.topics(), recorded_topics(setup_), options.destinations),
      sink_([this](const mcap::Message& message) {
        outlet_.to_all(message);
        event_log_.add(message);
      }),
      publisher_(
          outlet_, kQueuedItems,
          [this](const Item& item) { std::visit([this](const auto& news) { send(news); }, item); },
          [this](bool flushing) {
            send_parcels();
            if (flushing) event_log_.send(nanoseconds_at(sent_tick_), outlet_.to_viewers);
          }) {
  for (const ros::ScanRules& rules : description_.scan_rules) scanners_.emplace_back(setup_.sensors, rules);
  send_description(engine);
}

DrivePublisher& DrivePublisher::attach(engine::Engine& engine, const Options& options) {
  auto publisher = std::make_unique<DrivePublisher>(engine, options);
  DrivePublisher& attached = *publisher;
  engine.attach(std::move(publisher));
  return attached;
}

void DrivePublisher::copy_past(const std::filesystem::path& path, messages::Tick tick,
                               const std::function<void(const messages::Frame&)>& visit) {
  if (tick == 0 || outlet_.destinations().recording.empty()) return;
  const auto end_ns = nanoseconds_at(tick);
  ros::Player(path).play_to(end_ns, [&](const mcap::Message& message) {
    const auto [stream, vehicle] = ros::place_of(message.topic);
    const bool of_next_step = stream == Stream::kCommand || stream == Stream::kRoute || stream == Stream::kEvent;
    const bool of_end = stream == Stream::kSummary || stream == Stream::kTickTimes;
    const bool described =
        stream == Stream::kScene || stream == Stream::kRobotDescription || stream == Stream::kTfStatic;
    if (described || of_end || message.time_ns + (of_next_step ? 1 : 0) > end_ns) return;
    outlet_.to_file(message);
    event_log_.add(message);
    messages::Frame& frame = last_samples_.at(vehicle).frame;
    if (!ros::update(frame, stream, message) || stream != Stream::kOdom) return;
    frame.vehicle = vehicle;
    frame.tick = messages::tick_at(frame.time_s);
    visit(frame);
  });
}

// It goes to the file at once, ahead of any past, and to the viewers once they are open.
void DrivePublisher::send_description(const engine::Engine& engine) {
  const mcap::Sink sink = [this](const mcap::Message& message) {
    outlet_.to_file(message);
    parcels_.push_back({message.topic, message.time_ns, {message.payload.begin(), message.payload.end()}});
  };
  encoder_.encode_scene(sink);
  std::vector<core::Pose> starts;
  for (int vehicle = 0; vehicle < std::ssize(description_.urdfs); ++vehicle) {
    encoder_.encode_robot(vehicle, description_.urdfs[vehicle], sink);
    starts.push_back(engine.frame(vehicle).state.pose);
  }
  encoder_.encode_fixed_frames(starts, sink);
}

void DrivePublisher::show_timeline(const ros::Timeline& timeline, const messages::RigState& rig) noexcept {
  if (!has_viewers()) return;
  // Unless the run is in real time, a viewer may be waiting for this one.
  const auto posted = [&] { return publisher_.try_post(Standing{timeline, rig}) || outlet_.destinations().paced; };
  realtime::wait_until(posted);
}

void DrivePublisher::show_refusal(const drive::Refusal& refusal) noexcept {
  if (has_viewers()) publisher_.try_post(refusal, kRoomForCommands);
}

void DrivePublisher::on_frame(const engine::Sample& sample) noexcept {
  publisher_.post(sample, sample.last, kRoomForCommands);
}

void DrivePublisher::on_parking(double time_s, const messages::RigState& rig) noexcept {
  publisher_.post(Parking{time_s, rig}, true);
}

void DrivePublisher::on_hazards(int vehicle, messages::Tick tick, const messages::HazardMap& map, bool recorded) {
  navigation_.encode_hazards(vehicle, tick, map, [&](const mcap::Message& message) { hand_over(message, recorded); });
}

void DrivePublisher::on_way_home(int vehicle, messages::Tick tick, const messages::SafeReturn& way) {
  navigation_.encode_safe_return(vehicle, tick, way, [&](const mcap::Message& message) { hand_over(message, true); });
}

// Of the lidar's turns, those that complete a period of lidar.record_hz.
bool DrivePublisher::records_turn(ros::TopicPlace place, messages::Tick tick) const noexcept {
  const sensors::Plan& plan = setup_.sensors;
  const auto periods_by = [&](messages::Tick end) {
    return std::floor(messages::time_at(end) * plan.settings.lidar.record_hz + 1e-9);
  };
  return outlet_.records(ros::index_of(place)) &&
         periods_by(tick) > periods_by(tick - sensors::period_of(plan.lidar.rate_hz));
}

bool DrivePublisher::wants_turn(ros::TopicPlace place, messages::Tick tick) const noexcept {
  return records_turn(place, tick) || outlet_.shows(ros::index_of(place));
}

bool DrivePublisher::wants_scan(int vehicle, messages::Tick tick) const noexcept {
  return wants_turn({Stream::kPoints, vehicle}, tick) || wants_turn({Stream::kScan, vehicle}, tick);
}

bool DrivePublisher::wants_any(std::span<const Stream> streams, int vehicle) const noexcept {
  return std::ranges::any_of(streams, [&](Stream stream) {
    const int topic = ros::index_of({stream, vehicle});
    return outlet_.records(topic) || outlet_.shows(topic);
  });
}

bool DrivePublisher::wants_stereo(int vehicle, messages::Tick /*tick*/) const noexcept {
  return wants_any(kStereoStreams, vehicle);
}

void DrivePublisher::take(const sensors::Scan& scan) {
  const mcap::Sink sink = [&](const mcap::Message& message) {
    hand_over(message, records_turn(ros::place_of(message.topic), scan.tick));
  };
  if (wants_turn({Stream::kPoints, scan.vehicle}, scan.tick)) scans_.encode(scan, sink);
  if (wants_turn({Stream::kScan, scan.vehicle}, scan.tick))
    scans_.encode(scan, scanners_[scan.vehicle].scan_of(scan), sink);
}

void DrivePublisher::take(const sensors::StereoFrame& frame) {
  pictures_.encode(frame, [&](const mcap::Message& message) { hand_over(message, outlet_.records(message.topic)); });
}

bool DrivePublisher::wants_picture(int vehicle, int camera) const noexcept {
  using enum ros::CameraStream;
  const auto its = [&](ros::CameraStream stream) { return ros::stream_of(camera, stream); };
  return wants_any(std::array{its(kInfo), its(kImage), its(kDepth), its(kLabels)}, vehicle);
}

void DrivePublisher::take_picture(const sensors::Picture& picture) {
  pictures_.encode(picture, [&](const mcap::Message& message) { hand_over(message, outlet_.records(message.topic)); });
}

void DrivePublisher::hand_over(const mcap::Message& message, bool recorded) {
  const auto has_room = [&] { return parcel_bytes_ <= kQueuedParcelBytes; };
  if (!outlet_.destinations().paced) {
    realtime::wait_until(has_room);
  } else if (!has_room()) {
    if (recorded) outlet_.count_loss();
    return;
  }
  const std::scoped_lock lock(parcels_mutex_);
  parcel_bytes_ += message.payload.size();
  parcels_.push_back({message.topic, message.time_ns, {message.payload.begin(), message.payload.end()}, recorded});
}

void DrivePublisher::send_parcels() {
  std::vector<Parcel> parcels;
  {
    const std::scoped_lock lock(parcels_mutex_);
    parcels.swap(parcels_);
    parcel_bytes_ = 0;
  }
  for (const Parcel& parcel : parcels) {
    (parcel.recorded ? sink_ : outlet_.to_viewers)({parcel.topic, parcel.time_ns, parcel.payload});
  }
}

void DrivePublisher::send(const engine::Sample& sample) {
  const messages::Frame& frame = sample.frame;
  // Too many for the viewers.
  if (!sample.last && frame.tick % messages::kTicksPerFrame != 0)
    return encoder_.encode_between(frame, outlet_.to_file);
  send_parcels();
  if (on_frame_) on_frame_(frame);
  readings_.encode(frame, sample.imu, sample.odometry, sink_);
  if (setup_.rig) encode_rig_status(encoder_, frame, hardware_, sink_);
  encoder_.encode_changes(frame, {sample.lidar_on, sample.cueing_gain, setup_.scenario.world.delay_s}, sink_);
  encoder_.encode(frame, sample.last, sink_);
  if (sample.last || frame.tick % messages::kTicksPerOdometry == 0) send_to_node(sample);
  last_samples_[frame.vehicle] = sample;
  sent_tick_ = frame.tick;
}

void DrivePublisher::send_to_node(const engine::Sample& sample) {
  const auto wanted = [&](Stream stream) { return outlet_.shows(ros::index_of({stream, sample.frame.vehicle})); };
  if (std::ranges::any_of(ros::NodeEncoder::kStreams, wanted))
    node_.encode(sample.frame, sample.odometry, outlet_.to_viewers);
}

void DrivePublisher::send(const messages::TimedCommand& command) {
  encoder_.encode(command, sink_);
  encoder_.encode_event(command, sink_);
}

void DrivePublisher::send(const Parking& parking) { encoder_.encode_rig(parking.time_s, parking.rig, sink_); }

void DrivePublisher::send(const Standing& standing) {
  send_parcels();
  encoder_.encode_timeline(standing.timeline, outlet_.to_viewers);
  if (standing.timeline.state != ros::Timeline::State::kPaused) return;
  const messages::Frame still{.time_s = standing.timeline.time_s, .rig = standing.rig};
  if (setup_.rig) encode_rig_status(encoder_, still, hardware_, outlet_.to_viewers);
  for (engine::Sample& sample : last_samples_) {
    sample.frame.rig = standing.rig;
    show_paused(sample);
  }
}

void DrivePublisher::send(const PausedWorld& world) { encoder_.encode_world(world.frame, sink_); }

void DrivePublisher::send(const PausedFrame& paused) {
  send_parcels();
  engine::Sample& sample = last_samples_[paused.frame.vehicle];
  sample.frame = paused.frame;
  show_paused(sample);
}

void DrivePublisher::show_paused(const engine::Sample& sample) {
  encoder_.encode(sample.frame, true, outlet_.to_viewers);
  send_to_node(sample);
}

void DrivePublisher::send(const drive::Refusal& refusal) const {
  for (Viewer* viewer : outlet_.destinations().viewers) viewer->refuse(refusal.command, refusal.reason);
}

void DrivePublisher::close(engine::Summary& summary, double time_s, const realtime::TickTimes& ticks, bool over) {
  publisher_.stop();
  encoder_.encode_tick_times(time_s, ticks.histogram(), sink_);
  outlet_.close(summary, [&] {
    encoder_.encode_summary(time_s, core::json_text(to_json(summary)), over ? sink_ : outlet_.to_file);
  });
}

engine::Summary run(const scenario::Setup& setup, const std::filesystem::path& recording,
                    const std::function<void()>& on_start) {
  const auto engine = std::make_unique<engine::Engine>(setup);
  DrivePublisher::attach(*engine, {{recording}}).start();
  if (on_start) on_start();
  return engine::run(*engine);
}

}  // namespace hadley::publish
