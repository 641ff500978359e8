#include "sky/sky.hpp"

#include <algorithm>
#include <ctime>
#include <iomanip>
#include <sstream>
#include <tuple>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "support/draw.hpp"
#include "support/files.hpp"

namespace hadley::sky {
namespace {

constexpr std::int64_t kApollo11_s = -14'182'940, kApollo15_s = 49'760'160, kApollo17_s = 92'951'697;

Vec2 sun_over(const Vec2& site_deg, std::int64_t utc_s) {
  const Sky sky({.site_lat_lon_deg = site_deg}, {}, utc_s);
  return sky.azimuth_elevation_deg(sky.sun(0).direction);
}

// The crews landed with the morning Sun low behind them.
TEST(Sky, TheSunStandsAsItDidForApollo) {
  EXPECT_NEAR(sun_over({26.13, 3.63}, kApollo15_s).y(), 12.0, 0.3);
  EXPECT_NEAR(sun_over({26.13, 3.63}, kApollo15_s).x(), 96, 2);
  EXPECT_NEAR(sun_over({0.674, 23.473}, kApollo11_s).y(), 10.8, 0.3);
  EXPECT_NEAR(sun_over({20.191, 30.772}, kApollo17_s).y(), 13.0, 0.4);
}

// The libration and the Sun's selenographic place on 1992 April 12.0 TT, a textbook case (Meeus).
TEST(Sky, BothAreOverheadWhereTheLibrationPutsThem) {
  constexpr std::int64_t kDate_s = 703'036'800 - 58;
  const Sky sky({.site_lat_lon_deg = Vec2(4.20, -1.23)}, {}, kDate_s);
  EXPECT_GT(sky.azimuth_elevation_deg(sky.earth(0).direction).y(), 89.95);
  EXPECT_GT(sun_over({1.46, 67.89}, kDate_s).y(), 89.95);
}

TEST(Sky, BothFollowJplsEphemeris) {
  const std::filesystem::path path = test::shared_path("data/sky/sun_earth_2027_2030.csv");
  SKIP_WITHOUT(path);
  std::ifstream table(path);
  int rows = 0;
  double worst_deg = 0;
  for (std::string line; std::getline(table, line);) {
    std::ranges::replace(line, ',', ' ');
    std::tm date{};
    Vec2 site_deg, sun_deg, earth_deg;
    double sun_km = 0, earth_km = 0;
    std::istringstream row(line);
    row >> std::get_time(&date, "%Y-%m-%dT%H:%M:%SZ");
    for (Vec2* pair : {&site_deg, &sun_deg, &earth_deg}) row >> pair->x() >> pair->y();
    if (!(row >> sun_km >> earth_km)) continue;
    ++rows;
    const Sky sky({.site_lat_lon_deg = site_deg}, {}, timegm(&date));
    for (const auto& [disc, true_deg, true_km] :
         {std::tuple(sky.sun(0), sun_deg, sun_km), std::tuple(sky.earth(0), earth_deg, earth_km)}) {
      const Vec3 towards = core::rotation_of(core::radians(1) * Vec3(0, -true_deg.y(), 90 - true_deg.x())).col(0);
      worst_deg = std::max(worst_deg, core::degrees((disc.direction - towards).norm()));
      EXPECT_NEAR(disc.distance_m / 1000 / true_km, 1, 1e-3);
    }
  }
  fmt::print("Within {:.4f} degrees\n", worst_deg);
  EXPECT_EQ(rows, 48);
  EXPECT_LT(worst_deg, 0.01);
}

TEST(Sky, TheDiscsHaveTheirTrueSizes) {
  const Sky sky({}, {}, kApollo15_s);
  EXPECT_NEAR(2 * core::degrees(sky.sun(0).radius_rad), 0.525, 0.003);  // in July
  EXPECT_NEAR(irradiance_w_m2(sky.sun(0)), 1320, 10);
  EXPECT_NEAR(2 * core::degrees(sky.earth(0).radius_rad), 1.9, 0.15);
}

RC_GTEST_PROP(Sky, TurnsWithTheMapsNorthAndKeepsThePolarSunLow, ()) {
  const auto utc_s = static_cast<std::int64_t>(test::draw(0, 3e9));
  const double turn_rad = test::draw(-3, 3);
  const terrain::Placement north_up{Vec2(-90, test::draw(-180, 180))};
  const Sky plain({}, north_up, utc_s), turned({}, {north_up.centre_lat_lon_deg, core::kPi / 2 + turn_rad}, utc_s);
  RC_ASSERT((turned.sun(0).direction - core::rotation_of({0, 0, turn_rad}) * plain.sun(0).direction).norm() < 1e-12);
  RC_ASSERT(std::abs(plain.azimuth_elevation_deg(plain.sun(0).direction).y()) < 1.62);
  RC_ASSERT(std::abs(plain.azimuth_elevation_deg(plain.earth(0).direction).y()) < 7.2);
}

}  // namespace
}  // namespace hadley::sky
