#include "sensors/suite.hpp"

#include <algorithm>
#include <deque>

#include "core/error.hpp"
#include "sensors/cameras.hpp"
#include "sensors/lidar.hpp"

namespace hadley::sensors {

struct Suite::Parts {
  Parts(const Plan& plan, Threads threads)
      : plan(plan), threads(threads), turn_ticks(period_of(plan.lidar.rate_hz)), histories(plan.vehicles.size()) {}

  const Posture& latest(int vehicle) const {
    if (histories.at(vehicle).empty()) throw core::RunError("vehicle {} has no posture to sense from", vehicle);
    return histories[vehicle].back();
  }

  static const Posture& at(const std::deque<Posture>& history, messages::Tick tick) {
    return *std::ranges::lower_bound(history.begin(), history.end() - 1, tick, {}, &Posture::tick);
  }

  // Of every vehicle that has been observed, from `first` to `last`.
  std::vector<Motion> motions(messages::Tick first, messages::Tick last) const {
    std::vector<Motion> all(histories.size());
    for (std::size_t vehicle = 0; vehicle < histories.size(); ++vehicle) {
      const std::deque<Posture>& history = histories[vehicle];
      for (messages::Tick tick = first; tick <= last && !history.empty(); tick += kTicksPerPosture) {
        all[vehicle].push_back(at(history, tick).link_poses(plan.vehicles[vehicle].links));
      }
    }
    return all;
  }

  void take(const CameraSettings& settings, int number, Mount mount, std::span<const Cameras::Eye> eyes, View& view) {
    const messages::Tick tick = latest(view.vehicle).tick;
    std::vector<Posture> postures;
    for (const std::deque<Posture>& history : histories) {
      if (!history.empty()) postures.push_back(at(history, tick));
    }
    if (!cameras) cameras.emplace(plan, threads);
    cameras->take({settings, number, std::move(mount), eyes, postures, ruts ? &*ruts : nullptr}, view);
  }

  void take_by_pair(std::span<const Cameras::Eye> eyes, View& view) {
    Mount left = plan.vehicles.at(view.vehicle).stereo;
    left.pose = left.pose * core::Pose{{0, plan.settings.stereo.baseline_m / 2, 0}};
    take(plan.settings.stereo, -1, left, eyes, view);
  }

  const Plan& plan;
  Threads threads;
  messages::Tick turn_ticks;
  // Each is made when it is first needed.
  std::optional<Scene> scene;
  std::optional<Lidar> lidar;
  std::optional<Cameras> cameras;
  std::optional<RutCopy> ruts;
  std::vector<std::deque<Posture>> histories;
  std::uint64_t rut_revision = 0;
  Scan scan;
  StereoFrame stereo;
  Picture picture;
};

Suite::Suite(const Plan& plan, Threads threads) : parts_(std::make_unique<Parts>(plan, threads)) {}

Suite::~Suite() = default;

void Suite::observe(const Posture& posture) {
  std::deque<Posture>& history = parts_->histories.at(posture.vehicle);
  while (!history.empty() && history.back().tick >= posture.tick) history.pop_back();
  history.push_back(posture);
  while (history.front().tick < posture.tick - parts_->turn_ticks) history.pop_front();
}

void Suite::observe(double rut_cell_m, const terrain::Ruts::Patch& patch) {
  std::optional<RutCopy>& ruts = parts_->ruts;
  if (!ruts) ruts.emplace(rut_cell_m);
  ruts->apply(patch);
}

void Suite::observe(const terrain::Ruts& ruts) {
  ruts.offer_changes(parts_->rut_revision, [&](const terrain::Ruts::Patch& patch) {
    observe(ruts.cell_m(), patch);
    return true;
  });
}

std::vector<Posture> Suite::postures() const {
  std::vector<Posture> all;
  for (const std::deque<Posture>& history : parts_->histories) all.insert(all.end(), history.begin(), history.end());
  return all;
}

void Suite::forget_postures() {
  for (std::deque<Posture>& history : parts_->histories) history.clear();
}

void Suite::forget() {
  forget_postures();
  parts_->ruts.reset();
  parts_->rut_revision = 0;
}

const Scan& Suite::scan(int vehicle, double range_m) {
  Parts& parts = *parts_;
  const Posture& now = parts.latest(vehicle);
  const std::vector<Motion> motions = parts.motions(now.tick - parts.turn_ticks, now.tick);
  const LidarModel& model = parts.plan.lidar;
  // The light goes out and back through any fog.
  if (now.conditions.visibility_m > 0) range_m = std::min(range_m, now.conditions.visibility_m / 2);
  // Noise can bring a further hit within the range.
  const double noise_m = parts.plan.settings.lidar.noise_m.value_or(model.noise_m);
  const double far_m = std::min(model.max_range_m, std::max(model.min_range_m, range_m) + 0.01 + 8 * noise_m);
  const Mount& mount = parts.plan.vehicles[vehicle].lidar;
  double aside_m = 0;
  for (const std::vector<core::Pose>& links : motions[vehicle]) {
    aside_m = std::max(aside_m, (links[mount.link] * mount.pose.position_m - now.pose.position_m).norm());
  }
  if (!parts.scene) parts.scene.emplace(parts.plan, parts.threads);
  if (!parts.lidar) parts.lidar.emplace(parts.plan);
  parts.scene->build(now.pose.position_m, far_m + aside_m + terrain::kRockOverhang_m, motions,
                     parts.ruts ? &*parts.ruts : nullptr);
  parts.scan.vehicle = vehicle;
  parts.scan.tick = now.tick;
  parts.lidar->sweep(*parts.scene, motions[vehicle], far_m, parts.scan);
  if (range_m < model.max_range_m) parts.scan.shorten(range_m);
  return parts.scan;
}

const StereoFrame& Suite::stereo(int vehicle) {
  StereoFrame& frame = parts_->stereo;
  frame.vehicle = vehicle;
  frame.baseline_m = parts_->plan.settings.stereo.baseline_m;
  parts_->take_by_pair(std::array<Cameras::Eye, 2>{{{0, &frame.left}, {frame.baseline_m, &frame.right}}}, frame);
  return frame;
}

const Picture& Suite::left(int vehicle) {
  Picture& picture = parts_->picture;
  picture.vehicle = vehicle;
  picture.camera = -1;
  picture.channels = 1;
  parts_->take_by_pair(std::array{Cameras::Eye{0, &picture.pixels}}, picture);
  return picture;
}

const Picture& Suite::picture(int vehicle, int camera) {
  const CameraSettings& settings = parts_->plan.settings.cameras.at(camera);
  Picture& picture = parts_->picture;
  picture.vehicle = vehicle;
  picture.camera = camera;
  picture.channels = settings.colour ? 3 : 1;
  parts_->take(settings, camera, parts_->plan.vehicles.at(vehicle).cameras[camera],
               std::array{Cameras::Eye{0, &picture.pixels}}, picture);
  return picture;
}

std::function<int()> Suite::bare_scan() const {
  return [&scene = parts_->scene.value(), packets = parts_->lidar.value().packets()] {
    std::ptrdiff_t hits = 0;
    for (Packet packet : packets) {
      scene.cast(packet);
      for (int lane = 0; lane < Packet::kLanes; ++lane) {
        hits += packet.active[lane] != 0 && packet.rays.hit.geomID[lane] != RTC_INVALID_GEOMETRY_ID ? 1 : 0;
      }
    }
    return static_cast<int>(hits);
  };
}

}  // namespace hadley::sensors
