#include <fmt/format.h>

#include "sensors/fixtures.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

// An ESRI grid of 41 by 41 nodes round the origin, whose heights depend on x alone.
std::string ridged_grid(double cell_m, const std::function<double(double x_m)>& height_m) {
  std::string text =
      fmt::format("ncols 41\nnrows 41\nxllcenter {0}\nyllcenter {0}\ncellsize {1}\n", -20 * cell_m, cell_m);
  for (int node = 0; node < 41 * 41; ++node) {
    text += fmt::format("{:.3f}{}", height_m(cell_m * (node % 41 - 20)), node % 41 == 40 ? '\n' : ' ');
  }
  return text;
}

class FarGround : public testing::Test {
 protected:
  static std::vector<std::string> keys(double sun_deg, std::vector<std::string> more) {
    more.insert(more.end(), {fmt::format("world.sun_azimuth_elevation_deg=[90,{}]", sun_deg), "stereo.width=64",
                             "stereo.height=200", "stereo.fov_deg=10", "stereo.position_m=[2,0,1.5]",
                             "stereo.roll_pitch_yaw_deg=[0,0,0]"});
    return more;
  }

  // Of the ground that is seen within 50 m.
  static double sunlit_share(const StereoFrame& frame) {
    double near = 0, lit = 0;
    for (std::size_t pixel = 0; pixel < frame.left.size(); ++pixel) {
      if (frame.labels[pixel] != Label::kGround || frame.depth_m[pixel] > 50) continue;
      ++near;
      lit += frame.sunlit[pixel];
    }
    return lit / near;
  }

  test::Scratch scratch_;
  // 3 km high, and 40 km to the east.
  std::string surround_ =
      "terrain.surround=" +
      scratch_
          .write("wide.asc",
                 ridged_grid(2500, [](double x_m) { return 3000 * std::exp(-core::square((x_m - 40'000) / 7000)); }))
          .string();
};

TEST_F(FarGround, ARidgeStandsOnTheSkylineAndShadesTheGroundAsTheReliefSays) {
  Outing noon("flat", keys(60, {surround_}));
  const double horizon_deg = core::degrees(noon.setup.plan.lighting->relief().horizon_rad({0, 0}, 0, 0));
  EXPECT_NEAR(horizon_deg, core::degrees(std::atan(3000 / 40e3 - 40e3 / (2 * core::kMoonRadius_m))), 0.05);
  const StereoFrame& frame = noon.suite.stereo(0);
  int row = 0;
  while (frame.labels.at(row * 64 + 32) == Label::kNothing) ++row;
  const Vec3 sight = frame.pose.orientation * frame.intrinsics.point_C_m(32, row, 1).normalized();
  EXPECT_NEAR(core::degrees(std::asin(sight.z())), horizon_deg - 0.08, 0.1);  // half of a pixel below it

  EXPECT_EQ(sunlit_share(Outing("flat", keys(horizon_deg - 0.03, {surround_})).suite.stereo(0)), 0);
  EXPECT_EQ(sunlit_share(Outing("flat", keys(horizon_deg + 0.03, {surround_})).suite.stereo(0)), 1);
}

TEST_F(FarGround, AMirrorImageCastsNoShadow) {
  // The wall in the west has an image 120 m to the east.
  const auto dem = scratch_.write("map.asc", ridged_grid(2, [](double x_m) { return x_m < -36 ? 20 : 0; }));
  Outing outing("flat", keys(3, {"terrain.path=" + dem.string()}));
  const StereoFrame& frame = outing.suite.stereo(0);
  EXPECT_EQ(frame.sunlit.back(), 1);
  EXPECT_EQ(frame.labels[80 * 64], Label::kGround) << "the image is still drawn";
}

}  // namespace
}  // namespace hadley::sensors
