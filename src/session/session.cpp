#include "session/session.hpp"

#include <algorithm>
#include <memory>

#include <nlohmann/json.hpp>

#include "core/log.hpp"
#include "devices/hardware.hpp"
#include "drive/simulation.hpp"
#include "recording/rig_encoder.hpp"
#include "session/ending.hpp"
#include "session/motion_loop.hpp"
#include "session/preview.hpp"
#include "session/publisher.hpp"
#include "session/route_service.hpp"
#include "session/sensor_service.hpp"

namespace hadley::session {
namespace {

using messages::Outcome;
using messages::Tick;
using messages::time_at;

constexpr std::size_t kCommandsPerTick = 256;
constexpr std::size_t kQueuedTiles = 1024;
constexpr Tick kTicksPerParkingSample = 20;

class Session {
 public:
  Session(const scenario::Setup& setup, const Options& options)
      : options_(options),
        every_tick_(setup.info.every_tick && !options.recording.empty()),
        last_tick_(messages::tick_at(setup.scenario.duration_s)),
        delay_s_(setup.scenario.world.delay_s),
        script_(scenario::scripted_commands(setup.scenario)),
        simulation_(
            std::make_unique<drive::Simulation>(setup.plan, [this](terrain::Tile& tile) { tiles_.post(&tile); })),
        tiles_("hadley-tiles", kQueuedTiles,
               [&](terrain::Tile* tile) { terrain::fill_tile(*setup.plan.terrain, *tile); }),
        routes_(setup),
        people_(kCommandsPerTick),
        sensors_(setup.sensors, options.paced),
        ride_sums_(setup.plan.vehicles.size()) {
    commands_.reserve(kCommandsPerTick);
    if (!options.recording.empty() || options.link != nullptr)
      publisher_.emplace(setup.info, options.recording, options.link);
    if (publisher_) sensors_.publish_to(*publisher_, setup.info, !options.recording.empty(), options.link);
    if (publisher_) routes_.publish_to(*publisher_, options.link != nullptr);
    sensors_.listen(routes_);
    if (setup.rig) start_motion(setup);
  }

  Summary run() {
    if (options_.link != nullptr) options_.link->open([this](const auto& command) { people_.try_enqueue(command); });
    if (publisher_) publisher_->start();
    if (options_.on_start) options_.on_start();
    std::jthread([this] { loop(); }).join();
    return finish();
  }

 private:
  void start_motion(const scenario::Setup& setup) {
    // Predictive cueing costs several times the physics, which a run that nobody can feel should not pay unasked.
    const cueing::Settings settings = setup.scenario.motion.resolved(options_.paced ? cueing::AlgorithmKind::kPredictive
                                                                                    : cueing::AlgorithmKind::kWashout);
    summary_.algorithm = settings.algorithm;
    MotionLoop::Options motion{.paced = options_.paced, .head_B_m = setup.plan.vehicles.front().rover->eye_m};
    if (settings.preview_s() > 0) {
      preview_.emplace(setup.plan, *settings.preview_s());
      motion.forecaster = [this] { return preview_->forecast(); };
    }
    motion.output = options_.hardware;
    motion_.emplace(*setup.rig, settings, motion);
    if (!publisher_) return;
    publisher_->encode_frames_with([encoder = std::make_shared<recording::RigEncoder>(), hardware = options_.hardware](
                                       const messages::Frame& frame, const auto& sink) {
      const char* fault = hardware != nullptr ? hardware->fault() : nullptr;
      encoder->encode(frame, hardware != nullptr ? hardware->activity() : "", fault != nullptr ? fault : "", sink);
    });
  }

  void loop() noexcept {
    prepare_thread("hadley-tick", options_.paced);
    sum_rides();
    sense();
    publish_frames(false);
    // The first routes are waited for even in real time, so that a drive left alone is the same as a headless run.
    bool running = tick();
    routes_.wait();
    const Clock::time_point start = Clock::now();
    for (Pacer pacer; running; running = tick()) {
      if (!options_.paced) {
        routes_.wait();
      } else if (!pacer.wait()) {
        ++summary_.overruns;
      }
    }
    summary_.wall_s = seconds_in(Clock::now() - start);
  }

