#include <algorithm>
#include <ranges>

#include "sensors/pictures.hpp"
#include "support/draw.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

// The photon transfer curve: the variance in electrons is the signal, plus the square of the read noise.
TEST(Cameras, NoiseFollowsTheSignal) {
  for (const auto& [exposure_s, gain] : {std::pair(1e-5, 25), std::pair(6e-5, 4), std::pair(4e-4, 1)}) {
    std::vector<std::string> keys{"world.sun_azimuth_elevation_deg=[0,60]",
                                  "stereo.roll_pitch_yaw_deg=[0,50,0]",
                                  "stereo.width=200",
                                  "stereo.height=200",
                                  fmt::format("stereo.gain={}", gain),
                                  fmt::format("stereo.exposure_s={}", exposure_s),
                                  "stereo.read_noise_e=4"};
    const StereoFrame noisy = Outing("flat", keys).suite.stereo(0);
    keys.emplace_back("stereo.noise=0");
    const StereoFrame clean = Outing("flat", keys).suite.stereo(0);
    double expected = 0, found = 0;
    for (std::size_t pixel = 0; pixel < clean.left.size(); ++pixel) {
      const double signal = electrons_of(clean, clean.left[pixel]);
      const double step = electrons_of(clean, clean.left[pixel] + 1) - signal;
      expected += signal + 4 * 4 + 2 * step * step / 12;  // both pictures are rounded
      found += core::square(electrons_of(noisy, noisy.left[pixel]) - signal);
    }
    EXPECT_NEAR(found / expected, 1, 0.05) << exposure_s;
  }
}

TEST(Cameras, ExposureAndThenGainRiseToTheirLimitsAsTheLightFails) {
  const auto taken = [](const std::string& sun, const std::string& more = "seed=1") {
    return Outing("flat", {"world.sun_azimuth_elevation_deg=" + sun, "world.site_lat_lon_deg=[0,180]",
                           "stereo.width=64", "stereo.height=64", "stereo.roll_pitch_yaw_deg=[0,60,0]", more})
        .suite.stereo(0);
  };
  const auto median = [](StereoFrame frame) {
    return std::ranges::sort(frame.left), frame.left[frame.left.size() / 2];
  };
  const StereoFrame noon = taken("[0,80]"), dusk = taken("[0,0.25]"), night = taken("[0,-5]");
  EXPECT_LT(noon.exposure_s, 0.002);
  EXPECT_EQ(noon.gain, 1);
  EXPECT_NEAR(median(noon), 118, 10);
  EXPECT_EQ(dusk.exposure_s, 0.02);
  EXPECT_GT(dusk.gain, 1);
  EXPECT_EQ(night.gain, 8);
  EXPECT_LT(median(night), 5);
  EXPECT_EQ(median(taken("[0,80]", "stereo.exposure_s=0.05")), 255);
}

RC_GTEST_PROP(Lens, UndoesItsOwnDistortion, ()) {
  const Intrinsics lens{
      640,
      480,
      test::draw(500, 900),
      {test::draw(-0.2, 0.3), test::draw(0, 0.1), test::draw(-0.01, 0.01), test::draw(-0.01, 0.01), 0}};
  const Vec2 pixel(test::draw(0, 639), test::draw(0, 479));
  const Vec2 seen = lens.distorted(lens.point_C_m(pixel.x(), pixel.y(), 3).hnormalized());
  RC_ASSERT((lens.centre_px() + lens.focal_px * seen - pixel).norm() < 1e-4);
}

TEST(Cameras, AFurtherOneInColourSeesARockWhereItsDistortionPutsIt) {
  const test::Scratch scratch;
  const auto features = scratch.write("rock.xml", R"(<terrain format="1"><rocks>
      <rock x_m="12" y_m="-3" diameter_m="0.3" height_m="0.1" shape="round"/></rocks></terrain>)");
  Outing outing("flat",
                {"terrain.features=" + features.string(), "world.sun_azimuth_elevation_deg=[0,50]",
                 "cameras=[{name='down', colour=true, width=300, height=200, focal_px=200, position_m=[10,0,4], "
                 "roll_pitch_yaw_deg=[0,90,0], distortion=[-0.2,0.05,0.01,-0.02,0]}]"});
  const Picture& picture = outing.suite.picture(0, 0);
  const terrain::Rock rock = outing.setup.plan.terrain->rocks(core::box_around({12, -3}, 1)).at(0);
  Vec3 sum_px = Vec3::Zero(), colour = Vec3::Zero();
  for (int pixel = 0; pixel < 300 * 200; ++pixel) {
    const int column = pixel % 300, row = pixel / 300;
    EXPECT_EQ(picture.rocks[pixel], picture.labels[pixel] == Label::kRock ? rock_tag(rock) : 0);
    if (picture.rocks[pixel] != 0) sum_px += Vec3(column, row, 1);
    for (int channel = 0; channel < 3; ++channel) colour[channel] += picture.pixels[3 * pixel + channel];
  }
  const Vec2 at = (picture.pose.orientation.conjugate() * (Vec3(12, -3, 0.05) - picture.pose.position_m)).hnormalized();
  const double x = at.x(), y = at.y(), r2 = x * x + y * y, radial = 1 - 0.2 * r2 + 0.05 * r2 * r2;
  const Vec2 bent(x * radial + 0.02 * x * y - 0.02 * (r2 + 2 * x * x),
                  y * radial + 0.01 * (r2 + 2 * y * y) - 0.04 * x * y);
  EXPECT_GT(200 * (bent - at).norm(), 20);
  EXPECT_LT((sum_px.hnormalized() - (Vec2(149.5, 99.5) + 200 * bent)).norm(), 1.5);
  EXPECT_GT(colour.x(), 1.05 * colour.z());
}

