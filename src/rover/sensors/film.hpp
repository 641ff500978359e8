#pragma once

#include <span>
#include <vector>

#include "sensors/tracer.hpp"

namespace hadley::sensors {

// The light that one eye has gathered. Threads may work on different rows at once.
class Film {
 public:
  void resize(int width, int height, int channels);

  // Adds whole rows from `top`, as one of `samples` for each pixel. Sample 0 starts them afresh.
  void gather(const Tracer& tracer, int top, int sample, int samples);
  // The pixels where things meet, or one hides another, and one side is much the brighter.
  std::vector<int> edges_in(int top, int rows) const;
  // The tracer has the same number of samples for each of the pixels in turn.
  void replace(std::span<const int> pixels, const Tracer& tracer);

  // Indexed (column, row).
  const Eigen::ArrayXXf& channel_cd_m2(int channel) const { return channels_cd_m2_[channel]; }

 private:
  float luminance_of(const Tracer& tracer, int sample, int channel) const;

  std::vector<Eigen::ArrayXXf> channels_cd_m2_;
  Eigen::ArrayXX<Thing> things_;
  Eigen::ArrayXXf distance_m_;
};

}  // namespace hadley::sensors
