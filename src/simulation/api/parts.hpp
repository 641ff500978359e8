#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/command_list.hpp"
#include "engine/engine.hpp"
#include "hadley/hadley.hpp"
#include "sensors/suite.hpp"

namespace hadley {

// What a Simulation adds to an engine: commands that hold, and sensors that are read when asked for.
struct Simulation::Parts {
  struct Member {
    engine::AveragingImu imu;
    sensors::ImuReading felt;
    std::vector<messages::Command> held;  // one for the whole rover, or those for its single wheels
  };

  explicit Parts(std::shared_ptr<const scenario::Setup> loaded, const engine::Options& options = {});

  const drive::Simulation& physics() const { return engine.simulation(); }
  // Throws an InputError if there is no such vehicle.
  int checked(int vehicle) const;
  // Begins it, if need be. Throws an InputError once it has been finished.
  void require_running();
  // Takes a valid command for the next step.
  void give(const messages::Command& command);
  // The lidars and cameras, where they are at this tick.
  sensors::Suite& posed_sensors();

  const std::shared_ptr<const scenario::Setup> setup;
  engine::Engine engine;
  std::vector<Vehicle> vehicles;
  std::vector<Member> members;
  engine::CommandList commands;
  double owed_s = 0;     // what the steps were asked to last beyond their whole ticks: under half a tick, either way
  bool halting = false;  // there has been an emergency stop since the last step
  bool begun = false, observed = false;
  double wall_s = 0;
  std::optional<sensors::Suite> suite;
  std::optional<engine::Summary> finished;
};

}  // namespace hadley
