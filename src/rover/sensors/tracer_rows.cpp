// How a Tracer spares rays in the rows of a picture.
#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

#include "sensors/tracer.hpp"

namespace hadley::sensors {
namespace {

// Every 4th sample of a row is traced, staggered from row to row. The run between two is traced only if
// they differ, or those above and below it do. So nothing of more than 3 pixels is missed.
constexpr int kStride = 4;
// A wider run could hide a small rock.
constexpr float kWidestRun_m = 0.16F;
// How far from straight the ground along a run may be, as a share of its distance.
constexpr float kMostBend = 2e-3F;
constexpr float kLikeShares = 0.1F;
// The second eye of a pair looks for what is nearer than the first saw, but no further than this.
constexpr float kNearerShare = 0.7F, kFurthestLookout_m = 6;
// It looks at one sample in so many, since what is that near is large.
constexpr std::size_t kLookoutStride = 15;
// Neighbours whose disparities differ by more are not on one surface.
constexpr float kMostDisparityStep_px = 0.6F;

}  // namespace

void Tracer::trace_rows(const Outlook& outlook, int width) {
  outlook_ = &outlook;
  lay_out(width);
  find_surfaces(anchors_);
  fill_surfaces();
  for (int light = 0; light < std::ssize(outlook.shader.lights); ++light) {
    find_shares(light, anchors_);
    fill_shares(light);
  }
}

void Tracer::trace_beside(const Outlook& outlook, const Tracer& left, float parallax_px_m, const float* forwards) {
  outlook_ = &outlook;
  const int width = left.layout_.first, lights = static_cast<int>(outlook.shader.lights.size());
  lay_out(width);
  // Zero for the sky.
  std::array<float, Samples::kMost>& left_disparities_px = limb_;
  for (int i = 0; i < samples.count; ++i) {
    const float depth_m = left.samples.distance_m[i] * forwards[i];
    left_disparities_px[i] = depth_m > 0 ? parallax_px_m / depth_m : 0;
  }
  // What lies outside the left eye's view can only be in a margin on the right, unless it is very near.
  const float widest_px = *std::max_element(left_disparities_px.begin(), left_disparities_px.begin() + samples.count);
  const float margin_px = std::max(widest_px / kNearerShare, parallax_px_m / kFurthestLookout_m);
  if (2 * margin_px > static_cast<float>(width) || meets_anything_within(parallax_px_m / margin_px, forwards)) {
    return trace_rows(outlook, width);
  }

  std::array<float, Samples::kMost>& disparities_px = reach_m_;
  std::fill_n(disparities_px.begin(), samples.count, -1);
  for (int first = 0; first < samples.count; first += width) {
    const float last_px = static_cast<float>(width - 1) - margin_px;
    for (int column = 0, from = first; column + 1 < width; ++column, ++from) {
      const float disparity_px = left_disparities_px[from], step_px = left_disparities_px[from + 1] - disparity_px;
      const bool joined = left.things[from] == left.things[from + 1] && std::abs(step_px) < kMostDisparityStep_px;
      const float start_px = static_cast<float>(column) - disparity_px, end_px = start_px + (joined ? 1 - step_px : 1);
      for (int at = terrain::ceil_to_int(std::max(start_px, 0.0F)); static_cast<float>(at) < std::min(end_px, last_px);
           ++at) {
        const int i = first + at;
        const float share = (static_cast<float>(at) - start_px) / (1 - step_px);
        // At an edge, only a ray can tell.
        disparities_px[i] = joined ? disparity_px + share * step_px : -1;
        if (joined) blend(left, {from, from + 1}, i, share, lights);
      }
    }
  }
  for (int i = 0; i < samples.count; ++i) {
    samples.distance_m[i] = disparities_px[i] > 0 ? parallax_px_m / (disparities_px[i] * forwards[i]) : 0;
  }
  doubtful_.clear();
  std::ranges::copy_if(order_, std::back_inserter(doubtful_), [&](int i) { return disparities_px[i] < 0; });
  find_all(doubtful_);
}

bool Tracer::meets_anything_within(float depth_m, const float* forwards) const {
  const Scene& scene = *outlook_->scene;
  Packet rays;
  for (std::size_t first = 0; first < order_.size(); first += kLookoutStride * Packet::kLanes) {
    for (int lane = 0; lane < Packet::kLanes; ++lane) {
      const int i = order_[std::min(first + kLookoutStride * lane, order_.size() - 1)];
      rays.aim(lane, outlook_->shader.eye_m, samples.direction_of(i), 0, depth_m / forwards[i], 1);
    }
    if (std::ranges::count(scene.reach_light(rays), false) > 0) return true;
  }
  return false;
}

// All but the distance, and the shares of the first `lights`.
void Tracer::blend(const Tracer& source, const Run& run, int sample, float share, int lights) {
  const Samples& from = source.samples;
  const auto between = [&](const Samples::Column& column) {
    return column[run.left] + share * (column[run.right] - column[run.left]);
  };
  things[sample] = source.things[run.left];
  tints[sample] = source.tints[run.left];
  samples.albedo[sample] = between(from.albedo);
  samples.roughness[sample] = between(from.roughness);
  samples.lambert[sample] = from.lambert[run.left];
  for (int axis = 0; axis < 3; ++axis) samples.normal[axis][sample] = between(from.normal[axis]);
  for (int light = 0; light < lights; ++light) samples.shares[light][sample] = between(from.shares[light]);
}

void Tracer::lay_out(int width) {
  if (std::exchange(layout_, {width, samples.count}) == std::pair(width, samples.count)) return;
  runs_.clear();
  anchors_.clear();
  const int rows = samples.count / width;
  for (int row = 0; row < rows; ++row) {
    anchors_.push_back(row * width);
    for (int column = 0, next = 0; column < width - 1; column = next) {
      next = std::min(width - 1, column == 0 && row % 2 == 1 ? kStride / 2 : column + kStride);
      anchors_.push_back(row * width + next);
      runs_.push_back({row * width + column, row * width + next});
    }
  }
  order_.resize(samples.count);
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, {}, [&](int sample) { return place_in_order(sample); });
  std::ranges::sort(anchors_, {}, [&](int sample) { return place_in_order(sample); });
  std::ranges::sort(runs_, {}, [&](const Run& run) { return place_in_order(run.left); });
}

