// The part of the simulation that passes the time while every rover is parked. The physics then stands still, and the
// state is a function of the time since the last look at the sky. So one long step gives the bits of many short ones.
#include <algorithm>

#include "drive/simulation.hpp"

namespace hadley::drive {
namespace {

// The Sun moves by a twelfth of its width.
constexpr messages::Tick kTicksPerSleepingLook = 300'000;
// A rover with nothing to wait for stays awake through a run of the usual length.
constexpr messages::Tick kTicksToSleepUnasked = 600'000;
constexpr messages::Tick kShortestSkip = 1000;

}  // namespace

void Simulation::consider_sleep() noexcept {
  if (std::ranges::any_of(members_, &Member::busy)) sleep_.disturbed = tick_;
  if (tick_ % Stillness::kTicksPerCheck != 0) return;
  const messages::Tick parked = tick_ - sleep_.disturbed;
  bool still = parked >= Stillness::kTicksPerCheck, waiting = parked >= kTicksToSleepUnasked;
  for (std::size_t index = 0; index < members_.size(); ++index) {
    Member& member = members_[index];
    still = member.stillness.check(states_[index], messages::time_at(parked)) && still;
    waiting = waiting || member.driver.waiting() || !member.vehicle.rover().file.panels.empty();
  }
  if (!still || !waiting) return;

  sleep_ = {.asleep = true, .booked = tick_, .alarm = messages::kNoTick};
  for (std::size_t index = 0; index < members_.size(); ++index) {
    messages::VehicleState& state = states_[index];
    state.velocity_B_m_s = state.ride.angular_rate_B_rad_s = Vec3::Zero();
    state.ride.specific_force_B_m_s2 = -state.ride.gravity_B_m_s2;
    members_[index].booked = state.totals;
    sleep_.alarm = std::min(sleep_.alarm, members_[index].driver.next_change(tick_));
  }
}

void Simulation::book_sleep(messages::Tick tick) noexcept {
  for (std::size_t index = 0; index < members_.size(); ++index) {
    const Member& member = members_[index];
    messages::VehicleState& state = states_[index];
    state.totals = member.booked;
    member.ledger.book(messages::time_at(tick - sleep_.booked), 0, member.driver.at_station(sleep_.booked), state);
    state.wait_s = member.driver.wait_s(tick);
  }
}

void Simulation::close_books() noexcept {
  for (std::size_t index = 0; index < members_.size(); ++index) members_[index].booked = states_[index].totals;
  sleep_.booked = tick_;
}

void Simulation::sleep_until(messages::Tick tick) noexcept {
  tick_ = tick;
  book_sleep(tick_);
  if (tick_ % kTicksPerSleepingLook != 0) return;
  close_books();
  look_at_sky();
  if (std::ranges::any_of(members_, &Member::busy)) wake();
}

void Simulation::wake() noexcept {
  if (sleep_.asleep) close_books();
  sleep_ = {.disturbed = tick_};
}

bool Simulation::skip_towards(messages::Tick tick) noexcept {
  if (!sleep_.asleep) return false;
  const messages::Tick next_look = (tick_ / kTicksPerSleepingLook + 1) * kTicksPerSleepingLook;
  const auto whole_steps = [&](messages::Tick ticks) { return ticks - ticks % ticks_per_step_; };
  for (messages::Tick span = whole_steps(std::min({tick, next_look, sleep_.alarm}) - tick_); span >= kShortestSkip;
       span = whole_steps(span / 2)) {
    // The battery only rises or falls within a span, so what holds at both its ends holds all through.
    const auto before = triggers_.lull(plan_.triggers, tick_, states_);
    if (!before) return false;
    book_sleep(tick_ + span);
    if (before == triggers_.lull(plan_.triggers, tick_ + span, states_)) {
      requests_.clear();
      fired_.clear();
      sleep_until(tick_ + span);
      return true;
    }
    book_sleep(tick_);
  }
  return false;
}

}  // namespace hadley::drive
