#include "scoring/history.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include "core/error.hpp"
#include "core/log.hpp"
#include "mcap/reader.hpp"
#include "ros/capture.hpp"
#include "ros/decoded.hpp"
#include "scenario/scenario.hpp"
#include "scoring/attempt.hpp"
#include "scoring/goal_tracker.hpp"
#include "terrain_io/load.hpp"

namespace hadley::scoring {
namespace {

constexpr double kEyeAboveSeat_m = 0.75;

// The mean of the last few samples.
class MovingAverage {
 public:
  explicit MovingAverage(std::size_t count) : count_(count) {}
  Vec3 add(const Vec3& sample) {
    samples_.push_back(sample);
    if (samples_.size() > count_) samples_.pop_front();
    Vec3 sum = Vec3::Zero();
    for (const Vec3& each : samples_) sum += each;
    return sum / static_cast<double>(samples_.size());
  }

 private:
  std::size_t count_;
  std::deque<Vec3> samples_;
};

// The specific force that the rig gives the driver's head, f = R^T (a + g), with a from the second difference of its
// poses. It is averaged over 0.1 s, as in the scores of cueing.
class RigHeadForce {
 public:
  std::optional<Vec3> add(double time_s, const Vec3& offset_m, const Vec3& attitude_rad) {
    if (!poses_.empty() && time_s <= poses_.back().time_s) return std::nullopt;
    poses_.push_back({time_s, offset_m, attitude_rad});
    if (poses_.size() > 3) poses_.pop_front();
    if (poses_.size() < 3) return std::nullopt;
    const auto speed = [&](int i) -> Vec3 {
      return (poses_[i + 1].offset_m - poses_[i].offset_m) / (poses_[i + 1].time_s - poses_[i].time_s);
    };
    const Vec3 acceleration_m_s2 = 2 * (speed(1) - speed(0)) / (time_s - poses_[0].time_s);
    return mean_.add(core::rotation_of(poses_[1].attitude_rad).transpose() *
                     (acceleration_m_s2 + core::kEarthGravity_m_s2 * Vec3::UnitZ()));
  }

