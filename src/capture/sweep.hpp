#pragma once

#include <vector>

#include "capture/state.hpp"

namespace hadley::capture {

// In the model's own size.
struct Attempt {
  double speed_m_s = 0, offset_m = 0;
  Outcome outcome = Outcome::kRunning;
  Totals totals;
};

// Captures that start as the paper's do, with the shaft among the wires, drifting along y and set off along x.
Attempt attempt(Settings settings, double full_size_speed_m_s, double full_size_offset_m);
std::vector<Attempt> sweep(const Settings& settings);

}  // namespace hadley::capture
