#pragma once

#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "autonomy/arc_search.hpp"
#include "autonomy/chart.hpp"
#include "scenario/setup.hpp"
#include "sensors/suite.hpp"
#include "support/files.hpp"

namespace hadley::autonomy {

inline CostMap open_map(int side) {
  const Grid grid{Vec2::Zero(), 0.5, side, side};
  return {grid, std::vector<float>(grid.size()), std::vector<float>(grid.size(), 1),
          std::vector<Traversability>(grid.size(), {.room_m = 100})};
}

inline std::string rock(double x_m, double y_m, double height_m) {
  return fmt::format(R"(<rock x_m="{}" y_m="{}" diameter_m="{}" height_m="{}" shape="round"/>)", x_m, y_m, 2 * height_m,
                     height_m);
}

// Boulders a metre apart.
inline std::string wall(const Vec2& from_m, const Vec2& to_m) {
  std::string rocks;
  const int gaps = static_cast<int>((to_m - from_m).norm());
  for (int i = 0; i <= gaps; ++i) {
    const Vec2 place_m = from_m + (to_m - from_m) * i / gaps;
    rocks += rock(place_m.x(), place_m.y(), 0.5);
  }
  return rocks;
}

inline std::string rocks(const std::string& list) { return "<rocks>" + list + "</rocks>"; }

inline std::string trench(const Vec2& from_m, const Vec2& to_m, double width_m = 4, double depth_m = 0.9) {
  return fmt::format(
      R"(<valley width_m="{}" depth_m="{}"><point x_m="{}" y_m="{}"/><point x_m="{}" y_m="{}"/></valley>)", width_m,
      depth_m, from_m.x(), from_m.y(), to_m.x(), to_m.y());
}

inline std::string relief(const std::string& list) { return "<relief>" + list + "</relief>"; }

inline std::string write_site(const test::Scratch& scratch, const std::string& features) {
  return scratch.write("site.xml", fmt::format(R"(<terrain format="1">{}</terrain>)", features));
}

inline std::vector<Vec2> places_of(const std::vector<FlatPose>& poses) {
  std::vector<Vec2> places_m(poses.size());
  std::ranges::transform(poses, places_m.begin(), &FlatPose::place_m);
  return places_m;
}

// A plane with features on it, and a rover whose sensors can be carried about without driving it.
class Site {
 public:
  explicit Site(const std::string& features, std::vector<std::string> overrides = {})
      : setup(scenario::set_up(scenario::load("flat", with_features(features, std::move(overrides))))),
        chart(*setup.plan.terrain, setup.plan.mobility(0)),
        suite_(setup.sensors) {}

  const sensors::Scan& scan_from(const Vec2& place_m, double heading_rad = 0) {
    stand_at(place_m, heading_rad);
    return suite_.scan(0, sensor_reach_m(chart.mobility()));
  }
  const sensors::StereoFrame& pictures_from(const Vec2& place_m, double heading_rad = 0) {
    stand_at(place_m, heading_rad);
    return suite_.stereo(0);
  }

  void look_from(const Vec2& place_m, double heading_rad = 0) {
    chart.rely_on(Senses::kCameras);
    chart.add(sighting_of(pictures_from(place_m, heading_rad), sensor_reach_m(chart.mobility())));
  }

  // A scan at every metre along the x axis, as at cruising speed.
  void approach(int from_m, int to_m) {
    chart.rely_on(Senses::kLidar);
    for (int x_m = from_m; x_m <= to_m; ++x_m)
      chart.add(sighting_of(scan_from({x_m, 0}), sensor_reach_m(chart.mobility())));
  }

 private:
  std::vector<std::string> with_features(const std::string& features, std::vector<std::string> overrides) const {
    overrides.push_back("terrain.features=" + write_site(scratch_, features));
    return overrides;
  }

  void stand_at(const Vec2& place_m, double heading_rad) {
    messages::VehicleState state;
    const double ground_m = setup.plan.terrain->heights({place_m, terrain::kFineCell_m, 1, 1}).heights_m.front();
    state.pose = {{place_m.x(), place_m.y(), ground_m + chart.mobility().wheel_radius_m},
                  Quat(core::rotation_of({0, 0, heading_rad}))};
    state.console.headlights = headlights;
    state.joint_count = static_cast<int>(setup.info.vehicles.front().joint_names.size());
    // Both ends of the lidar's turn.
    tick_ += 1000;
    for (const messages::Tick tick : {tick_ - 200, tick_}) suite_.observe(tick, 0, state);
  }

  test::Scratch scratch_;

 public:
  scenario::Setup setup;
  Chart chart;
  bool headlights = false;

 private:
  sensors::Suite suite_;
  messages::Tick tick_ = 0;
};

}  // namespace hadley::autonomy
