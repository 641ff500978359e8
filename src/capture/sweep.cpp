#include "capture/sweep.hpp"

#include "capture/simulation.hpp"

namespace hadley::capture {

Attempt attempt(Settings settings, double full_size_speed_m_s, double full_size_offset_m) {
  settings.pilot = Pilot::kAuto;
  settings.start.standoff_m = 0;
  settings.start.velocity_m_s = full_size_speed_m_s * Vec3::UnitY();
  settings.start.offset_m = full_size_offset_m * Vec2::UnitX();
  Simulation simulation(settings);
  const State& state = simulation.capture();
  while (state.outcome == Outcome::kRunning) simulation.step({});
  return {settings.scale * full_size_speed_m_s, settings.scale * full_size_offset_m, state.outcome, state.totals};
}

std::vector<Attempt> sweep(const Settings& settings) {
  std::vector<Attempt> attempts;
  for (const int offset_mm : {0, 40, 80, 120, 160}) {
    for (int speed_mm_s = 30; speed_mm_s <= 210; speed_mm_s += 30) {
      attempts.push_back(attempt(settings, speed_mm_s / 1000.0, offset_mm / 1000.0));
    }
  }
  return attempts;
}

}  // namespace hadley::capture
