#include "drive/simulation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "drive/world_commands.hpp"
#include "realtime/clock.hpp"

namespace hadley::drive {
namespace {

using messages::Outcome;

constexpr double kRolloverTilt_rad = core::radians(75);
constexpr std::size_t kMostRefusals = 16;

double substep_s_of(const Plan& plan) {
  return messages::time_at(plan.ticks_per_step()) / static_cast<double>(plan.world.substeps);
}

terrain::Ruts ruts_for(const Plan& plan) {
  double narrowest_m = 1;
  for (const VehiclePlan& vehicle : plan.vehicles) {
    for (const auto& wheel : vehicle.rover->wheels) narrowest_m = std::min(narrowest_m, wheel.tyre.width_m);
  }
  return terrain::Ruts(std::clamp(narrowest_m / 3.5, 0.01, 0.0625));
}

}  // namespace

// Heavy damping while the rovers sink in, and then about what is critical for their springs, until they keep still.
struct Simulation::Settling {
  messages::Tick lowering_ticks = 300, still_ticks = 300, most_ticks = 15'000;
  double lowering_per_s = 12, settling_per_s = 5;
  double still_m_s = 2e-4;
};

struct Simulation::Snapshot {
  multibody::World::Snapshot world;
  std::optional<terrain::Ruts::Snapshot> ruts;
  Caravans caravans;
  Triggers triggers;
  std::vector<Member> members;
  std::vector<messages::VehicleState> states;
  messages::Tick tick;
  Sleep sleep;
};

multibody::WorldPlan world_plan(const Plan& plan) {
  multibody::WorldPlan world{.gravity_m_s2 = plan.world.gravity_m_s2,
                             .step_s = substep_s_of(plan),
                             .obstacle_slots = vehicle::RockPool::kSlots};
  for (const VehiclePlan& vehicle : plan.vehicles) {
    multibody::Mechanism& mechanism = world.mechanisms.emplace_back(vehicle::rigid_parts(*vehicle.rover));
    vehicle::steady_springs(*vehicle.rover, world.step_s, mechanism);
  }
  return world;
}

Simulation::Simulation(Plan plan, terrain::TileSupply supply, Startup startup)
    : plan_(std::move(plan)),
      ticks_per_step_(plan_.ticks_per_step()),
      substep_s_(substep_s_of(plan_)),
      world_(world_plan(plan_)),
      caravans_(plan_, world_),
      triggers_(plan_.triggers.size()),
      states_(plan_.vehicles.size()) {
  // Until the rovers have settled there is no tick to keep.
  supply_ = [this](terrain::Tile& tile) { terrain::fill_tile(*plan_.terrain, tile); };
  if (plan_.ruts) ruts_ = ruts_for(plan_);
  if (ruts_ && startup.prefetch) ruts_->prefault();
  fired_.reserve(plan_.triggers.size());
  refusals_.reserve(kMostRefusals);
  requests_.reserve(states_.size());
  std::vector<Stand> starts;
  for (int index = 0; index < std::ssize(states_); ++index) {
    const VehiclePlan& vehicle = plan_.vehicles[index];
    grounds_.emplace_back([this](terrain::Tile& tile) { supply_(tile); }, vehicle.rover->reach_m(), startup.prefetch);
    const std::uint64_t seed = core::Hash().add(plan_.seed).add(index).digest();
    members_.push_back({vehicle::Vehicle(vehicle.rover, world_, index, vehicle.settings.rover.axles, seed),
                        Driver(plan_, index),
                        {vehicle.rover->file.battery, vehicle.settings.rover.battery_share},
                        Recovery(*vehicle.rover),
                        SkyView::of(plan_, index)});
    starts.push_back({vehicle.settings.rover.start_m, vehicle.settings.rover.heading_rad});
    states_[index].pose.position_m.head<2>() = vehicle.settings.rover.start_m;
    states_[index].levelling = vehicle.settings.rover.levelling && vehicle.rover->file.levelling.force_n > 0;
    states_[index].mode = members_.back().driver.mode();
    states_[index].goal = members_.back().driver.goal();
    members_.back().driver.initialise(states_[index]);
  }
  if (startup.settle) {
    if (ready() && !fault_.empty()) throw core::InputError("{}", fault_);
    settle(starts, {});
  }
  look_at_sky();
  for (std::size_t index = 0; index < members_.size(); ++index) {
    members_[index].ledger.book(0, states_[index].power_w, false, states_[index]);
    members_[index].stillness.check(states_[index], 0);
  }
  if (supply) supply_ = std::move(supply);
}

vehicle::Surroundings Simulation::surroundings(std::size_t index) noexcept {
  return {world_, grounds_[index], plan_.soils, ruts_ ? &*ruts_ : nullptr, plan_.world.gravity_m_s2, substep_s_};
}

void Simulation::place(std::size_t index, const Stand& stand) noexcept {
  members_[index].vehicle.place(surroundings(index), stand.place_m, stand.heading_rad);
  members_[index].recovery.restart();
  members_[index].meter.forget_stall();
}

// The ground of the stands must be ready.
void Simulation::settle(std::span<const Stand> stands, const Settling& settling) {
  for (std::size_t index = 0; index < stands.size(); ++index) place(index, stands[index]);
  const auto still = [&](const messages::VehicleState& state) {
    return state.velocity_B_m_s.norm() + state.ride.angular_rate_B_rad_s.norm() < settling.still_m_s;
  };
  for (messages::Tick tick = 0, calm = 0; calm < settling.still_ticks && tick < settling.most_ticks && ready();
       tick += ticks_per_step_) {
    if (!fault_.empty() || !step_physics()) return;
    if (tick < settling.lowering_ticks || std::ranges::any_of(states_, &messages::VehicleState::airborne) ||
        states_.front().velocity_B_m_s.norm() > 0.1) {
      world_.scale_velocities(1 - settling.lowering_per_s * step_s());
    } else {
      world_.scale_velocities(1 - settling.settling_per_s * step_s());
      calm = std::ranges::all_of(states_, still) ? calm + ticks_per_step_ : 0;
    }
  }
}

void Simulation::put_down(const Stand& stand, const soil::Soil& soil) {
  constexpr Settling kBrief{.lowering_ticks = 400,
                            .still_ticks = 1,
                            .most_ticks = 3000,
                            .lowering_per_s = 4,
                            .settling_per_s = 4,
                            .still_m_s = 0.05};
  wake();
  plan_.soils.front() = soil;
  states_.front().pose.position_m.head<2>() = stand.place_m;
  if (ready() && fault_.empty()) settle({&stand, 1}, kBrief);
}

// A rover that is in no trouble, or that has no better ground to go to, is set upright where it is.
void Simulation::recover(std::size_t index) noexcept {
  Member& member = members_[index];
  const auto is_taken = [&](const Stand& stand) {
    for (std::size_t other = 0; other < members_.size(); ++other) {
      const std::optional<Stand>& bound_for = members_[other].bound_for;
      const Vec2 place_m = bound_for ? bound_for->place_m : states_[other].pose.position_m.head<2>();
      const double room_m = member.vehicle.rover().reach_m() + members_[other].vehicle.rover().reach_m();
      if (other != index && (place_m - stand.place_m).norm() < room_m) return true;
    }
    return false;
  };
  while (member.recovery.in_trouble() && !member.bound_for) {
    const std::optional<Stand> stand = member.recovery.take_stand();
    if (!stand) break;
    if (!is_taken(*stand)) member.bound_for = stand;
  }
  if (!member.bound_for) place(index, stand_of(states_[index]));
}

// Its ground must be ready.
void Simulation::move_to(int index, const Stand& stand) noexcept {
  place(index, stand);
  members_[index].vehicle.observe(surroundings(index), states_[index]);
  // An autopilot plans again from here.
  members_[index].driver.apply({cmd::Recover{}, messages::Source::kPerson, index}, tick_, states_[index]);
}

// At once, so that a paused drive shows it. Simulated time waits for the ground there.
void Simulation::apply_place(const messages::Command& command) noexcept {
  const auto [x_m, y_m, heading_rad] = *command.as<cmd::Place>();
  const Stand stand{{x_m, y_m}, heading_rad};
  if (!plan_.terrain->bounds().contains(stand.place_m)) {
    if (refusals_.size() < kMostRefusals) refusals_.push_back({command, "that place is off the map"});
    return;
  }
  members_[command.vehicle].bound_for = stand;
  realtime::wait_until([&] { return ready(); });
  members_[command.vehicle].bound_for.reset();
  if (!fault_.empty()) return;
  caravans_.apply({cmd::Uncouple{}, command.source, command.vehicle});
  move_to(command.vehicle, stand);
}

bool Simulation::ready() {
  bool all = true;
  for (std::size_t index = 0; index < grounds_.size(); ++index) {
    const std::optional<Stand>& bound_for = members_[index].bound_for;
    all = grounds_[index].move_to(bound_for ? bound_for->place_m : states_[index].pose.position_m.head<2>()) && all;
    if (!grounds_[index].failure().empty()) fail(grounds_[index].failure());
  }
  return all;
}

void Simulation::apply(const messages::Command& command) noexcept {
  if (command.vehicle < 0 || command.vehicle >= std::ssize(members_)) return;
  wake();
  if (command.target() == cmd::kVehicle || command.target() == cmd::kEverything) apply_to_vehicle(command);
  if (command.target() != cmd::kWorld) return;
  if (command.is<cmd::Place>()) apply_place(command);
  inject_fault(command, states_[command.vehicle]);
  for (messages::VehicleState& state : states_) change_sky(command, state.conditions);
}

void Simulation::apply_to_vehicle(const messages::Command& command) noexcept {
  Member& member = members_[command.vehicle];
  messages::VehicleState& state = states_[command.vehicle];
  if (command.source == messages::Source::kPerson && refusals_.size() < kMostRefusals) {
    const std::string_view reason = refusal_of(command, member.vehicle.rover(), member.driver, state);
    if (!reason.empty()) refusals_.push_back({command, reason});
  }
  if (member.driver.refuses(command, state)) return;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    members_[index].driver.apply(command, tick_, states_[index]);
  }
  member.vehicle.apply(command);
  caravans_.apply(command);
  const bool can_level =
      state.console.power != messages::Power::kOff && member.vehicle.rover().file.levelling.force_n > 0;
  command.dispatch([&](cmd::LevellingOn) { state.levelling = can_level; },
                   [&](cmd::LevellingOff) { state.levelling = false; },
                   [&](const cmd::TuneLevelling& tuning) { state.levelling_gain = tuning.gain; },
                   [&](cmd::Recover) { recover(command.vehicle); });
}

