#include "engine/engine.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "drive/energy_range.hpp"
#include "engine/command_list.hpp"

namespace hadley::engine {
namespace {

constexpr std::size_t kQueuedTiles = 1024;
// Such a frame is on every topic already.
constexpr messages::Tick kTicksPerCheckpoint = 100;
constexpr messages::Tick kTicksPerParkingSample = 20;

}  // namespace

using messages::Outcome;
using messages::time_at;

struct Engine::Snapshot {
  std::any simulation;
  SensorService::Snapshot sensors;
  RouteService::Snapshot routes;
  std::vector<Reckoning> reckonings;
  std::size_t scripted;
  const messages::Route* route;
  Ending ending;
  Outcome outcome;
};

Engine::Engine(const scenario::Setup& setup, const Options& options, std::shared_ptr<MotionSystem> motion)
    : setup_(setup),
      options_(options),
      motion_(motion ? std::move(motion) : std::make_shared<MotionSystem>(setup, options)),
      script_(scenario::scripted_commands(setup.scenario)),
      last_tick_(messages::tick_at(setup.scenario.duration_s)),
      simulation_(std::make_unique<drive::Simulation>(
          setup.plan, [this](terrain::Tile& tile) { tiles_.post(&tile); },
          drive::Startup{.prefetch = options.threading == realtime::Threading::kBackground,
                         .settle = !options.restored})),
      tiles_(
          "hadley-tiles", kQueuedTiles,
          [this](terrain::Tile* tile) { terrain::fill_tile(*setup_.plan.terrain, *tile); }, options.threading),
      routes_(setup, options),
      sensors_(setup.sensors, options) {
  commands_.reserve(2 * CommandList::kCapacity + kRoomForStops);
  sensors_.listen(routes_);
}

// The planners send to the observer, which goes before them, and the look ahead points to their routes.
Engine::~Engine() {
  routes_.finish();
  motion_->connect(nullptr);
}

void Engine::attach(std::unique_ptr<Observer> observer) {
  observer_ = std::move(observer);
  sensors_.listen(*observer_);
  routes_.report_to(*observer_);
  start_odometers();
}

void Engine::start_odometers() {
  for (auto vehicle = static_cast<int>(reckonings_.size()); vehicle < std::ssize(setup_.plan.vehicles); ++vehicle) {
    Reckoning& reckoning = reckonings_.emplace_back(Reckoning{{setup_.sensors, vehicle}, {setup_.sensors, vehicle}});
    reckoning.odometry = reckoning.odometer.read(frame(vehicle));
  }
}

void Engine::resume(const std::any& state, std::span<const messages::TimedCommand> recorded) {
  simulation_->restore(state);
  const messages::Tick now = simulation_->tick();
  scripted_ = std::ranges::lower_bound(script_, now, {}, &messages::TimedCommand::tick) - script_.begin();
  std::vector<const messages::Route*> routes(setup_.plan.vehicles.size());
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    if (setup_.plan.vehicles[vehicle].settings.rover.cold_start)
      sensors_.apply({cmd::PowerOff{}, messages::Source::kPerson, vehicle}, 0);
  }
  for (const auto& [tick, command] : recorded) {
    if (tick >= now) break;
    sensors_.apply(command, now);
    if (command.route() != nullptr) routes[command.vehicle] = command.route();
  }
  route_ = routes.front();

  for (int vehicle = 0; vehicle < std::ssize(routes) && now > 0; ++vehicle) {
    const messages::VehicleState& rover = simulation_->state()[vehicle];
    if (rover.mode != messages::Mode::kAutopilot || has_arrived(rover.outcome)) continue;
    if (rover.route_point >= 0 && routes[vehicle] != nullptr) {
      routes_.adopt(vehicle, *routes[vehicle], sensors_);
    } else {
      // It may be waiting for a route from a planner that has gone.
      commands_.emplace_back(cmd::AutopilotOn{}, messages::Source::kPlanner, vehicle);
    }
  }
}

void Engine::recall(messages::Frame frame) {
  Reckoning& reckoning = reckonings_.at(frame.vehicle);
  reckoning.imu.read(frame);
  if (frame.tick > 0 && frame.tick % messages::kTicksPerOdometry == 0)
    reckoning.odometry = reckoning.odometer.read(frame);
}

