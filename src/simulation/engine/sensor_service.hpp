#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "engine/options.hpp"
#include "engine/summary.hpp"
#include "messages/command.hpp"
#include "realtime/worker.hpp"
#include "sensors/suite.hpp"

namespace hadley::engine {

// Work that is done inline starts no thread in Embree or OpenCV either.
inline sensors::Threads threads_of(const Options& options) {
  return options.threading == realtime::Threading::kInline ? sensors::Threads::kCallerOnly
                                                           : sensors::Threads::kAllCores;
}

// Casts lidar turns and takes pictures on workers, for its listeners. It only reads the simulation, so a run's state
// does not depend on it. It is for the thread that steps.
class SensorService {
 public:
  // A frame reaches its listeners this long after its tick. A headless run waits for that; in real time it may be
  // later.
  static constexpr messages::Tick kDeliveryTicks = 100;

  SensorService(const sensors::Plan& plan, const Options& options);

  // Before the run. A listener must last until `wait` has returned at its end.
  void listen(sensors::Listener& listener) { listeners_.push_back(&listener); }

  void apply(const messages::Command& command, messages::Tick tick) noexcept;
  bool lidar_on(int vehicle) const noexcept { return lidars_on_from_[vehicle].has_value(); }

  // At tick 0 and after every step. It orders the frames that are due, if anyone wants them.
  void follow(messages::Tick tick, std::span<const messages::VehicleState> states, const terrain::Ruts* ruts) noexcept;
  // False while the next step must wait: for the first frames, or if headless for any that should have been delivered.
  bool ready() const noexcept;
  // Every frame up to this tick has been through the listeners, or was dropped. Headless, it follows from the tick.
  messages::Tick delivered() const noexcept;
  // Until every frame that was ordered is through.
  void wait() const noexcept;

  // For a headless run. Both wait for the worker.
  struct Snapshot {
    messages::Tick tick = 0;
    std::vector<std::optional<messages::Tick>> lidars_on_from;
    std::vector<sensors::Posture> postures;
  };
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);

  SensorCounts counts() const noexcept;

 private:
  // The further cameras follow, from kFirstCamera.
  enum Sensor { kLidar, kPair, kFirstCamera };
  struct Order {
    int sensor = kLidar;
    int vehicle = 0;
    messages::Tick tick = 0;
    std::uint32_t listeners = 0;  // a bit for each that wants it
  };
  struct RutPatch {
    double cell_m = 0;
    terrain::Ruts::Patch patch;
  };
  using Item = std::variant<sensors::Posture, RutPatch, Order>;

  // A worker, and all that it is told.
  struct Lane {
    Lane(SensorService& service, const char* name, realtime::Threading threading);

    std::uint64_t rut_revision = 0;
    std::vector<messages::Tick> pending;  // a ring of the orders' ticks, by their number
    std::size_t ordered = 0;
    std::atomic<std::size_t> through = 0;
    std::atomic<bool> woken = false;
    realtime::Queue<Item> items;
    std::optional<sensors::Suite> suite;
    bool warned = false;
    realtime::Worker<bool> worker;
  };

  bool post(Lane& lane, const Item& item) const noexcept;
  static void wake(Lane& lane) noexcept;
  static void settle(Lane& lane) noexcept;
  bool works(int sensor, int vehicle, const messages::Faults& faults) const noexcept;
  void order(int sensor, int vehicle, const terrain::Ruts* ruts) noexcept;
  messages::Tick due() const noexcept { return std::max<messages::Tick>(0, tick_ - kDeliveryTicks); }

  // On a worker. A frame that is late gives false.
  void drain(Lane& lane);
  bool fill(sensors::Suite& suite, const Order& order);

  const sensors::Plan& plan_;
  const bool paced_;
  const sensors::Threads threads_;
  std::vector<messages::Tick> periods_;  // of each sensor
  std::vector<sensors::Listener*> listeners_;

  std::vector<std::optional<messages::Tick>> lidars_on_from_;
  std::atomic<messages::Tick> tick_ = 0;
  std::array<std::atomic<std::int64_t>, kFirstCamera + 1> made_{}, dropped_{};
  // In real time the cameras have a second, so that a scan never waits. Otherwise one keeps the frames in order.
  std::deque<Lane> lanes_;
};

}  // namespace hadley::engine
