#include "dataset/craters.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include <Eigen/Cholesky>

namespace hadley::dataset {
namespace {

// Depths over diameters. Most craters are worn to less than the first, and are lost among the other bumps of the
// ground. A higher Sun needs steeper walls to shade them.
constexpr double kLeastDepth = 0.04, kLeastDepthPerSunTangent = 0.2, kAlwaysDeepEnough = 0.12;
constexpr double kLeastWidth_px = 12;
constexpr int kLeastHeight_px = 4;
// Far ground is drawn too coarsely to hold a crater that looks narrower.
constexpr double kLeastWidth_rad = 1.0 / 24;
// Of its diameter, across the line of sight and along it.
constexpr double kLeastWidthInView = 0.6, kLeastLengthInView = 0.3;
// A bowl's slope grows evenly from its centre, so its shade changes evenly from one side to the other.
constexpr double kLeastContrast_greys = 25, kLeastExplainedShare = 0.25;
constexpr int kStrip_px = 32;

struct GroundPixel {
  int index;
  Vec2 place_m;
};

struct Candidate {
  terrain::Crater crater;
  std::vector<GroundPixel> pixels;
};

// From the largest down. The terrain is asked about a strip of the picture and an octave of distance at a time, so that
// the far parts need not list their small craters.
std::vector<Candidate> candidates_in(const sensors::View& view, const terrain::Terrain& terrain, double least_depth) {
  const Vec2 eye_m = view.pose.position_m.head<2>();
  std::map<std::pair<int, int>, std::vector<GroundPixel>> patches;
  for (int pixel = 0; pixel < std::ssize(view.labels); ++pixel) {
    if (view.labels[pixel] != sensors::Label::kGround) continue;
    const Vec2 place_m = place_seen_m(view, pixel);
    const int octave = std::ilogb(std::max(1.0, (place_m - eye_m).norm()));
    patches[{octave, pixel % view.intrinsics.width / kStrip_px}].push_back({pixel, place_m});
  }
  const double least_rad = std::max(kLeastWidth_rad, kLeastWidth_px / view.intrinsics.focal_px);
  std::map<std::tuple<double, double, double>, Candidate> found;
  for (const auto& [key, pixels] : patches) {
    Box2 area_m;
    for (const GroundPixel& pixel : pixels) area_m.extend(pixel.place_m);
    const double narrowest_m = std::ldexp(least_rad, key.first) / (1 + least_rad / 2);
    for (const terrain::Crater& crater : terrain.craters(area_m, key.first == 0 ? 0 : narrowest_m)) {
      const double radius_m = crater.diameter_m / 2, distance_m = (crater.centre_m - eye_m).norm();
      if (crater.depth_m() < least_depth * crater.diameter_m) continue;
      if (distance_m < radius_m || crater.diameter_m < least_rad * distance_m) continue;
      Candidate& candidate = found[{-crater.diameter_m, crater.centre_m.x(), crater.centre_m.y()}];
      candidate.crater = crater;
      std::ranges::copy_if(pixels, std::back_inserter(candidate.pixels), [&](const GroundPixel& pixel) {
        return (pixel.place_m - crater.centre_m).squaredNorm() < core::square(radius_m);
      });
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(found.size());
  for (auto& [key, candidate] : found) candidates.push_back(std::move(candidate));
  return candidates;
}

bool is_mostly_in_view(const Candidate& candidate, const sensors::View& view) {
  const auto& [crater, pixels] = candidate;
  const Vec2 along = (crater.centre_m - view.pose.position_m.head<2>()).normalized(), across = along.unitOrthogonal();
  Box2 extent_m;
  for (const GroundPixel& pixel : pixels) extent_m.extend(Vec2(across.dot(pixel.place_m), along.dot(pixel.place_m)));
  if (pixels.empty() || extent_m.sizes().y() < kLeastLengthInView * crater.diameter_m) return false;
  // Its mean thickness in the picture, whichever way up the camera is.
  const double distance_m = (crater.centre_m - view.pose.position_m.head<2>()).norm();
  const double width_px = view.intrinsics.focal_px * extent_m.sizes().x() / distance_m;
  return extent_m.sizes().x() >= kLeastWidthInView * crater.diameter_m &&
         static_cast<double>(pixels.size()) >= kLeastHeight_px * width_px;
}

// Fits a plane to its greys, over their places on the map.
bool is_shaded_like_a_bowl(const Candidate& candidate, std::span<const std::uint8_t> greys) {
  Mat3 moments = Mat3::Zero();  // of x, y and the grey
  Vec3 sum = Vec3::Zero();
  for (const auto& [index, place_m] : candidate.pixels) {
    Vec3 sample;
    sample << place_m - candidate.crater.centre_m, greys[index];
    sum += sample;
    moments += sample * sample.transpose();
  }
  const auto count = static_cast<double>(candidate.pixels.size());
  const Mat3 covariance = (moments - sum * sum.transpose() / count) / count;
  const Vec2 with_grey = covariance.topRightCorner<2, 1>();
  const double explained = with_grey.dot(covariance.topLeftCorner<2, 2>().ldlt().solve(with_grey));
  // Over a disc, an even change from side to side is four standard deviations.
  return explained >= core::square(kLeastContrast_greys / 4) && explained >= kLeastExplainedShare * covariance(2, 2);
}

}  // namespace

VisibleCraters visible_craters(const sensors::View& view, std::span<const std::uint8_t> greys, double sun_elevation_rad,
                               const terrain::Terrain& terrain) {
  const double least_depth =
      std::clamp(kLeastDepthPerSunTangent * std::tan(sun_elevation_rad), kLeastDepth, kAlwaysDeepEnough);
  VisibleCraters visible{
      .map = {view.intrinsics.width, view.intrinsics.height, std::vector<std::uint32_t>(view.labels.size())}};
  for (const Candidate& candidate : candidates_in(view, terrain, least_depth)) {
    if (!is_mostly_in_view(candidate, view) || !is_shaded_like_a_bowl(candidate, greys)) continue;
    visible.list.push_back(candidate.crater);
    for (const GroundPixel& pixel : candidate.pixels) visible.map.numbers[pixel.index] = visible.list.size();
  }
  return visible;
}

}  // namespace hadley::dataset
