#include <fmt/format.h>

#include "bench/bench.hpp"
#include "bench/timing.hpp"
#include "core/error.hpp"
#include "engine/engine.hpp"
#include "mission/planner.hpp"

namespace hadley::bench {
namespace {

// `viper` on generated ground by the south pole, in its summer.
scenario::Scenario at_the_pole(std::vector<std::string> overrides) {
  overrides.insert(overrides.begin(), {"rover.model=viper", "terrain.size_m=2000", "world.site_lat_lon_deg=[-89.9, 0]",
                                       "world.time_utc=2027-09-15T00:00:00Z"});
  return scenario::load("mare", overrides);
}

// Round a square of 2 km. The last corner must not be left until the days are nearly up, so all of them are searched.
Json time_mission(double days, const std::vector<std::string>& more = {}) {
  std::vector<std::string> overrides{
      "rover.start_m=[-250, -250]", "driver.waypoints_m=[[250, -250], [250, 250], [-250, 250], [-250, -250]]",
      fmt::format("mission.days={}", days), "driver.dwells_s=[[1, 3600], [2, 3600], [3, 3600]]",
      fmt::format("driver.departures_s=[[3, {}]]", 86'400 * (days - 0.25))};
  overrides.insert(overrides.end(), more.begin(), more.end());
  mission::Planned planned;
  const double plan_s =
      processor_s([&] { planned = mission::plan_mission(mission::set_up_mission(at_the_pole(overrides))); });
  if (!planned.schedule) throw core::RunError("the benchmark's mission has no plan: {}", planned.reason);
  return {{"days", planned.schedule->duration_s() / 86'400},
          {"distance_m", planned.schedule->distance_m()},
          {"places", planned.nodes},
          {"plan_s", plan_s}};
}

// At 1 ms, with cueing, from the end of its set-up.
Json time_parking(double days) {
  const scenario::Setup setup =
      scenario::set_up(at_the_pole({"driver.script=[[0, 0, 0]]", fmt::format("duration_s={}", 86'400 * days)}));
  const auto engine = std::make_unique<engine::Engine>(setup);
  return {{"days", days}, {"parked_s", processor_s([&] { engine::run(*engine); })}};
}

}  // namespace

Json time_missions() {
  const core::WarningScope of_unknown_horizons;
  return {
      {"missions", {time_mission(30), time_mission(10), time_mission(100), time_mission(30, {"mission.cell_m=15"})}},
      {"parking", {time_parking(1), time_parking(10), time_parking(100)}}};
}

}  // namespace hadley::bench
