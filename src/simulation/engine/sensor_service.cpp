#include "engine/sensor_service.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include "core/log.hpp"

namespace hadley::engine {
namespace {

constexpr std::size_t kQueuedSensorItems = 2048, kQueuedInlineItems = 64;
constexpr std::size_t kMostPendingFrames = 1024;

}  // namespace

SensorService::Lane::Lane(SensorService& service, const char* name, realtime::Threading threading)
    : pending(kMostPendingFrames),
      items(threading == realtime::Threading::kInline ? kQueuedInlineItems : kQueuedSensorItems),
      worker(name, 4, [this, &service](bool) { service.drain(*this); }, threading) {}

SensorService::SensorService(const sensors::Plan& plan, const Options& options)
    : plan_(plan),
      paced_(options.paced),
      threads_(threads_of(options)),
      periods_{sensors::period_of(plan.lidar.rate_hz), sensors::period_of(plan.settings.stereo.rate_hz)},
      lidars_on_from_(plan.vehicles.size()) {
  for (const sensors::CameraSettings& camera : plan.settings.running_cameras())
    periods_.push_back(sensors::period_of(camera.rate_hz));
  lanes_.emplace_back(*this, "hadley-sensors", options.threading);
  if (paced_ && plan.settings.has_cameras()) lanes_.emplace_back(*this, "hadley-cameras", options.threading);
  // The rover has stood still for the first turn.
  if (plan.settings.lidar.enabled) std::ranges::fill(lidars_on_from_, -periods_[kLidar]);
}

void SensorService::apply(const messages::Command& command, messages::Tick tick) noexcept {
  if (command.vehicle < 0 || command.vehicle >= std::ssize(lidars_on_from_)) return;
  std::optional<messages::Tick>& on_from = lidars_on_from_[command.vehicle];
  if (command.is<cmd::LidarOff, cmd::PowerOff>()) on_from.reset();
  if (command.is<cmd::LidarOn>() && !on_from) on_from = tick + 1;
}

void SensorService::follow(messages::Tick tick, std::span<const messages::VehicleState> states,
                           const terrain::Ruts* ruts) noexcept {
  tick_.store(tick, std::memory_order_relaxed);
  for (std::size_t vehicle = 0; vehicle < states.size(); ++vehicle) {
    if (states[vehicle].console.power == messages::Power::kOff) lidars_on_from_[vehicle].reset();
  }
  if (tick % sensors::kTicksPerPosture != 0) return;
  const bool lidars = std::ranges::count(lidars_on_from_, std::optional<messages::Tick>()) < std::ssize(states);
  if (!lidars && !plan_.settings.has_cameras()) return;

  for (Lane& lane : lanes_) {
    for (int vehicle = 0; vehicle < std::ssize(states); ++vehicle)
      post(lane, sensors::Posture(tick, vehicle, states[vehicle]));
  }
  for (int sensor = kLidar; sensor < std::ssize(periods_); ++sensor) {
    for (int vehicle = 0; vehicle < std::ssize(states) && tick % periods_[sensor] == 0; ++vehicle) {
      if (works(sensor, vehicle, states[vehicle].faults)) order(sensor, vehicle, ruts);
    }
  }
  for (Lane& lane : lanes_) {
    if (lane.ordered > lane.through || lane.items.size() > kQueuedSensorItems / 4) wake(lane);
  }
}

bool SensorService::works(int sensor, int vehicle, const messages::Faults& faults) const noexcept {
  if (sensor != kLidar)
    return !faults.failed(messages::Sensor::kCameras) && (sensor != kPair || plan_.settings.stereo.enabled);
  return !faults.failed(messages::Sensor::kLidar) && lidar_on(vehicle) &&
         *lidars_on_from_[vehicle] <= tick_ - periods_[kLidar];
}

// In real time a full queue loses the item; otherwise the run waits.
bool SensorService::post(Lane& lane, const Item& item) const noexcept {
  while (!lane.items.try_enqueue(item)) {
    wake(lane);
    if (paced_) return false;
    if (!lane.items.empty()) realtime::sleep_briefly();
  }
  return true;
}

void SensorService::wake(Lane& lane) noexcept {
  if (!lane.woken.exchange(true)) lane.worker.post(true);
}

void SensorService::order(int sensor, int vehicle, const terrain::Ruts* ruts) noexcept {
  const messages::Tick tick = tick_.load(std::memory_order_relaxed);
  Order order{sensor, vehicle, tick};
  for (std::size_t i = 0; i < listeners_.size(); ++i) {
    const sensors::Listener& listener = *listeners_[i];
    const bool wanted = sensor == kLidar  ? listener.wants_scan(vehicle, tick)
                        : sensor == kPair ? listener.wants_stereo(vehicle, tick)
                                          : listener.wants_picture(vehicle, sensor - kFirstCamera);
    if (wanted) order.listeners |= 1U << i;
  }
  if (order.listeners == 0) return;

  Lane& lane = sensor == kLidar ? lanes_.front() : lanes_.back();
  const auto post_patch = [&](const terrain::Ruts::Patch& patch) {
    return post(lane, RutPatch{ruts->cell_m(), patch});
  };
  if (lane.ordered - lane.through < lane.pending.size() &&
      (ruts == nullptr || ruts->offer_changes(lane.rut_revision, post_patch))) {
    lane.pending[lane.ordered % lane.pending.size()] = tick;
    if (post(lane, order)) {
      ++lane.ordered;
      return;
    }
  }
  ++dropped_[std::min<int>(sensor, kFirstCamera)];
}

messages::Tick SensorService::delivered() const noexcept {
  messages::Tick tick = due();
  for (const Lane& lane : lanes_) {
    const std::size_t through = lane.through;
    if (through < lane.ordered) tick = std::min(tick, lane.pending[through % lane.pending.size()] - 1);
  }
  return tick;
}

bool SensorService::ready() const noexcept { return (paced_ && tick_ > 0) || delivered() == due(); }

void SensorService::wait() const noexcept {
  for (const Lane& lane : lanes_) realtime::wait_until([&] { return lane.through >= lane.ordered; });
}

void SensorService::settle(Lane& lane) noexcept {
  for (wake(lane); !lane.items.empty();) realtime::sleep_briefly();
}

SensorService::Snapshot SensorService::snapshot() {
  Lane& lane = lanes_.front();
  settle(lane);
  return {tick_, lidars_on_from_, lane.suite ? lane.suite->postures() : std::vector<sensors::Posture>()};
}

void SensorService::restore(const Snapshot& snapshot) {
  for (Lane& lane : lanes_) {
    settle(lane);
    if (lane.suite) lane.suite->forget();
    lane.rut_revision = 0;
    for (const sensors::Posture& posture : snapshot.postures) post(lane, posture);
  }
  tick_ = snapshot.tick;
  lidars_on_from_ = snapshot.lidars_on_from;
}

SensorCounts SensorService::counts() const noexcept {
  return {made_[kLidar], dropped_[kLidar], made_[kPair], dropped_[kPair], made_[kFirstCamera], dropped_[kFirstCamera]};
}

void SensorService::drain(Lane& lane) {
  lane.woken.exchange(false);  // which also shows this thread all that was posted before the last `wake`
  for (const Item* item = lane.items.peek(); item != nullptr; lane.items.pop(), item = lane.items.peek()) {
    const auto* order = std::get_if<Order>(item);
    bool made = false;
    try {
      if (!lane.suite) lane.suite.emplace(plan_, threads_);
      if (const auto* posture = std::get_if<sensors::Posture>(item)) lane.suite->observe(*posture);
      if (const auto* rut = std::get_if<RutPatch>(item)) lane.suite->observe(rut->cell_m, rut->patch);
      made = order != nullptr && fill(*lane.suite, *order);
    } catch (const std::exception& error) {
      if (!std::exchange(lane.warned, true)) core::warn(fmt::format("a sensor's frame is lost: {}", error.what()));
    }
    if (order == nullptr) continue;
    ++(made ? made_ : dropped_)[std::min<int>(order->sensor, kFirstCamera)];
    ++lane.through;
  }
}

bool SensorService::fill(sensors::Suite& suite, const Order& order) {
  // Once the next frame has fallen due, this one is late.
  if (paced_ && tick_ - order.tick >= periods_[order.sensor]) return false;
  std::vector<sensors::Listener*> takers;
  double range_m = 0;
  for (std::size_t i = 0; i < listeners_.size(); ++i) {
    if ((order.listeners >> i & 1U) != 0)
      range_m = std::max(range_m, takers.emplace_back(listeners_[i])->scan_range_m());
  }
  if (order.sensor == kPair) {
    const sensors::StereoFrame& frame = suite.stereo(order.vehicle);
    for (sensors::Listener* taker : takers) taker->take(frame);
  } else if (order.sensor == kLidar) {
    const sensors::Scan& scan = suite.scan(order.vehicle, range_m);
    for (sensors::Listener* taker : takers) {
      std::optional<sensors::Scan> shorter;
      if (taker->scan_range_m() < scan.max_range_m) shorter.emplace(scan).shorten(taker->scan_range_m());
      taker->take(shorter ? *shorter : scan);
    }
  } else {
    const sensors::Picture& picture = suite.picture(order.vehicle, order.sensor - kFirstCamera);
    for (sensors::Listener* taker : takers) taker->take_picture(picture);
  }
  return true;
}

}  // namespace hadley::engine