void Simulation::look_at_sky() noexcept {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    if (!member.sky) continue;
    member.sky->look(messages::time_at(tick_), states_[index]);
    if (!member.driver.may_turn(states_[index])) continue;
    if (const auto turn_rad = member.sky->turn_for_sun_rad(states_[index]))
      member.driver.turn(*turn_rad, tick_, states_[index]);
  }
}

bool Simulation::step_physics() noexcept {
  for (std::int64_t substep = 0; substep < plan_.world.substeps; ++substep) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      members_[index].vehicle.apply_forces(surroundings(index), members_[index].demand, states_[index]);
    }
    caravans_.act(world_, substep_s_, states_);
    world_.step();
    if (!world_.fault().empty()) {
      fail(world_.fault());
      return false;
    }
  }
  for (std::size_t index = 0; index < members_.size(); ++index) {
    members_[index].vehicle.observe(surroundings(index), states_[index]);
  }
  return true;
}

void Simulation::step(std::span<const messages::Command> commands) noexcept {
  requests_.clear();
  fired_.clear();
  refusals_.clear();
  if (!fault_.empty()) return;
  for (int index = 0; index < std::ssize(members_); ++index) {
    if (const auto stand = std::exchange(members_[index].bound_for, std::nullopt)) move_to(index, *stand);
  }
  for (const messages::Command& command : commands) {
    if (command.source != messages::Source::kEvent) apply(command);
  }
  if (sleep_.asleep && tick_ >= sleep_.alarm) wake();
  triggers_.check(plan_.triggers, tick_, states_, fired_);
  for (const messages::Command& command : fired_) apply(command);
  if (sleep_.asleep) return sleep_until(tick_ + ticks_per_step_);
  const int count = static_cast<int>(members_.size());
  for (int index = 0; index < count; ++index)
    caravans_.set_demand(index, members_[index].driver.demand(tick_, states_[index]));
  for (int index = 0; index < count; ++index) members_[index].demand = caravans_.demand_of(index, states_);
  tick_ += ticks_per_step_;
  if (!step_physics()) return;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    messages::VehicleState& state = states_[index];
    member.meter.update(member.vehicle.rover(), step_s(), state);
    member.ledger.book(step_s(), state.power_w, member.driver.at_station(tick_ - ticks_per_step_), state);
    state.wait_s = member.driver.wait_s(tick_);
    state.mode = member.driver.mode();
    state.route_point = member.driver.route_point();
    state.goal = member.driver.goal();
    state.outcome = outcome_of(index);
    member.recovery.update(member.demand, step_s(), state);
    if (const auto request = member.driver.take_route_request(state)) requests_.push_back(*request);
  }
  if (tick_ % messages::kTicksPerLook == 0) look_at_sky();
  consider_sleep();
}

