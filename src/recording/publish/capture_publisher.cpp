#include "publish/capture_publisher.hpp"

#include "core/json.hpp"

namespace hadley::publish {
namespace {

constexpr std::size_t kQueuedCaptureItems = 4000;
// By simulated time too, since a whole capture takes less wall time than lies between two flushes.
constexpr messages::Tick kTicksPerCaptureFlush = 500;

}  // namespace

CapturePublisher::CapturePublisher(const messages::RunInfo& info, const Destinations& destinations)
    : topics_(ros::CaptureEncoder::topics()),
      outlet_(info, topics_, std::vector(topics_.size(), true), destinations),
      encoder_(info, outlet_.to_all),
      publisher_(outlet_, kQueuedCaptureItems, [this](const Item& item) { encode(item); }) {}

void CapturePublisher::start() {
  encoder_.encode_scene();
  publisher_.start();
}

void CapturePublisher::encode(const Item& item) {
  if (const auto* timed = std::get_if<TimedReading>(&item)) encoder_.encode(timed->tick, timed->reading);
  if (const auto* command = std::get_if<messages::TimedCommand>(&item)) encoder_.encode(*command);
  if (const auto* sample = std::get_if<Sample>(&item)) {
    encoder_.encode(sample->frame, sample->state, sample->last);
    if (sample->last || sample->frame.tick % kTicksPerCaptureFlush == 0) outlet_.flush();
  }
}

void CapturePublisher::close(CaptureSummary& summary) {
  publisher_.stop();
  outlet_.close(summary, [&] { encoder_.encode_summary(summary.sim_s, core::json_text(to_json(summary))); });
}

}  // namespace hadley::publish
