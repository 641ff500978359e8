#pragma once

#include <vector>

#include "sensors/frames.hpp"

namespace hadley::autonomy {

// The standard deviation of a disparity on well-lit ground.
inline constexpr double kUsualSigma_px = 0.15;

// For each pixel of the left image.
struct StereoMatch {
  std::vector<float> depths_m;   // 0 where the images bear out no match: in shadow, glare, noise and the sky
  std::vector<float> sigmas_px;  // of its disparity
};

// By semi-global matching of the two images, and nothing else.
StereoMatch match_stereo(const sensors::StereoFrame& frame, sensors::Threads threads = sensors::Threads::kCallerOnly);

}  // namespace hadley::autonomy
