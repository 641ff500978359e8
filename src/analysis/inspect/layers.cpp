#include "inspect/layers.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "autonomy/cost_map.hpp"
#include "autonomy/energy_model.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/text.hpp"
#include "light/light_map.hpp"
#include "scenario/ground.hpp"
#include "scenario/setup.hpp"
#include "terrain_io/export.hpp"

namespace hadley::inspect {
namespace {

using terrain::HeightGrid;
using terrain::Validity;
using terrain_io::Layer;

constexpr double kMostNodeSteps = 1e11;

Json export_heights(const scenario::Scenario& scenario, const ExportRequest& request) {
  const terrain::Terrain ground = scenario::load_ground(scenario);
  const terrain_io::Exported exported = terrain_io::export_terrain(ground, request.out, request.cell_m);
  const std::optional<terrain::Census> census = ground.census();
  Json result{{"path", request.out.string()},
              {"craters", census ? Json(census->craters) : Json()},
              {"rocks", census ? Json(census->rocks) : Json()}};
  if (const auto& grid = exported.grid) {
    result.update({{"columns", grid->columns}, {"rows", grid->rows}, {"cell_m", grid->cell_m}});
  }
  if (exported.height_range_m) result["height_range_m"] = *exported.height_range_m;
  return result;
}

// Between the neighbours to either side; beside a void or the edge, between the node and its one neighbour.
Layer slope_layer(const HeightGrid& ground) {
  const terrain::Grid& grid = ground.grid;
  const auto is_known = [&](int column, int row) {
    return column >= 0 && row >= 0 && column < grid.columns && row < grid.rows &&
           ground.validity[grid.index(column, row)] != Validity::kNoGo;
  };
  Layer layer{ground, "deg"};
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const auto rise = [&](int east, int north) {
        const int before = is_known(column - east, row - north) ? 1 : 0,
                  after = is_known(column + east, row + north) ? 1 : 0;
        const auto height_m = [&](int steps) {
          return ground.heights_m[grid.index(column + steps * east, row + steps * north)];
        };
        return (height_m(after) - height_m(-before)) / (std::max(1, before + after) * grid.cell_m);
      };
      layer.values.heights_m[grid.index(column, row)] = core::degrees(std::atan(std::hypot(rise(1, 0), rise(0, 1))));
    }
  }
  return layer;
}

// On a plane that rises by `slope` at its steepest.
double mean_wh_per_m(const autonomy::EnergyModel& model, double slope) {
  constexpr int kHeadings = 12;  // to a half turn, since the other half is the same
  double sum_wh = 0;
  for (int i = 0; i < kHeadings; ++i)
    sum_wh += model.driving_wh(1, slope * std::cos(core::kPi * (i + 0.5) / kHeadings));
  return sum_wh / kHeadings;
}

// By the planner's own map, with the limits of the soil under each node.
Layer rover_layer(const drive::Plan& plan, const terrain::Grid& grid, bool energy) {
  const drive::VehiclePlan& vehicle = plan.vehicles.front();
  const autonomy::Survey survey = autonomy::true_survey(*plan.terrain, grid, plan.mobility(0).max_rock_m);
  const std::vector<std::uint8_t> soils = plan.terrain->soils(grid);
  Layer layer{survey.ground, energy ? "Wh/m" : "", !energy};
  for (const std::uint8_t soil : std::set(soils.begin(), soils.end())) {
    autonomy::Mobility limits = autonomy::mobility_of(*vehicle.rover, plan.soils[soil], plan.world.gravity_m_s2,
                                                      vehicle.settings.driver.speed_m_s);
    limits.strict = true;
    const autonomy::CostMap map = autonomy::make_cost_map(survey, limits);
    const autonomy::EnergyModel model(*vehicle.rover, plan.soils[soil], plan.world.gravity_m_s2);
    for (std::size_t node = 0; node < grid.size(); ++node) {
      if (soils[node] != soil) continue;
      const bool drivable = map.unit_cost[node] != autonomy::kForbidden;
      layer.values.heights_m[node] = energy ? mean_wh_per_m(model, map.footing[node].slope) : drivable ? 1 : 0;
      if (energy && !drivable) layer.values.validity[node] = Validity::kNoGo;
    }
  }
  return layer;
}

