#include "session/take.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/log.hpp"
#include "session/recorded_topics.hpp"
#include "session/rut_mirror.hpp"
#include "vehicle/urdf/export.hpp"

namespace hadley::session {
namespace {

using messages::Outcome;
using messages::Tick;
using messages::time_at;

constexpr std::size_t kCommandsPerTick = 256;
constexpr std::size_t kQueuedTiles = 1024;
// Such a frame is on every topic already.
constexpr Tick kTicksPerCheckpoint = 100;
constexpr Tick kTicksPerParkingSample = 20;
// While paused, the last frame is sent again this often, for whoever has just joined.
constexpr Tick kBeatsPerEcho = 100;

bool steers(const messages::Command& command) {
  return command.kind == messages::CommandKind::kDrive || command.kind == messages::CommandKind::kCmdVel;
}

RutMirror* mirror_of(const Options& options) { return options.link != nullptr ? options.link->ruts() : nullptr; }

}  // namespace

struct Take::Snapshot {
  std::any simulation;
  RouteService::Snapshot routes;
  SensorService::Snapshot sensors;
  std::size_t scripted;
  std::vector<messages::Command> heard;
  const messages::Route* route;
  Ending ending;
  Outcome outcome;
};

Take::Take(Stage& stage, const Moment* from)
    : stage_(stage),
      setup_(stage.setup()),
      options_(stage.options()),
      motion_(stage.motion()),
      every_tick_(setup_.info.every_tick && !options_.recording.empty()),
      last_tick_(messages::tick_at(setup_.scenario.duration_s)),
      script_(scenario::scripted_commands(setup_.scenario)),
      simulation_(
          std::make_unique<drive::Simulation>(setup_.plan, [this](terrain::Tile& tile) { tiles_.post(&tile); })),
      tiles_("hadley-tiles", kQueuedTiles,
             [this](terrain::Tile* tile) { terrain::fill_tile(*setup_.plan.terrain, *tile); }),
      routes_(setup_),
      sensors_(setup_.sensors, options_.paced),
      gate_(options_.lockstep() ? messages::tick_at(setup_.scenario.vehicles.front().driver.step_s) : 0),
      ride_sums_(setup_.plan.vehicles.size()) {
  heard_.reserve(kCommandsPerTick);
  commands_.reserve(2 * kCommandsPerTick);
  sensors_.listen(routes_);
  if (!options_.recording.empty() || options_.link != nullptr) start_publisher(from);
  if (from != nullptr) go_on_from(*from);
  if (RutMirror* mirror = mirror_of(options_)) mirror->restart(simulation_->ruts());
  look_ahead();
}

Take::~Take() { stage_.foresee_with(nullptr); }

void Take::start_publisher(const Moment* from) {
  publisher_.emplace(setup_.info, options_.recording, recorded_topics(setup_), options_.link);
  sensors_.publish_to(*publisher_, setup_.info, options_.link);
  routes_.publish_to(*publisher_, options_.link != nullptr);
  if (from != nullptr) publisher_->copy_past(from->path, from->tick);
  if (motion_ != nullptr) publisher_->encode_rig_with(stage_.rig_encoder());
  if (options_.on_frame) publisher_->encode_frames_with(options_.on_frame);
}

// The planners start afresh: what they had sensed is not in a recording.
void Take::go_on_from(const Moment& moment) {
  simulation_->restore(moment.snapshot);
  scripted_ = std::ranges::lower_bound(script_, moment.tick, {}, &messages::TimedCommand::tick) - script_.begin();
  std::vector<const messages::Route*> routes(setup_.plan.vehicles.size());
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    if (setup_.plan.vehicles[vehicle].settings.rover.cold_start)
      sensors_.obey({.kind = messages::CommandKind::kPowerOff, .vehicle = vehicle}, 0);
  }
  for (const auto& [tick, command] : moment.recording->commands()) {
    if (tick >= moment.tick) break;
    sensors_.obey(command, moment.tick);
    if (command.route != nullptr) routes[command.vehicle] = command.route;
  }
  route_ = routes.front();

  messages::Command take_over{messages::CommandKind::kTakeOver};
  take_over.note = messages::Note("from " + moment.path.filename().string());
  heard_.push_back(take_over);
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    const messages::VehicleState& state = simulation_->state()[vehicle];
    if (state.mode != messages::Mode::kAutopilot || state.outcome == Outcome::kGoal || moment.tick == 0) continue;
    if (state.route_point >= 0 && routes[vehicle] != nullptr) {
      routes_.adopt(vehicle, *routes[vehicle], sensors_);
    } else {
      // It may be waiting for a route from a planner that has gone.
      heard_.push_back({messages::CommandKind::kAutopilotOn, messages::Source::kPlanner, vehicle});
    }
  }
}

