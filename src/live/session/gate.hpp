#pragma once

#include <limits>
#include <optional>

#include "messages/command.hpp"

namespace hadley::session {

// Holds a live run's clock back: for a pause, and between the steps of a controller in lockstep. Unless it is told to
// `step`, it shuts only at a frame, so that whoever waits has seen the state at which the run stands.
class Gate {
 public:
  // Each of a controller's commands lets `lockstep` ticks through, unless that is 0 or the run is paused.
  Gate(messages::Tick lockstep, bool paused)
      : lockstep_(lockstep), shut_at_(lockstep > 0 || paused ? 0 : kOpen), paused_(paused) {}

  // Gives false for a command that is for the clock alone. A pause and a resume are also events of the run.
  bool apply(const messages::Command& command, messages::Tick now) noexcept {
    if (command.has(cmd::kProgram) && !command.continued && lockstep() && !paused_) {
      shut_at_ = (now / lockstep_ + 1) * lockstep_;
    }
    if (command.is<cmd::Pause, cmd::Seek>()) shut_at_ = shut(now) ? now : frame_from(now);
    if (const auto* advance = command.as<cmd::Advance>())
      shut_at_ = frame_from(now + messages::tick_at(advance->duration_s));
    if (const auto* step = command.as<cmd::Step>()) step_ends_ = shut_at_ = now + step->ticks;
    if (command.is<cmd::Pause, cmd::Seek>() || (command.is<cmd::Advance, cmd::Step>() && !lockstep())) paused_ = true;
    if (command.is<cmd::Resume, cmd::TakeOver>()) {
      shut_at_ = lockstep() ? now : kOpen;
      paused_ = false;
      sought_s_.reset();
    }
    if (const auto* seek = command.as<cmd::Seek>()) sought_s_ = seek->time_s;
    resetting_ = resetting_ || command.is<cmd::Reset>();
    if (resetting_) sought_s_.reset();
    return command.target() != cmd::kClock || command.is<cmd::Pause, cmd::Resume>();
  }

  bool shut(messages::Tick now) const noexcept { return now >= shut_at_ || resetting_; }
  // Whether someone waits to hear that the clock stands here.
  bool ends_step(messages::Tick now) const noexcept { return shut(now) && (lockstep() || shut_at_ == step_ends_); }
  bool lockstep() const noexcept { return lockstep_ > 0; }
  bool paused() const noexcept { return paused_; }
  bool resetting() const noexcept { return resetting_; }
  // The moment that someone has asked to see.
  const std::optional<double>& sought_s() const noexcept { return sought_s_; }

 private:
  static constexpr messages::Tick kOpen = std::numeric_limits<messages::Tick>::max();

  static messages::Tick frame_from(messages::Tick tick) noexcept {
    return (tick + messages::kTicksPerFrame - 1) / messages::kTicksPerFrame * messages::kTicksPerFrame;
  }

  messages::Tick lockstep_, shut_at_, step_ends_ = 0;
  bool paused_, resetting_ = false;
  std::optional<double> sought_s_;
};

}  // namespace hadley::session
