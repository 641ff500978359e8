#pragma once

#include <optional>

#include "drive/plan.hpp"
#include "light/lighting.hpp"

namespace hadley::drive {

// Shares of a disc that are in view: of the Sun, below which the autopilot drives with lamps, and of the Earth, from
// which there is a link.
inline constexpr double kLampsBelowSunlight = 0.5, kLeastLinkShare = 0.5;

// Over the ground. That of the panels is their mean, by area, or else the body's.
double sunlit_height_m(const vehicle::Rover& rover);
double antenna_height_m(const vehicle::Rover& rover);
bool sees_lander(const light::Relief& relief, const LinkSettings& link, const Vec2& place_m, double height_m) noexcept;
// For a rover's cameras: whether the ground just ahead is in the terrain's shadow, or the Sun so low that much of it is
// in the shadows of its own bumps.
bool is_dark_ahead(const light::Relief& relief, const sky::Disc& sun, const core::Pose& rover) noexcept;
// Whether its power depends on the Sun.
bool feels_sunlight(const vehicle::Rover& rover);

// What one rover sees of the Sun, and of the other end of its link.
class SkyView {
 public:
  // None if nothing depends on that, so that other rovers pay for none of it.
  static std::optional<SkyView> of(const Plan& plan, int vehicle);

  // Writes `sunlight`, `solar_w` and `link_lost`, and works the autopilot's lamps.
  void look(double time_s, messages::VehicleState& state) noexcept;
  // As of the last look: a turn on the spot that is worth making for the panels.
  std::optional<double> turn_for_sun_rad(const messages::VehicleState& state) const noexcept;

 private:
  SkyView(const Plan& plan, int vehicle);

  void look_at_sun(double time_s, messages::VehicleState& state) noexcept;

  const vehicle::Rover* rover_;
  const sky::Sky* sky_;
  const light::Relief* relief_;
  LinkSettings link_;
  bool by_stereo_, works_lamps_;
  bool wants_lamps_ = false;
  Vec3 to_sun_B_ = Vec3::UnitZ();
};

}  // namespace hadley::drive
