#include "drive/sky_view.hpp"

#include <algorithm>
#include <utility>

namespace hadley::drive {
namespace {

double height_of_m(const vehicle::Rover& rover, const Vec3& point_B_m) {
  return std::max(0.0, point_B_m.z() - rover.bounds_m.min().z());
}

}  // namespace

double sunlit_height_m(const vehicle::Rover& rover) {
  double area_m2 = 0, moment_m3 = 0;
  for (const vehicle::Panel& panel : rover.file.panels) {
    area_m2 += panel.area_m2;
    moment_m3 += panel.area_m2 * height_of_m(rover, panel.position_m);
  }
  return area_m2 > 0 ? moment_m3 / area_m2 : height_of_m(rover, rover.centre_of_mass_m);
}

double antenna_height_m(const vehicle::Rover& rover) {
  return height_of_m(rover, rover.file.antenna_m.value_or(rover.eye_m));
}

bool sees_lander(const light::Relief& relief, const LinkSettings& link, const Vec2& place_m, double height_m) noexcept {
  return link.lander_m && relief.in_sight(place_m, height_m, *link.lander_m, link.lander_height_m);
}

bool is_dark_ahead(const light::Relief& relief, const sky::Disc& sun, const core::Pose& rover) noexcept {
  constexpr double kLowSun_rad = core::radians(10), kAhead_m = 5, kBumps_m = 0.1;
  const Vec2 ahead_m = (rover * Vec3(kAhead_m, 0, 0)).head<2>();
  return sun.elevation_rad() < kLowSun_rad || relief.share_in_view(sun, ahead_m, kBumps_m) < kLampsBelowSunlight;
}

bool feels_sunlight(const vehicle::Rover& rover) {
  const vehicle::Battery& battery = rover.file.battery;
  return !rover.file.panels.empty() || battery.heater_power_w > 0 || battery.lamp_power_w > 0;
}

std::optional<SkyView> SkyView::of(const Plan& plan, int vehicle) {
  const bool needed = feels_sunlight(*plan.vehicles[vehicle].rover) || plan.link.to != LinkEnd::kNone || plan.by_stereo;
  if (!plan.lighting || !needed) return std::nullopt;
  return SkyView(plan, vehicle);
}

SkyView::SkyView(const Plan& plan, int vehicle)
    : rover_(plan.vehicles[vehicle].rover.get()),
      sky_(&plan.lighting->sky()),
      relief_(&plan.lighting->relief()),
      link_(plan.link),
      by_stereo_(plan.by_stereo),
      works_lamps_((rover_->file.battery.lamp_power_w > 0 || by_stereo_) &&
                   !plan.vehicles[vehicle].settings.rover.headlights) {}

void SkyView::look_at_sun(double time_s, messages::VehicleState& state) noexcept {
  const sky::Disc sun = sky_->sun(time_s, state.conditions);
  const Vec2 place_m = state.pose.position_m.head<2>();
  to_sun_B_ = state.pose.orientation.conjugate() * relief_->seen_from(sun, place_m).direction;
  state.sunlight = relief_->share_in_view(sun, place_m, sunlit_height_m(*rover_));
  state.solar_w = 0;
  for (const vehicle::Panel& panel : rover_->file.panels) {
    const double lit_w = sky::irradiance_w_m2(sun) * effective_area_m2(panel, to_sun_B_);
    if (lit_w == 0) continue;
    const Vec2 centre_m = (state.pose * panel.position_m).head<2>();
    state.solar_w += lit_w * relief_->share_in_view(sun, centre_m, height_of_m(*rover_, panel.position_m));
  }
}

void SkyView::look(double time_s, messages::VehicleState& state) noexcept {
  look_at_sun(time_s, state);
  const Vec2 place_m = state.pose.position_m.head<2>();
  const double antenna_m = antenna_height_m(*rover_);
  if (link_.to == LinkEnd::kEarth)
    state.link_lost = relief_->share_in_view(sky_->earth(time_s), place_m, antenna_m) < kLeastLinkShare;
  if (link_.to == LinkEnd::kLander) state.link_lost = !sees_lander(*relief_, link_, place_m, antenna_m);

  // Only a change is passed on, so that a person's own choice stands until the next.
  if (!works_lamps_ || state.mode != messages::Mode::kAutopilot || state.console.power == messages::Power::kOff) return;
  const bool dark = state.sunlight < kLampsBelowSunlight ||
                    (by_stereo_ && is_dark_ahead(*relief_, sky_->sun(time_s, state.conditions), state.pose));
  const bool wanted = dark && state.wait_s == 0 && state.outcome == messages::Outcome::kRunning;
  if (std::exchange(wants_lamps_, wanted) != wanted) state.console.headlights = wanted;
}

std::optional<double> SkyView::turn_for_sun_rad(const messages::VehicleState& state) const noexcept {
  constexpr double kLeastGain = 1.05;
  if (state.sunlight == 0) return std::nullopt;
  const auto [turn_rad, best_m2] = best_sun_turn(rover_->file.panels, to_sun_B_);
  if (best_m2 <= kLeastGain * effective_area_m2(rover_->file.panels, to_sun_B_)) return std::nullopt;
  return turn_rad;
}

}  // namespace hadley::drive
