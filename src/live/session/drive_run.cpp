#include "session/drive_run.hpp"

#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

#include "core/log.hpp"
#include "publish/drive_publisher.hpp"
#include "session/runner.hpp"

namespace hadley::session {
namespace {

// While paused, the last frame is sent again this often, for whoever has just joined.
constexpr messages::Tick kBeatsPerEcho = 100;

// About how far the autopilot will drive before the run ends; infinite if that is not known.
double trip_of(const drive::VehiclePlan& vehicle) {
  constexpr double kUsualDetour = 1.05;
  double straight_m = 0;
  Vec2 here_m = vehicle.settings.rover.start_m;
  for (const autonomy::Waypoint& waypoint : vehicle.itinerary()) {
    straight_m += (waypoint.place_m - here_m).norm();
    here_m = waypoint.place_m;
  }
  const bool known = straight_m > 0 && vehicle.settings.driver.kind == messages::Mode::kAutopilot;
  return known ? kUsualDetour * straight_m : HUGE_VAL;
}

class DriveRun final : public World {
 public:
  DriveRun(Context& context, const Moment* from)
      : context_(context),
        options_(context.options),
        ruts_(first_of(options_, &Link::ruts)),
        engine_(context.setup, context.engine_options, context.motion),
        runner_(*this, context.inbox, options_,
                {.pausable = true, .lockstep = lockstep_ticks(), .paused = context.paused}) {
    if (const publish::Destinations destinations = options_.destinations(); !destinations.empty()) {
      const auto on_frame = [&options = options_, tracks = first_of(options_, &Link::tracks)](const auto& frame) {
        if (tracks != nullptr) tracks->add(frame);
        if (options.on_frame) options.on_frame(frame);
      };
      publisher_ = &publish::DrivePublisher::attach(engine_, {destinations, options_.hardware, on_frame});
    }
    // On a full disk there may be no recording.
    std::error_code ignored;
    recorded_ = exists(options_.recording, ignored);
    if (from != nullptr) take_over(*from);
    if (ruts_ != nullptr) ruts_->restart(engine_.simulation().ruts());
  }

  DriveResult run() {
    context_.inbox.open();
    if (publisher_ != nullptr) publisher_->start();
    go_on();
    engine_.begin();
    runner_.run();
    engine::Summary summary = engine_.finish([&](engine::Summary& so_far) { runner_.summarize(so_far); });
    try {
      if (!options_.obstacles.empty()) engine_.write_obstacles(options_.obstacles);
    } catch (const std::exception& error) {
      core::warn(error.what());  // a full disk must not cost the summary too
      if (summary.unwritten.empty()) summary.unwritten = error.what();
    }
    context_.paused = runner_.was_reset() && runner_.paused();
    return {summary, runner_.sought_s(), runner_.was_reset()};
  }

  messages::Tick tick() const noexcept override { return engine_.simulation().tick(); }

  double share_done() const noexcept override {
    constexpr double kNearlyThere = 0.99;
    const double driven = engine_.simulation().state().front().totals.distance_m / trip_m_;
    return std::max(messages::time_at(tick()) / context_.setup.scenario.duration_s, std::min(driven, kNearlyThere));
  }

  bool step(std::span<const messages::Command> commands, const engine::Supervision& supervision) noexcept override {
    const bool running = engine_.step(commands, supervision);
    if (ruts_ != nullptr) ruts_->follow(tick(), engine_.simulation().ruts());
    if (publisher_ == nullptr) return running;
    for (const drive::Refusal& refusal : engine_.simulation().refusals()) publisher_->show_refusal(refusal);
    return running;
  }

  void apply_while_paused(const messages::Command& command) noexcept override {
    if (command.vehicle < 0 || command.vehicle >= std::ssize(engine_.simulation().state())) return;
    engine_.apply_between_steps(command);
    if (publisher_ == nullptr) return;
    publisher_->show_world(engine_.frame(command.vehicle));
    if (command.is<cmd::Place>()) publisher_->show_frame(engine_.frame(command.vehicle));
  }

  // The viewers get all that there is of this moment, and then its timeline.
  void end_step(bool paused) noexcept override {
    if (publisher_ == nullptr) return;
    if (options_.paced) engine_.motion().suspend();
    engine_.await_sensors();
    const bool has_frame = tick() % messages::kTicksPerOdometry == 0;
    for (int vehicle = 0; vehicle < std::ssize(engine_.simulation().state()) && !has_frame; ++vehicle) {
      publisher_->show_frame(engine_.frame(vehicle));
    }
    show_timeline(paused ? ros::Timeline::State::kPaused : ros::Timeline::State::kStepped);
  }

  void stand_by(messages::Tick beat) noexcept override {
    if (options_.paced) engine_.motion().suspend();
    if (beat % kBeatsPerEcho == 0) show_timeline(ros::Timeline::State::kPaused);
  }
  void go_on() noexcept override { show_timeline(ros::Timeline::State::kLive); }
  bool can_rewind() const noexcept override { return options_.paced && recorded_ && can_reset(); }
  bool can_reset() const noexcept override { return !context_.motion->hardware_moving(); }

 private:
  messages::Tick lockstep_ticks() const {
    return options_.lockstep() ? messages::tick_at(context_.setup.scenario.vehicles.front().driver.step_s) : 0;
  }

  void take_over(const Moment& moment) {
    if (publisher_ != nullptr) {
      publisher_->copy_past(moment.path, moment.tick, [&](const messages::Frame& frame) { engine_.recall(frame); });
    }
    engine_.resume(moment.snapshot, moment.recording->commands());
    if (moment.live) return runner_.give(cmd::Resume{});
    messages::Command take_over{cmd::TakeOver{}};
    take_over.note = messages::Note("from " + moment.path.filename().string());
    runner_.give(take_over);
  }

  void show_timeline(ros::Timeline::State state) noexcept {
    const double now_s = messages::time_at(tick());
    if (publisher_ != nullptr)
      publisher_->show_timeline({state, now_s, now_s, context_.jumps}, engine_.motion().state());
  }

  Context& context_;
  const Options& options_;
  RutMirror* const ruts_;
  engine::Engine engine_;
  publish::DrivePublisher* publisher_ = nullptr;  // the engine's
  Runner runner_;
  const double trip_m_ = trip_of(context_.setup.plan.vehicles.front());
  bool recorded_ = false;
};

}  // namespace

DriveResult run_drive(Context& context, const Moment* from) { return std::make_unique<DriveRun>(context, from)->run(); }

}  // namespace hadley::session
