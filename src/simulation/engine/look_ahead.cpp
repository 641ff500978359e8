#include "engine/look_ahead.hpp"

namespace hadley::engine {

using messages::kTicksPerPlan;
using messages::kTicksPerPreview;
using messages::Tick;

LookAhead::LookAhead(std::unique_ptr<messages::Simulation> simulation, const Vec3& head_B_m, Tick lead)
    : simulation_(std::move(simulation)),
      head_(head_B_m),
      lead_(lead),
      last_drives_(simulation_->state().size(), {.tick = -messages::kLinkTimeoutTicks}) {
  save();
}

void LookAhead::save() {
  checkpoints_.push_back({simulation_->tick(), simulation_->state_hash(), simulation_->snapshot(), head_});
}

void LookAhead::step(std::span<const messages::Command> commands) {
  if (simulation_->ready()) simulation_->step(commands);
  ++steps_;
}

void LookAhead::catch_up(Tick now) {
  simulation_->restore(checkpoints_.front().snapshot);
  head_ = checkpoints_.front().head;
  std::vector<messages::Command> commands;
  for (Tick tick = checkpoints_.front().tick; tick < now; ++tick) {
    for (commands.clear(); !pending_.empty() && pending_.front().tick <= tick; pending_.pop_front()) {
      const messages::Command& command = commands.emplace_back(pending_.front().command);
      if ((command.has(cmd::kSteers) && command.source == messages::Source::kPerson) || command.has(cmd::kProgram)) {
        last_drives_.at(command.vehicle) = pending_.front();
      }
    }
    step(commands);
    head_.step(simulation_->state().front().ride);
  }
  checkpoints_.clear();
  rides_.clear();
  save();

  // A person's command would lapse, so it is given again and again.
  held_.clear();
  for (const auto& [tick, command] : last_drives_) {
    const messages::Mode mode = simulation_->state()[command.vehicle].mode;
    const bool steering = mode == (command.has(cmd::kProgram) ? messages::Mode::kExternal : messages::Mode::kHuman);
    if (steering && now - tick < messages::kLinkTimeoutTicks) held_.push_back(command);
  }
}

void LookAhead::run_on() {
  for (Tick period = 0; period < kTicksPerPreview / kTicksPerPlan && simulation_->fault().empty(); ++period) {
    messages::Ride mean;
    for (Tick tick = 0; tick < kTicksPerPlan; ++tick) {
      step(period == 0 && tick == 0 ? held_ : std::span<const messages::Command>());
      const messages::Ride ride = head_.step(simulation_->state().front().ride);
      mean.specific_force_B_m_s2 += ride.specific_force_B_m_s2 / kTicksPerPlan;
      mean.angular_rate_B_rad_s += ride.angular_rate_B_rad_s / kTicksPerPlan;
      mean.gravity_B_m_s2 += ride.gravity_B_m_s2 / kTicksPerPlan;
    }
    rides_.push_back(mean);
  }
  if (held_.empty() && simulation_->fault().empty()) save();
}

bool LookAhead::advance(Tick now, std::uint64_t state_hash) {
  if (!pending_.empty() || checkpoints_.back().tick < now) catch_up(now);
  for (; checkpoints_.front().tick < now && checkpoints_.size() > 1; checkpoints_.pop_front()) {
    rides_.erase(rides_.begin(), rides_.begin() + kTicksPerPreview / kTicksPerPlan);
  }
  if (checkpoints_.front().state_hash != state_hash) return false;
  while (simulation_->tick() < now + lead_ && simulation_->fault().empty()) run_on();
  return true;
}

}  // namespace hadley::engine
