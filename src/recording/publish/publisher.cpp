#include "publish/publisher.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace hadley::publish {

Outlet::Outlet(const messages::RunInfo& info, const std::vector<mcap::Topic>& topics, std::vector<bool> recorded,
               Destinations destinations)
    : to_file([this](const mcap::Message& message) {
        if (records(message.topic)) recorder_->write(message);
      }),
      to_viewers([this](const mcap::Message& message) {
        for (Viewer* viewer : destinations_.viewers) viewer->publish(message);
      }),
      to_all([this](const mcap::Message& message) {
        to_file(message);
        to_viewers(message);
      }),
      destinations_(std::move(destinations)),
      recorded_(std::move(recorded)) {
  if (!destinations_.recording.empty()) recorder_.emplace(destinations_.recording, info, topics, destinations_.as_bag);
}

bool Outlet::shows(int topic) const noexcept {
  return std::ranges::any_of(destinations_.viewers, [&](const Viewer* viewer) { return viewer->wants(topic); });
}

void Outlet::flush() {
  if (recorder_) recorder_->flush();
}

void Outlet::close(engine::RunSummary& summary, const std::function<void()>& send_summary) {
  summary.lost_messages = lost_;
  if (lost_ > 0) core::warn(fmt::format("the disk fell behind, and {} messages were not recorded", lost_.load()));
  summary.warnings = core::warnings()->texts();
  send_summary();
  if (!recorder_) return;
  recorder_->finish();
  summary.unwritten = recorder_->failure();
}

}  // namespace hadley::publish
