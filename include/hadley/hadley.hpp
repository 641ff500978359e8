#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "messages/command_types.hpp"
#include "messages/state.hpp"
#include "sensors/frames.hpp"
#include "sensors/readings.hpp"

// Hadley's C++ API. docs/cpp.md is its guide.
namespace hadley {

namespace engine {
class Engine;
}

using core::InputError;  // a bad file, key, command or argument; the message names the cause
using core::RunError;
using messages::Outcome;
using messages::VehicleState;

// A file is not whole, as on a full disk.
class WriteError : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

// What a scenario is loaded with, as on the command line.
struct LoadOptions {
  std::vector<std::string> set;  // such as "terrain.slope_deg=10"
  std::filesystem::path dem;
  std::vector<std::filesystem::path> package_paths;  // for the meshes of a URDF
};

// What stays the same of a vehicle. The names are in the order of a VehicleState's wheels and joints.
struct Vehicle {
  std::string name;
  std::vector<std::string> wheels, joints;
  double top_speed_m_s = 0, cruise_m_s = 0;
};

// The world and its rovers, with their autopilots and sensors. It has no thread or clock, and steps when it is told to.
// Left alone, it gives the same bits as `hadley run`. It is for one thread at a time, and a vehicle goes by its number.
class Simulation {
 public:
  // A built-in scenario, or a file. The rovers stand where they start, at time 0.
  explicit Simulation(const std::string& scenario = "mare", const LoadOptions& options = {});
  Simulation(Simulation&& other) noexcept;
  Simulation& operator=(Simulation&& other) noexcept;
  ~Simulation();

  // A struct of `cmd`, which takes effect in the next step. A Drive or CmdVel holds until someone else has the
  // controls.
  void command(const cmd::Action& action, int vehicle = 0);
  // The same by its name and keys, as on the live link. These may include `vehicle` and `text`.
  void command(std::string_view name, const messages::Arguments& keys = {});
  // Goes on in ticks of 1 ms, and carries a part of a tick over to the next call. It stops early, and gives false, at
  // an outcome. After most outcomes it can be stepped on.
  bool step(double duration_s = 0.02);

  double time_s() const;
  Outcome outcome() const;
  std::uint64_t state_hash() const;
  std::span<const Vehicle> vehicles() const;
  // The truth, until the next step.
  const VehicleState& state(int vehicle = 0) const;

  // Each is empty while its sensor has failed. A scan is as from a standing rover, and a frame lasts until the next.
  const sensors::Scan* scan(int vehicle = 0);
  const sensors::StereoFrame* stereo(int vehicle = 0);
  // From the one of the scenario's [[cameras]] that has this name.
  const sensors::Picture* camera(std::string_view name, int vehicle = 0);
  // The means over the last call of `step`.
  std::optional<sensors::ImuReading> imu(int vehicle = 0) const;
  std::optional<sensors::OdometryReading> odometry(int vehicle = 0) const;

  Box2 bounds_m() const;
  // Heights, rocks included, over the ground under the rover. Places are metres ahead and to the left, within 8 m.
  std::vector<double> relief(std::span<const Vec2> places_m, int vehicle = 0) const;
  // The ground without rocks or ruts, anywhere: a grid from its south-west corner, in rows from the south.
  std::vector<double> heights(const Vec2& corner_m, double cell_m, int columns, int rows) const;

  // All of its state. After `restore`, the same commands give the same bits as they did, or would have, from then.
  class Snapshot {
    friend Simulation;
    struct State;
    explicit Snapshot(std::shared_ptr<const State> state) : state_(std::move(state)) {}
    std::shared_ptr<const State> state_;
  };
  Snapshot snapshot();
  void restore(const Snapshot& snapshot);
  // Another at this moment, which shares the loaded terrain and can restore this one's snapshots.
  Simulation copy();
  // The same at the moment of a snapshot. Many threads may start from one snapshot at once.
  explicit Simulation(const Snapshot& snapshot);

  // So far, as `hadley run --json` prints it.
  std::string summary_json() const;
  // Ends the run, closes any recording, and adds the scores of cueing to the summary. Nothing can be stepped after it.
  // Throws a WriteError if the recording is not whole.
  void finish();

 private:
  friend void record(Simulation& simulation, const std::filesystem::path& path);
  struct Parts;

  // Lets `attach` give the engine an observer, before the first step.
  void observe(const std::function<void(engine::Engine&)>& attach);

  std::unique_ptr<Parts> parts_;
};

// Many simulations that are stepped together on a pool of threads. Each gives the bits that it would give alone. With 0
// `threads` there is one for each core. An InputError names the first simulation that it came from.
class Batch {
 public:
  // Copies of one, at its present moment. They share its terrain.
  Batch(Simulation& original, int count, int threads = 0);
  // The scenario, loaded once for each of the options.
  Batch(const std::string& scenario, std::span<const LoadOptions> each, int threads = 0);
  Batch(Batch&& other) noexcept;
  Batch& operator=(Batch&& other) noexcept;
  ~Batch();

  int size() const;
  Simulation& operator[](int index);
  // Calls `job` with each simulation and its index, in parallel.
  void for_each(const std::function<void(int, Simulation&)>& job);

  // One that has come to an outcome stays there until it is reset. Gives the number that are still running.
  int step(double duration_s = 0.02);
  // Takes those that are chosen back to the moment at which the batch was made.
  void reset(const std::vector<bool>& chosen);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

// Writes the run to a new MCAP file, on a thread of its own. It is for before the first step or snapshot.
void record(Simulation& simulation, const std::filesystem::path& path);

}  // namespace hadley
