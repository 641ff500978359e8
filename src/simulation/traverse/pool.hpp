#pragma once

#include <any>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "autonomy/mobility.hpp"
#include "core/random.hpp"
#include "drive/simulation.hpp"
#include "realtime/thread_pool.hpp"
#include "sensors/plan.hpp"
#include "traverse/settings.hpp"

namespace hadley::traverse {

// A scenario, as on the command line.
struct Source {
  std::string scenario;
  std::vector<std::string> set;
  std::string dem;
  std::vector<std::filesystem::path> package_paths;
};

// One of the rovers on one of the soils.
struct Variant {
  std::string rover_name, soil_name;
  int rover = 0;
  drive::Plan plan;
  sensors::Plan sensors;
  autonomy::Mobility mobility;

  const vehicle::Rover& model() const { return *plan.vehicles.front().rover; }
  // A rock that its planner would go round.
  bool is_hazard(const terrain::Rock& rock) const { return rock.height_m > mobility.max_rock_m; }
};

// What an episode is set.
struct Stretch {
  const Variant* variant = nullptr;
  Vec2 start_m = Vec2::Zero(), goal_m = Vec2::Zero();
  double heading_rad = 0;
};

// All that the episodes of a task draw from. Its tiles are made once, so that a reset makes none. Threads may share it.
class Pool {
 public:
  // Nothing is seen further from the rover than this.
  static constexpr double kSight_m = 12;

  Pool(const Source& source, const Settings& settings, realtime::ThreadPool& threads);

  const Settings& settings() const { return settings_; }
  const terrain::Terrain& terrain() const { return *variants_.front().plan.terrain; }
  const std::vector<Variant>& variants() const { return variants_; }
  // Tiles out to kSight_m round wherever it is moved.
  terrain::Ground make_ground() const;

  // Its ends are clear of hazards, and not too steep, unless they were chosen.
  Stretch draw(core::RandomStream random, const Choices& choices) const;

  // A simulation of the stretch's rover, at its start. It takes back the one that `simulation` held, if any.
  void start(const Stretch& stretch, std::unique_ptr<drive::Simulation>& simulation, const Variant* held);

 private:
  // The simulations of one rover.
  struct Spares {
    std::any blank;
    std::vector<std::unique_ptr<drive::Simulation>> simulations;
  };

  const Variant& draw_variant(core::RandomStream& random, const Choices& choices) const;
  void make_tiles(const Box2& area_m, realtime::ThreadPool& threads);

  Settings settings_;
  std::vector<Variant> variants_;
  Box2 ends_m_;  // where starts and goals lie
  std::vector<std::shared_ptr<const terrain::TileSurface>> tiles_;
  std::mutex spares_mutex_;
  std::vector<Spares> spares_;  // by rover
};

}  // namespace hadley::traverse
