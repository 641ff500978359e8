#include "autonomy/stereo_matcher.hpp"

#include <algorithm>
#include <mutex>

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace hadley::autonomy {
namespace {

constexpr int kBlock_px = 5;
constexpr double kNearestInBaselines = 6;
constexpr float kSubpixels = cv::StereoMatcher::DISP_SCALE;
// In grey levels. Outside these, the sensor holds nothing of the ground.
constexpr int kDarkest = 12, kBrightest = 250;
// Both images must show the same texture over this window. Noise alone stays well under this correlation.
constexpr int kCheckWidth_px = 13, kCheckHeight_px = 9;
constexpr float kLeastCorrelation = 0.6F;
// Fitted to true depths: a disparity's standard deviation is the first, plus the second times 1 - correlation.
constexpr float kLeastSigma_px = 0.1F, kSigmaOfNoise_px = 0.9F;
// Where disparity jumps by more than this, the window holds two things, and its point would hang between them.
constexpr float kLargestStep_px = 1.25F;
constexpr int kLeastPatch_px = 60;
constexpr int kCoarsestTexture_px = 11;
constexpr double kSmoothing_px = 0.8;

// Along its rows alone, since ground that is seen at a slant has coarser texture that way than noise has.
cv::Mat1b smoothed(const std::vector<std::uint8_t>& greys, int rows) {
  cv::Mat1b image;
  cv::GaussianBlur(cv::Mat(greys).reshape(1, rows), image, {5, 1}, kSmoothing_px);
  return image;
}

// Only fine change along a row tells of disparity: an even shading matches anywhere. It is scaled to the contrast round
// it, so that the edge of a shadow does not speak for the blank pixels beside it.
cv::Mat1f texture_of(const cv::Mat1b& image) {
  cv::Mat1f slope, shading, contrast;
  cv::Sobel(image, slope, CV_32F, 1, 0);
  cv::blur(slope, shading, {kCoarsestTexture_px, 1});
  slope -= shading;
  cv::blur(slope.mul(slope), contrast, {kBlock_px, 3});
  cv::sqrt(contrast + 1, contrast);
  cv::divide(slope, contrast, slope);
  return slope;
}

// In sixteenths of a pixel; 0 or less for none.
cv::Mat1s disparities_of(const cv::Mat1b& left, const cv::Mat1b& right, int disparities) {
  // The matcher gives nothing for as many columns on the left as it tries disparities.
  const auto padded = [&](const cv::Mat1b& image) {
    cv::Mat1b wider;
    cv::copyMakeBorder(image, wider, 0, 0, disparities, 0, cv::BORDER_CONSTANT);
    return wider;
  };
  const auto matcher = cv::StereoSGBM::create(0, disparities, kBlock_px);
  matcher->setMode(cv::StereoSGBM::MODE_SGBM_3WAY);
  matcher->setP1(4 * kBlock_px * kBlock_px);
  matcher->setP2(32 * kBlock_px * kBlock_px);
  matcher->setPreFilterCap(31);
  matcher->setUniquenessRatio(10);
  matcher->setDisp12MaxDiff(1);
  cv::Mat1s disparity;
  matcher->compute(padded(left), padded(right), disparity);
  return disparity.colRange(disparities, disparity.cols).clone();
}

// Of the left image with the right one moved on to it. The matcher alone would carry a surface on through a shadow.
cv::Mat1f correlation_of(const cv::Mat1b& left, const cv::Mat1b& right, const cv::Mat1s& disparity) {
  const cv::Mat1f own = texture_of(left), other = texture_of(right);
  cv::Mat1f products(own.size()), squares(own.size());
  for (int row = 0; row < own.rows; ++row) {
    for (int column = 0; column < own.cols; ++column) {
      const float from = static_cast<float>(column) - disparity(row, column) / kSubpixels;
      float moved = 0;
      if (disparity(row, column) > 0 && from >= 0) {
        const float* pixel = &other(row, static_cast<int>(from));
        moved = pixel[0] + (from - std::trunc(from)) * (pixel[1] - pixel[0]);
      }
      products(row, column) = own(row, column) * moved;
      squares(row, column) = (own(row, column) * own(row, column) + moved * moved) / 2 + 1e-2F;
    }
  }
  cv::blur(products, products, {kCheckWidth_px, kCheckHeight_px});
  cv::blur(squares, squares, {kCheckWidth_px, kCheckHeight_px});
  cv::divide(products, squares, products);
  return products;
}

}  // namespace

StereoMatch match_stereo(const sensors::StereoFrame& frame, sensors::Threads threads) {
  static std::once_flag serial;
  if (threads == sensors::Threads::kCallerOnly) std::call_once(serial, cv::setNumThreads, 0);
  const sensors::Intrinsics& lens = frame.intrinsics;
  const cv::Mat1b left = smoothed(frame.left, lens.height), right = smoothed(frame.right, lens.height);
  // Behind a long lens, what is that near would hardly be in both pictures.
  const double widest_px = std::min(lens.focal_px / kNearestInBaselines, lens.width / 2.0);
  cv::Mat1s disparity = disparities_of(left, right, 16 * static_cast<int>(std::ceil(widest_px / 16)));

  cv::Mat1b greys;
  cv::blur(left, greys, {3, 3});
  cv::Mat1s steps;
  cv::morphologyEx(disparity, steps, cv::MORPH_GRADIENT, cv::Mat());
  const cv::Mat1f correlation = correlation_of(left, right, disparity);
  disparity.setTo(0, (correlation < kLeastCorrelation) | (steps > kLargestStep_px * kSubpixels) | (greys < kDarkest) |
                         (greys > kBrightest));
  cv::filterSpeckles(disparity, 0, kLeastPatch_px, kSubpixels);

  StereoMatch match{std::vector<float>(frame.left.size()), std::vector<float>(frame.left.size())};
  for (int row = 0; row < lens.height; ++row) {
    for (int column = 0; column < lens.width; ++column) {
      const double shift_px = disparity(row, column) / kSubpixels;
      if (shift_px <= 0 || column - shift_px <= kBlock_px) continue;
      const std::size_t pixel = static_cast<std::size_t>(row) * lens.width + column;
      match.depths_m[pixel] = static_cast<float>(lens.focal_px * frame.baseline_m / shift_px);
      match.sigmas_px[pixel] = kLeastSigma_px + kSigmaOfNoise_px * (1 - correlation(row, column));
    }
  }
  return match;
}

}  // namespace hadley::autonomy