 private:
  struct Pose {
    double time_s;
    Vec3 offset_m, attitude_rad;
  };
  std::deque<Pose> poses_;
  MovingAverage mean_{5};
};

void read_scenario(History& history, const std::vector<std::string>& overrides) {
  try {
    core::Document document = core::Document::parse(history.scenario_text(), "the recorded scenario");
    for (const std::string& assignment : overrides) document.set(assignment);
    const auto scenario = core::read<scenario::Scenario>(document);
    const drive::DriverSettings& driver = scenario.vehicles.front().driver;
    history.assessment = scenario.assessment;
    const bool routed = !driver.route.empty() || !driver.itinerary.places_m.empty();
    history.goal_m = routed ? std::nullopt : driver.goal_m;
    for (const std::vector<double>& place_m : driver.itinerary.places_m)
      history.waypoints_m.emplace_back(place_m[0], place_m[1]);
    history.has_goal = routed || driver.goal_m;
    history.ground = fmt::format("{}\n{}", scenario.seed, core::to_toml(scenario.terrain));
  } catch (const core::InputError& error) {
    if (!overrides.empty()) throw;
    core::warn(fmt::format("the run is not judged by its scenario: {}", error.what()));
  }
}

void add_signals(Signals& signals, const messages::Frame& frame, double start_height_m) {
  const messages::VehicleState& state = frame.state;
  const double time_s = frame.time_s;
  const Vec3 attitude_rad = core::roll_pitch_yaw(state.pose.orientation);
  signals.speed.add(time_s, state.velocity_B_m_s.x());
  signals.demand.add(time_s, state.demanded_speed_m_s);
  signals.height.add(time_s, state.pose.position_m.z() - start_height_m);
  signals.roll.add(time_s, core::degrees(attitude_rad.x()));
  signals.pitch.add(time_s, -core::degrees(attitude_rad.y()));  // nose up, as the cockpit has it
  signals.tilt.add(time_s, core::degrees(tilt_rad(state)));
  signals.power.add(time_s, state.power_w);
  signals.energy.add(time_s, state.totals.energy_wh);
  signals.solar.add(time_s, state.solar_w);
  signals.battery.add(time_s, 100 * state.battery_share);
  signals.sunlight.add(time_s, 100 * state.sunlight);
  signals.link.add(time_s, state.link_lost ? 0 : 1);
  signals.mean_slip.add(time_s, 100 * mean_slip(state));
  for (int i = 0; i < state.wheel_count; ++i) {
    signals.slip[i].add(time_s, 100 * state.wheels[i].slip);
    signals.sinkage[i].add(time_s, 1000 * state.wheels[i].sinkage_m);
    signals.torque[i].add(time_s, state.wheels[i].torque_n_m);
  }
  for (int i = 0; i < messages::kLegs; ++i) signals.legs[i].add(time_s, 1000 * frame.rig.legs_m[i]);
  signals.rig_roll.add(time_s, core::degrees(frame.rig.roll_pitch_yaw_rad.x()));
  signals.rig_pitch.add(time_s, -core::degrees(frame.rig.roll_pitch_yaw_rad.y()));
  signals.rig_yaw.add(time_s, core::degrees(frame.rig.roll_pitch_yaw_rad.z()));
  signals.leg_use.add(time_s, 100 * frame.rig.leg_use);
}

// The latest ones, as a long drive may plan hundreds.
void read_routes(History& history, const ros::Recording& recording) {
  constexpr std::size_t kMostRoutes = 20;
  const Vec2 base_m = history.tracks.front().place_at_m(0);
  std::optional<Vec2> goal_m;
  for (const messages::TimedCommand& timed : std::views::reverse(recording.commands())) {
    const messages::Route* route = timed.command.route();
    if (route == nullptr || timed.command.vehicle != 0) continue;
    if ((route->goal_m - base_m).norm() > 1) goal_m = goal_m.value_or(route->goal_m);
    if (route->points_m.empty() || history.routes_m.size() == kMostRoutes) continue;
    Track thinned;
    for (const Vec2& point_m : route->points_m) thinned.add(point_m);
    history.routes_m.push_back(thinned.points_m());
  }
  // Of a route of waypoints, the furthest that it was bound for.
  if (!history.goal_m) history.goal_m = goal_m;
}

std::vector<Vec2> corridor_of(const core::StoredJson& scene) {
  constexpr std::size_t kMostPoints = 10'000;
  const auto& points = scene.list("/corridor/points_m");
  std::vector<Vec2> points_m;
  for (const nlohmann::json& point : std::span(points).first(points.size() > kMostPoints ? 0 : points.size())) {
    if (point.is_array() && point.size() == 2 && point[0].is_number() && point[1].is_number()) {
      points_m.emplace_back(point[0].get<double>(), point[1].get<double>());
    }
  }
  return points_m;
}

Vec3 eye_B_m(const core::StoredJson& scene) {
  const auto eye = [&](int axis) { return scene.number(fmt::format("/vehicles/0/eye_m/{}", axis)); };
  return {eye(0).value_or(0), eye(1).value_or(0), eye(2).value_or(kEyeAboveSeat_m)};
}

// Takes a recording's messages in order.
class MessageReader {
 public:
  MessageReader(History& history, Scorer& scorer, History::Detail detail)
      : history_(history),
        scorer_(scorer),
        plots_(detail == History::Detail::kPlots),
        frames_(history.info),
        tracker_(history.has_goal, history.goal_m),
        incidents_(history.assessment),
        meter_(eye_B_m(history.scene) - kEyeAboveSeat_m * Vec3::UnitZ()),
        head_(eye_B_m(history.scene)) {}

