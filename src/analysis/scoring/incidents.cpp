#include "scoring/incidents.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace hadley::scoring {
namespace {

double limit_of(const scenario::Assessment& assessment, const char* measure) {
  const auto limit = assessment.limits.find(measure);
  return limit != assessment.limits.end() ? limit->second : HUGE_VAL;
}

}  // namespace

double tilt_rad(const messages::VehicleState& state) {
  return std::acos(std::clamp((state.pose.orientation * Vec3::UnitZ()).z(), -1.0, 1.0));
}

double mean_slip(const messages::VehicleState& state) {
  double sum = 0;
  for (int i = 0; i < state.wheel_count; ++i) sum += std::abs(state.wheels[i].slip);
  return sum / std::max(state.wheel_count, 1);
}

bool is_bogged(const messages::VehicleState& state) {
  constexpr double kSpinningSlip = 0.6, kCrawlingShare = 0.25;
  return mean_slip(state) > kSpinningSlip && state.outcome != messages::Outcome::kRollover &&
         std::abs(state.velocity_B_m_s.x()) < kCrawlingShare * std::abs(state.demanded_speed_m_s);
}

bool Episode::begins(bool holds, double time_s, double least_s) {
  constexpr double kLongestBreak_s = 1;
  if (!holds) return false;
  if (time_s - std::exchange(last_s_, time_s) > kLongestBreak_s) {
    since_s_ = time_s;
    told_ = false;
  }
  return time_s - since_s_ >= least_s && !std::exchange(told_, true);
}

Incidents::Incidents(const scenario::Assessment& assessment)
    : most_speed_m_s_(limit_of(assessment, "top_speed_m_s")), most_tilt_deg_(limit_of(assessment, "top_tilt_deg")) {}

void Incidents::note(double time_s, const char* name, std::string text) {
  if (events_.size() < kMost) events_.push_back({time_s, name, "rover", std::move(text)});
}

void Incidents::add(const messages::Frame& frame, bool outside_corridor) {
  using messages::Mode, messages::Outcome;
  constexpr double kBoggedFor_s = 2;
  const messages::VehicleState& state = frame.state;
  const double now_s = frame.time_s, speed_m_s = std::abs(state.velocity_B_m_s.x());
  const auto at_speed = [&] { return fmt::format("at {:.1f} m/s", speed_m_s); };

  if (const Mode before = std::exchange(mode_, state.mode).value_or(state.mode); before != state.mode) {
    if (state.mode == Mode::kHuman) note(now_s, "driver_takes_over", fmt::format("from {} control", name_of(before)));
    if (state.mode == Mode::kAutopilot) note(now_s, "autopilot_takes_over", "");
  }
  if (rollover_.begins(state.outcome == Outcome::kRollover, now_s)) note(now_s, "rollover", at_speed());
  if (stuck_.begins(state.outcome == Outcome::kStuck, now_s)) note(now_s, "stuck", "");
  if (off_map_.begins(state.outcome == Outcome::kOffMap, now_s)) note(now_s, "off_map", "");
  if (bogged_.begins(is_bogged(state), now_s, kBoggedFor_s)) note(bogged_.since_s(), "bogged", "the wheels spin");
  if (collision_.begins(state.chassis_contact, now_s))
    note(now_s, "collision", "the chassis met ground or rock " + at_speed());
  if (too_fast_.begins(speed_m_s > most_speed_m_s_, now_s))
    note(now_s, "too_fast", fmt::format("over {} m/s", most_speed_m_s_));
  if (too_steep_.begins(core::degrees(tilt_rad(state)) > most_tilt_deg_, now_s))
    note(now_s, "too_steep", fmt::format("tilted over {} degrees", most_tilt_deg_));
  if (outside_.begins(outside_corridor, now_s)) note(now_s, "outside_corridor", at_speed());
}

}  // namespace hadley::scoring
