#include "scoring/scorer.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "scoring/statistics.hpp"

namespace hadley::scoring {
namespace {

constexpr std::string_view kRecovery = "recover";

bool is_step_of(const scenario::Task& task, std::string_view action) {
  return std::ranges::any_of(task.steps, [&](const auto& step) { return std::ranges::count(step, action) > 0; });
}

double distance_to_path_m(const Vec2& place_m, std::span<const Vec2> path_m) {
  double least_m2 = (place_m - path_m.front()).squaredNorm();
  for (std::size_t i = 1; i < path_m.size(); ++i) {
    const Vec2 leg_m = path_m[i] - path_m[i - 1], from_m = place_m - path_m[i - 1];
    const double share = std::clamp(from_m.dot(leg_m) / std::max(leg_m.squaredNorm(), 1e-18), 0.0, 1.0);
    least_m2 = std::min(least_m2, (from_m - share * leg_m).squaredNorm());
  }
  return std::sqrt(least_m2);
}

constexpr double kPassPoints = 60, kFullPoints = 100;

// Full points at two thirds of the limit, those of a pass at the limit, and none at twice the limit.
double points_for(const Measure& measure) {
  if (measure.value == 0) return kFullPoints;
  const double share = measure.value / *measure.limit;
  if (share <= 1) return std::lerp(kPassPoints, kFullPoints, std::min(3 * (1 - share), 1.0));
  return share < 2 ? kPassPoints * (2 - share) : 0;
}

// A pass has the mean over its limits, and a fail the points of its worst.
double points_for(const Score& score) {
  double sum = 0, count = 0, worst = kPassPoints - 1;
  for (const Measure& measure : score.measures) {
    if (!measure.limit) continue;
    sum += points_for(measure);
    worst = std::min(worst, points_for(measure));
    ++count;
  }
  return std::round(!*score.passed ? worst : count > 0 ? sum / count : kFullPoints);
}

}  // namespace

void add_kinds(std::vector<Measure>& kinds, std::span<const Measure> measures) {
  constexpr std::size_t kMostKinds = 1000;
  for (const Measure& measure : measures) {
    if (std::ranges::find(kinds, measure.key, &Measure::key) == kinds.end()) kinds.push_back(measure);
    if (kinds.size() <= kMostKinds) continue;
    throw core::InputError(
        "these drives have over {} different measures, tasks and questions, the limit; report on one experiment at "
        "a time",
        kMostKinds);
  }
}

Measure Measure::as_shown() const {
  if (key != "mean_slip") return *this;
  // Rounded, as 100 times a limit of 0.07 is not 7.
  const auto percent = [](double share) { return std::round(share * 1e9) / 1e7; };
  return {key, label + " (%)", percent(value), limit ? std::optional(percent(*limit)) : limit, of_driving};
}

Measure measure_in(const std::vector<Measure>& measures, const std::string& key) {
  const auto found = std::ranges::find(measures, key, &Measure::key);
  return found != measures.end() ? *found : Measure{key};
}

double task_time_s(const scenario::Task& task, std::span<const Action> actions) {
  const auto belongs = [&](const Action& action) { return is_step_of(task, action.name); };
  auto action = task.after.empty() ? std::ranges::find_if(actions, belongs)
                                   : std::ranges::find(actions, task.after, &Action::name);
  if (action == actions.end()) return NAN;
  const double start_s = action->time_s;
  if (!task.after.empty()) ++action;
  double end_s = start_s;
  for (const std::vector<std::string>& step : task.steps) {
    for (std::set<std::string> pending(step.begin(), step.end()); !pending.empty(); ++action) {
      if (action == actions.end()) return NAN;
      pending.erase(action->name);
      end_s = action->time_s;
    }
  }
  return messages::time_at(messages::tick_at(end_s - start_s));
}

Scorer::Scorer(scenario::Assessment assessment, std::vector<Vec2> best_route_m)
    : assessment_(std::move(assessment)), best_route_m_(std::move(best_route_m)) {}

void Scorer::add(const messages::Frame& frame, bool at_goal) {
  if (reached_goal_) return;
  const messages::VehicleState& state = frame.state;
  reached_goal_ = at_goal;
  rolled_over_ = rolled_over_ || state.outcome == messages::Outcome::kRollover;
  left_map_ = left_map_ || state.outcome == messages::Outcome::kOffMap;
  const Sample before = std::exchange(end_, {frame.time_s, state.totals});
  if (!start_ && (state.demanded_speed_m_s != 0 || state.demanded_yaw_rate_rad_s != 0)) start_ = before;
  if (!start_) return;
  ++frames_;
  if (state.mode == messages::Mode::kAutopilot) ++frames_on_autopilot_;
  slip_sum_ += mean_slip(state);
  tilt_square_sum_ += core::square(tilt_rad(state));
  top_tilt_rad_ = std::max(top_tilt_rad_, tilt_rad(state));
  speed_m_s_ = std::abs(state.velocity_B_m_s.x());
  top_speed_m_s_ = std::max(top_speed_m_s_, speed_m_s_);
  if (is_bogged(state)) bogged_s_ += frame.time_s - before.time_s;
  if (contact_.begins(state.chassis_contact, frame.time_s)) ++collisions_;
  if (!best_route_m_.empty()) add_route_error(state.pose.position_m.head<2>());
}

bool Scorer::counts(std::string_view action) const {
  return action == kRecovery || std::ranges::any_of(assessment_.tasks, [&](const scenario::Task& task) {
           return action == task.after || is_step_of(task, action);
         });
}

// By distance driven, so that standing still weighs nothing.
void Scorer::add_route_error(const Vec2& place_m) {
  constexpr double kStride_m = 0.1;
  if (!last_sample_m_) last_sample_m_ = place_m;
  const double stride_m = (place_m - *last_sample_m_).norm();
  if (!(stride_m >= kStride_m)) return;
  const double off_m = distance_to_path_m((place_m + *std::exchange(last_sample_m_, place_m)) / 2, best_route_m_);
  along_m_ += stride_m;
  off_route_m2_ += stride_m * off_m;
  most_off_route_m_ = std::max(most_off_route_m_, off_m);
  outside_ = off_m > assessment_.corridor.width_m.value_or(INFINITY) / 2;
  if (outside_) outside_m_ += stride_m;
}

std::vector<Measure> Scorer::measures(std::span<const Action> actions, double vibration_m_s2) const {
  const Sample start = start_.value_or(end_);
  const double frames = std::max(frames_, 1.0);
  const auto recoveries = std::ranges::count_if(
      actions, [&](const Action& action) { return action.name == kRecovery && action.time_s <= end_.time_s; });
  std::vector<Measure> all = {
      {"time_s", "Driving time (s)", messages::time_at(messages::tick_at(end_.time_s - start.time_s))},
      {"distance_m", "Distance (m)", end_.totals.distance_m - start.totals.distance_m},
      {"energy_wh", "Energy (Wh)", end_.totals.energy_wh - start.totals.energy_wh},
      {"top_speed_m_s", "Top speed (m/s)", top_speed_m_s_},
      {"final_speed_m_s", "Final speed (m/s)", speed_m_s_},
      {"mean_slip", "Mean slip", slip_sum_ / frames},
      {"bogged_s", "Time bogged (s)", messages::time_at(messages::tick_at(bogged_s_))},
      {"tilt_rms_deg", "RMS tilt (degrees)", core::degrees(std::sqrt(tilt_square_sum_ / frames))},
      {"top_tilt_deg", "Greatest tilt (degrees)", core::degrees(top_tilt_rad_)},
      {"vibration_m_s2", "Vibration (m/s²)", vibration_m_s2},
      {"collisions", "Collisions", static_cast<double>(collisions_)},
      {"recoveries", "Recoveries", static_cast<double>(recoveries)},
      {"autopilot_share", "Share of the time on autopilot", frames_on_autopilot_ / frames},
  };
  if (assessment_.corridor.width_m) {
    const auto if_known = [&](double value) { return best_route_m_.empty() ? NAN : value; };
    all.push_back({"mean_off_route_m", "Mean off route (m)", if_known(along_m_ > 0 ? off_route_m2_ / along_m_ : 0)});
    all.push_back({"most_off_route_m", "Most off route (m)", if_known(most_off_route_m_)});
    all.push_back({"outside_corridor_m", "Outside corridor (m)", if_known(outside_m_)});
  }
  for (Measure& measure : all) {
    if (const auto limit = assessment_.limits.find(measure.key); limit != assessment_.limits.end())
      measure.limit = limit->second;
  }
  for (const scenario::Task& task : assessment_.tasks) {
    all.push_back(
        {"task_" + task.name + "_s", "Task " + task.name + " (s)", task_time_s(task, actions), task.max_s, false});
  }
  return all;
}

Score Scorer::score(std::span<const Action> actions, double vibration_m_s2, bool whole) const {
  Score score{measures(actions, vibration_m_s2), reached_goal_};
  if (!assessment_.has_criteria()) return score;
  const auto fail_if = [&](bool failing, std::string phrase) {
    if (failing) score.failures.push_back(std::move(phrase));
  };
  fail_if(!whole && !reached_goal_, "the run is incomplete");
  fail_if(assessment_.needs_goal && !reached_goal_, "did not reach the goal");
  fail_if(rolled_over_, "rolled over");
  fail_if(left_map_, "left the map");
  const bool finished = score.failures.empty();
  for (const Measure& measure : score.measures) {
    if (!measure.fails()) continue;
    const Measure shown = measure.as_shown();
    score.failures.push_back(std::isnan(shown.value) ? shown.label + " has no value"
                                                     : fmt::format("{} is {}, over {}", shown.label,
                                                                   format_value(shown.value), shown.limit.value_or(0)));
  }
  score.passed = score.failures.empty();
  score.measures.push_back({kPoints, "Score", finished ? points_for(score) : 0, {}, false});
  return score;
}

}  // namespace hadley::scoring
