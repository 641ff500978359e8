#include "dataset/dataset.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "dataset/coco.hpp"
#include "dataset/folder.hpp"
#include "dataset/place.hpp"
#include "dataset/record.hpp"
#include "realtime/thread_pool.hpp"

namespace hadley::dataset {
namespace {

constexpr std::int64_t kDefaultSamples = 4;

// One rover that waits to be driven, with the best pictures that its cameras can take.
scenario::Setup set_up_for_pictures(scenario::Scenario scenario) {
  const auto refine = [&](sensors::CameraSettings& camera, const std::string& table) {
    if (!scenario.sensor_keys_given.contains(table + ".samples")) camera.samples = kDefaultSamples;
    if (!scenario.sensor_keys_given.contains(table + ".motion_blur")) camera.motion_blur = true;
  };
  sensors::Settings& sensors = scenario.sensors;
  sensors.stereo.enabled = sensors.cameras.empty();
  scenario.sensor_keys_given.insert("cameras");  // so the rover's further cameras count only if they are listed
  refine(sensors.stereo, "stereo");
  for (std::size_t i = 0; i < sensors.cameras.size(); ++i) refine(sensors.cameras[i], fmt::format("cameras.{}", i));
  scenario.vehicles.resize(1);
  scenario.events.clear();
  scenario.link = {};
  // Each frame lights them if it needs them, so a night at the scenario's own time is nothing to warn of.
  const bool always_lit = std::exchange(scenario.vehicles.front().rover.headlights, true);
  scenario::Setup setup = scenario::set_up_to_steer(std::move(scenario));
  setup.plan.vehicles.front().settings.rover.headlights = always_lit;
  return setup;
}

// A batch shares the making of its place. It is all that the place lacks, unless that would leave jobs idle.
std::vector<std::vector<int>> batches_of(const std::vector<int>& frames, const scenario::DatasetSettings& settings,
                                         int jobs) {
  const std::size_t most = (frames.size() + jobs - 1) / jobs;
  std::vector<std::vector<int>> batches;
  for (const int frame : frames) {
    if (batches.empty() || batches.back().size() == most ||
        place_of(frame, settings) != place_of(batches.back().front(), settings)) {
      batches.emplace_back();
    }
    batches.back().push_back(frame);
  }
  return batches;
}

void make_frames(const scenario::Setup& setup, const Folder& folder, const Request& request) {
  const std::vector<int>& frames = folder.missing_frames();
  const std::int64_t kept = request.frames - std::ssize(frames);
  if (kept > 0) core::inform(fmt::format("Resuming: {} of {} frames are done", kept, request.frames));
  core::Progress progress("Rendering", static_cast<double>(request.frames), "frames", static_cast<double>(kept));
  const int jobs = request.jobs > 0 ? request.jobs : realtime::usable_cores();
  const std::vector<std::vector<int>> batches = batches_of(frames, setup.scenario.dataset, jobs);
  std::atomic<std::int64_t> done = kept;
  std::atomic<bool> ending = false;
  realtime::ThreadPool(jobs).for_each(static_cast<int>(batches.size()), [&](int batch) {
    try {
      std::optional<Place> place;
      for (const int frame : batches[batch]) {
        if (request.stopped && request.stopped()) ending = true;
        if (ending) return;
        if (!place) place.emplace(setup, place_of(frame, setup.scenario.dataset));
        record_frame(*place, frame, folder);
        ++done;
        progress.advance();
      }
    } catch (...) {
      ending = true;
      throw;
    }
  });
  if (done < request.frames)
    throw core::RunError("stopped after {} of {} frames; the same command resumes", done.load(), request.frames);
}

}  // namespace

core::Json make_dataset(scenario::Scenario scenario, const Request& request) {
  if (request.frames < 1 || request.frames > kMostFrames)
    throw core::InputError("frames is {}; give 1 to {}", request.frames, kMostFrames);
  if (request.jobs < 0) throw core::InputError("jobs is {}; give 1 or more, or 0 for one on each core", request.jobs);
  if (request.out.empty()) throw core::InputError("out is empty; name a folder for the data set");
  const scenario::Setup setup = set_up_for_pictures(std::move(scenario));
  const auto frames = static_cast<int>(request.frames);
  const Folder folder(request.out, setup, frames);
  if (setup.plan.terrain->dem() != nullptr)
    core::warn("craters that the DEM itself shows are not labelled, only the smaller ones that Hadley adds");
  make_frames(setup, folder, request);
  core::Json result{{"frames", frames}, {"new_frames", folder.missing_frames().size()}};
  result.update(write_coco(folder, frames));
  result["warnings"] = core::warnings()->texts();
  return result;
}

}  // namespace hadley::dataset
