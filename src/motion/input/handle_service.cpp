#include "input/handle_service.hpp"

#include <condition_variable>
#include <utility>

#include <fmt/format.h>

#include "core/log.hpp"
#include "realtime/clock.hpp"

namespace hadley::input {
namespace {

constexpr double kSurveyEvery_s = 0.1, kLookForDevicesEvery_s = 0.1;

// `work` returns the time until its next turn. A failure ends that thread, and not the drive.
std::jthread repeating(const char* name, std::function<double()> work) {
  return std::jthread([name, work = std::move(work), warnings = core::warnings()](const std::stop_token& stop) {
    const core::WarningScope scope(warnings);
    realtime::prepare_thread(name, realtime::Urgency::kOrdinary);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    try {
      for (std::condition_variable_any never; !stop.stop_requested();) {
        never.wait_for(lock, stop, std::chrono::duration<double>(work()), [] { return false; });
      }
    } catch (const std::exception& error) {
      core::warn(fmt::format("{} has stopped: {}", name, error.what()));
    }
  });
}

}  // namespace

HandleService::HandleService(const terrain::Terrain& terrain, HandleController::Options options,
                             std::function<void(const HandleController::Status&)> show)
    : handles_(terrain, std::move(options)) {
  stepper_ = repeating("hadley-handle", [this] {
    return handles_.step(realtime::steady_time_s()) ? HandleController::kStep_s : kLookForDevicesEvery_s;
  });
  surveyor_ = repeating("hadley-sectors", [this, show = std::move(show)] {
    if (handles_.survey(realtime::steady_time_s())) show(handles_.status());
    return kSurveyEvery_s;
  });
}

}  // namespace hadley::input
