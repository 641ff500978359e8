#pragma once

#include <array>
#include <span>
#include <vector>

#include "sensors/lights.hpp"
#include "sensors/scene.hpp"
#include "sensors/shading.hpp"

namespace hadley::sensors {

// One eye on a scene at one instant.
struct Outlook {
  const Scene* scene = nullptr;
  Shader shader;
  std::vector<const SkyLight*> sky;  // the shader's first lights; the rest are lamps
  float aside = 0;                   // from -1 to 1 across their discs, where rays to them are aimed
};

// Follows a batch of rays from an eye to the scene, and from there to the lights. It is large, and for one thread.
class Tracer {
 public:
  // The caller gives their count and directions.
  Samples samples;
  std::array<Thing, Samples::kMost> things{};
  std::array<const Vec3f*, Samples::kMost> tints{};

  // Each of these three fills in all that shading needs. This one casts every ray.
  void trace(const Outlook& outlook);
  // The samples are rows of a picture, and few rays are cast where nothing changes.
  void trace_rows(const Outlook& outlook, int width);
  // The same rows as `left` has just traced, for the right eye of a rectified pair. Rays are cast only for what the
  // left could not see. `parallax_px_m` is the focal length times the baseline; `forwards` is each direction's z.
  void trace_beside(const Outlook& outlook, const Tracer& left, float parallax_px_m, const float* forwards);
  // Of each light, as the eye itself sees it.
  void find_glare(Outlook& outlook);

 private:
  using Indices = std::vector<std::uint16_t>;
  // Samples between two that were traced, in a row.
  struct Run {
    int left, right;
  };

  void lay_out(int width);
  int place_in_order(int sample) const;
  bool meets_anything_within(float depth_m, const float* forwards) const;
  void blend(const Tracer& source, const Run& run, int sample, float share, int lights);
  void find_all(std::span<const std::uint16_t> chosen);
  void fill_or_trace(const auto& is_calm, const auto& fill, const auto& trace);
  void find_surfaces(std::span<const std::uint16_t> chosen);
  void fill_surfaces();
  void find_shares(int light, std::span<const std::uint16_t> chosen);
  void find_sky_shares(int light, std::span<const std::uint16_t> chosen);
  void fill_shares(int light);
  void cast_shadows(std::span<const std::uint16_t> chosen, const auto& aim, const auto& found) const;
  Vec3f point_m(int sample) const {
    return outlook_->shader.eye_m + samples.distance_m[sample] * samples.direction_of(sample);
  }

  const Outlook* outlook_ = nullptr;
  std::array<bool, Samples::kMost> plain_{};  // sky, or ground with nothing on it
  std::array<float, Samples::kMost> reach_m_{}, limb_{};
  std::pair<int, int> layout_{-1, -1};
  Indices order_, anchors_, doubtful_, open_, still_open_;
  std::vector<Run> runs_;
};

}  // namespace hadley::sensors
