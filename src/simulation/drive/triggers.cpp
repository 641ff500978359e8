#include "drive/triggers.hpp"

#include <algorithm>
#include <cmath>

namespace hadley::drive {
namespace {

double worst_wheel(const messages::VehicleState& state, double messages::WheelState::* field) noexcept {
  double worst = 0;
  for (int i = 0; i < state.wheel_count; ++i) worst = std::max(worst, std::abs(state.wheels[i].*field));
  return worst;
}

bool holds(const When& when, messages::Tick tick, const messages::VehicleState& state) noexcept {
  if (when.time_s && tick < messages::tick_at(*when.time_s)) return false;
  if (when.near_m && (state.pose.position_m.head<2>() - *when.near_m).norm() > when.within_m) return false;
  if (when.outcome != messages::Outcome::kRunning && state.outcome != when.outcome) return false;
  const double value = value_of(when.quantity, state);
  return (!when.above || value > *when.above) && (!when.below || value < *when.below);
}

}  // namespace

double value_of(Quantity quantity, const messages::VehicleState& state) noexcept {
  switch (quantity) {
    case Quantity::kSpeed:
      return state.velocity_B_m_s.norm();
    case Quantity::kTilt:
      return core::degrees(std::atan2(state.ride.gravity_B_m_s2.head<2>().norm(), -state.ride.gravity_B_m_s2.z()));
    case Quantity::kSlip:
      return worst_wheel(state, &messages::WheelState::slip);
    case Quantity::kSinkage:
      return worst_wheel(state, &messages::WheelState::sinkage_m);
    case Quantity::kBattery:
      return state.battery_share;
    case Quantity::kDistance:
      return state.totals.distance_m;
    case Quantity::kEnergy:
      return state.totals.energy_wh;
    case Quantity::kNone:
      break;
  }
  return 0;
}

Triggers::State Triggers::checked(std::size_t index, const Trigger& trigger, messages::Tick tick,
                                  const messages::VehicleState& watched) const noexcept {
  State state = states_[index];
  if (state.fired != kNever && !trigger.when.repeat) return state;
  const bool allowed = !trigger.after || states_[*trigger.after].fired != kNever;
  if (!allowed || !holds(trigger.when, tick, watched)) return {kNever, state.fired};
  // One that follows a repeating event starts afresh with it.
  const messages::Tick cue = trigger.after ? states_[*trigger.after].fired : kNever;
  if (state.held_from == kNever || (state.fired >= state.held_from && cue > state.fired)) state.held_from = tick;
  if (state.fired < state.held_from && tick - state.held_from >= messages::tick_at(trigger.when.for_s))
    state.fired = tick;
  return state;
}

void Triggers::check(std::span<const Trigger> triggers, messages::Tick tick,
                     std::span<const messages::VehicleState> vehicles, std::vector<messages::Command>& fired) noexcept {
  if (tick % messages::kTicksPerFrame != 0) return;
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    const Trigger& trigger = triggers[i];
    const State state = checked(i, trigger, tick, vehicles[trigger.watched]);
    if (state.fired != states_[i].fired) fired.push_back(trigger.command);
    states_[i] = state;
  }
}

std::optional<std::uint64_t> Triggers::lull(std::span<const Trigger> triggers, messages::Tick tick,
                                            std::span<const messages::VehicleState> vehicles) const noexcept {
  core::Hash sides;
  for (std::size_t i = 0; i < triggers.size(); ++i) {
    const When& when = triggers[i].when;
    const messages::VehicleState& watched = vehicles[triggers[i].watched];
    if (checked(i, triggers[i], tick, watched) != states_[i]) return std::nullopt;
    const double value = value_of(when.quantity, watched);
    sides.add((value > when.above ? 1 : 0) + (value < when.below ? 2 : 0));
  }
  return sides.digest();
}

void Triggers::hash(core::Hash& hash) const {
  for (const State& state : states_) hash.add(state.held_from).add(state.fired);
}

}  // namespace hadley::drive
