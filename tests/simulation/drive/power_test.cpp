#include <gmock/gmock.h>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/ride.hpp"

namespace hadley::drive {
namespace {

// The rover heads east on a plain, so a Sun at an azimuth of 0 is on its left.
std::vector<std::string> under_sun(double azimuth_deg, double elevation_deg, std::vector<std::string> more = {}) {
  more.insert(more.begin(), {"rover.model=viper", "world.step_s=0.01", "terrain.size_m=120",
                             fmt::format("world.sun_azimuth_elevation_deg=[{}, {}]", azimuth_deg, elevation_deg)});
  return more;
}

double irradiance_w_m2(const test::Ride& ride) { return sky::irradiance_w_m2(ride.setup.plan.lighting->sky().sun(0)); }

// 8 m high and 40 m wide, 30 m to the north.
std::string with_hill(const test::Scratch& scratch) {
  const char* tree =
      R"(<terrain format="1"><relief><hill x_m="0" y_m="30" diameter_m="40" height_m="8"/></relief></terrain>)";
  return "terrain.features=" + scratch.write("hill.xml", tree).string();
}

TEST(Panels, GiveWhatTheCosineSays) {
  const auto cosine = [](const std::string& panel) {
    const test::Ride ride(under_sun(30, 20, {"rover.panels=[{area_m2=2, efficiency=0.25, " + panel + "}]"}));
    return ride.state().solar_w / irradiance_w_m2(ride) / 0.5;
  };
  const double level = std::cos(core::radians(20));
  EXPECT_NEAR(cosine("normal=[0, 0, 1]"), std::sin(core::radians(20)), 0.002);
  EXPECT_NEAR(cosine("normal=[0, 1, 0]"), level * std::cos(core::radians(30)), 0.002);
  EXPECT_EQ(cosine("normal=[0, -1, 0]"), 0);
  EXPECT_NEAR(cosine("tracking='azimuth'"), level, 0.002);
  EXPECT_NEAR(cosine("tracking='azimuth', normal=[1, 0, 1]"), std::cos(core::radians(25)), 0.002);
  EXPECT_NEAR(cosine("tracking='full'"), 1, 1e-9);
}

TEST(Panels, OfViperGiveItsPublishedPower) {
  const auto at_one_au_w = [](double azimuth_deg) {
    const test::Ride ride(under_sun(azimuth_deg, 1.5));
    return ride.state().solar_w * 1361 / irradiance_w_m2(ride);
  };
  EXPECT_NEAR(at_one_au_w(0), 320, 2);
  EXPECT_NEAR(at_one_au_w(-45), 450, 4);
  EXPECT_NEAR(at_one_au_w(90), 0, 1);
}

TEST(Panels, AreShadedByTheGroundAtTheirOwnHeight) {
  const test::Scratch scratch;
  const auto lit = [&](double elevation_deg, double height_m) {
    const std::string panel = fmt::format("rover.panels=[{{tracking='full', position_m=[0, 0, {}]}}]", height_m);
    return test::Ride(under_sun(0, elevation_deg, {with_hill(scratch), panel})).state().solar_w > 0;
  };
  // From 1.2 m up, the hill stands 13.2 degrees high.
  EXPECT_FALSE(lit(12.5, 1));
  EXPECT_TRUE(lit(14, 1));
  EXPECT_TRUE(lit(12.5, 2));
}

TEST(Panels, CanBeChangedOneKeyAtATime) {
  const test::Ride plain(under_sun(0, 5)), larger(under_sun(0, 5, {"rover.panels.0.area_m2=1.68"}));
  EXPECT_NEAR(larger.state().solar_w / plain.state().solar_w, 2, 1e-3);
  EXPECT_EQ(larger.setup.plan.vehicles.front().rover->file.panels.size(), 3);
}

TEST(Battery, ChargesUntilItIsFull) {
  test::Ride ride(under_sun(0, 5, {"rover.battery.capacity_wh=10", "rover.battery_share=0.5"}));
  const double gain_w = ride.state().solar_w - 60;
  ride.wait(36);
  EXPECT_NEAR(ride.state().battery_share, 0.5 + gain_w * 0.01 / 10, 1e-3);
  ride.wait(324);
  EXPECT_NEAR(ride.state().battery_share, 1, 1e-12);
  EXPECT_NEAR(ride.state().totals.solar_wh, 5 + 6, 1e-3);
  EXPECT_EQ(ride.state().totals.min_battery_share, 0.5);
}

TEST(Battery, PaysForEachUseInTheDarkAndThenStopsTheRoverUntilTheSunComes) {
  test::Ride ride(under_sun(0, -5, {"rover.battery.capacity_wh=5", "rover.headlights=true"}));
  ride.drive(0.2, 0, 36);
  const messages::Totals totals = ride.state().totals;
  EXPECT_NEAR(totals.idling_wh, 0.6, 1e-3);
  EXPECT_NEAR(totals.heating_wh, 0.48, 1e-3);
  EXPECT_NEAR(totals.lamps_wh, 0.4, 1e-3);
  EXPECT_THAT(totals.driving_wh, testing::AllOf(testing::Gt(1.25), testing::Lt(1.7)));
  EXPECT_NEAR(totals.driving_wh + totals.idling_wh + totals.heating_wh + totals.lamps_wh, totals.energy_wh, 1e-9);
  ride.wait(40);
  EXPECT_EQ(ride.state().battery_share, 0);
  EXPECT_NEAR(ride.state().totals.energy_wh, 5, 0.01);
  EXPECT_LT(ride.state().velocity_B_m_s.norm(), 0.01);
  ride.command(cmd::SetSun{core::radians(5), core::radians(-45)});
  ride.wait(10);
  EXPECT_GT(ride.state().velocity_B_m_s.norm(), 0.15);
}

TEST(Autopilot, LightsTheWayForItsCamerasOnAnyRover) {
  const test::Scratch scratch;
  const auto lamps = [&](double elevation_deg, double north_m, const char* sensor = "stereo.enabled=true") {
    const test::Ride ride(under_sun(0, elevation_deg,
                                    {"rover.model=lrv", "driver.kind=autopilot", "driver.goal_m=[20, 0]", sensor,
                                     with_hill(scratch), fmt::format("rover.start_m=[0, {}]", north_m)}));
    return ride.state().console.headlights;
  };
  EXPECT_FALSE(lamps(12, -40));
  EXPECT_TRUE(lamps(12, 5)) << "behind the hill";
  EXPECT_TRUE(lamps(9, -40)) << "among long shadows";
  EXPECT_FALSE(lamps(12, 5, "lidar.enabled=true"));
}

TEST(Autopilot, TurnsItsPanelsToTheSunWhileItWaits) {
  const auto waiting_w = [](const char* face_sun) {
    test::Ride ride(under_sun(
        80, 2, {face_sun, "driver.kind=autopilot", "driver.waypoints_m=[[0, 0]]", "driver.dwells_s=[[1, 900]]"}));
    ride.wait(100);
    EXPECT_TRUE(ride.simulation.asleep());
    EXPECT_LT(ride.place_m().head<2>().norm(), 0.1);
    return ride.state().solar_w * 1361 / irradiance_w_m2(ride);
  };
  EXPECT_NEAR(waiting_w("driver.face_sun=true"), 450, 12);
  EXPECT_NEAR(waiting_w("driver.face_sun=false"), 320 * std::cos(core::radians(80)), 2);
}

TEST(Link, ATeleoperatorLosesItBehindAHillAndTheRoverBrakes) {
  const test::Scratch scratch;
  test::Ride ride({with_hill(scratch), "terrain.size_m=160", "world.step_s=0.01", "rover.start_m=[-60, 0]",
                   "link.to=lander", "link.lander_m=[0, 60]"});
  EXPECT_FALSE(ride.state().link_lost);
  for (int renewal = 0; renewal < 200; ++renewal) {
    ride.command(cmd::Drive{1.5, 0});
    ride.wait(0.24);
  }
  EXPECT_TRUE(ride.state().link_lost);
  EXPECT_LT(ride.state().velocity_B_m_s.norm(), 0.01);
  // The line from x to the lander passes the hill's centre at about x / 2, and is 2.4 m up, as the hill is at 12.7 m.
  EXPECT_NEAR(ride.place_m().x() - ride.state().totals.link_lost_m, -28, 2);
  ride.command(cmd::EmergencyStop{});
  EXPECT_EQ(ride.state().console.power, messages::Power::kEmergency);
}

TEST(Link, ToTheEarthNeedsItInTheSkyAndDoesNotHoldUpAScript) {
  const auto at = [](const char* site) {
    return test::Ride({"terrain.size_m=100", "world.step_s=0.01", "link.to=earth", site});
  };
  EXPECT_FALSE(at("world.site_lat_lon_deg=[0, 0]").state().link_lost);
  test::Ride far_side = at("world.site_lat_lon_deg=[0, 180]");
  far_side.drive(1, 0, 10);
  EXPECT_TRUE(far_side.state().link_lost);
  EXPECT_GT(far_side.state().totals.link_lost_m, 8);
  EXPECT_NEAR(far_side.state().totals.link_lost_s, 10, 0.02);
  EXPECT_THAT([] { test::Ride({"link.to=lander", "link.lander_m=[9000, 0]"}); },
              test::refuses("link.lander_m", "off the map"));
}

}  // namespace
}  // namespace hadley::drive
