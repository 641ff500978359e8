#include "traverse/environment.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "drive/triggers.hpp"

namespace hadley::traverse {
namespace {

// However long an action is held, its command is renewed and the rover is judged this often.
constexpr messages::Tick kTicksPerJudgement = 100;
static_assert(kTicksPerJudgement < messages::kLinkTimeoutTicks);
constexpr double kNearHazard_m = 1;

}  // namespace

void Environment::reset(std::optional<std::uint64_t> seed, const Choices& choices) {
  const std::uint64_t episode = seed ? 0 : episode_ + 1;
  const Stretch drawn = pool_.draw(core::RandomStream(seed.value_or(seed_), "episode", episode), choices);
  seed_ = seed.value_or(seed_);
  episode_ = episode;
  pool_.start(drawn, simulation_, std::exchange(stretch_, drawn).variant);
  sight_.look(*stretch_.variant, state().pose);
  camera_.restart(core::RandomStream(seed_, "camera", episode).bits());
  status_ = Status::kRunning;
}

messages::Command Environment::take_action(std::span<const double> action) {
  std::array<double, messages::kMaxWheels> room{};
  const std::span<double> speeds_m_s = std::span(room).first(action.size() - 1);
  std::ranges::transform(action.first(speeds_m_s.size()), speeds_m_s.begin(), [&](double share) {
    return core::clamp_size(share, 1) * stretch_.variant->mobility.cruise_m_s;
  });
  vehicle::HubDrive* hubs = simulation_->hub_drive(0);
  if (hubs != nullptr && settings().action == Action::kWheels) hubs->drive_wheels(speeds_m_s);
  const double mean_m_s =
      std::accumulate(speeds_m_s.begin(), speeds_m_s.end(), 0.0) / static_cast<double>(speeds_m_s.size());
  return cmd::Drive{mean_m_s, core::clamp_size(action.back(), 1)};
}

// Tells whether the chassis has touched anything on the way.
bool Environment::advance(const messages::Command& command, messages::Tick until) {
  bool touched = false;
  std::span<const messages::Command> commands(&command, 1);
  while (simulation_->tick() < until && simulation_->ready() && simulation_->fault().empty()) {
    simulation_->step(std::exchange(commands, {}));
    touched = touched || state().chassis_contact;
    if (state().outcome != messages::Outcome::kRunning) break;
  }
  return touched;
}

Status Environment::judge(bool collided) const {
  using messages::Outcome;
  const Outcome outcome = state().outcome;
  if (outcome == Outcome::kFault) return Status::kFault;
  if (outcome == Outcome::kRollover) return Status::kRollover;
  if (outcome == Outcome::kOffMap) return Status::kOffMap;
  if (collided && settings().end_on_collision) return Status::kCollision;
  if (range_m() <= settings().goal_radius_m) return Status::kGoal;
  if (outcome == Outcome::kStuck) return Status::kStuck;
  return simulation_->tick() >= messages::tick_at(settings().episode_s) ? Status::kTime : Status::kRunning;
}

Terms Environment::step(std::span<const double> action) {
  const messages::Command command = take_action(action);
  const messages::Tick end = simulation_->tick() + messages::tick_at(settings().step_s);
  const double first_range_m = range_m(), first_energy_wh = state().totals.energy_wh;
  Terms terms{};
  while (status_ == Status::kRunning && simulation_->tick() < end) {
    const messages::Tick from = simulation_->tick();
    const bool touched = advance(command, std::min(end, from + kTicksPerJudgement));
    sight_.look(*stretch_.variant, state().pose);
    const double gap_m = sight_.hazard_gap_m(), time_s = messages::time_at(simulation_->tick() - from);
    terms[kTime] += time_s;
    terms[kSlip] += time_s * value_of(drive::Quantity::kSlip, state());
    terms[kNearHazard] += time_s * std::clamp(1 - gap_m / kNearHazard_m, 0.0, 1.0);
    status_ = judge(touched || gap_m < 0);
  }
  terms[kProgress] = first_range_m - range_m();
  terms[kEnergy] = state().totals.energy_wh - first_energy_wh;
  terms[kGoal] = status_ == Status::kGoal ? 1 : 0;
  terms[kFailure] = status_ > Status::kTime ? 1 : 0;
  return terms;
}

void Environment::observe(std::span<float> values, std::span<std::byte> picture) {
  if (settings().has_camera()) camera_.take(*stretch_.variant, *simulation_, picture);
  const Vec2 goal_m = sight_.ahead_and_left_m(stretch_.goal_m);
  Eigen::Matrix<double, kMotionValues, 1> motion;
  motion << goal_m, state().velocity_B_m_s, state().ride.angular_rate_B_rad_s,
      core::roll_pitch_yaw(state().pose.orientation).head<2>(), value_of(drive::Quantity::kSlip, state()),
      value_of(drive::Quantity::kSinkage, state()), std::atan2(goal_m.y(), goal_m.x());
  Eigen::Map<Eigen::Matrix<float, kMotionValues, 1>>(values.data()) = motion.cast<float>();
  if (settings().observation == Observation::kRelief) sight_.relief(values.subspan(kMotionValues));
  if (settings().observation == Observation::kLidar) sight_.lidar(values.subspan(kMotionValues));
  for (float& value : values) value = std::clamp(value, -kLargestValue, kLargestValue);
}

}  // namespace hadley::traverse
