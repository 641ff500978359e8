#include "sensors/film.hpp"

#include <algorithm>

namespace hadley::sensors {
namespace {

constexpr float kEdgeContrast = 3, kEdgeDepthRatio = 1.25F;

}  // namespace

void Film::resize(int width, int height, int channels) {
  channels_cd_m2_.resize(channels);
  for (Eigen::ArrayXXf& channel : channels_cd_m2_) channel.resize(width, height);
  things_.resize(width, height);
  distance_m_.resize(width, height);
}

float Film::luminance_of(const Tracer& tracer, int sample, int channel) const {
  const float tint = channels_cd_m2_.size() > 1 ? (*tracer.tints[sample])[channel] : 1;
  return tint * tracer.samples.surface_cd_m2[sample] + tracer.samples.veil_cd_m2[sample];
}

void Film::gather(const Tracer& tracer, int top, int sample, int samples) {
  const int count = tracer.samples.count;
  const float share = 1 / static_cast<float>(samples);
  for (int channel = 0; channel < std::ssize(channels_cd_m2_); ++channel) {
    float* gathered = &channels_cd_m2_[channel](0, top);
    if (sample == 0) std::fill_n(gathered, count, 0);
    for (int i = 0; i < count; ++i) gathered[i] += share * luminance_of(tracer, i, channel);
  }
  if (sample > 0) return;
  // Pebbles are too many for each to have its edge smoothed.
  std::replace_copy(tracer.things.begin(), tracer.things.begin() + count, &things_(0, top), kPebble, kSoil);
  std::copy_n(tracer.samples.distance_m.begin(), count, &distance_m_(0, top));
}

std::vector<int> Film::edges_in(int top, int rows) const {
  const float *light = channels_cd_m2_[channels_cd_m2_.size() / 2].data(), *distance_m = distance_m_.data();
  const Thing* things = things_.data();
  const auto apart = [&](int a, int b) {
    const auto differ = [&](const float* values, float ratio) {
      return std::max(values[a], values[b]) > ratio * std::min(values[a], values[b]);
    };
    return (things[a] != things[b] || differ(distance_m, kEdgeDepthRatio)) && differ(light, kEdgeContrast);
  };
  const auto width = static_cast<int>(things_.rows());
  std::vector<int> edges;
  for (int row = top; row < top + rows; ++row) {
    const int up = row > 0 ? width : 0, down = row + 1 < things_.cols() ? width : 0;
    for (int pixel = row * width + 1; pixel < (row + 1) * width - 1; ++pixel) {
      if (apart(pixel, pixel - 1) || apart(pixel, pixel + 1) || apart(pixel, pixel - up) ||
          apart(pixel, pixel + down)) {
        edges.push_back(pixel);
      }
    }
  }
  return edges;
}

void Film::replace(std::span<const int> pixels, const Tracer& tracer) {
  const int each = tracer.samples.count / static_cast<int>(pixels.size());
  for (int channel = 0; channel < std::ssize(channels_cd_m2_); ++channel) {
    float* gathered = channels_cd_m2_[channel].data();
    for (const int pixel : pixels) gathered[pixel] = 0;
    for (int i = 0; i < tracer.samples.count; ++i) {
      gathered[pixels[i / each]] += luminance_of(tracer, i, channel) / static_cast<float>(each);
    }
  }
}

}  // namespace hadley::sensors
