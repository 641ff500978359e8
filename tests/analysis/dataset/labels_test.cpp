#include "dataset/labels.hpp"

#include <algorithm>

#include <gmock/gmock.h>

#include "dataset/masks.hpp"
#include "dataset/place.hpp"
#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::dataset {
namespace {

using core::Json;

// The counts are those that pycocotools gives.
TEST(Masks, AreCompressedAsInCoco) {
  InstanceMap map{30, 40, std::vector<std::uint32_t>(1200)};
  for (const auto& [column, top, bottom] : {std::tuple(0, 0, 1), {2, 5, 39}, {3, 38, 40}, {4, 0, 3}, {28, 20, 22}}) {
    for (int row = top; row < bottom; ++row) map.numbers[row * 30 + column] = 7;
  }
  EXPECT_EQ(masks_of(map, 1).at(7).to_coco(), Json::parse(R"({
      "segmentation": {"size": [40, 30], "counts": "01d2Q1cNSOZm0MYSO"}, "area": 42, "bbox": [0, 0, 29, 40]})"));
  std::ranges::fill(map.numbers, 7);
  EXPECT_EQ(masks_of(map, 1).at(7).to_coco()["segmentation"]["counts"], "0`U1");
}

TEST(Masks, PartsTouchByCornersAndSmallOnesMakeACrowd) {
  const std::vector<std::uint8_t> set{1, 0, 0, 1,  //
                                      0, 1, 0, 0,  //
                                      1, 0, 0, 1};
  const InstanceMap parts = connected_parts(set, 4, 3);
  EXPECT_THAT(parts.numbers, testing::ElementsAre(1, 0, 0, 2, 0, 1, 0, 0, 1, 0, 0, 3));
  const std::map<std::uint32_t, Mask> masks = masks_of(parts, 2);
  EXPECT_EQ(masks.size(), 2);
  EXPECT_EQ(masks.at(kCrowd).to_coco()["bbox"], Json({3, 0, 1, 3}));
  EXPECT_EQ(masks.at(kCrowd).first_pixel(), 3);
}

TEST(Splits, KeepTheirShareFromTheFirstPlacesOn) {
  for (const double share : {0.0, 0.01, 0.2, 0.5, 0.7, 1.0}) {
    int kept = 0;
    for (int place = 0; place < 300; ++place) {
      kept += is_for_validation(place, share) ? 1 : 0;
      EXPECT_NEAR(kept, share * (place + 1), 1) << share;
    }
    EXPECT_EQ(is_for_validation(0, share), share == 1);
    EXPECT_EQ(is_for_validation(1, share), share > 0);
  }
}

// The diameters of the craters that a rover at the origin, facing +x, labels.
std::vector<double> labelled_craters(const std::string& craters, double sun_elevation_deg = 20) {
  const test::Scratch scratch;
  const std::string tree = fmt::format(R"(<terrain format="1"><craters>{}</craters></terrain>)", craters);
  const test::Ride ride({"terrain.features=" + scratch.write("craters.xml", tree).string(), "stereo.enabled=true",
                         "stereo.width=320", "stereo.height=192",
                         fmt::format("world.sun_azimuth_elevation_deg=[0, {}]", sun_elevation_deg)});
  sensors::Suite suite(ride.setup.sensors);
  suite.observe(0, 0, ride.state());
  const sensors::Picture& picture = suite.left(0);
  std::vector<double> diameters_m;
  for (const Json& instance :
       labels_of(picture, picture.pixels, core::radians(sun_elevation_deg), *ride.setup.plan.terrain, 16).instances) {
    if (instance["category_id"] == kCrater) diameters_m.push_back(instance["diameter_m"]);
  }
  return diameters_m;
}

std::string crater_at(double x_m, double y_m, double diameter_m, double freshness) {
  return fmt::format(R"(<crater x_m="{}" y_m="{}" diameter_m="{}" freshness="{}"/>)", x_m, y_m, diameter_m, freshness);
}

TEST(Craters, AreLabelledOnlyIfTheyLookLikeOne) {
  const std::string fresh = crater_at(8, 2, 3, 0.7), worn = crater_at(7, -2, 2, 0.1);
  const std::string far = crater_at(200, 0, 4, 1), cut_off = crater_at(8, -9, 5, 0.7);
  EXPECT_THAT(labelled_craters(fresh + worn + far + cut_off), testing::ElementsAre(3));
  EXPECT_THAT(labelled_craters(fresh, -20), testing::IsEmpty()) << "in the dark";
  EXPECT_THAT(labelled_craters(crater_at(8, 2, 3, 0.3), 50), testing::IsEmpty()) << "under a high Sun";
  EXPECT_THAT(labelled_craters(crater_at(5, 0, 40, 0.25)), testing::IsEmpty()) << "from inside";
}

}  // namespace
}  // namespace hadley::dataset
