#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "scenario/setup.hpp"
#include "support/files.hpp"

namespace hadley::scenario {
namespace {

// To and fro over 100 m, past a trench that ends `trench_end_m` north of the straight way.
double time_limit_s(int round_trips, double trench_end_m) {
  const test::Scratch scratch;
  scratch.write("trench.xml", fmt::format(R"(<terrain format="1">
      <base source="plane" size_m="1000" detail="false" rock_scale="0"/>
      <relief><valley width_m="4" depth_m="0.9"><point x_m="50" y_m="-500"/><point x_m="50" y_m="{}"/></valley></relief>
      </terrain>)",
                                          trench_end_m));
  std::string text = "terrain.features = 'trench.xml'\ndriver.waypoints_m = [";
  for (int trip = 0; trip < round_trips; ++trip) text += "[100, 0], [0, 0], ";
  return set_up(load(scratch.write("route.toml", text + "]"))).scenario.duration_s;
}

TEST(DefaultDuration, AllowsForDetoursAllAlongALongRoute) {
  const double round_trip_s = time_limit_s(1, 100);
  EXPECT_GT(round_trip_s, 1.5 * time_limit_s(1, -100));
  EXPECT_NEAR(time_limit_s(500, 100) / round_trip_s, 500, 5);
}

}  // namespace
}  // namespace hadley::scenario
