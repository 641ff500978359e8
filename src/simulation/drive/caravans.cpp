#include "drive/caravans.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hadley::drive {
namespace {

using vehicle::kFrontEnd;
using vehicle::kRearEnd;

// A hitch's funnel takes another from this share of its overhang, and draws it home at this speed.
constexpr double kHitchReach = 0.4;
constexpr double kHitchDraw_m_s = 0.03;
// It slides up and down by this share, so that each member can keep its wheels on the ground.
constexpr double kHitchSlot = 0.6;
// F = m (w^2 gap + c rate), for the lighter rover's mass m. Far less than m moves at the hitch, which bounds w and c.
constexpr double kHitch_rad_s = 20, kHitchDamping_per_s = 12;
constexpr double kLeastTowCosine = 0.3;

double overhang_m(const vehicle::Rover& rover) { return *rover.file.articulation.hitch_overhang_m; }

}  // namespace

Caravans::Caravans(const Plan& plan, const multibody::World& world) {
  for (int index = 0; index < std::ssize(plan.vehicles); ++index) {
    const vehicle::Rover& rover = *plan.vehicles[index].rover;
    Member& member = members_.emplace_back(Member{&rover});
    if (!rover.frame || !rover.file.articulation.hitch_overhang_m) continue;
    const auto hitch_of = [&](const vehicle::FreeAxle& axle) {
      return Hitch{world.body(index, axle.frame_link), axle.hitch_in_frame_link_m};
    };
    member.hitches = {hitch_of(rover.frame->axles[kFrontEnd]), hitch_of(rover.frame->axles[kRearEnd])};
  }
}

void Caravans::apply(const messages::Command& command) noexcept {
  Member& member = members_[command.vehicle];
  if (!member.hitches) return;
  if (command.is<cmd::Couple>()) member.coupling = true;
  if (!command.is<cmd::Uncouple, cmd::Recover>()) return;
  member.coupling = false;
  for (const int end : {kFrontEnd, kRearEnd}) {
    const int mate = std::exchange((*member.hitches)[end].mate, -1);
    if (mate >= 0) (*members_[mate].hitches)[1 - end].mate = -1;
  }
}

int Caravans::end_of_chain(int vehicle, int end) const noexcept {
  while (members_[vehicle].mate(end) >= 0) vehicle = members_[vehicle].mate(end);
  return vehicle;
}

vehicle::Demand Caravans::demand_of(int vehicle, std::span<const messages::VehicleState> states) noexcept {
  const Member& member = members_[vehicle];
  if (member.mate(kFrontEnd) < 0 && member.mate(kRearEnd) < 0) return member.asked;
  int commander = vehicle;
  for (int other = end_of_chain(vehicle, kFrontEnd); other >= 0; other = members_[other].mate(kRearEnd)) {
    commander = std::min(commander, other);
  }
  vehicle::Demand demand = members_[commander].asked;
  demand.mode = messages::Steering::kArc;
  demand.wheels = nullptr;
  // The chain stops before its other end takes the lead.
  int& leading = members_[commander].leading;
  if (demand.speed_m_s * vehicle::kOutward[leading] < 0) {
    const bool stopped = states[end_of_chain(vehicle, leading)].articulation->speed_m_s == 0;
    if (stopped && vehicle == commander) leading = 1 - leading;
    demand.speed_m_s = 0;
  }
  if (member.mate(leading) >= 0) demand.tow = tow_of(vehicle, leading, states);
  return demand;
}

// From what the leader's wheels are set to, its axles' yaws, and the angle at the hitch.
vehicle::Tow Caravans::tow_of(int vehicle, int end, std::span<const messages::VehicleState> states) const noexcept {
  const int leader = members_[vehicle].mate(end);
  const messages::Articulation& leading = *states[leader].articulation;
  const vehicle::Rover& rover = *members_[leader].rover;
  const double near = std::tan(core::clamp_size(leading.yaw_rad[1 - end], 1));
  const double far = std::tan(core::clamp_size(leading.yaw_rad[end], 1));
  const Vec3 course(1, near + (near - far) * overhang_m(rover) / rover.frame->wheelbase_m, 0);
  const Vec3 own = states[vehicle].pose.orientation.conjugate() * (states[leader].pose.orientation * course);
  const double along = std::max(own.x(), kLeastTowCosine);
  return {end, leading.speed_m_s * along, own.y() / along};
}

