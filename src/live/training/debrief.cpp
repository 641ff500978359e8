#include "core/error.hpp"
#include "publish/replay.hpp"
#include "report/run_parts.hpp"
#include "scenario/setup_steps.hpp"
#include "training/archive.hpp"

namespace hadley::training {
namespace {

// Empty if there is no way, or the ground's files have gone.
std::vector<Vec2> recorded_route_m(const std::filesystem::path& recording) {
  try {
    return scenario::unmarked_route_m(scenario::set_up(publish::recorded_scenario(recording, {})));
  } catch (const core::InputError&) {
    return {};
  }
}

}  // namespace

core::Json debrief(const std::filesystem::path& folder) {
  const scoring::History history(folder / "run.mcap", {}, scoring::History::Detail::kScore);
  report::Map map = report::map_of(history);
  map.routes_m.clear();
  if (map.best_route_m.empty()) map.best_route_m = recorded_route_m(folder / "run.mcap");

  core::Json json = describe_drive(folder);
  json.update({{"map", to_svg(map, scoring::recorded_terrain(history.info, report::kPlainMap).get())},
               {"pins", map.pins_m.size()},
               {"measures", core::Json::array()},
               {"timeline", core::Json::array()},
               {"left_out", history.events_left_out}});
  // A run that was not driven from a page has not been judged yet.
  if (history.score.passed && json.value("verdict", "").empty()) {
    json.update({{"verdict", report::verdict_of(history.score).text},
                 {"score", core::finite_or_null(measure_in(history.score.measures, scoring::kPoints).value)},
                 {"failures", history.score.failures}});
  }
  for (const scoring::Measure& stored : history.score.measures) {
    const scoring::Measure measure = stored.as_shown();
    if (measure.key == scoring::kPoints) continue;
    json["measures"].push_back({{"label", measure.label},
                                {"value", core::finite_or_null(measure.value)},
                                {"limit", core::or_null(measure.limit)},
                                {"fails", measure.fails()}});
  }
  for (const scoring::Event& event : history.events) {
    json["timeline"].push_back({{"time_s", event.time_s},
                                {"name", event.name},
                                {"text", event.text},
                                {"vehicle", event.vehicle > 0 ? history.info.vehicles.at(event.vehicle).name : ""}});
  }
  return json;
}

}  // namespace hadley::training
