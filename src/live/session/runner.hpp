#pragma once

#include <optional>
#include <span>

#include "core/progress.hpp"
#include "engine/command_list.hpp"
#include "engine/summary.hpp"
#include "realtime/clock.hpp"
#include "session/gate.hpp"
#include "session/inbox.hpp"

namespace hadley::session {

// What a runner steps: a drive or a capture. All of this is called on the tick's thread.
class World {
 public:
  virtual ~World() = default;

  virtual messages::Tick tick() const noexcept = 0;
  // Of the run, as far as its end can be foreseen.
  virtual double share_done() const noexcept = 0;
  // False once the run is over.
  virtual bool step(std::span<const messages::Command> commands, const engine::Supervision& supervision) noexcept = 0;

  // For a world whose hardware keeps the time: waits for its next step, and gives false if that had passed already.
  virtual bool await_hardware() noexcept { return true; }

  // The clock has stopped, after a `step` or to wait for a controller in lockstep.
  virtual void end_step(bool /*paused*/) noexcept {}
  // For a world that can pause: once a millisecond while it stands, with a count of them, and then once as it goes on.
  virtual void stand_by(messages::Tick /*beat*/) noexcept {}
  virtual void go_on() noexcept {}
  // While it stands: an instructor's command, which shows at once.
  virtual void apply_while_paused(const messages::Command& /*command*/) noexcept {}
  virtual bool can_rewind() const noexcept { return false; }
  virtual bool can_reset() const noexcept { return false; }
};

// Puts a world on the wall clock, and gives it the inbox's commands.
class Runner {
 public:
  struct Rules {
    bool pausable = false;
    messages::Tick lockstep = 0;  // ticks for each cmd_vel, or 0 to run freely
    bool awaits_viewer = false;   // it starts only when a link has a client
    bool hardware_clock = false;  // see World::await_hardware
    bool paused = false;          // from the start
  };

  Runner(World& world, Inbox& inbox, const Options& options, const Rules& rules);

  // For the first step.
  void give(const messages::Command& command) noexcept { commands_.add(command); }
  // On a thread of its own, until the run is over or reset, or someone seeks another moment.
  void run();
  // That moment.
  std::optional<double> sought_s() const { return rewinding_ ? gate_.sought_s() : std::nullopt; }
  bool was_reset() const { return rewinding_ && gate_.resetting(); }
  bool paused() const { return gate_.paused(); }
  // Adds its timing and its losses to a summary that has `sim_s` and `tick`, and warns of what was bad.
  void summarize(engine::RunSummary& summary) const;

 private:
  void await_viewer() noexcept;
  void loop(core::Progress* progress) noexcept;
  void take_commands() noexcept;
  bool wait_while_paused() noexcept;
  bool step() noexcept;
  void pace(bool restart) noexcept;
  bool shut() const noexcept { return gate_.shut(world_.tick()); }
  bool must_stop() const noexcept;

  World& world_;
  Inbox& inbox_;
  const Options& options_;
  const Rules rules_;
  Gate gate_;
  engine::CommandList commands_;
  realtime::Pacer pacer_;
  realtime::Clock::duration waking_lead_{};
  realtime::TickTimes lateness_;
  bool watched_ = false, rewinding_ = false;
  std::int64_t overruns_ = 0, lost_commands_ = 0;
  double wall_s_ = 0;
};

}  // namespace hadley::session
