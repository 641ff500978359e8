#pragma once

#include <any>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/log.hpp"
#include "drive/simulation.hpp"
#include "engine/averaging_imu.hpp"
#include "engine/ending.hpp"
#include "engine/motion_system.hpp"
#include "engine/observer.hpp"
#include "engine/route_service.hpp"
#include "engine/sensor_service.hpp"
#include "realtime/stopwatch.hpp"

namespace hadley::engine {

// A whole drive: the physics, with its script, sensors, planners and rig. It keeps no clock, and steps when it is told
// to. The API, sweeps and sessions all step this, which is why they give the same bits.
class Engine {
 public:
  // The setup must outlast it. Unless it is given a motion system, it makes its own.
  explicit Engine(const scenario::Setup& setup, const Options& options = {},
                  std::shared_ptr<MotionSystem> motion = nullptr);
  ~Engine();

  // These are for before `begin`.
  void attach(std::unique_ptr<Observer> observer);
  // Reads the odometers even without an observer.
  void start_odometers();
  // Goes on from a recorded drive: its state at some tick, and its commands. What it had sensed is not recorded, so the
  // planners start afresh.
  void resume(const std::any& state, std::span<const messages::TimedCommand> recorded);
  // Shows the IMU and the odometer each earlier frame of that drive, so that they go on from there.
  void recall(messages::Frame frame);

  void begin();
  // One tick, or many while the rovers are parked. It gives false at an outcome, after most of which it can be stepped
  // on. With background threads it never allocates, locks, logs or does I/O.
  bool step(std::span<const messages::Command> commands = {}, const Supervision& supervision = {}) noexcept;
  // For a command to the world while the clock stands: it shows at once, and counts as given to the next step.
  void apply_between_steps(const messages::Command& command) noexcept;
  // Until the observer has every scan and picture that has been ordered.
  void await_sensors() const noexcept { sensors_.wait(); }
  // Parks the rig, and closes the observer. `amend` adds the caller's figures before the summary is recorded.
  Summary finish(const std::function<void(Summary&)>& amend = {});

  const scenario::Setup& setup() const { return setup_; }
  const drive::Simulation& simulation() const { return *simulation_; }
  MotionSystem& motion() { return *motion_; }
  // Those of the scope in which it was made.
  const std::shared_ptr<core::Warnings>& warnings() const { return warnings_; }
  messages::Outcome outcome() const { return outcome_; }
  messages::Frame frame(int vehicle) const noexcept;
  const sensors::OdometryReading& odometry(int vehicle) const { return reckonings_[vehicle].odometry; }
  Summary summary() const;
  // After `finish`: lists the obstacles that the first vehicle has seen, if it has looked.
  void write_obstacles(const std::filesystem::path& path) { routes_.write_obstacles(path); }

  // With the planners and what they have sensed. Any engine of the same setup can restore it, unless it is observed.
  struct Snapshot;
  std::shared_ptr<const Snapshot> snapshot();
  void restore(const Snapshot& snapshot);

 private:
  struct Reckoning {
    AveragingImu imu;
    sensors::Odometer odometer;
    sensors::OdometryReading odometry;
  };

  void await_workers() noexcept;
  void gather_commands(std::span<const messages::Command> given) noexcept;
  bool skip(messages::Tick until) noexcept;
  void forward_commands() noexcept;
  void forward(const messages::TimedCommand& timed) noexcept;
  void read_sensors() noexcept;
  void judge_outcome(const Supervision& supervision) noexcept;
  void publish(const Supervision& supervision) noexcept;
  void await_routes() noexcept;

  const scenario::Setup& setup_;
  const Options options_;
  const std::shared_ptr<core::Warnings> warnings_ = core::warnings();
  const std::shared_ptr<MotionSystem> motion_;
  const std::vector<messages::TimedCommand> script_;
  const messages::Tick last_tick_;

  // In this order, so that each worker has stopped before what it points into goes.
  std::unique_ptr<drive::Simulation> simulation_;
  realtime::Worker<terrain::Tile*> tiles_;
  RouteService routes_;
  std::unique_ptr<Observer> observer_;
  SensorService sensors_;

  std::vector<Reckoning> reckonings_;
  std::vector<messages::Command> commands_;  // of the step
  std::size_t scripted_ = 0;                 // how many of the script have been given
  const messages::Route* route_ = nullptr;   // the first vehicle's
  Ending ending_;
  messages::Outcome outcome_ = messages::Outcome::kRunning;
  bool first_step_ = true, rewinding_ = false;
  realtime::Stopwatch stopwatch_;
};

// Steps an engine from its beginning to its outcome, on the calling thread, and finishes it.
Summary run(Engine& engine);
Summary run(const scenario::Setup& setup);

}  // namespace hadley::engine
