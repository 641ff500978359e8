#include "session/publisher.hpp"

#include <utility>

namespace hadley::session {
namespace {

constexpr std::size_t kQueuedFrames = 1500;
constexpr std::size_t kQueuedItems = 2000;
constexpr std::size_t kQueuedParcelBytes = 32 << 20;
// Polled, because waking a thread would cost the tick a system call.
constexpr std::chrono::milliseconds kPollEvery(4);
constexpr std::chrono::milliseconds kFlushEvery(500);

}  // namespace

Publisher::Publisher(const messages::RunInfo& info, const std::filesystem::path& recording, Link* link)
    : encoder_(info), items_(kQueuedItems), link_(link) {
  if (!recording.empty()) recorder_.emplace(recording, info, encoder_.topics());
  sink_ = [this, link](const recording::Message& message) {
    if (recorder_) recorder_->write(message);
    if (link != nullptr) link->publish(message);
  };
  // Touch the queue's pages now, rather than fault them in during ticks.
  while (items_.try_enqueue(Sample{})) {
  }
  while (items_.pop()) {
  }
}

void Publisher::start() {
  encoder_.encode_scene(sink_);
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

bool Publisher::try_post(const Sample& sample) noexcept {
  return items_.size_approx() < kQueuedFrames && items_.try_enqueue(sample);
}

bool Publisher::hand_over(const recording::Message& message, bool recorded) {
  const std::scoped_lock lock(parcels_mutex_);
  if (parcel_bytes_ > kQueuedParcelBytes) return false;
  parcel_bytes_ += message.payload.size();
  parcels_.push_back({message.topic, message.time_ns, {message.payload.begin(), message.payload.end()}, recorded});
  return true;
}

void Publisher::send_parcels() {
  std::vector<Parcel> parcels;
  {
    const std::scoped_lock lock(parcels_mutex_);
    parcels.swap(parcels_);
    parcel_bytes_ = 0;
  }
  for (const Parcel& parcel : parcels) {
    const recording::Message message{parcel.topic, parcel.time_ns, parcel.payload};
    if (recorder_ && parcel.recorded) recorder_->write(message);
    if (link_ != nullptr) link_->publish(message);
  }
}

void Publisher::run(const std::stop_token& stop) {
  prepare_thread("hadley-publish", false);
  while (!stop.stop_requested()) {
    drain();
    send_parcels();
    std::this_thread::sleep_for(kPollEvery);
  }
}

void Publisher::drain() {
  for (const auto* item = items_.peek(); item != nullptr; items_.pop(), item = items_.peek()) {
    const auto* sample = std::get_if<Sample>(item);
    if (sample != nullptr && !sample->last && sample->frame.tick % messages::kTicksPerFrame != 0) {
      // Too many for the live link.
      if (recorder_) encoder_.encode_between(sample->frame, [this](const auto& message) { recorder_->write(message); });
    } else if (sample != nullptr) {
      for (const FrameEncoder& encode : frame_encoders_) encode(sample->frame, sink_);
      console_.encode(sample->frame, sample->switches, sink_);
      encoder_.encode(sample->frame, sample->last, sink_);
      sent_tick_ = sample->frame.tick;
      send_parcels();
    }
    if (const auto* command = std::get_if<messages::TimedCommand>(item)) encoder_.encode(*command, sink_);
    if (const auto* parking = std::get_if<RigSample>(item)) encoder_.encode_rig(parking->time_s, parking->rig, sink_);
    if (recorder_ && Clock::now() - flushed_ > kFlushEvery) {
      recorder_->flush();
      flushed_ = Clock::now();
    }
  }
}

void Publisher::finish(double time_s, std::string_view summary_json) {
  thread_ = {};
  drain();
  send_parcels();
  encoder_.encode_summary(time_s, summary_json, sink_);
  if (recorder_) recorder_->finish();
}

}  // namespace hadley::session