void Take::look_ahead() {
  const std::optional<double> preview_s = stage_.cueing().preview_s();
  if (motion_ == nullptr || !(preview_s > 0) || late_ride_.delays()) return;
  preview_ = std::make_shared<Preview>(setup_.plan, *preview_s, *simulation_);
  stage_.foresee_with(preview_);
}

void Take::begin() {
  stage_.open();
  const bool afresh = simulation_->tick() == 0;
  if (publisher_ && afresh) {
    std::vector<std::string> robots;
    robots.reserve(setup_.plan.vehicles.size());
    for (const drive::VehiclePlan& vehicle : setup_.plan.vehicles) {
      robots.push_back(vehicle::urdf::robot_description(vehicle.rover->file, vehicle.settings.name));
    }
    publisher_->introduce(robots);
  }
  if (publisher_) publisher_->start(gate_.lockstep());
  show_timeline(recording::Timeline::State::kLive);
  sense();
  if (!afresh) return;
  sum_rides();
  publish_frames(false);
}

void Take::run() {
  begin();
  std::jthread([this] { loop(); }).join();
}

void Take::loop() noexcept {
  prepare_thread("hadley-tick", options_.paced);
  // The first routes are waited for even in real time, so that a drive left alone is the same as a headless run.
  bool first = true;
  Clock::time_point start = Clock::now();
  for (Pacer pacer;;) {
    const bool held = hold();
    if (!tick()) break;
    if (first || !options_.paced) routes_.wait();
    if (first) start = Clock::now();
    if (std::exchange(first, false) || held) pacer = Pacer();
    if (!options_.paced) continue;
    if (!pacer.wait()) ++summary_.overruns;
    lateness_.add(pacer.lateness_ns());
  }
  summary_.wall_s = seconds_in(Clock::now() - start);
}

bool Take::step() noexcept {
  const Clock::time_point start = Clock::now();
  const bool running = tick();
  routes_.wait();
  summary_.wall_s += seconds_in(Clock::now() - start);
  return running;
}

// The rig obeys at once, even while the clock stands. All else waits for the next step.
bool Take::give(const messages::Command& command) noexcept {
  using enum messages::CommandKind;
  if (motion_ != nullptr) motion_->obey(command);
  gate_.obey(command, simulation_->tick());
  if (command.kind == kAdvance || command.kind == kSeek || command.kind == kTakeOver) return true;
  if (steers(command) && gate_.shut(simulation_->tick())) {
    std::erase_if(heard_, [&](const auto& old) { return old.kind == command.kind && old.vehicle == command.vehicle; });
  }
  if (heard_.size() == kCommandsPerTick && command.kind == kEmergencyStop) heard_.pop_back();
  if (heard_.size() == kCommandsPerTick) return false;
  heard_.push_back(command);
  return true;
}

// In lockstep, commands are heard only between steps, so that their timing changes nothing.
void Take::listen() noexcept {
  const auto attentive = [&] {
    return gate_.shut(simulation_->tick()) || (!gate_.lockstep() && heard_.size() < kCommandsPerTick);
  };
  for (messages::Command command; attentive() && stage_.hear(command);) give(command);
}

// Returns when the next step may be taken, and tells whether it had to wait. A take that is left takes one more.
bool Take::hold() noexcept {
  listen();
  if (!gate_.shut(simulation_->tick())) return false;
  const bool can_rewind = options_.paced && !options_.recording.empty();
  Pacer pacer;
  for (Tick beat = 0; gate_.shut(simulation_->tick()) && !stage_.stopped() && !deserted(); ++beat, listen()) {
    leaving_ = can_rewind && gate_.sought_s() && !stage_.rig_moving();
    if (leaving_) return true;
    if (gate_.lockstep()) {
      nap();
      continue;
    }
    if (options_.paced && motion_ != nullptr) motion_->suspend();
    if (beat % kBeatsPerEcho == 0) show_timeline(recording::Timeline::State::kPaused);
    pacer.wait();
  }
  if (!gate_.lockstep()) show_timeline(recording::Timeline::State::kLive);
  return true;
}

// Whether the controller that a run in lockstep waits for has come and gone.
bool Take::deserted() const noexcept {
  return gate_.lockstep() && simulation_->tick() > 0 && gate_.shut(simulation_->tick()) && !stage_.watched();
}