// Against the same cameras with every ray cast: the truth is that of the first sample.
TEST(Cameras, TheRaysThatAreSparedChangeNextToNothing) {
  for (const std::string place : {"[1.6,0,1.5]", "[-2.2,0.3,1.2]"}) {
    const std::string lens = "width=400, height=240, noise=0, exposure_s=0.0012, roll_pitch_yaw_deg=[0,20,0]";
    const std::string right = place == "[1.6,0,1.5]" ? "[1.6,-0.15,1.5]" : "[-2.2,0.15,1.2]";
    Outing outing(
        "mare",
        {"terrain.rock_scale=3", "world.sun_azimuth_elevation_deg=[160,12]",
         fmt::format("stereo={{{}, position_m={}}}", lens, place),
         fmt::format("cameras=[{{name='a', {0}, position_m={1}}}, {{name='b', {0}, position_m={1}, samples=2}}]", lens,
                     right)});
    const StereoFrame pair = outing.suite.stereo(0);
    const Picture quick = outing.suite.picture(0, 0), full = outing.suite.picture(0, 1);
    double labels = 0, shadows = 0, depths = 0, greys = 0;
    for (std::size_t pixel = 0; pixel < full.labels.size(); ++pixel) {
      labels += quick.labels[pixel] != full.labels[pixel] ? 1 : 0;
      shadows += quick.sunlit[pixel] != full.sunlit[pixel] ? 1 : 0;
      depths += std::abs(quick.depth_m[pixel] - full.depth_m[pixel]) > 0.01 * full.depth_m[pixel] ? 1 : 0;
      greys += std::abs(quick.pixels[pixel] - pair.right[pixel]) > 20 ? 1 : 0;
    }
    std::printf("of 96,000 pixels, %g labels, %g shadows, %g depths, %g of the right's greys\n", labels, shadows,
                depths, greys);
    EXPECT_LT(labels, 0.001 * 96'000);
    EXPECT_LT(shadows, 0.005 * 96'000);
    EXPECT_LT(depths, 0.002 * 96'000);
    EXPECT_LT(greys, 0.02 * 96'000);
  }
}

TEST(Cameras, GiveTheSameBytesOnAnyThreadsAndAfterAnyOtherFrame) {
  Outing outing("mare", {"stereo.width=200", "stereo.height=120", "world.sun_azimuth_elevation_deg=[100,3]",
                         "rover.headlights=true"});
  const StereoFrame first = outing.suite.stereo(0);
  Suite shared(outing.setup.sensors, Threads::kAllCores);
  Posture elsewhere(0, 0, outing.state());
  elsewhere.pose.position_m.x() += 9;
  shared.observe(elsewhere);
  shared.stereo(0);
  shared.observe(0, 0, outing.state());
  shared.observe(*outing.simulation.ruts());
  EXPECT_EQ(shared.stereo(0).right, first.right);
  EXPECT_EQ(shared.left(0).pixels, first.left);
}

// The horizon of a plane, seen by a camera that pitches, is smeared over the angle that it turns through.
TEST(Cameras, MotionBlursByTheExposureAndEdgesAreSmoothWithout) {
  const auto rows_between = [](bool blur, double roll_deg) {
    Outing outing("flat", {"world.sun_azimuth_elevation_deg=[270,40]", "stereo.width=128", "stereo.height=64",
                           "stereo.noise=0", "stereo.fov_deg=20", "stereo.exposure_s=0.01", "stereo.f_number=32",
                           fmt::format("stereo.motion_blur={}", blur),
                           fmt::format("stereo.roll_pitch_yaw_deg=[{},0,0]", roll_deg)});
    Posture posture(0, 0, outing.state());
    posture.spin_rad_s = {0, 3, 0};
    outing.suite.observe(posture);
    const StereoFrame& frame = outing.suite.stereo(0);
    double count = 0;
    for (int pixel = 0; pixel < 128 * 64; ++pixel) {
      const double share =
          electrons_of(frame, frame.left[pixel]) / electrons_of(frame, frame.left[42 * 128 + pixel % 128]);
      count += share > 0.2 && share < 0.8 && pixel < 40 * 128 ? 1.0 / 128 : 0;
    }
    return std::pair(count, frame.intrinsics.focal_px);
  };
  const auto [rows, focal_px] = rows_between(true, 0);
  EXPECT_NEAR(rows, 0.6 * 3 * 0.01 * focal_px, 1.3);
  EXPECT_NEAR(rows_between(false, 3).first, 0.6, 0.25);
}

TEST(Cameras, SeeARockWithin3cmOfWhereAWheelMeetsIt) {
  const test::Scratch scratch;
  for (const char* shape : {"blocky", "round"}) {
    const auto features = scratch.write("rock.xml", fmt::format(R"(<terrain format="1"><rocks>
        <rock x_m="4" y_m="0" diameter_m="1.2" height_m="0.5" shape="{}"/></rocks></terrain>)",
                                                                shape));
    Outing outing("flat", {"terrain.features=" + features.string(), "stereo.width=200", "stereo.height=120"});
    const terrain::Rock rock = outing.setup.plan.terrain->rocks(core::box_around({4, 0}, 1)).at(0);
    const terrain::RockLobe& lobe = terrain::rock_shapes()[rock.shape].lobes.at(0);
    const StereoFrame& frame = outing.suite.stereo(0);
    int on_fillet = 0;
    for (int pixel = 0; pixel < 200 * 120; ++pixel) {
      const Vec3 point_m = point_W_m(frame, pixel);
      if (frame.labels[pixel] == Label::kGround && frame.depth_m[pixel] < 10) {
        EXPECT_LT(point_m.z(), 0.031);
        on_fillet += point_m.z() > 0.005 ? 1 : 0;
      }
      if (frame.labels[pixel] != Label::kRock) continue;
      double outside_m = -kEndless;
      for (const auto& [a, b, c] : lobe.faces) {
        const auto corner_m = [&](int i) -> Vec3 { return rock.centre_m + rock.to_world() * lobe.vertices[i]; };
        const Vec3 outward = (corner_m(b) - corner_m(a)).cross(corner_m(c) - corner_m(a)).normalized();
        outside_m = std::max(outside_m, outward.dot(point_m - corner_m(a)));
      }
      ASSERT_NEAR(outside_m, 0, 0.031) << shape;
    }
    EXPECT_GT(std::ranges::count(frame.labels, Label::kRock), 300);
    EXPECT_GT(on_fillet, 10);
  }
}

// The plainest of matchers: whole pixels, and sums of squares over a window.
TEST(Cameras, TheGroundHasTextureThatMatchesAtTheTrueDisparity) {
  for (const std::string sun : {"[90,12]", "[270,12]", "[180,80]"}) {
    Outing outing(
        "flat", {"world.sun_azimuth_elevation_deg=" + sun, "stereo.roll_pitch_yaw_deg=[0,15,0]", "stereo.height=160"});
    const StereoFrame& frame = outing.suite.stereo(0);
    const int width = frame.intrinsics.width;
    int tried = 0, matched = 0;
    for (int pixel = 4 * width; pixel < (frame.intrinsics.height - 4) * width; pixel += 37) {
      const bool inside = pixel % width > 70 && pixel % width < width - 10;
      if (!inside || frame.sunlit[pixel] == 0 || frame.depth_m[pixel] > 10) continue;
      const auto unlikeness = [&](int disparity) {
        double sum = 0;
        for (int i = 0; i < 5 * 15; ++i) {
          const int at = pixel + (i / 15 - 2) * width + i % 15 - 7;
          sum += core::square(frame.left[at] - frame.right[at - disparity]);
        }
        return sum;
      };
      const int found = std::ranges::min(std::views::iota(0, 60), {}, unlikeness);
      ++tried;
      matched += std::abs(found - frame.intrinsics.focal_px * frame.baseline_m / frame.depth_m[pixel]) < 1 ? 1 : 0;
    }
    EXPECT_GT(tried, 500);
    EXPECT_GT(matched, 0.95 * tried) << sun;
  }
}

}  // namespace
}  // namespace hadley::sensors
