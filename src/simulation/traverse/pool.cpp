#include "traverse/pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "autonomy/waypoints.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "scenario/idle_keys.hpp"
#include "scenario/setup.hpp"

namespace hadley::traverse {
namespace {

constexpr double kTaskStep_s = 0.01;
constexpr int kMostVariants = 4096, kMostDraws = 10'000;
constexpr double kSteepestEnd = 0.6;  // as a share of the steepest slope that its planner would take

bool assigns(const std::vector<std::string>& set, std::string_view key) {
  return std::ranges::any_of(set, [&](const std::string& assignment) {
    return core::lower_case(assignment.substr(0, assignment.find_first_of(" ="))) == key;
  });
}

void refuse_what_the_task_sets(const Source& source, const Settings& settings) {
  const auto refuse = [&](std::string_view key, std::string_view cure) {
    if (assigns(source.set, key)) throw core::InputError("{} has no effect in this task; {}", key, cure);
  };
  for (const char* key :
       {"rover.start_m", "rover.heading_deg", "driver.goal_m", "driver.waypoints_m", "driver.route"}) {
    refuse(key, "give start_m, heading_deg or goal_m in the options of reset");
  }
  refuse("duration_s", "give episode_s");
  for (const char* key : {"driver.kind", "driver.script", "rover.cold_start"}) refuse(key, "the actions drive");
  if (settings.has_camera()) {
    for (const char* key : {"stereo.width", "stereo.height"}) refuse(key, "give camera_width and camera_height");
  }
  if (!settings.rovers.empty()) refuse("rover.model", "give it or rovers, not both");
  if (!settings.soils.empty()) refuse("terrain.soil", "give it or soils, not both");
}

// An empty name keeps the scenario's own.
Variant load_variant(Source source, const Settings& settings, const std::string& rover, const std::string& soil) {
  if (settings.has_camera()) {
    source.set.insert(source.set.end(), {"stereo.enabled=true", fmt::format("stereo.width={}", settings.camera_width),
                                         fmt::format("stereo.height={}", settings.camera_height)});
  }
  if (!rover.empty()) source.set.insert(source.set.begin(), "rover.model=" + rover);
  if (!soil.empty()) source.set.insert(source.set.begin(), "terrain.soil=" + soil);
  const bool own_step = scenario::open_document(source.scenario, source.set, source.dem).has("world.step_s");
  scenario::Scenario scenario =
      load_for(scenario::Use::kStepped, source.scenario, source.set, source.dem, source.package_paths);
  if (scenario.vehicles.size() > 1)
    throw core::InputError("this task is for one rover; take out the scenario's others");
  if (!own_step) scenario.world.step_s = kTaskStep_s;

  Variant variant{rover.empty() ? scenario.vehicles.front().rover.model : rover, soil.empty() ? scenario.soil : soil};
  scenario::Setup setup = scenario::set_up_to_steer(std::move(scenario));
  variant.plan = std::move(setup.plan);
  variant.sensors = std::move(setup.sensors);
  variant.mobility = variant.plan.mobility(0);
  return variant;
}

std::unique_ptr<drive::Simulation> unsettled(const Variant& variant) {
  return std::make_unique<drive::Simulation>(variant.plan, terrain::TileSupply(), drive::Startup{.settle = false});
}

// Whether a rover can stand there, and has room to turn away from what is nearest.
bool is_clear(terrain::Ground& ground, const Variant& variant, const Vec2& place_m) {
  if (!ground.move_to(place_m)) return false;
  const autonomy::Mobility& rover = variant.mobility;
  const double room_m = rover.half_body_m + rover.turning_radius_m;
  bool clear = true;
  Vec2 rise = Vec2::Zero();
  for (const int axis : {0, 1}) {
    const Vec2 along = Vec2::Unit(axis), half_m = rover.half_length_m * along;
    rise[axis] = (ground.height_m(place_m + half_m) - ground.height_m(place_m - half_m)) / (2 * rover.half_length_m);
    for (const double side_m : {-room_m, 0.0, room_m}) {
      clear = clear && ground.validity(place_m + side_m * along) != terrain::Validity::kNoGo;
    }
  }
  ground.visit_rocks([&](const terrain::Rock& rock) {
    if (variant.is_hazard(rock) && (rock.centre_m.head<2>() - place_m).norm() < room_m + rock.radius_m()) clear = false;
  });
  return clear && rise.norm() < std::tan(kSteepestEnd * rover.max_slope_rad);
}

}  // namespace

Pool::Pool(const Source& source, const Settings& settings, realtime::ThreadPool& threads) : settings_(settings) {
  refuse_what_the_task_sets(source, settings);
  const auto or_own = [](const std::vector<std::string>& names) {
    return names.empty() ? std::vector{std::string()} : names;
  };
  const std::vector<std::string> rovers = or_own(settings.rovers), soils = or_own(settings.soils);
  if (rovers.size() * soils.size() > kMostVariants) {
    throw core::InputError("rovers and soils make over {} pairs; list fewer", kMostVariants);
  }
  variants_.resize(rovers.size() * soils.size());
  const auto load = [&](int index) {
    const auto rover = static_cast<int>(index / soils.size());
    variants_[index] = load_variant(source, settings, rovers[rover], soils[index % soils.size()]);
    Variant& variant = variants_[index];
    variant.rover = rover;
    variant.sensors.terrain = variant.plan.terrain = variants_.front().plan.terrain;
    variant.sensors.lighting = variant.plan.lighting = variants_.front().plan.lighting;
  };
  load(0);
  threads.for_each(static_cast<int>(variants_.size()) - 1, [&](int index) { load(index + 1); });
  for (std::size_t rover = 0; rover < rovers.size(); ++rover) {
    spares_.push_back({unsettled(variants_[rover * soils.size()])->snapshot()});
  }

  const Box2 area_m = core::box_around(Vec2::Zero(), settings.pool_m / 2).intersection(terrain().bounds());
  ends_m_ = terrain::widened(area_m, -std::min(kSight_m, area_m.sizes().minCoeff() / 4));
  if (ends_m_.sizes().maxCoeff() < settings.goal_distance_m) {
    throw core::InputError(
        "a goal {} m away does not fit the pool of {:.0f} by {:.0f} m; give a shorter goal_distance_m, or a larger "
        "pool_m or map",
        settings.goal_distance_m, area_m.sizes().x(), area_m.sizes().y());
  }
  make_tiles(area_m, threads);
}

void Pool::make_tiles(const Box2& area_m, realtime::ThreadPool& threads) {
  const Eigen::Vector2i first = (area_m.min() / terrain::kTileSize_m).array().floor().cast<int>();
  const Eigen::Vector2i count = (area_m.max() / terrain::kTileSize_m).array().ceil().cast<int>() - first.array();
  tiles_.resize(count.prod());
  threads.for_each(count.prod(), [&](int index) {
    tiles_[index] = terrain().tile(first.x() + index % count.x(), first.y() + index / count.x());
    if (!tiles_[index]->failure.empty()) throw core::InputError("{}", tiles_[index]->failure);
  });
}

terrain::Ground Pool::make_ground() const {
  return {[this](terrain::Tile& tile) { terrain::fill_tile(terrain(), tile); }, kSight_m - terrain::kRockOverhang_m,
          false};
}

const Variant& Pool::draw_variant(core::RandomStream& random, const Choices& choices) const {
  std::vector<const Variant*> allowed;
  for (const Variant& variant : variants_) {
    if ((choices.rover.empty() || choices.rover == variant.rover_name) &&
        (choices.soil.empty() || choices.soil == variant.soil_name)) {
      allowed.push_back(&variant);
    }
  }
  if (allowed.empty()) {
    throw core::InputError("the task has no rover \"{}\" on soil \"{}\"; choose from its rovers and soils",
                           choices.rover.empty() ? variants_.front().rover_name : choices.rover,
                           choices.soil.empty() ? variants_.front().soil_name : choices.soil);
  }
  return *allowed[random.bits() % allowed.size()];
}

Stretch Pool::draw(core::RandomStream random, const Choices& choices) const {
  if (choices.start_m) autonomy::require_on_map(terrain(), *choices.start_m, "start_m");
  if (choices.goal_m) autonomy::require_on_map(terrain(), *choices.goal_m, "goal_m");
  const Variant& variant = draw_variant(random, choices);
  terrain::Ground ground = make_ground();
  const auto suits = [&](const Vec2& place_m) {
    return ((choices.start_m || choices.goal_m) ? terrain().bounds() : ends_m_).contains(place_m) &&
           is_clear(ground, variant, place_m);
  };
  for (int draws = 0; draws < kMostDraws; ++draws) {
    const Vec2 share{random.uniform(), random.uniform()};
    const Vec2 way_m = settings_.goal_distance_m * core::direction_of(random.uniform(-core::kPi, core::kPi));
    const Vec2 start_m = choices.start_m.value_or(choices.goal_m ? Vec2(*choices.goal_m - way_m)
                                                                 : ends_m_.min() + share.cwiseProduct(ends_m_.sizes()));
    const Vec2 goal_m = choices.goal_m.value_or(start_m + way_m);
    if (!(choices.start_m || suits(start_m)) || !(choices.goal_m || suits(goal_m))) continue;
    const double heading_rad = std::atan2(goal_m.y() - start_m.y(), goal_m.x() - start_m.x()) +
                               random.uniform(-1, 1) * settings_.heading_spread_rad;
    return {&variant, start_m, goal_m, choices.heading_deg ? core::radians(*choices.heading_deg) : heading_rad};
  }
  throw core::InputError(
      "found no start and goal that are clear and level enough for {} on {}; choose gentler terrain, or give start_m "
      "and goal_m",
      variant.rover_name, variant.soil_name);
}

void Pool::start(const Stretch& stretch, std::unique_ptr<drive::Simulation>& simulation, const Variant* held) {
  Spares& spares = spares_[stretch.variant->rover];
  {
    const std::scoped_lock lock(spares_mutex_);
    if (simulation) spares_[held->rover].simulations.push_back(std::exchange(simulation, nullptr));
    if (!spares.simulations.empty()) {
      simulation = std::move(spares.simulations.back());
      spares.simulations.pop_back();
    }
  }
  if (!simulation) simulation = unsettled(*stretch.variant);
  simulation->restore(spares.blank);
  simulation->put_down({stretch.start_m, stretch.heading_rad}, stretch.variant->plan.soils.front());
}

}  // namespace hadley::traverse
