#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/log.hpp"
#include "terrain_io/gdal_file.hpp"

namespace hadley::terrain_io {

inline constexpr double kVoid = std::numeric_limits<double>::quiet_NaN();

// Refuses a file whose meaning is in doubt. The first reader guessed instead, and its recordings need the same guess.
inline void refuse_ambiguous(bool first_reader, const std::string& cause_and_cure) {
  if (!first_reader) throw core::InputError("{}", cause_and_cure);
  core::warn(cause_and_cure);
}

// How the numbers in a raster's first band become metres.
class HeightDecoder {
 public:
  HeightDecoder(GDALDataset& dataset, const std::string& name,
                const std::optional<std::array<double, 2>>& height_range_m, bool first_reader);

  // NaN for a void.
  double metres(double raw) const;
  // The least difference in height that a cell can hold; 0 for floating point.
  double step_m() const { return is_integer_ ? std::abs(scale_m_) : 0; }

 private:
  void scale_by_units(GDALDataset& dataset, const std::string& name, bool first_reader);
  void find_void_markers(GDALDataset& dataset);
  void read_palette(const GDALColorTable& palette, const std::string& name);

  bool is_integer_;
  double scale_m_ = 1, offset_m_ = 0;
  double lowest_raw_ = -HUGE_VAL, highest_raw_ = HUGE_VAL;
  std::vector<double> void_markers_, palette_greys_;
};

// Painting, dithering and JPEG leave the channels of a grey picture a few levels apart.
bool is_grey(double red, double green, double blue, double white);
[[noreturn]] void refuse_colours(const std::string& name);

}  // namespace hadley::terrain_io
