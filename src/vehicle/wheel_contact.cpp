#include "vehicle/wheel_contact.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace hadley::vehicle {
namespace {

// Half the length of ground that the contact plane is fitted to, as a share of the radius.
constexpr double kFootprintShare = 0.35;

Vec2 left_of(const Vec2& heading) { return {-heading.y(), heading.x()}; }

struct Plane {
  Vec3 point_m;
  Vec3 upwards;  // normal to it, and 1 in z
};

Plane fit_plane(const terrain::Ground& ground, const soil::Wheel& tyre, const Vec2& foot_m, const Vec2& heading) {
  const double half_length_m = kFootprintShare * tyre.radius_m;
  const double half_width_m = tyre.width_m / 2;
  const Vec2 left = left_of(heading);
  const Vec2 along_per_m = heading / (2 * half_length_m), across_per_m = left / tyre.width_m;
  const double front_m = ground.height_m(foot_m + half_length_m * heading);
  const double rear_m = ground.height_m(foot_m - half_length_m * heading);
  const double left_m = ground.height_m(foot_m + half_width_m * left);
  const double right_m = ground.height_m(foot_m - half_width_m * left);
  const Vec2 gradient = (front_m - rear_m) * along_per_m + (left_m - right_m) * across_per_m;
  return {{foot_m.x(), foot_m.y(), (front_m + rear_m + left_m + right_m) / 4}, {-gradient.x(), -gradient.y(), 1}};
}

// Of any length. A wheel on its side has no heading of its own.
inline Vec3 heading_of(const Vec3& axle, const Vec3& upwards) {
  const Vec3 heading = axle.cross(upwards);
  return heading.squaredNorm() > 1e-12 ? heading : upwards.unitOrthogonal();
}

}  // namespace

HubLoad WheelContact::apply(const Chassis& chassis, const RoverWheel& wheel, messages::WheelState& report) noexcept {
  const multibody::Body body = chassis.bodies[wheel.link];
  const multibody::BodyMotion link = chassis.world.motion(body);
  const soil::Wheel& tyre = wheel.tyre;
  const Vec3 hub_m = link.point(wheel.hub_in_link_m);
  const Vec3 axle = link.rotation * wheel.axle_in_link;

  // The last step's plane says where to look for this one's.
  const Vec3 last_heading = heading_of(axle, normal_);
  const Vec2 foot_m = (hub_m - tyre.radius_m / last_heading.norm() * last_heading.cross(axle)).head<2>();
  const Vec2 track = last_heading.head<2>().normalized();
  const Plane plane = fit_plane(chassis.ground, tyre, foot_m, track);
  normal_ = plane.upwards * (1 / plane.upwards.norm());

  const Vec3 heading = heading_of(axle, plane.upwards);
  const Vec3 x_C = heading * (1 / heading.norm());
  const Vec3 y_C = normal_.cross(x_C);
  // Upright, the middle of the tread touches; lying down, the side does.
  const double lean = axle.dot(normal_);
  const Vec3 to_rim_m = -tyre.radius_m * x_C.cross(axle) - tyre.width_m / 2 * lean * std::abs(lean) * axle;
  const double below_surface_m = (plane.point_m - hub_m - to_rim_m).dot(normal_);
  const Vec3 hub_m_s = link.velocity_at(hub_m);
  const double spin_rad_s = link.angular_rate_rad_s.dot(axle);
  const Vec3 rim_m_s = hub_m_s + (link.angular_rate_rad_s - spin_rad_s * axle).cross(to_rim_m);
  const soil::WheelMotion motion{.sinkage_m = below_surface_m - rut_depth_m_,
                                 .rut_depth_m = rut_depth_m_,
                                 .vx_C_m_s = rim_m_s.dot(x_C),
                                 .vy_C_m_s = rim_m_s.dot(y_C),
                                 .vz_C_m_s = rim_m_s.dot(normal_),
                                 .spin_rad_s = spin_rad_s};

  const soil::Soil& soil = chassis.soils[chassis.ground.soil(foot_m)];
  const bool hard = soil.hard_friction.has_value();
  const auto [load, aligning_n_m] =
      hard ? on_hard_ground(chassis, wheel, soil, motion)
           : soil::TyreLoad{soil::wheel_soil_contact(soil, tyre, wheel.mass, motion, chassis.step_s, shear_)};
  if (!hard) kerb_m_ = std::max(0.0, below_surface_m);
  const Vec3 force_n = load.fx_C_n * x_C + load.fy_C_n * y_C + load.fz_C_n * normal_;
  // The force acts at the rim, but the soil's own torque replaces its moment about the axle.
  const Vec3 moment_n_m = to_rim_m.cross(force_n);
  const Vec3 torque_n_m = moment_n_m + (load.torque_y_C_n_m - moment_n_m.dot(axle)) * axle + aligning_n_m * normal_;
  chassis.world.push(body, hub_m, force_n, torque_n_m);
  if (chassis.ruts != nullptr && !hard) follow_rut(chassis, tyre, soil, foot_m, track, motion);

  report.sinkage_m = motion.sinkage_m > 0 && !hard ? below_surface_m : 0;
  report.load_n = load.fz_C_n + chassis.world.contact_force_n(body);
  report.slip = report.load_n > 0 ? soil::slip_ratio(tyre, motion) : 0;
  report.traction_n = load.fx_C_n;
  return {hub_m, force_n, torque_n_m};
}

