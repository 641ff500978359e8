#include <algorithm>
#include <numeric>

#include "sensors/pictures.hpp"
#include "support/files.hpp"

namespace hadley::sensors {
namespace {

// Hapke's law as the manual gives it: radiance for each lux, on soil of a normal albedo.
double radiance_per_lux(double albedo, const Vec3& to_light, const Vec3& to_eye) {
  const auto law = [](double incidence, double emergence, double phase_rad) {
    const auto chandrasekhar = [](double cosine) { return (1 + 2 * cosine) / (1 + 2 * cosine * std::sqrt(1 - 0.25)); };
    const double lobe = (1 - 0.28 * 0.28) / std::pow(1 - 2 * 0.28 * std::cos(phase_rad) + 0.28 * 0.28, 1.5);
    const double surge = 1 / (1 + std::tan(phase_rad / 2) / 0.06);
    return incidence / (incidence + emergence) *
           ((1 + surge) * lobe + chandrasekhar(incidence) * chandrasekhar(emergence) - 1);
  };
  return albedo / core::kPi * law(to_light.z(), to_eye.z(), std::acos(to_light.dot(to_eye))) / law(1, 1, 0);
}

// Of what the open ground within 8 m gave, to what `expected_cd_m2(point, to_eye)` says.
double measured_to_calculated(Outing& outing, const auto& expected_cd_m2) {
  const StereoFrame& frame = outing.suite.stereo(0);
  double measured = 0, calculated = 0;
  for (int pixel = 0; pixel < std::ssize(frame.left); ++pixel) {
    if (frame.labels[pixel] != Label::kGround || frame.depth_m[pixel] > 8) continue;
    const Vec3 point_m = point_W_m(frame, pixel);
    measured += luminance_cd_m2(frame, frame.left[pixel]);
    calculated += expected_cd_m2(point_m, Vec3((frame.pose.position_m - point_m).normalized()));
  }
  return measured / calculated;
}

const std::vector<std::string> kOnAPole{"stereo.position_m=[20,0,1.5]", "stereo.width=200", "stereo.height=120",
                                        "stereo.fov_deg=50"};

std::vector<std::string> on_a_pole(std::vector<std::string> more) {
  more.insert(more.begin(), kOnAPole.begin(), kOnAPole.end());
  return more;
}

TEST(Light, SunlitGroundOfKnownAlbedoGivesTheCalculatedSignal) {
  for (const auto& [azimuth_deg, elevation_deg, pitch_deg, albedo] :
       {std::array{0.0, 45.0, 60.0, 0.11}, std::array{270.0, 20.0, 35.0, 0.2}, std::array{130.0, 15.0, 35.0, 0.07},
        std::array{200.0, 5.0, 35.0, 0.11}, std::array{90.0, 80.0, 35.0, 0.11}, std::array{340.0, 2.0, 35.0, 0.16}}) {
    Outing outing("flat", on_a_pole({fmt::format("world.sun_azimuth_elevation_deg=[{},{}]", azimuth_deg, elevation_deg),
                                     fmt::format("stereo.roll_pitch_yaw_deg=[0,{},0]", pitch_deg),
                                     fmt::format("world.albedo={}", albedo)}));
    const sky::Disc sun = outing.setup.plan.lighting->sky().sun(0);
    const double ratio = measured_to_calculated(outing, [&, albedo = albedo](const Vec3&, const Vec3& to_eye) {
      return 98 * 1361 * core::square(1.496e11 / sun.distance_m) * radiance_per_lux(albedo, sun.direction, to_eye);
    });
    EXPECT_NEAR(ratio, 1, 0.05) << azimuth_deg << ", " << elevation_deg;
    std::printf("Sun at %g, %g: %.3f\n", azimuth_deg, elevation_deg, ratio);
  }
}

// One picture from so near shows only a clod or a pit, so this is the mean of many.
TEST(Light, AndSoItDoesFromHalfAMetre) {
  constexpr int kPlaces = 60;
  for (const int elevation_deg : {4, 30}) {
    Outing outing("flat", on_a_pole({fmt::format("world.sun_azimuth_elevation_deg=[10,{}]", elevation_deg),
                                     "stereo.position_m=[20,0,0.1]", "stereo.roll_pitch_yaw_deg=[0,70,0]",
                                     "stereo.fov_deg=25", "stereo.baseline_m=0.01"}));
    const sky::Disc sun = outing.setup.plan.lighting->sky().sun(0);
    const auto expected = [&](const Vec3&, const Vec3& to_eye) {
      return 98 * sky::irradiance_w_m2(sun) * radiance_per_lux(0.11, sun.direction, to_eye);
    };
    double mean = 0;
    for (int place = 0; place < kPlaces; ++place) {
      Posture posture(0, 0, outing.state());
      posture.pose.position_m.head<2>() += 0.7 * Eigen::Vector2i(place % 8, place / 8).cast<double>();
      outing.suite.observe(posture);
      mean += measured_to_calculated(outing, expected) / kPlaces;
    }
    EXPECT_NEAR(mean, 1, 0.05) << elevation_deg;
    std::printf("Sun at %d: %.3f\n", elevation_deg, mean);
  }
}

TEST(Light, AFullEarthGivesAboutATenThousandthOfSunlight) {
  // A new Moon, on the middle of the near side.
  Outing outing("flat", on_a_pole({"world.time_utc=2027-01-07T20:00:00Z", "world.site_lat_lon_deg=[30,0]",
                                   "stereo.roll_pitch_yaw_deg=[0,40,0]", "stereo.max_exposure_s=10"}));
  const sky::Disc earth = outing.setup.plan.lighting->sky().earth(0);
  const double lux = 98 * 1361 * 0.37 * core::square(6371e3 / earth.distance_m) / core::square(0.9833);
  EXPECT_NEAR(lux, 13, 2);
  const auto expected = [&](const Vec3&, const Vec3& to_eye) {
    return lux * radiance_per_lux(0.11, earth.direction, to_eye);
  };
  EXPECT_NEAR(measured_to_calculated(outing, expected), 1, 0.05);
}

TEST(Light, BothEyesSeeTheEarthAtItsSize) {
  std::vector<std::string> keys = on_a_pole({"world.time_utc=2027-01-07T20:00:00Z", "world.site_lat_lon_deg=[60,0]"});
  const sky::Disc earth = Outing("flat", keys).setup.plan.lighting->sky().earth(0);
  keys.insert(keys.end(), {"stereo.fov_deg=10", "stereo.exposure_s=0.0001",
                           fmt::format("stereo.roll_pitch_yaw_deg=[0,{},{}]", -core::degrees(earth.elevation_rad()),
                                       core::degrees(earth.heading_rad()))});
  const StereoFrame frame = Outing("flat", keys).suite.stereo(0);
  for (const auto* greys : {&frame.left, &frame.right}) {
    const auto bright = static_cast<double>(std::ranges::count_if(*greys, [](int grey) { return grey > 25; }));
    // The lens spreads its edge by a pixel.
    EXPECT_NEAR(std::sqrt(bright / core::kPi), earth.radius_rad * frame.intrinsics.focal_px + 0.5, 0.7);
  }
}

const std::vector<std::string> kNight{"world.sun_azimuth_elevation_deg=[90,-30]", "world.site_lat_lon_deg=[0,180]"};

TEST(Light, ALampsLumensFallWithTheSquareOfDistanceAndTheNightIsBlackWithout) {
  std::vector<std::string> keys = on_a_pole(kNight);
  keys.insert(keys.end(), {"stereo.roll_pitch_yaw_deg=[0,25,0]", "lamps.position_m=[20,0.3,1.6]", "lamps.spacing_m=0",
                           "lamps.roll_pitch_yaw_deg=[0,10,0]", "lamps.lumens=9000", "stereo.noise=0"});
  EXPECT_EQ(std::ranges::max(Outing("flat", keys).suite.stereo(0).left), 0);

  const auto beam = [](const Vec3& way) { return std::max(0.0, way.x()) / (1 + core::square(way.z() / 0.1)); };
  double beam_sr = 0;
  for (int i = 0; i < 40'000; ++i) {
    const int ring = i / 200;
    const double z = (ring + 0.5) / 100 - 1;
    const Vec2 level = std::sqrt(1 - z * z) * core::direction_of(core::kPi * (i % 200) / 100);
    beam_sr += 4 * core::kPi / 40'000 * beam({level.x(), level.y(), z});
  }
  keys.emplace_back("rover.headlights=true");
  Outing outing("flat", keys);
  const core::Pose lamp =
      outing.state().pose * core::Pose{{20, 0.3, 1.6}, Quat(core::rotation_of({0, core::radians(10), 0}))};
  const auto expected = [&](const Vec3& point_m, const Vec3& to_eye) {
    const Vec3 way_m = point_m - lamp.position_m;
    const double lux = 9000 / beam_sr * beam(lamp.orientation.conjugate() * way_m.normalized()) / way_m.squaredNorm();
    return lux * radiance_per_lux(0.11, -way_m.normalized(), to_eye);
  };
  EXPECT_NEAR(measured_to_calculated(outing, expected), 1, 0.05);
}

class RockOnAPlane : public testing::Test {
 protected:
  std::vector<std::string> from_above(std::vector<std::string> more) const {
    more.insert(more.begin(), {"terrain.features=" + features_.string(), "stereo.position_m=[10,0,5]",
                               "stereo.roll_pitch_yaw_deg=[0,90,0]", "stereo.height=120"});
    return more;
  }
  static double mean_cd_m2(const StereoFrame& frame, const Box2& area_m) {
    double sum = 0, count = 0;
    for (int pixel = 0; pixel < std::ssize(frame.left); ++pixel) {
      if (!area_m.contains(point_W_m(frame, pixel).head<2>())) continue;
      sum += luminance_cd_m2(frame, frame.left[pixel]);
      ++count;
    }
    return sum / count;
  }

