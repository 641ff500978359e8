#include "mission/mission.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/file_guard.hpp"
#include "core/log.hpp"
#include "mission/outputs.hpp"
#include "scoring/statistics.hpp"

namespace hadley::mission {
namespace {

using core::Json;

Json schedule_json(const scenario::Setup& setup, const Schedule& schedule) {
  Json rows = Json::array();
  for (const Activity& activity : schedule.activities) {
    rows.push_back({{"what", activity.name()},
                    {"name", activity.own_name(setup.plan)},
                    {"start_utc", utc_text(setup.plan, activity.start_s)},
                    {"duration_h", (activity.end_s - activity.start_s) / 3600},
                    {"x_m", activity.places_m.back().x()},
                    {"y_m", activity.places_m.back().y()},
                    {"distance_m", activity.distance_m},
                    {"battery_share", activity.end_battery_share}});
  }
  return rows;
}

Json driven_json(const Result& result) {
  const auto spread = [&](double (*measure)(const Draw&)) { return core::or_null(result.spread(measure)); };
  Json failures = Json::array();
  for (const Draw& draw : result.draws) {
    if (!draw.failure.empty())
      failures.push_back(fmt::format("draw {}: {}", &draw - result.draws.data() + 1, draw.failure));
  }
  return {{"draws", result.draws.size()},
          {"success_range", chance_range(result.successes(), result.draws.size())},
          {"duration_h", spread([](const Draw& draw) { return draw.duration_s / 3600; })},
          {"distance_m", spread([](const Draw& draw) { return draw.totals.distance_m; })},
          {"energy_wh", spread([](const Draw& draw) { return draw.totals.energy_wh; })},
          {"min_battery_share", spread([](const Draw& draw) { return draw.totals.min_battery_share; })},
          {"failures", failures}};
}

Json to_json(const scenario::Setup& setup, const Result& result) {
  const std::optional<Schedule>& schedule = result.planned.schedule;
  Json json{{"feasible", schedule.has_value()},
            {"reason", result.planned.reason},
            {"duration_h", nullptr},
            {"distance_m", nullptr},
            {"min_battery_share", nullptr},
            {"success_share", 0.0}};
  if (schedule) {
    const auto draws = static_cast<double>(result.draws.size());
    json.update({{"duration_h", schedule->duration_s() / 3600},
                 {"distance_m", schedule->distance_m()},
                 {"min_battery_share", schedule->min_battery_share},
                 {"success_share", draws > 0 ? Json(static_cast<double>(result.successes()) / draws) : Json()},
                 {"waiting_h", schedule->waiting_s() / 3600},
                 {"energy_wh", schedule->energy_wh},
                 {"solar_wh", schedule->solar_wh},
                 {"schedule", schedule_json(setup, *schedule)}});
  }
  if (!result.draws.empty()) json["driven"] = driven_json(result);
  json["assumed"] = setup.plan.assumed();
  json["warnings"] = core::warnings()->texts();
  return json;
}

}  // namespace

std::optional<std::array<double, 3>> Result::spread(double (*measure)(const Draw&)) const {
  std::vector<double> values;
  for (const Draw& draw : draws) {
    if (draw.arrived) values.push_back(measure(draw));
  }
  if (values.empty()) return std::nullopt;
  const scoring::Description all = scoring::describe(std::move(values));
  return std::array{all.min, all.median, all.max};
}

core::Json run_mission(scenario::Scenario scenario, const Request& request) {
  const scenario::Setup setup = set_up_mission(std::move(scenario));
  const std::filesystem::path report = request.out / "report.html";
  if (!request.out.empty()) {
    std::vector<std::filesystem::path> files = plan_files_in(request.out, setup);
    files.push_back(report);
    core::will_write(files);
  }
  Result result{plan_mission(setup)};
  if (result.planned.schedule) result.draws = drive_draws(setup, *result.planned.schedule, request.jobs);
  if (!request.out.empty()) {
    write_plan_files(setup, result, request.out);
    write_report(setup, result, report);
  }
  return to_json(setup, result);
}

}  // namespace hadley::mission