// False once the run is over.
bool Take::tick() noexcept {
  const bool stopping = leaving_ || stage_.stopped() || deserted();
  tick_start_ = Clock::now();
  while (!simulation_->ready() || !sensors_.ready()) wait_for_worker();
  gather_commands();
  simulation_->step(commands_);
  for (const messages::Command& command : commands_) pass_on(command);
  for (const messages::Command& command : simulation_->fired()) pass_on(command);
  sense();
  routes_.follow(*simulation_, sensors_, options_.paced);

  const messages::VehicleState& first = simulation_->state().front();
  if (motion_ != nullptr && !leaving_) move_rig(first);
  const bool finished = setup_.scenario.assessment.end_at_goal && first.outcome == Outcome::kGoal;
  const auto outcome = ending_.judge(first.outcome, !finished && !options_.controlled && stage_.watched(),
                                     simulation_->tick() >= last_tick_, stopping);
  summary_.outcome = outcome.value_or(Outcome::kRunning);
  sum_rides();
  if (outcome || simulation_->tick() % messages::kTicksPerFrame == 0) {
    publish_frames(outcome.has_value());
  } else if (every_tick_) {
    publish_between_frames();
  }

  const std::int64_t took_ns = std::chrono::nanoseconds(Clock::now() - tick_start_).count();
  times_.add(took_ns);
  longest_ns_ = std::max(longest_ns_, took_ns);
  return !outcome;
}

void Take::gather_commands() noexcept {
  commands_.clear();
  const auto room = [&] { return commands_.size() < kCommandsPerTick; };
  while (const auto answer = room() ? routes_.take_answer(simulation_->tick()) : std::nullopt) {
    commands_.push_back(*answer);
    if (answer->vehicle == 0) route_ = answer->route;
  }
  for (; room() && scripted_ < script_.size() && script_[scripted_].tick <= simulation_->tick(); ++scripted_) {
    commands_.push_back(script_[scripted_].command);
  }
  commands_.insert(commands_.end(), heard_.begin(), heard_.end());
  heard_.clear();
}

// After the step that it affected.
void Take::pass_on(const messages::Command& command) noexcept {
  const messages::TimedCommand timed{simulation_->tick() - 1, command};
  post(timed, false);
  sensors_.obey(command, timed.tick);
  if (preview_ && command.source != messages::Source::kEvent) preview_->hear(timed);
}

void Take::move_rig(const messages::VehicleState& first) noexcept {
  while (!options_.paced && !motion_->ready()) wait_for_worker();
  if (preview_) preview_->follow(*simulation_);
  while (!options_.paced && preview_ && !preview_->idle()) wait_for_worker();
  const bool jumped = late_ride_.delays() && std::ranges::any_of(commands_, [](const messages::Command& command) {
                        return command.kind == messages::CommandKind::kRecover && command.vehicle == 0;
                      });
  const LateRide::Sample due =
      late_ride_.pass({{simulation_->tick(), first.pose, first.velocity_B_m_s, first.ride}, jumped});
  if (due.jumped) motion_->obey({.kind = messages::CommandKind::kRecover});
  motion_->feed(due.motion);
  summary_.max_leg_use = std::max(summary_.max_leg_use, motion_->state().leg_use);
}

void Take::sense() noexcept {
  sensors_.follow(simulation_->tick(), simulation_->state(), simulation_->ruts());
  if (RutMirror* mirror = mirror_of(options_)) mirror->follow(simulation_->tick(), simulation_->ruts());
}

// That is not part of the tick's own time.
void Take::wait_for_worker() noexcept {
  const Clock::time_point before = Clock::now();
  nap();
  tick_start_ += Clock::now() - before;
}

// In real time a full queue loses the item, unless it is one of the last; otherwise the run waits.
template <class Item>
void Take::post(const Item& item, bool last) noexcept {
  while (publisher_ && !publisher_->try_post(item)) {
    if (options_.paced && !last) {
      ++summary_.lost_messages;
      return;
    }
    wait_for_worker();
  }
}

void Take::show_timeline(recording::Timeline::State state) noexcept {
  if (options_.link == nullptr) return;
  const double now_s = time_at(simulation_->tick());
  publisher_->try_post(Publisher::Standing{{state, now_s, now_s, stage_.jumps},
                                           motion_ != nullptr ? motion_->state() : messages::RigState{}});
}

void Take::sum_rides() noexcept {
  if (!publisher_) return;
  for (std::size_t vehicle = 0; vehicle < ride_sums_.size(); ++vehicle) {
    const messages::Ride& ride = simulation_->state()[vehicle].ride;
    ride_sums_[vehicle].specific_force_B_m_s2 += ride.specific_force_B_m_s2;
    ride_sums_[vehicle].angular_rate_B_rad_s += ride.angular_rate_B_rad_s;
  }
  ++summed_rides_;
}

void Take::publish_between_frames() noexcept {
  const Tick tick = simulation_->tick();
  for (int vehicle = 0; vehicle < std::ssize(ride_sums_); ++vehicle) {
    post(Publisher::Sample{{tick, time_at(tick), vehicle, simulation_->state()[vehicle]}, false}, false);
  }
}

