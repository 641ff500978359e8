#pragma once

#include <array>
#include <ostream>

#include "terrain/terrain.hpp"

namespace hadley::terrain {

void write_tiff(HeightGrid ground, const Placement& placement, std::ostream& file);
// Returns the heights of black and white.
std::array<double, 2> write_png(HeightGrid ground, std::ostream& file);

}  // namespace hadley::terrain
