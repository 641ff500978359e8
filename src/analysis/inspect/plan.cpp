#include "autonomy/grid_path.hpp"
#include "autonomy/way.hpp"
#include "autonomy/waypoints.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/ranges.hpp"
#include "inspect/inspect.hpp"
#include "report/map.hpp"
#include "scenario/setup.hpp"

namespace hadley::inspect {

Json plan_path(scenario::Scenario scenario, const PlanRequest& request) {
  if (!request.map.empty() && core::extension_of(request.map) != ".svg") {
    throw core::InputError("--out {}: the map is an SVG picture; end its name with .svg", request.map.string());
  }
  // It drives nowhere, so it needs no better place to start from.
  scenario.vehicles.front().driver.kind = messages::Mode::kScript;
  const drive::Plan plan = scenario::set_up(std::move(scenario)).plan;
  core::will_write({request.map, request.obstacles});
  const Vec2 from_m(request.from_m.data()), to_m(request.to_m.data());
  autonomy::require_on_map(*plan.terrain, from_m, "--from");
  autonomy::require_on_map(*plan.terrain, to_m, "--to");

  autonomy::Mobility limits = plan.mobility(0);
  limits.strict = true;
  const autonomy::Chart chart(*plan.terrain, limits);
  const autonomy::GridPath path = autonomy::find_grid_path(chart, from_m, to_m, request.cell_m);
  if (!request.map.empty()) {
    const report::Path route_m = path.points_m.empty() ? report::Path{from_m} : path.points_m;
    const report::Map map{.routes_m = {route_m}, .goal_m = to_m, .forbidden = path.forbidden};
    core::write_text(request.map, to_svg(map, plan.terrain.get()));
  }
  if (!request.obstacles.empty()) {
    constexpr double kObstaclesBesidePath_m = 10;
    const std::vector<Vec2> beside_m = path.points_m.empty() ? std::vector{from_m, to_m} : path.points_m;
    core::write_text(request.obstacles, autonomy::to_xml(chart.obstacles_near(beside_m, kObstaclesBesidePath_m)));
  }

  Json result{{"found", !path.points_m.empty()}};
  if (path.points_m.empty())
    result.update({{"outcome", name_of(messages::Outcome::kNoRoute)},
                   {"reason", autonomy::reason_for(path.obstruction, limits)}});
  result.update({{"length_m", autonomy::length_of(path.points_m)},
                 {"max_slope_deg", core::degrees(path.max_slope_rad)},
                 {"cell_m", path.cell_m},
                 {"plan_ms", 1e3 * path.search_s}});
  result["assumed"] = plan.assumed();
  if (request.with_points) result["path_m"] = core::transformed(path.points_m, core::json_array<Vec2>);
  return result;
}

}  // namespace hadley::inspect