void Take::publish_frames(bool last) noexcept {
  if (!publisher_) return;
  // A controller in lockstep acts on the pose, and by then must have the scans and pictures of the same moment.
  while (gate_.lockstep() && gate_.shut(simulation_->tick()) && !sensors_.idle()) wait_for_worker();
  const std::uint64_t state_hash = simulation_->state_hash();
  for (int vehicle = 0; vehicle < std::ssize(ride_sums_); ++vehicle) {
    Publisher::Sample sample{
        {.tick = simulation_->tick(),
         .time_s = time_at(simulation_->tick()),
         .vehicle = vehicle,
         .state = simulation_->state()[vehicle],
         .rig = motion_ != nullptr ? motion_->state() : messages::RigState{},
         .state_hash = state_hash,
         .longest_tick_us = static_cast<double>(longest_ns_) / 1e3,
         .overruns = summary_.overruns},
        last,
        {sensors_.lidar_on(vehicle), motion_ != nullptr ? motion_->gain() : 0, setup_.scenario.world.delay_s}};
    const messages::Ride sum = std::exchange(ride_sums_[vehicle], {});
    sample.frame.state.ride.specific_force_B_m_s2 = sum.specific_force_B_m_s2 / summed_rides_;
    sample.frame.state.ride.angular_rate_B_rad_s = sum.angular_rate_B_rad_s / summed_rides_;
    post(sample, last);
  }
  summed_rides_ = 0;
  longest_ns_ = 0;
}

std::shared_ptr<const Take::Snapshot> Take::snapshot() {
  SensorService::Snapshot sensors = sensors_.snapshot();
  return std::make_shared<Snapshot>(simulation_->snapshot(), routes_.snapshot(), std::move(sensors), scripted_, heard_,
                                    route_, ending_, summary_.outcome);
}

void Take::restore(const Snapshot& snapshot) {
  simulation_->restore(snapshot.simulation);
  while (!simulation_->ready()) nap();
  sensors_.restore(snapshot.sensors);
  routes_.restore(snapshot.routes);
  scripted_ = snapshot.scripted;
  heard_.assign(snapshot.heard.begin(), snapshot.heard.end());
  route_ = snapshot.route;
  ending_ = snapshot.ending;
  summary_.outcome = snapshot.outcome;
  if (motion_ != nullptr) motion_->suspend();
  look_ahead();
}

Summary Take::summary() const {
  Summary summary = summary_;
  if (motion_ != nullptr) summary.algorithm = stage_.cueing().algorithm;
  summary.sensors = sensors_.counts();
  summary.sim_s = time_at(simulation_->tick());
  summary.final = simulation_->state().front();
  summary.state_hash = simulation_->state_hash();
  summary.tick = times_.summary();
  if (options_.paced) summary.lateness = lateness_.summary();
  if (summary.outcome == Outcome::kNoRoute && route_ != nullptr) summary.reason = route_->reason;
  if (summary.outcome == Outcome::kFault) summary.reason = simulation_->fault();
  return summary;
}

// Returns the tick that the rig's own clock has reached.
Tick Take::park_rig() {
  Tick tick = simulation_->tick();
  if (motion_ == nullptr || leaving_) return tick;
  motion_->park([&](const messages::RigState& rig) {
    if (++tick % kTicksPerParkingSample == 0 || rig.at_rest) post(Publisher::RigSample{time_at(tick), rig}, true);
  });
  summary_.max_leg_use = motion_->max_leg_use();
  summary_.cues = motion_->score();
  return tick;
}

Summary Take::finish() {
  // A caller who steps it may leave off at any tick.
  if (summary_.outcome == Outcome::kRunning) {
    summary_.outcome = *ending_.judge(simulation_->state().front().outcome, false, false, true);
    if (summed_rides_ == 0) sum_rides();
    if (simulation_->tick() % kTicksPerCheckpoint != 0) publish_frames(true);
  }
  const Tick parked = park_rig();
  sensors_.wait();
  routes_.finish();
  Summary whole = summary();
  if (whole.outcome == Outcome::kFault) {
    core::inform(fmt::format("hadley: the run broke down at {} s: {}", whole.sim_s, whole.reason));
  }
  if (whole.lost_messages > 0) {
    core::warn(fmt::format("the disk fell behind, and {} messages were not recorded", whole.lost_messages));
  }
  if (publisher_) {
    recording::encode_tick_times(time_at(parked), times_.histogram(),
                                 [&](const recording::Message& message) { publisher_->hand_over(message, true); });
    publisher_->finish(time_at(parked), to_json_text(whole), !leaving_);
  }
  if (!options_.obstacles.empty()) routes_.write_obstacles(options_.obstacles);
  return whole;
}

}  // namespace hadley::session
