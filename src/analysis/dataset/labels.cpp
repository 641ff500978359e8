#include "dataset/labels.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

#include "dataset/craters.hpp"
#include "dataset/masks.hpp"
#include "terrain/ground.hpp"

namespace hadley::dataset {
namespace {

using core::Json;
using sensors::Label;

// The further a rock's centre is from a point on it, the wider it is. So each step may pass over more small ones.
Json describe_rock(const terrain::Terrain& terrain, std::uint32_t tag, const Vec2& point_m) {
  constexpr double kFirstReach_m = 0.25;
  for (int step = 0; std::ldexp(kFirstReach_m, step) <= 2 * terrain::kRockOverhang_m; ++step) {
    const double reach_m = std::ldexp(kFirstReach_m, step);
    for (const terrain::Rock& rock :
         terrain.rocks_in_plan(core::box_around(point_m, reach_m), step == 0 ? 0 : reach_m / 2)) {
      if (sensors::rock_tag(rock) != tag) continue;
      return {{"centre_m", core::json_array(Vec2(rock.centre_m.head<2>()))},
              {"diameter_m", 2 * rock.radius_m()},
              {"height_m", rock.height_m}};
    }
  }
  return Json::object();
}

std::vector<std::uint8_t> greys_of(std::span<const std::uint8_t> pixels, std::size_t count) {
  const std::size_t channels = pixels.size() / count;
  std::vector<std::uint8_t> greys(count);
  for (std::size_t pixel = 0; pixel < count; ++pixel) {
    const auto values = pixels.subspan(pixel * channels, channels);
    greys[pixel] = std::accumulate(values.begin(), values.end(), 0U) / channels;
  }
  return greys;
}

// A lamp fades with distance, so the picture says whether it lifts a shadow: by the median of a few pixels,
// which keeps an edge and not the noise.
bool is_lamplit(std::span<const std::uint8_t> greys, const sensors::View& view, int pixel) {
  if (view.lamplit[pixel] == 0) return false;
  constexpr int kReach_px = 2, kDimmestLit = 60;  // a fifth of the light that the camera exposes for
  const int width = view.intrinsics.width, height = view.intrinsics.height, column = pixel % width, row = pixel / width;
  int votes = 0;
  for (int y = std::max(row - kReach_px, 0); y <= std::min(row + kReach_px, height - 1); ++y) {
    for (int x = std::max(column - kReach_px, 0); x <= std::min(column + kReach_px, width - 1); ++x)
      votes += view.sunlit[y * width + x] == 0 && greys[y * width + x] >= kDimmestLit ? 1 : -1;
  }
  return votes > 0;
}

}  // namespace

Labels labels_of(const sensors::View& view, std::span<const std::uint8_t> pixels, double sun_elevation_rad,
                 const terrain::Terrain& terrain, std::int64_t least_area_px) {
  const int width = view.intrinsics.width, height = view.intrinsics.height;
  const std::vector<std::uint8_t> greys = greys_of(pixels, view.labels.size());
  const VisibleCraters craters = visible_craters(view, greys, sun_elevation_rad, terrain);
  // With more sunlit ground than this, the camera exposes for that, and lamps only soften a shadow.
  const bool by_lamps = 4 * std::ranges::count(view.sunlit, 1) < std::ranges::count(view.labels, Label::kGround);
  Labels labels{.instances = Json::array()};
  for (int pixel = 0; pixel < width * height; ++pixel) {
    const Label label = view.labels[pixel];
    labels.classes.push_back(craters.map.numbers[pixel] != 0 ? kCraterClass : static_cast<std::uint8_t>(label));
    const bool shaded = (label == Label::kGround || label == Label::kRock) && view.sunlit[pixel] == 0 &&
                        !(by_lamps && is_lamplit(greys, view, pixel));
    labels.shadow.push_back(shaded ? 255 : 0);
  }

  const auto add = [&](Category category, const InstanceMap& map,
                       const std::function<Json(std::uint32_t, const Mask&)>& describe) {
    for (const auto& [number, mask] : masks_of(map, least_area_px)) {
      Json& instance = labels.instances.emplace_back(
          Json{{"category_id", static_cast<int>(category)}, {"iscrowd", number == kCrowd ? 1 : 0}});
      instance.update(mask.to_coco());
      if (number != kCrowd && describe) instance.update(describe(number, mask));
    }
  };
  add(kRock, {width, height, view.rocks}, [&](std::uint32_t tag, const Mask& mask) {
    return describe_rock(terrain, tag, place_seen_m(view, mask.first_pixel()));
  });
  add(kCrater, craters.map, [&](std::uint32_t number, const Mask&) {
    const terrain::Crater& crater = craters.list[number - 1];
    return Json{{"centre_m", core::json_array(crater.centre_m)},
                {"diameter_m", crater.diameter_m},
                {"depth_m", crater.depth_m()}};
  });
  add(kShadow, connected_parts(labels.shadow, width, height), {});
  return labels;
}

}  // namespace hadley::dataset
