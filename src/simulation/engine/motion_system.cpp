#include "engine/motion_system.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/log.hpp"
#include "devices/hardware.hpp"

namespace hadley::engine {

MotionSystem::MotionSystem(const scenario::Setup& setup, const Options& options)
    : setup_(setup),
      options_(options),
      // Predictive cueing costs several times the physics, which a run that nobody can feel should not pay unasked.
      settings_(setup.scenario.motion.resolved(options.paced ? cueing::AlgorithmKind::kPredictive
                                                             : cueing::AlgorithmKind::kWashout)) {
  if (options.paced && setup.plan.ticks_per_step() > 1) {
    throw core::InputError("a drive in real time needs a world.step_s of 0.001; add --set world.step_s=0.001");
  }
  if (!setup.rig) return;
  cueing::MotionLoop::Options loop{.paced = options.paced,
                                   .head_B_m = setup.plan.vehicles.front().rover->eye_m,
                                   .output = options.hardware,
                                   .threading = options.threading};
  if (settings_.preview_s() > 0) {
    loop.forecaster = [this] {
      const std::scoped_lock lock(preview_mutex_);
      return preview_ ? preview_->forecast() : nullptr;
    };
  }
  loop_.emplace(options.hardware != nullptr ? options.hardware->rig() : *setup.rig, settings_, loop);
}

void MotionSystem::apply(const messages::Command& command) noexcept {
  if (loop_) loop_->apply(command);
}

void MotionSystem::connect(const messages::Simulation* simulation) {
  delay_ = cueing::RideDelay(options_.remote ? messages::tick_at(setup_.scenario.world.delay_s) : 0);
  recovered_ = std::numeric_limits<messages::Tick>::min();
  std::unique_ptr<Preview> preview;
  if (simulation != nullptr && loop_ && settings_.preview_s() > 0 && !delay_.delays()) {
    preview = std::make_unique<Preview>(setup_.plan, *settings_.preview_s(), *simulation, options_.threading);
  }
  const std::scoped_lock lock(preview_mutex_);
  preview_.swap(preview);
}

void MotionSystem::note(const messages::TimedCommand& timed) noexcept {
  const messages::Command& command = timed.command;
  if (command.is<cmd::Recover, cmd::Place>() && command.vehicle == 0) recovered_ = timed.tick;
  // The look ahead fires the scenario's events for itself.
  if (preview_ && command.source != messages::Source::kEvent) preview_->note(timed);
}

// Unless it is paced, it waits for the plans and the look ahead, so that a run repeats exactly.
void MotionSystem::follow(const messages::Simulation& simulation) noexcept {
  if (!loop_) return;
  if (!options_.paced) realtime::wait_until([&] { return loop_->ready(); });
  if (preview_) preview_->follow(simulation);
  if (!options_.paced && preview_) realtime::wait_until([&] { return preview_->idle(); });
  const messages::VehicleState& first = simulation.state().front();
  // It is put down in the step of the command, or in the next.
  const bool moved = simulation.tick() <= recovered_ + 2 * setup_.plan.ticks_per_step();
  const auto [motion, jumped] = delay_.pass({{simulation.tick(), first.pose, first.velocity_B_m_s, first.ride}, moved});
  if (jumped) loop_->jump();
  loop_->feed(motion);
  max_leg_use_ = std::max(max_leg_use_, loop_->state().leg_use);
}

void MotionSystem::suspend() noexcept {
  if (loop_) loop_->suspend();
}

void MotionSystem::park(const std::function<void(const messages::RigState&)>& visit) {
  if (!loop_) return;
  loop_->park(visit);
  parked_ = true;
  if (loop_->lost_ride()) {
    core::warn("the rig was parked in mid-drive, since the simulation stalled or its motion was not a number");
  }
}

void MotionSystem::summarize(Summary& summary) const {
  if (options_.hardware != nullptr) summary.device = options_.hardware->condition();
  if (!loop_) return;
  summary.algorithm = settings_.algorithm;
  summary.max_leg_use = parked_ ? loop_->max_leg_use() : max_leg_use_;
  if (parked_) summary.cues = loop_->score();
}

}  // namespace hadley::engine