  void add(const ros::Recording& so_far, const ros::Message& message) {
    using enum ros::Stream;
    const ros::Stream stream = ros::place_of(message.topic).stream;
    if (stream == kImu) {
      if (const auto imu = ros::decoded_if<ros::msg::Imu>(message, kImu)) {
        add_ride(message.time_s(), {imu->linear_acceleration, imu->angular_velocity});
      }
    } else if (stream == kRig) {
      if (const auto status = ros::decoded_if<ros::msg::Rig>(message, kRig)) add_rig(message.time_s(), *status);
    } else if (stream != kJointStates && (plots_ || stream != kMotion)) {
      if (const messages::Frame* frame = frames_.add(message)) add_frame(*frame, so_far.commands());
    }
  }

  void finish() {
    while (!rides_.empty()) weigh_oldest_ride();
    history_.goal_m = tracker_.goal_m();
    history_.comfort = meter_.result();
  }

  const std::vector<ros::Event>& incidents() const { return incidents_.events(); }

 private:
  void add_frame(const messages::Frame& frame, std::span<const messages::TimedCommand> commands) {
    const Vec3& place_m = frame.state.pose.position_m;
    history_.tracks[frame.vehicle].add(place_m.head<2>(), frame.time_s);
    if (frame.vehicle != 0) return;
    history_.last = frame;
    start_height_m_ = start_height_m_.value_or(place_m.z());
    if (plots_) add_signals(history_.signals, frame, *start_height_m_);
    scorer_.add(frame, tracker_.is_reached_in(frame, commands));
    incidents_.add(frame, scorer_.outside_corridor());
    history_.top_power_w = std::max(history_.top_power_w, frame.state.power_w);
    history_.top_leg_use = std::max(history_.top_leg_use, frame.rig.leg_use);
    while (!rides_.empty() && rides_.front().first < frame.time_s) weigh_oldest_ride();
  }

  void add_ride(double time_s, const messages::Ride& ride) {
    constexpr std::size_t kMostWaiting = 10'000;
    if (rides_.size() == kMostWaiting) weigh_oldest_ride();
    rides_.emplace_back(time_s, ride);
    if (!plots_) return;
    const Vec3 force_m_s2 = rover_force_.add(head_.add(ride));
    for (const int axis : {0, 1}) history_.signals.rover_force[axis].add(time_s, force_m_s2[axis]);
  }

  void weigh_oldest_ride() {
    const auto [time_s, ride] = rides_.front();
    rides_.pop_front();
    const std::optional<Vec3> weighted_m_s2 = scorer_.covers(time_s) ? meter_.add(ride) : std::nullopt;
    if (!weighted_m_s2 || !plots_) return;
    history_.signals.vibration.add(time_s - ComfortMeter::kDelay_s,
                                   std::sqrt(squares_.add(weighted_m_s2->cwiseAbs2()).sum()));
  }

  void add_rig(double time_s, const ros::msg::Rig& status) {
    if (history_.rig_fault.empty()) history_.rig_fault = status.device_fault;
    if (!plots_) return;
    const auto force_m_s2 = seat_force_.add(time_s, status.rig.head_offset_m, status.rig.head_roll_pitch_yaw_rad);
    for (const int axis : {0, 1}) history_.signals.seat_force[axis].add(time_s, force_m_s2 ? (*force_m_s2)[axis] : NAN);
  }