soil::TyreLoad WheelContact::on_hard_ground(const Chassis& chassis, const RoverWheel& wheel, const soil::Soil& ground,
                                            soil::WheelMotion motion) noexcept {
  kerb_m_ *= std::max(0.0, 1 - std::abs(motion.vx_C_m_s) * chassis.step_s / wheel.tyre.radius_m);
  motion.sinkage_m += std::exchange(rut_depth_m_, 0) - kerb_m_;
  rut_ahead_m_ = 0;
  return soil::tyre_contact(ground, chassis.rover.file.tyres, wheel.tyre, wheel.mass, motion, chassis.step_s, tread_);
}

// A wheel reads the rut ahead of it and presses the one beneath it, so it never sinks again into its own.
void WheelContact::follow_rut(const Chassis& chassis, const soil::Wheel& tyre, const soil::Soil& soil,
                              const Vec2& foot_m, const Vec2& heading, const soil::WheelMotion& motion) noexcept {
  terrain::Ruts& ruts = *chassis.ruts;
  const double travel_m = motion.vx_C_m_s * chassis.step_s;
  const double lead_m = std::max(kFootprintShare * tyre.radius_m, 1.5 * ruts.cell_m());
  rut_depth_m_ += (rut_ahead_m_ - rut_depth_m_) * std::min(1.0, std::abs(travel_m) / lead_m);
  since_print_m_ += travel_m;
  if (std::abs(since_print_m_) < ruts.cell_m() / 2) return;

  const Vec2 ahead_m = foot_m + std::copysign(lead_m, since_print_m_) * heading;
  const Vec2 across_m = tyre.width_m * left_of(heading);
  rut_ahead_m_ =
      (ruts.depth_m(ahead_m - 0.3 * across_m) + ruts.depth_m(ahead_m) + ruts.depth_m(ahead_m + 0.3 * across_m)) / 3;
  since_print_m_ = 0;
  if (motion.sinkage_m <= 0) return;

  const double lasting_m = soil::lasting_sinkage_m(motion.sinkage_m, rut_depth_m_);
  const int prints = 1 + static_cast<int>(1.5 * tyre.width_m / ruts.cell_m());
  for (int i = 0; i < prints; ++i) {
    ruts.press(foot_m + ((i + 0.5) / prints - 0.5) * across_m, rut_depth_m_ + (1 - soil.exit_ratio) * lasting_m);
  }
}

}  // namespace hadley::vehicle
