#include "sensors/photosensor.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace hadley::sensors {
namespace {

// Of sunlight, from 400 to 700 nm.
constexpr double kPhotonsPerLumenSecond = 1.1e16;
// As a share of the brightest level.
constexpr double kMidGrey = 0.2;
// The share of a pixel's light that the lens spreads to each side.
constexpr float kSoftness = 0.07F;

constexpr int kLinearLevels = 1 << 13;

const std::array<std::uint8_t, kLinearLevels>& srgb_levels() {
  static const auto table = [] {
    std::array<std::uint8_t, kLinearLevels> levels{};
    for (int i = 0; i < kLinearLevels; ++i) {
      const double linear = i / (kLinearLevels - 1.0);
      const double level = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
      levels[i] = static_cast<std::uint8_t>(std::lround(255 * level));
    }
    return levels;
  }();
  return table;
}

}  // namespace

Photosensor::Photosensor(const CameraSettings& settings, double metered_cd_m2)
    : full_well_e_(static_cast<float>(settings.full_well_e)),
      read_noise_e_(static_cast<float>(settings.read_noise_e)),
      noise_(static_cast<float>(settings.noise)) {
  const double lux_per_cd_m2 = core::kPi / (4 * core::square(settings.f_number));
  // A colour's filter passes a third of the photons.
  const double electrons_per_s = lux_per_cd_m2 * core::square(1e-6 * settings.pixel_um) * kPhotonsPerLumenSecond *
                                 settings.quantum_efficiency / (settings.colour ? 3 : 1);
  const double wanted_s = kMidGrey * settings.full_well_e / (electrons_per_s * std::max(metered_cd_m2, 1e-9));
  exposure_s_ = settings.exposure_s.value_or(
      std::clamp(wanted_s / settings.gain.value_or(1), kShortestExposure_s, settings.max_exposure_s));
  gain_ = settings.gain.value_or(settings.exposure_s ? 1 : std::clamp(wanted_s / exposure_s_, 1.0, settings.max_gain));
  electrons_per_cd_m2_ = static_cast<float>(electrons_per_s * exposure_s_);
}

void Photosensor::read_out(const Row& above, const Row& row, const Row& below, const FrameNoise& noise,
                           std::size_t first_noise, std::uint8_t* levels, int stride) const {
  using Line = Eigen::Array<float, Eigen::Dynamic, 1, 0, kMostPixelsAcross + 2>;
  const Eigen::Index width = row.size();
  Line soft(width + 2), draws(width);
  soft.segment(1, width) = (1 - 2 * kSoftness) * row + kSoftness * (above + below);
  soft[0] = soft[1];
  soft[width + 1] = soft[width];
  const Line light = (1 - 2 * kSoftness) * soft.segment(1, width) + kSoftness * (soft.head(width) + soft.tail(width));
  for (Eigen::Index i = 0; i < width; ++i) draws[i] = noise.at(first_noise + i);

  // The variance of a count of electrons is the count itself. A well that overflows has none.
  const Line electrons = (electrons_per_cd_m2_ * light).min(2 * full_well_e_);
  const Line read = electrons + noise_ * draws * (electrons + read_noise_e_ * read_noise_e_).sqrt();
  const auto per_electron = static_cast<float>(gain_ * (kLinearLevels - 1) / full_well_e_);
  const Line linear = (per_electron * read + 0.5F).max(0).min(kLinearLevels - 1);
  const std::uint8_t* srgb = srgb_levels().data();
  for (Eigen::Index i = 0; i < width; ++i) levels[i * stride] = srgb[static_cast<int>(linear[i])];
}

}  // namespace hadley::sensors