  // False once the run is over.
  bool tick() noexcept {
    tick_start_ = Clock::now();
    while (!simulation_->ready() || !sensors_.ready()) pause();
    gather_commands();
    simulation_->step(commands_);
    for (const messages::Command& command : commands_) sensors_.obey(command, simulation_->tick() - 1);
    sense();
    routes_.follow(*simulation_, sensors_, options_.paced);

    const messages::VehicleState& first = simulation_->state().front();
    if (motion_) move_rig(first);
    const auto outcome = ending_.judge(first.outcome, options_.link != nullptr && options_.link->watched(),
                                       simulation_->tick() >= last_tick_, options_.stop != nullptr && *options_.stop);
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

  void move_rig(const messages::VehicleState& first) noexcept {
    for (const messages::Command& command : commands_) {
      motion_->obey(command);
      if (preview_) preview_->hear({simulation_->tick() - 1, command});
    }
    while (!options_.paced && !motion_->ready()) pause();
    if (preview_) preview_->follow(*simulation_);
    while (!options_.paced && preview_ && !preview_->idle()) pause();
    motion_->feed({simulation_->tick(), first.pose, first.velocity_B_m_s, first.ride});
  }

  void sense() noexcept { sensors_.follow(simulation_->tick(), simulation_->state(), simulation_->ruts()); }

  // Waiting for a worker is not part of the tick's own time.
  void pause() noexcept {
    const Clock::time_point before = Clock::now();
    nap();
    tick_start_ += Clock::now() - before;
  }

  void gather_commands() noexcept {
    commands_.clear();
    const auto room = [&] { return commands_.size() < kCommandsPerTick; };
    while (const auto answer = room() ? routes_.take_answer(simulation_->tick()) : std::nullopt) {
      commands_.push_back(*answer);
      if (answer->vehicle == 0) route_ = answer->route;
    }
    for (; room() && scripted_ < script_.size() && script_[scripted_].tick <= simulation_->tick(); ++scripted_) {
      commands_.push_back(script_[scripted_].command);
    }
    for (messages::Command command; room() && people_.try_dequeue(command);) commands_.push_back(command);
    for (messages::Command command; room() && options_.terminal && options_.terminal(command);)
      commands_.push_back(command);
    for (const messages::Command& command : commands_)
      post(messages::TimedCommand{simulation_->tick(), command}, false);
  }

  // In real time a full queue loses the item, unless it is one of the last; otherwise the run waits.
  template <class Item>
  void post(const Item& item, bool last) noexcept {
    while (publisher_ && !publisher_->try_post(item)) {
      if (options_.paced && !last) {
        ++summary_.lost_messages;
        return;
      }
      pause();
    }
  }

  void sum_rides() noexcept {
    if (!publisher_) return;
    for (std::size_t vehicle = 0; vehicle < ride_sums_.size(); ++vehicle) {
      const messages::Ride& ride = simulation_->state()[vehicle].ride;
      ride_sums_[vehicle].specific_force_B_m_s2 += ride.specific_force_B_m_s2;
      ride_sums_[vehicle].angular_rate_B_rad_s += ride.angular_rate_B_rad_s;
    }
    ++summed_rides_;
  }

  void publish_between_frames() noexcept {
    const Tick tick = simulation_->tick();
    for (int vehicle = 0; vehicle < std::ssize(ride_sums_); ++vehicle) {
      post(Publisher::Sample{{tick, time_at(tick), vehicle, simulation_->state()[vehicle]}, false}, false);
    }
  }

  void publish_frames(bool last) noexcept {
    if (!publisher_) return;
    const std::uint64_t state_hash = simulation_->state_hash();
    for (int vehicle = 0; vehicle < std::ssize(ride_sums_); ++vehicle) {
      Publisher::Sample sample{{.tick = simulation_->tick(),
                                .time_s = time_at(simulation_->tick()),
                                .vehicle = vehicle,
                                .state = simulation_->state()[vehicle],
                                .rig = motion_ ? motion_->state() : messages::RigState{},
                                .state_hash = state_hash,
                                .longest_tick_us = static_cast<double>(longest_ns_) / 1e3,
                                .overruns = summary_.overruns},
                               last,
 {sensors_.lidar_on(vehicle), motion_ ? motion_->gain() : 0, delay_s_}};
      const messages::Ride sum = std::exchange(ride_sums_[vehicle], {});
      sample.frame.state.ride.specific_force_B_m_s2 = sum.specific_force_B_m_s2 / summed_rides_;
      sample.frame.state.ride.angular_rate_B_rad_s = sum.angular_rate_B_rad_s / summed_rides_;
      post(sample, last);
    }
    summed_rides_ = 0;
    longest_ns_ = 0;
  }

  // Returns the tick that the rig's own clock has reached.
  Tick park_rig() {
    Tick tick = simulation_->tick();
    if (!motion_) return tick;
    motion_->park([&](const messages::RigState& rig) {
      if (++tick % kTicksPerParkingSample == 0 || rig.at_rest) post(Publisher::RigSample{time_at(tick), rig}, true);
    });
    summary_.max_leg_use = motion_->max_leg_use();
    summary_.cues = motion_->score();
    return tick;
  }

  Summary finish() {
    const Tick parked = park_rig();
    sensors_.wait();
    routes_.finish();
    summary_.sensors = sensors_.counts();
    summary_.sim_s = time_at(simulation_->tick());
    summary_.final = simulation_->state().front();
    summary_.state_hash = simulation_->state_hash();
    summary_.tick = times_.summary();
    if (summary_.outcome == Outcome::kNoRoute) summary_.reason = route_->reason;
    if (summary_.outcome == Outcome::kFault) {
      summary_.reason = simulation_->fault();
      core::inform(fmt::format("hadley: the run broke down at {} s: {}", summary_.sim_s, summary_.reason));
    }
    if (summary_.lost_messages > 0) {
      core::warn(fmt::format("the disk fell behind, and {} messages were not recorded", summary_.lost_messages));
    }
    if (publisher_) {
      publisher_->finish(time_at(parked),
                         to_json(summary_).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    }
    if (options_.link != nullptr) options_.link->close();
    if (!options_.obstacles.empty()) routes_.write_obstacles(options_.obstacles);
    return summary_;
  }

  const Options& options_;
  const bool every_tick_;
  const Tick last_tick_;
  const double delay_s_;
  const std::vector<messages::TimedCommand> script_;
  std::size_t scripted_ = 0;

  // In this order, so that each worker has stopped before what it points into goes.
  std::unique_ptr<drive::Simulation> simulation_;
  Worker<terrain::Tile*> tiles_;
  RouteService routes_;
  Queue<messages::Command> people_;
  std::optional<Publisher> publisher_;
  SensorService sensors_;
  std::optional<Preview> preview_;
  std::optional<MotionLoop> motion_;

  std::vector<messages::Command> commands_;
  const messages::Route* route_ = nullptr;
  std::vector<messages::Ride> ride_sums_;
  int summed_rides_ = 0;
  Ending ending_;
  Clock::time_point tick_start_;
  TickTimes times_;
  std::int64_t longest_ns_ = 0;
  Summary summary_;
};

}  // namespace

Summary run(const scenario::Setup& setup, const Options& options) {
  return std::make_unique<Session>(setup, options)->run();
}

}  // namespace hadley::session