Caravans::Gap Caravans::gap_between(const multibody::World& world, int ahead, int behind) const noexcept {
  const Hitch &socket = (*members_[ahead].hitches)[kRearEnd], &ball = (*members_[behind].hitches)[kFrontEnd];
  const multibody::BodyMotion socket_link = world.motion(socket.body), ball_link = world.motion(ball.body);
  const Vec3 socket_m = socket_link.point(socket.in_link_m), ball_m = ball_link.point(ball.in_link_m);
  Gap gap{ball_m, socket_m - ball_m, socket_link.velocity_at(ball_m) - ball_link.velocity_at(ball_m)};
  const Vec3 up = socket_link.rotation.col(2);
  const double rise_m = gap.size_m.dot(up), slot_m = kHitchSlot * overhang_m(*members_[behind].rover);
  gap.size_m -= core::clamp_size(rise_m, slot_m) * up;
  if (std::abs(rise_m) < slot_m) gap.rate_m_s -= gap.rate_m_s.dot(up) * up;
  return gap;
}

// A hitch latches at its nearest, once it has stopped closing.
void Caravans::latch(const multibody::World& world, int ahead, int behind) noexcept {
  Member &leader = members_[ahead], &follower = members_[behind];
  if (!leader.hitches || !follower.hitches || leader.mate(kRearEnd) >= 0 || follower.mate(kFrontEnd) >= 0) return;
  const Gap gap = gap_between(world, ahead, behind);
  const double distance_m = gap.size_m.norm();
  if (distance_m > kHitchReach * overhang_m(*follower.rover) ||
      gap.size_m.dot(gap.rate_m_s) < -kHitchDraw_m_s * distance_m)
    return;
  const auto heading = [&](const Member& member) {
    return Vec3(world.motion(member.hitches->front().body).rotation.col(0));
  };
  // A chain may not fold back on itself, or close into a ring.
  if (heading(leader).dot(heading(follower)) < 0.5 || end_of_chain(ahead, kFrontEnd) == behind) return;
  (*leader.hitches)[kRearEnd].mate = behind;
  (*follower.hitches)[kFrontEnd].mate = ahead;
  follower.play_m = gap.size_m;
}

// Returns the pull along the rover behind.
double Caravans::pull(multibody::World& world, int behind, double step_s) noexcept {
  Member& follower = members_[behind];
  const Member& leader = members_[follower.mate(kFrontEnd)];
  follower.play_m *= std::max(0.0, 1 - kHitchDraw_m_s * step_s / (follower.play_m.norm() + 1e-12));
  const Gap gap = gap_between(world, follower.mate(kFrontEnd), behind);
  const Vec3 force_n =
      std::min(leader.rover->mass_kg, follower.rover->mass_kg) *
      (core::square(kHitch_rad_s) * (gap.size_m - follower.play_m) + kHitchDamping_per_s * gap.rate_m_s);
  const multibody::Body ball = (*follower.hitches)[kFrontEnd].body;
  world.push(ball, gap.at_m, force_n, Vec3::Zero());
  world.push((*leader.hitches)[kRearEnd].body, gap.at_m, -force_n, Vec3::Zero());
  return force_n.dot(world.motion(ball).rotation.col(0));
}

void Caravans::act(multibody::World& world, double step_s, std::span<messages::VehicleState> states) noexcept {
  const int count = static_cast<int>(members_.size());
  for (int index = 0; index < count; ++index) {
    Member& member = members_[index];
    if (!member.coupling) continue;
    const std::array mates{member.mate(kFrontEnd), member.mate(kRearEnd)};
    for (int other = 0; other < count; ++other) {
      if (other == index) continue;
      latch(world, other, index);
      latch(world, index, other);
    }
    member.coupling = mates == std::array{member.mate(kFrontEnd), member.mate(kRearEnd)} && std::ranges::min(mates) < 0;
  }
  for (int index = 0; index < count; ++index) {
    const Member& member = members_[index];
    if (!member.hitches) continue;
    messages::Articulation& report = *states[index].articulation;
    report.coupling = member.coupling;
    report.coupled_to = {member.mate(kFrontEnd), member.mate(kRearEnd)};
    report.hitch_pull_n[kFrontEnd] = member.mate(kFrontEnd) >= 0 ? pull(world, index, step_s) : 0;
    if (member.mate(kFrontEnd) >= 0) {
      states[member.mate(kFrontEnd)].articulation->hitch_pull_n[kRearEnd] = report.hitch_pull_n[kFrontEnd];
    }
    if (member.mate(kRearEnd) < 0) report.hitch_pull_n[kRearEnd] = 0;
  }
}

}  // namespace hadley::drive