  test::Scratch scratch_;
  std::filesystem::path features_ = scratch_.write("rock.xml", R"(<terrain format="1"><rocks>
      <rock x_m="10" y_m="2" diameter_m="1" height_m="0.5" shape="round"/></rocks></terrain>)");
};

TEST_F(RockOnAPlane, ItsShadowIsAsLongAsTheSunMakesItAndNearlyBlack) {
  Outing outing("flat", from_above({"world.sun_azimuth_elevation_deg=[0,15]", "stereo.noise=0"}));
  const StereoFrame& frame = outing.suite.stereo(0);
  double tip_m = kEndless, seen_m = kEndless;
  for (int pixel = 0; pixel < std::ssize(frame.left); ++pixel) {
    const Vec3 at_m = point_W_m(frame, pixel);
    if (frame.labels[pixel] == Label::kRock) tip_m = std::min(tip_m, at_m.y() - at_m.z() / std::tan(core::radians(15)));
    if (frame.labels[pixel] == Label::kGround && frame.sunlit[pixel] == 0) seen_m = std::min(seen_m, at_m.y());
  }
  EXPECT_NEAR(seen_m, tip_m, 0.05);
  EXPECT_NEAR(tip_m, 2 - 0.5 / std::tan(core::radians(15)), 0.3);
  EXPECT_LT(mean_cd_m2(frame, core::box_around({10, 1}, 0.1)),
            0.01 * mean_cd_m2(frame, core::box_around({10, -2}, 0.5)));
}

TEST_F(RockOnAPlane, ItShadesALamp) {
  std::vector<std::string> keys = from_above(kNight);
  keys.insert(keys.end(), {"rover.headlights=true", "lamps.position_m=[10,5,0.2]", "lamps.roll_pitch_yaw_deg=[0,5,-90]",
                           "lamps.spacing_m=0.1"});
  Outing outing("flat", keys);
  const StereoFrame& frame = outing.suite.stereo(0);
  const double beside = mean_cd_m2(frame, core::box_around({10.85, 1}, 0.1));
  EXPECT_GT(beside, 1);
  EXPECT_LT(mean_cd_m2(frame, core::box_around({10, 1}, 0.1)), 0.1 * beside);
}

// A straight edge's penumbra is the Sun's width times its distance, stretched by the slant.
TEST(Light, TheSunsDiscSoftensAShadow) {
  const test::Scratch scratch;
  const auto features = scratch.write("hill.xml", R"(<terrain format="1"><rocks>
      <rock x_m="20" y_m="20" diameter_m="8" height_m="2" shape="round"/></rocks></terrain>)");
  Outing outing("flat", {"terrain.features=" + features.string(), "world.sun_azimuth_elevation_deg=[0,6]",
                         "stereo.position_m=[20,1,8]", "stereo.roll_pitch_yaw_deg=[0,90,0]", "stereo.height=64",
                         "stereo.width=200", "stereo.noise=0", "stereo.exposure_s=0.001"});
  const StereoFrame& frame = outing.suite.stereo(0);
  Outing open("flat",
              {"world.sun_azimuth_elevation_deg=[0,6]", "stereo.position_m=[20,1,8]", "stereo.height=64",
               "stereo.roll_pitch_yaw_deg=[0,90,0]", "stereo.width=200", "stereo.noise=0", "stereo.exposure_s=0.001"});
  const StereoFrame& whole = open.suite.stereo(0);
  double partly_m = 0;
  for (int pixel = 32 * 200; pixel < 33 * 200; ++pixel) {
    const double share = luminance_cd_m2(frame, frame.left[pixel]) / luminance_cd_m2(whole, whole.left[pixel]);
    if (share > 0.2 && share < 0.8) partly_m += frame.depth_m[pixel] / frame.intrinsics.focal_px;
  }
  // The share goes from 0.2 to 0.8 over 49 % of the disc's height.
  EXPECT_NEAR(partly_m, 0.49 * core::radians(0.53) * 2 / core::square(std::sin(core::radians(6))), 0.2);
}

// The sum over every square metre of the wall that the Sun, in the north, reaches.
TEST(Light, ACratersLitWallLightsItsShadow) {
  const test::Scratch scratch;
  const auto features = scratch.write("bowl.xml", R"(<terrain format="1"><craters>
      <crater x_m="0" y_m="0" diameter_m="100" freshness="1"/></craters></terrain>)");
  Outing outing("flat", {"terrain.features=" + features.string(), "world.sun_azimuth_elevation_deg=[0,4]",
                         "world.site_lat_lon_deg=[0,180]", "stereo.position_m=[3,0,1]", "stereo.width=64",
                         "stereo.height=64", "stereo.roll_pitch_yaw_deg=[0,90,0]", "stereo.max_exposure_s=10"});
  const terrain::HeightGrid ground = outing.setup.plan.terrain->heights({{-50, -50}, 1, 101, 101});
  const auto node_m = [&](int x, int y) { return Vec3(x - 50, y - 50, ground.heights_m[ground.grid.index(x, y)]); };
  const Vec3 to_sun = outing.setup.plan.lighting->sky().sun(0).direction, floor_m = node_m(53, 50);
  double lux = 0;
  for (int x = 1; x < 100; ++x) {
    double shadow_m = -kEndless;
    for (int y = 99; y > 0; --y) {
      shadow_m = std::max(shadow_m - to_sun.z() / to_sun.y(), node_m(x, y).z());
      const Vec3 area_m2 = (node_m(x + 1, y) - node_m(x - 1, y)).cross(node_m(x, y + 1) - node_m(x, y - 1)) / 4;
      const Vec3 way_m = floor_m - node_m(x, y), way = way_m.normalized();
      if (shadow_m > node_m(x, y).z() || area_m2.dot(way) <= 0 || area_m2.dot(to_sun) <= 0) continue;
      const Quat level = Quat::FromTwoVectors(area_m2, Vec3::UnitZ());
      lux += 133e3 * radiance_per_lux(0.11, level * to_sun, level * way) * area_m2.dot(way) * -way.z() /
             way_m.squaredNorm();
    }
  }
  const double ratio =
      measured_to_calculated(outing, [&](const Vec3&, const Vec3&) { return 0.4 * 0.11 * lux / core::kPi; });
  EXPECT_EQ(std::ranges::count(outing.suite.stereo(0).sunlit, 1), 0);
  EXPECT_NEAR(ratio, 1, 0.15);
  std::printf("%.0f lux, and %.2f of its signal\n", lux, ratio);
}

TEST(Light, TheSunGlaresOnlyWhileItIsInView) {
  const auto sky_beside_it = [](double elevation_deg) {
    Outing outing("flat",
                  on_a_pole({fmt::format("world.sun_azimuth_elevation_deg=[90,{}]", elevation_deg),
                             "stereo.roll_pitch_yaw_deg=[0,0,0]", "stereo.exposure_s=0.001", "stereo.noise=0"}));
    const StereoFrame& frame = outing.suite.stereo(0);
    return std::array{frame.left[40 * 200 + 100], frame.left[40 * 200 + 130], frame.left[40 * 200 + 190]};
  };
  const auto [on, near, far] = sky_beside_it(5);
  EXPECT_EQ(on, 255);
  EXPECT_GT(near, 2 * far);
  EXPECT_GT(far, 0);
  EXPECT_EQ(sky_beside_it(-1)[1], 0);
}

}  // namespace
}  // namespace hadley::sensors
