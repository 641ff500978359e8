#include "session/runner.hpp"

#include <algorithm>
#include <future>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "core/log.hpp"
#include "realtime/health.hpp"

namespace hadley::session {
namespace {

// Longer than a usual wake-up and tick together. It costs an eighth of a core, which is spent only for hardware.
constexpr std::chrono::microseconds kWakingLead(150);

}  // namespace

Runner::Runner(World& world, Inbox& inbox, const Options& options, const Rules& rules)
    : world_(world),
      inbox_(inbox),
      options_(options),
      rules_(rules),
      gate_(rules.lockstep, rules.paused),
      pacer_(realtime::catch_up_for(options.hardware != nullptr)) {}

void Runner::run() {
  // Someone who drives, or attends a rig, has other things to read.
  std::optional<core::Progress> progress;
  if (options_.links.empty() && options_.hardware == nullptr && options_.terminal == nullptr)
    progress.emplace("Running");
  std::future<void> ticking = std::async(std::launch::async, [&] {
    realtime::prepare_thread("hadley-tick", options_.paced ? realtime::Urgency::kTick : realtime::Urgency::kOrdinary);
    if (options_.hardware != nullptr && realtime::keep_this_core()) waking_lead_ = kWakingLead;
    if (rules_.awaits_viewer) await_viewer();
    loop(progress ? &*progress : nullptr);
  });
  if (progress) progress->await(ticking);
  ticking.get();
}

void Runner::await_viewer() noexcept {
  while (!inbox_.watched() && !options_.stopped()) {
    if (options_.paced && rules_.hardware_clock) {
      world_.await_hardware();
    } else {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  }
}

// The clock starts after the first step, which may wait for a route.
void Runner::loop(core::Progress* progress) noexcept {
  realtime::Clock::time_point start = realtime::Clock::now();
  for (bool first = true;; first = false) {
    if (gate_.ends_step(world_.tick())) world_.end_step(gate_.paused());
    take_commands();
    const bool paused = wait_while_paused();
    if (!step()) break;
    if (first) start = realtime::Clock::now();
    if (progress != nullptr) progress->set(world_.share_done());
    if (options_.paced) pace(first || paused);
  }
  wall_s_ = realtime::seconds_in(realtime::Clock::now() - start);
}

// The clock obeys at once, and so does a paused world. All else waits for the next step. In lockstep, commands are
// taken only between the controller's steps, so that their timing changes nothing.
void Runner::take_commands() noexcept {
  const auto attentive = [&] { return shut() || (!gate_.lockstep() && !commands_.full()); };
  for (messages::Command command; attentive() && inbox_.dequeue(command);) {
    if (rules_.pausable && !gate_.apply(command, world_.tick())) continue;
    if (shut()) commands_.drop_overruled(command);
    if (shut() && command.target() == cmd::kWorld && (gate_.paused() || command.is<cmd::Place>())) {
      world_.apply_while_paused(command);
    } else if (!commands_.add(command)) {
      ++lost_commands_;
    }
  }
  watched_ = inbox_.watched();
}

// Tells whether it had to wait. After a rewind is asked for, one more tick runs, to publish the last frame.
bool Runner::wait_while_paused() noexcept {
  if (!shut()) return false;
  realtime::Pacer beats;
  messages::Tick beat = 0;
  for (; shut() && !must_stop(); take_commands()) {
    rewinding_ = (gate_.sought_s() && world_.can_rewind()) || (gate_.resetting() && world_.can_reset());
    if (rewinding_) return true;
    if (gate_.paused() || !gate_.lockstep()) {
      if (beat == 0) beats.restart();
      world_.stand_by(beat++);
      beats.wait();
    } else {
      if (std::exchange(beat, 0) > 0) world_.go_on();
      realtime::sleep_briefly();
    }
  }
  if (beat > 0) world_.go_on();
  return true;
}

// On request, or because the controller that a run in lockstep waits for has come and gone.
bool Runner::must_stop() const noexcept {
  return options_.stopped() || (gate_.lockstep() && world_.tick() > 0 && shut() && !watched_);
}

bool Runner::step() noexcept {
  const bool unattended = !options_.paced && options_.links.empty();
  const bool running = world_.step(commands_.commands(), {.stopping = must_stop(),
                                                          .rewinding = rewinding_,
                                                          .watched = watched_ && !options_.controlled,
                                                          .awaited = gate_.lockstep() && gate_.shut(world_.tick() + 1),
                                                          .overruns = overruns_,
                                                          .skip_until = unattended ? messages::kNoTick : 0});
  commands_.clear();
  return running;
}

void Runner::pace(bool restart) noexcept {
  if (rules_.hardware_clock) {
    if (!world_.await_hardware()) ++overruns_;
    return;
  }
  if (restart) pacer_.restart();
  pacer_.wait(waking_lead_);
  lateness_.add(pacer_.lateness_ns());
  overruns_ = pacer_.overruns();
}

void Runner::summarize(engine::RunSummary& summary) const {
  summary.wall_s = wall_s_;
  summary.overruns = overruns_;
  summary.lost_commands = lost_commands_ + inbox_.lost();
  if (summary.lost_commands > 0) {
    core::warn(fmt::format("{} commands found the queue full; every stop was obeyed", summary.lost_commands));
  }
  if (!options_.paced) return;
  summary.lateness = lateness_.summary();
  realtime::warn_of_overruns(overruns_, summary.sim_s, std::max(summary.lateness->max_us, summary.tick.max_us));
}

}  // namespace hadley::session