Outcome Simulation::outcome_of(std::size_t index) const noexcept {
  const messages::VehicleState& state = states_[index];
  const Member& member = members_[index];
  const Vec2 place_m = state.pose.position_m.head<2>();
  if (-state.ride.gravity_B_m_s2.z() < plan_.world.gravity_m_s2 * std::cos(kRolloverTilt_rad))
    return Outcome::kRollover;
  if (!plan_.terrain->bounds().contains(place_m) || grounds_[index].validity(place_m) == terrain::Validity::kNoGo) {
    return Outcome::kOffMap;
  }
  if (member.driver.at_goal()) return Outcome::kGoal;
  if (member.driver.at_home()) return Outcome::kHome;
  if (member.driver.has_no_route()) return Outcome::kNoRoute;
  return member.meter.stuck() ? Outcome::kStuck : Outcome::kRunning;
}

// The pose, the motion and the totals are from before the failed step. What that step wrote may be NaN.
void Simulation::fail(std::string_view cause) noexcept {
  fault_ = cause;
  for (messages::VehicleState& state : states_) {
    state.outcome = Outcome::kFault;
    state.power_w = state.demanded_speed_m_s = state.demanded_steer = state.demanded_yaw_rate_rad_s = 0;
    state.wheels = {};
    for (messages::JointState& joint : state.joints) joint.effort = 0;
  }
}

std::uint64_t Simulation::state_hash() const {
  core::Hash hash;
  hash.add(tick_).add(ruts_ ? ruts_->digest() : 0);
  world_.hash(hash);
  triggers_.hash(hash);
  for (const messages::VehicleState& state : states_) hash.add(state.totals.energy_wh).add(state.totals.distance_m);
  return hash.digest();
}

std::any Simulation::snapshot() const {
  return Snapshot{world_.snapshot(),
                  ruts_ ? std::optional(ruts_->snapshot()) : std::nullopt,
                  caravans_,
                  triggers_,
                  members_,
                  states_,
                  tick_,
                  sleep_};
}

void Simulation::restore(const std::any& snapshot) {
  const auto& saved = std::any_cast<const Snapshot&>(snapshot);
  world_.restore(saved.world);
  if (ruts_) ruts_->restore(*saved.ruts);
  caravans_ = saved.caravans;
  triggers_ = saved.triggers;
  fired_.clear();
  members_ = saved.members;
  states_ = saved.states;
  tick_ = saved.tick;
  sleep_ = saved.sleep;
  requests_.clear();
  fault_ = {};
}

}  // namespace hadley::drive
