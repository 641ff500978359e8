#pragma once

#include <cstdint>
#include <span>

#include "sensors/noise.hpp"
#include "sensors/settings.hpp"

namespace hadley::sensors {

// From the light that enters a lens to a picture's levels, for one exposure.
class Photosensor {
 public:
  // Unless the settings fix them, the exposure and then the gain are raised until `metered_cd_m2` is mid-grey.
  Photosensor(const CameraSettings& settings, double metered_cd_m2);

  double exposure_s() const { return exposure_s_; }
  double gain() const { return gain_; }

  // A row of one channel, from its luminance and that of the rows beside it. Its levels go `stride` apart.
  using Row = Eigen::Ref<const Eigen::ArrayXf>;
  void read_out(const Row& above, const Row& row, const Row& below, const FrameNoise& noise, std::size_t first_noise,
                std::uint8_t* levels, int stride) const;

 private:
  double exposure_s_, gain_;
  float electrons_per_cd_m2_, full_well_e_, read_noise_e_, noise_;
};

}  // namespace hadley::sensors
