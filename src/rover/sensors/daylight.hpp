#pragma once

#include <optional>

#include "sensors/tracer.hpp"

namespace hadley::sensors {

// The natural light of one frame: the Sun, the Earth, and what the lit ground round the eye scatters.
class Daylight {
 public:
  Daylight(const Plan& plan, const Scene& scene, const Posture& now, const Vec3& eye_m, Tracer& tracer);

  // With the lamps, but as yet no fog or glare.
  Outlook outlook(const Vec3& eye_m, double spacing_rad, std::span<const Light> lamps) const;
  // Draws the Earth on the traced samples of the sky.
  void draw_earth(Tracer& tracer) const;
  const std::shared_ptr<const Regolith>& regolith() const { return regolith_; }

 private:
  Scattered look_round(const Vec3& eye_m, Tracer& tracer) const;

  const Scene& scene_;
  sky::Disc sun_disc_, earth_disc_;
  SkyLight sun_, earth_;
  bool by_earthshine_ = false;
  std::shared_ptr<const Regolith> regolith_;
  Scattered scattered_;
};

}  // namespace hadley::sensors