  History& history_;
  Scorer& scorer_;
  bool plots_;
  ros::FrameAssembler frames_;
  GoalTracker tracker_;
  Incidents incidents_;
  std::optional<double> start_height_m_;
  // Each waits for a later frame, which tells whether it is part of the drive.
  std::deque<std::pair<double, messages::Ride>> rides_;
  ComfortMeter meter_;
  PointForce head_;
  MovingAverage rover_force_{10}, squares_{100};
  RigHeadForce seat_force_;
};

void add_event(History& history, const ros::Event& event) {
  if (history.events.size() < History::kMostEvents) {
    history.events.push_back({event, history.tracks[event.vehicle].place_at_m(event.time_s)});
  } else {
    ++history.events_left_out;
  }
}

void read_events(History& history, const ros::Recording& recording, const Scorer& scorer,
                 std::vector<Action>& actions) {
  for (const ros::Event& event : recording.events()) {
    if (event.vehicle == 0 && event.source == "event" && scorer.counts(event.name)) {
      actions.push_back({event.time_s, event.name});
    }
    add_event(history, event);
  }
}

void read_commands(History& history, const ros::Recording& recording, const Scorer& scorer,
                   std::vector<Action>& actions) {
  for (const auto& [tick, command] : recording.commands()) {
    if (command.is<cmd::Recover, cmd::Place>() && command.vehicle == 0)
      add_event(history, {messages::time_at(tick), "recover", "person"});
    // A joystick at rest also sends `drive`, which starts no task.
    const bool idle = command.is<cmd::Drive>() && command.as<cmd::Drive>()->speed_m_s == 0;
    if (command.vehicle != 0 || command.source == messages::Source::kEvent || idle) continue;
    const std::string_view name = command.name();
    if (scorer.counts(name)) actions.push_back({messages::time_at(tick), std::string(name)});
  }
}

}  // namespace

History::History(const std::filesystem::path& path, const std::vector<std::string>& overrides, Detail detail)
    : info(mcap::McapReader(path).info()),
      scene(info.scene_json),
      tracks(info.vehicles.size()),
      best_route_m(corridor_of(scene)) {
  if (ros::is_capture(info)) throw core::InputError("{} is a capture, not a drive; report on it alone", path.string());
  if (path.filename() == "run.mcap") trainee = Attempt::read(path.parent_path()).value_or(Attempt()).trainee;
  read_scenario(*this, overrides);
  Scorer scorer(assessment, best_route_m);
  MessageReader reader(*this, scorer, detail);
  const ros::Recording recording(path, std::bind_front(&MessageReader::add, &reader));
  reader.finish();
  summary = core::StoredJson(recording.summary_json().value_or(""));
  whole = recording.complete();
  flaw = whole && !recording.summary_json() ? "has no summary" : recording.flaw();
  // Both sources are read: the summary may be missing, and the topic may be unrecorded or end before the fault.
  if (std::string last = summary.text("/device/last_fault"); !last.empty()) rig_fault = std::move(last);
  tick_times = recording.tick_times();
  read_routes(*this, recording);
  std::vector<Action> actions;
  read_events(*this, recording, scorer, actions);
  for (const ros::Event& incident : reader.incidents()) add_event(*this, incident);
  read_commands(*this, recording, scorer, actions);
  std::ranges::stable_sort(events, {}, &Event::time_s);
  std::ranges::stable_sort(actions, {}, &Action::time_s);
  score = scorer.score(actions, comfort.vibration_m_s2, flaw.empty() && outcome() != "fault");
  if (rig_fault.empty()) return;
  score.passed = false;
  std::erase_if(score.measures, [](const Measure& measure) { return measure.key == kPoints; });
  score.failures.push_back("the rig had a fault: " + rig_fault);
}

std::string History::scenario_text() const {
  return info.documents.contains("scenario") ? info.documents.at("scenario") : "";
}

std::string History::outcome() const { return flaw.empty() ? summary.text("/outcome") : "incomplete"; }

std::unique_ptr<terrain::Terrain> recorded_terrain(const messages::RunInfo& info, std::string_view consequence) {
  try {
    const scenario::Scenario scenario = scenario::from_recording(info);
    auto terrain = std::make_unique<terrain::Terrain>(terrain_io::load_terrain(scenario.terrain, scenario.seed));
    const auto recorded = info.provenance.find("terrain files");
    if (recorded == info.provenance.end() || recorded->second == terrain->fingerprint()) return terrain;
    core::warn(fmt::format("{}: the terrain's files have changed since the run", consequence));
  } catch (const core::InputError& error) {
    core::warn(fmt::format("{}: {}", consequence, error.what()));
  }
  return nullptr;
}

}  // namespace hadley::scoring