void Engine::begin() {
  motion_->connect(simulation_.get());
  sensors_.follow(simulation_->tick(), simulation_->state(), simulation_->ruts());
  if (simulation_->tick() == 0) publish({});
}

std::shared_ptr<const Engine::Snapshot> Engine::snapshot() {
  // Braces keep the order: the sensors settle first, since they feed the planners.
  return std::make_shared<Snapshot>(Snapshot{simulation_->snapshot(), sensors_.snapshot(), routes_.snapshot(),
                                             reckonings_, scripted_, route_, ending_, outcome_});
}

void Engine::restore(const Snapshot& snapshot) {
  simulation_->restore(snapshot.simulation);
  realtime::wait_until([&] { return simulation_->ready(); });
  sensors_.restore(snapshot.sensors);
  routes_.restore(snapshot.routes);
  reckonings_ = std::vector(snapshot.reckonings);
  scripted_ = snapshot.scripted;
  route_ = snapshot.route;
  ending_ = snapshot.ending;
  outcome_ = snapshot.outcome;
  motion_->suspend();
  motion_->connect(simulation_.get());
}

Summary Engine::summary() const {
  Summary summary;
  summary.outcome = outcome_;
  summary.sim_s = time_at(simulation_->tick());
  summary.final = simulation_->state().front();
  summary.energy_range_wh = drive::energy_range_wh(setup_.plan, simulation_->trip(0), summary.final.totals);
  summary.peak_torque_n_m = simulation_->trip(0).peak_torque_n_m();
  summary.rms_torque_n_m = simulation_->trip(0).rms_torque_n_m();
  summary.linked = setup_.plan.link.to != drive::LinkEnd::kNone;
  summary.state_hash = simulation_->state_hash();
  summary.tick = stopwatch_.times().summary();
  summary.sensors = sensors_.counts();
  motion_->summarize(summary);
  if (outcome_ == Outcome::kNoRoute && route_ != nullptr) summary.reason = route_->reason;
  if (outcome_ == Outcome::kStuck && summary.final.battery_share == 0) summary.reason = "the battery is empty";
  if (outcome_ == Outcome::kFault) summary.reason = simulation_->fault();
  summary.assumed = setup_.plan.assumed();
  summary.warnings = warnings_->texts();
  return summary;
}

Summary Engine::finish(const std::function<void(Summary&)>& amend) {
  const core::WarningScope scope(warnings_);
  // A caller may leave off at any tick.
  if (outcome_ == Outcome::kRunning) {
    judge_outcome({.stopping = true});
    if (simulation_->tick() % kTicksPerCheckpoint != 0) publish({});
  }
  messages::Tick rig_tick = simulation_->tick();
  if (!rewinding_) {
    motion_->park([&](const messages::RigState& rig) {
      const bool due = ++rig_tick % kTicksPerParkingSample == 0 || rig.at_rest;
      if (due && observer_) observer_->on_parking(time_at(rig_tick), rig);
    });
  }
  sensors_.wait();
  routes_.finish();

  Summary whole = summary();
  if (amend) amend(whole);
  if (outcome_ == Outcome::kFault) {
    core::inform(fmt::format("hadley: the run broke down at {} s: {}", whole.sim_s, whole.reason));
  }
  if (options_.advises && whole.final.totals.min_battery_share == 0 && outcome_ != Outcome::kStuck)
    core::warn("the battery ran empty, which a real rover might not survive");
  whole.warnings = warnings_->texts();
  if (observer_) observer_->close(whole, time_at(rig_tick), stopwatch_.times(), !rewinding_);
  return whole;
}

Summary run(Engine& engine) {
  engine.begin();
  const realtime::Clock::time_point start = realtime::Clock::now();
  while (engine.step({}, {.skip_until = messages::kNoTick})) {
  }
  const double wall_s = realtime::seconds_in(realtime::Clock::now() - start);
  return engine.finish([&](Summary& summary) { summary.wall_s = wall_s; });
}

Summary run(const scenario::Setup& setup) { return run(*std::make_unique<Engine>(setup)); }

}  // namespace hadley::engine