// Rays that are cast together should lie close together: column by column, in strips of 4 rows.
int Tracer::place_in_order(int sample) const {
  const int width = layout_.first, row = sample / width;
  return (row / 4 * width + sample % width) * 4 + row % 4;
}

// `is_calm(run, above, below)` gets the traced samples over and under the run's middle, or an end if there is none.
void Tracer::fill_or_trace(const auto& is_calm, const auto& fill, const auto& trace) {
  const int width = layout_.first;
  doubtful_.clear();
  for (const Run& run : runs_) {
    const int middle = run.left + kStride / 2;
    const bool whole = run.right - run.left == kStride;
    const int above = whole && middle >= width ? middle - width : run.left;
    const int below = whole && middle + width < samples.count ? middle + width : run.left;
    if (is_calm(run, above, below)) {
      const float step = 1 / static_cast<float>(run.right - run.left);
      for (int sample = run.left + 1; sample < run.right; ++sample) {
        fill(run, sample, step * static_cast<float>(sample - run.left));
      }
    } else {
      for (int sample = run.left + 1; sample < run.right; ++sample) doubtful_.push_back(sample);
    }
  }
  trace(doubtful_);
}

void Tracer::fill_surfaces() {
  const int width = layout_.first;
  const Samples::Column& distance_m = samples.distance_m;
  // On a plane, one over the distance changes evenly along a row.
  const auto slope = [&](const Run& run) {
    return (1 / distance_m[run.right] - 1 / distance_m[run.left]) / static_cast<float>(run.right - run.left);
  };
  const auto is_calm = [&](const Run& run, int above, int below) {
    const auto alike = [&](int other) { return plain_[other] && things[other] == things[run.left]; };
    if (!alike(run.left) || !alike(run.right) || !alike(above) || !alike(below)) return false;
    if (things[run.left] == kSky) return true;
    if (kStride * outlook_->shader.spacing_rad * distance_m[run.left] > kWidestRun_m) return false;
    const int column = run.left % width;
    const Run beside = column >= kStride ? Run{run.left - kStride, run.left} : Run{run.right, run.right + kStride};
    return kStride * std::abs(slope(beside) - slope(run)) * distance_m[run.left] < kMostBend;
  };
  const auto fill = [&](const Run& run, int sample, float share) {
    const float left_m = distance_m[run.left], right_m = distance_m[run.right];
    samples.distance_m[sample] = left_m > 0 ? left_m * right_m / (right_m + share * (left_m - right_m)) : 0;
    blend(*this, run, sample, share, 0);
  };
  fill_or_trace(is_calm, fill, [&](const Indices& chosen) { find_surfaces(chosen); });
}

void Tracer::fill_shares(int light) {
  Samples::Column& shares = samples.shares[light];
  const auto is_calm = [&](const Run& run, int above, int below) {
    for (int sample = run.left + 1; sample <= run.right; ++sample) {
      if (things[sample] != things[run.left]) return false;
    }
    const auto alike = [&](int other) {
      return things[other] != things[run.left] ? things[other] == kSky
                                               : std::abs(shares[other] - shares[run.left]) < kLikeShares;
    };
    return things[run.left] == kSky || (alike(run.right) && alike(above) && alike(below));
  };
  const auto fill = [&](const Run& run, int sample, float share) {
    shares[sample] = shares[run.left] + share * (shares[run.right] - shares[run.left]);
  };
  fill_or_trace(is_calm, fill, [&](const Indices& chosen) { find_shares(light, chosen); });
}

}  // namespace hadley::sensors
