#include <algorithm>
#include <utility>

#include "api/parts.hpp"
#include "core/json.hpp"
#include "scenario/idle_keys.hpp"

namespace hadley {
namespace {

constexpr messages::Tick kTicksPerRenewal = 200;
static_assert(kTicksPerRenewal < messages::kLinkTimeoutTicks);
constexpr double kLongestStep_s = 1e9;

std::shared_ptr<const scenario::Setup> load_setup(const std::string& name, const LoadOptions& options) {
  return std::make_shared<scenario::Setup>(
      scenario::set_up(load_for(scenario::Use::kStepped, name, options.set, options.dem, options.package_paths)));
}

// Adds a command that steers, in place of those that it overrules.
void hold(const messages::Command& command, std::vector<messages::Command>& held) {
  const auto is_for_wheel = [](const messages::Command& one) { return one.is<cmd::WheelSpeed, cmd::WheelAngle>(); };
  std::erase_if(held, [&](const messages::Command& old) {
    return !is_for_wheel(command) || !is_for_wheel(old) || engine::sets_same_control(old, command);
  });
  // To stand still is what a command lapses to, and a rover that is left alone can sleep.
  const bool parks = command.is<cmd::Drive, cmd::CmdVel>() &&
                     std::ranges::all_of(messages::values_of(command.action), [](double value) { return value == 0; });
  if (!parks) held.push_back(command);
}

}  // namespace

struct Simulation::Snapshot::State {
  std::shared_ptr<const scenario::Setup> setup;
  std::shared_ptr<const engine::Engine::Snapshot> engine;
  std::vector<Parts::Member> members;
  engine::CommandList commands;
  double owed_s;
  std::shared_ptr<core::Warnings> warnings;
};

Simulation::Parts::Parts(std::shared_ptr<const scenario::Setup> loaded, const engine::Options& options)
    : setup(std::move(loaded)), engine(*setup, options) {
  engine.start_odometers();
  for (int vehicle = 0; vehicle < std::ssize(setup->plan.vehicles); ++vehicle) {
    const messages::VehicleInfo& info = setup->info.vehicles[vehicle];
    const drive::VehiclePlan& plan = setup->plan.vehicles[vehicle];
    vehicles.push_back({info.name, info.wheel_names, info.joint_names, plan.rover->file.motors.top_speed_m_s,
                        plan.settings.driver.speed_m_s});
    Member& member = members.emplace_back(Member{{setup->sensors, vehicle}});
    messages::Frame frame = engine.frame(vehicle);
    member.felt = member.imu.read(frame);
  }
}

int Simulation::Parts::checked(int vehicle) const {
  if (vehicle < 0 || vehicle >= std::ssize(vehicles)) throw InputError("there is no vehicle {}", vehicle);
  return vehicle;
}

void Simulation::Parts::require_running() {
  if (finished) throw InputError("this simulation has been finished; make a new one");
  if (!std::exchange(begun, true)) engine.begin();
}

Simulation::Simulation(const std::string& scenario, const LoadOptions& options) {
  const core::WarningScope of_this_simulation;
  parts_ = std::make_unique<Parts>(load_setup(scenario, options));
}

Simulation::Simulation(const Snapshot& snapshot) {
  const core::WarningScope scope(snapshot.state_->warnings);
  parts_ = std::make_unique<Parts>(snapshot.state_->setup, engine::Options{.restored = true});
  parts_->begun = true;
  restore(snapshot);
}

Simulation::Simulation(Simulation&& other) noexcept = default;
Simulation& Simulation::operator=(Simulation&& other) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::observe(const std::function<void(engine::Engine&)>& attach) {
  if (parts_->begun) throw InputError("a recording starts with its simulation, before any step or snapshot");
  const core::WarningScope scope(parts_->engine.warnings());
  attach(parts_->engine);
  parts_->observed = true;
  parts_->require_running();
}

void Simulation::command(const cmd::Action& action, int vehicle) {
  const messages::Command command(action, messages::Source::kPerson, parts_->checked(vehicle));
  validate(command, parts_->setup->info.vehicles);
  parts_->give(command);
}

void Simulation::command(std::string_view name, const messages::Arguments& keys) {
  parts_->give(messages::make_command(name, keys, parts_->setup->info.vehicles));
}

void Simulation::Parts::give(const messages::Command& command) {
  require_running();
  if (command.target() == cmd::kClock) throw InputError("{} is for a live run; use step and restore", command.name());
  if (!commands.add(command)) throw InputError("too many commands are waiting for one step; step first");
  engine.motion().apply(command);

  std::vector<messages::Command>& held = members[command.vehicle].held;
  if (command.has(cmd::kSteers)) hold(command, held);
  if (command.has(cmd::kAutopilot) || command.is<cmd::AutopilotOff>()) held.clear();
  // Nothing from before a stop is kept, even if the start after it falls in the same step.
  halting = halting || command.is<cmd::EmergencyStop>() || physics().halted(command.vehicle);
  if (halting && command.is<cmd::StartRover>()) held.clear();
}

bool Simulation::step(double duration_s) {
  if (const bool valid = duration_s >= messages::kTick_s / 2 && duration_s <= kLongestStep_s; !valid) {
    throw InputError("a step lasts at least 0.001 s, and is finite; {} s will not do", duration_s);
  }
  Parts& parts = *parts_;
  parts.require_running();
  parts.halting = false;
  const drive::Simulation& physics = parts.physics();
  const messages::Tick ticks =
      physics.ticks_per_step() * std::max(std::llround((duration_s + parts.owed_s) / physics.step_s()), 0LL);
  parts.owed_s += duration_s - messages::time_at(ticks);

  const messages::Tick first = physics.tick(), end = messages::tick_at(parts.setup->scenario.duration_s);
  const realtime::Clock::time_point start = realtime::Clock::now();
  bool running = first < end && physics.fault().empty();
  while (running && physics.tick() < std::min(first + ticks, end)) {
    running = parts.engine.step(parts.commands.commands(), {.skip_until = first + ticks});
    parts.commands.clear();
    // A person's command lapses unless it is renewed.
    const bool renewing = physics.tick() % kTicksPerRenewal == 0;
    for (int vehicle = 0; vehicle < std::ssize(parts.members); ++vehicle) {
      auto& [imu, felt, held] = parts.members[vehicle];
      const VehicleState& state = physics.state()[vehicle];
      imu.add(state.ride);
      if (physics.halted(vehicle) || (renewing && state.mode == messages::Mode::kAutopilot)) held.clear();
      if (!renewing) continue;
      for (const messages::Command& command : held) parts.commands.add(command);
    }
  }
  for (int vehicle = 0; vehicle < std::ssize(parts.members) && physics.tick() > first; ++vehicle) {
    messages::Frame frame = parts.engine.frame(vehicle);
    parts.members[vehicle].felt = parts.members[vehicle].imu.read(frame);
  }
  parts.wall_s += realtime::seconds_in(realtime::Clock::now() - start);
  return running;
}

double Simulation::time_s() const { return messages::time_at(parts_->physics().tick()); }
Outcome Simulation::outcome() const { return parts_->engine.outcome(); }
std::uint64_t Simulation::state_hash() const { return parts_->physics().state_hash(); }
std::span<const Vehicle> Simulation::vehicles() const { return parts_->vehicles; }
const VehicleState& Simulation::state(int vehicle) const { return parts_->physics().state()[parts_->checked(vehicle)]; }

Simulation::Snapshot Simulation::snapshot() {
  Parts& parts = *parts_;
  parts.require_running();
  if (!parts.physics().fault().empty()) throw RunError("the run has broken down: {}", parts.physics().fault());
  return Snapshot(std::make_shared<Snapshot::State>(Snapshot::State{
      parts.setup, parts.engine.snapshot(), parts.members, parts.commands, parts.owed_s, parts.engine.warnings()}));
}

void Simulation::restore(const Snapshot& snapshot) {
  Parts& parts = *parts_;
  const Snapshot::State& saved = *snapshot.state_;
  parts.require_running();
  if (saved.setup != parts.setup)
    throw InputError("the snapshot is of another scenario; restore it there or in a copy");
  if (parts.observed) throw InputError("a recording cannot go back in time; restore in a copy");
  parts.engine.restore(*saved.engine);
  parts.members = std::vector(saved.members);
  parts.commands = saved.commands;
  parts.owed_s = saved.owed_s;
  if (parts.suite) parts.suite->forget();
}

Simulation Simulation::copy() { return Simulation(snapshot()); }

std::string Simulation::summary_json() const {
  engine::Summary summary = parts_->finished ? *parts_->finished : parts_->engine.summary();
  summary.wall_s = parts_->wall_s;
  return core::json_text(to_json(summary));
}

void Simulation::finish() {
  Parts& parts = *parts_;
  if (!parts.finished) {
    parts.require_running();
    parts.finished = parts.engine.finish([&](engine::Summary& summary) { summary.wall_s = parts.wall_s; });
  }
  if (!parts.finished->unwritten.empty()) throw WriteError(parts.finished->unwritten);
}

}  // namespace hadley
