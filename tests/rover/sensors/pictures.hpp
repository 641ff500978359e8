#pragma once

#include "sensors/fixtures.hpp"

namespace hadley::sensors {

inline Vec3 point_W_m(const View& view, int pixel) {
  const int column = pixel % view.intrinsics.width, row = pixel / view.intrinsics.width;
  return view.pose * view.intrinsics.point_C_m(column, row, view.depth_m[pixel]);
}

// With the default sensor, by the manual's formula.
inline double electrons_of(const View& view, std::uint8_t grey) {
  const double level = grey / 255.0;
  return 16'000 / view.gain * (level <= 0.04045 ? level / 12.92 : std::pow((level + 0.055) / 1.055, 2.4));
}

inline double luminance_cd_m2(const View& view, std::uint8_t grey) {
  return electrons_of(view, grey) / (core::kPi / (4 * 8 * 8) * core::square(5.5e-6) * 1.1e16 * 0.45 * view.exposure_s);
}

}  // namespace hadley::sensors