Layer light_layer(const terrain::Terrain& ground, const terrain::Grid& grid, const std::vector<sky::Disc>& discs,
                  double height_m) {
  if (const auto work = static_cast<double>(grid.size() * discs.size()); work > kMostNodeSteps) {
    throw core::InputError(
        "{} nodes at {} times are {:.2g} in all, over the limit of {:g}; give a larger --cell-m or --step-h",
        grid.size(), discs.size(), work, kMostNodeSteps);
  }
  const light::Relief relief(ground, ground.bounds());
  return {{grid, light::shares_of_time(relief, grid, height_m, discs), ground.heights(grid).validity}};
}

Json write_layer(const terrain::Terrain& ground, Layer layer, const ExportRequest& request) {
  std::vector<double> known;
  for (std::size_t node = 0; node < layer.values.grid.size(); ++node) {
    if (layer.values.validity[node] != Validity::kNoGo) known.push_back(layer.values.heights_m[node]);
  }
  Json result{{"path", request.out.string()}, {"layer", request.layer}, {"unit", layer.unit}};
  const terrain::Grid grid = terrain_io::export_layer(ground, std::move(layer), request.out);
  result.update({{"columns", grid.columns}, {"rows", grid.rows}, {"cell_m", grid.cell_m}});
  if (known.empty()) return result;
  result.update({{"min", std::ranges::min(known)},
                 {"mean", std::accumulate(known.begin(), known.end(), 0.0) / std::ssize(known)},
                 {"max", std::ranges::max(known)}});
  return result;
}

Json export_for_rover(scenario::Scenario scenario, const ExportRequest& request) {
  // It drives nowhere, so it needs no better place to start from.
  scenario.vehicles.front().driver.kind = messages::Mode::kScript;
  const drive::Plan plan = scenario::set_up(std::move(scenario)).plan;
  core::will_write({request.out});
  const terrain::Grid grid = terrain_io::layer_grid(*plan.terrain, request.cell_m);
  Json result = write_layer(*plan.terrain, rover_layer(plan, grid, request.layer == "energy"), request);
  result["assumed"] = plan.assumed();
  return result;
}

}  // namespace

std::vector<std::string> layer_names() { return {"height", "slope", "drivable", "energy", "sun", "earth"}; }

Json export_terrain(const scenario::Scenario& scenario, const ExportRequest& request) {
  const std::string& layer = request.layer;
  if (std::ranges::count(layer_names(), layer) == 0) {
    throw core::InputError("there is no layer \"{}\"; give {}", layer, core::list_choices(layer_names()));
  }
  if (request.watch && layer != "sun" && layer != "earth") {
    throw core::InputError(
        "days, a step and a height have no effect on the layer {}; leave them out, or choose sun or earth", layer);
  }
  if (layer == "height") return export_heights(scenario, request);
  if (!terrain_io::is_tiff_name(request.out)) {
    throw core::InputError("{}: the layer {} is a GeoTIFF; end the name with .tif", request.out.string(), layer);
  }
  if (layer == "drivable" || layer == "energy") return export_for_rover(scenario, request);

  const terrain::Terrain ground = scenario::load_ground(scenario);
  core::will_write({request.out});
  const terrain::Grid grid = terrain_io::layer_grid(ground, request.cell_m);
  if (layer == "slope") return write_layer(ground, slope_layer(ground.heights(grid)), request);
  const Watch watch = request.watch.value_or(Watch{});
  const auto discs = watch.track(sky_of(scenario, ground), layer == "sun" ? sky::Body::kSun : sky::Body::kEarth);
  Json result = write_layer(ground, light_layer(ground, grid, discs, watch.height_m), request);
  result.update(horizon_knowledge(ground));
  return result;
}

}  // namespace hadley::inspect
