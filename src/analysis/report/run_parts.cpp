#include "report/run_parts.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "scoring/statistics.hpp"

namespace hadley::report {

Plot tick_histogram(std::vector<Series> outlines) {
  return {.title = "Time taken by a tick, of its 1000 µs",
          .x_label = "µs",
          .y_label = "ticks",
          .series = std::move(outlines),
          .log_x = true,
          .log_y = true};
}

std::vector<Vec2> outline_of(std::span<const realtime::TickBin> bins) {
  constexpr double kFloor = 0.5;  // a logarithmic axis has no zero
  constexpr std::size_t kMostBins = 1000;
  std::vector<Vec2> points;
  for (const realtime::TickBin& bin : bins.first(std::min(bins.size(), kMostBins))) {
    const double height = std::max(static_cast<double>(bin.count), kFloor);
    if (!points.empty() && points.back().x() == bin.from_us) {
      points.pop_back();
    } else {
      points.emplace_back(bin.from_us, kFloor);
    }
    points.insert(points.end(), {{bin.from_us, height}, {bin.to_us, height}, {bin.to_us, kFloor}});
  }
  return points;
}

Map course_of(const History& history) {
  return {.goal_m = history.goal_m || history.waypoints_m.empty() ? history.goal_m : history.waypoints_m.back(),
          .waypoints_m = history.waypoints_m.size() > 1 ? history.waypoints_m : Path(),
          .best_route_m = history.best_route_m,
          .corridor_m = history.assessment.corridor.width_m.value_or(0)};
}

Table::Cell cell_of(const Measure& measure) {
  return {scoring::format_value(measure.as_shown().value), measure.fails() ? Tone::kBad : Tone::kPlain};
}

Table::Cell verdict_of(const scoring::Score& score) {
  if (!score.passed) return scoring::format_value(NAN);
  return {*score.passed ? "pass" : "fail", *score.passed ? Tone::kGood : Tone::kBad};
}

std::vector<Table::Cell> event_row(std::string label, const scoring::Event& event, const messages::RunInfo& info) {
  std::string what = event.name;
  std::ranges::replace(what, '_', ' ');
  if (event.vehicle > 0) what += fmt::format(" ({})", info.vehicles.at(event.vehicle).name);
  // As the cockpit's clock has it.
  const double hundredths = std::round(100 * event.time_s);
  const std::string time =
      fmt::format("{:.0f}:{:05.2f}", std::floor(hundredths / 6000), std::fmod(hundredths, 6000) / 100);
  return {std::move(label), time, what, event.text, event.source == "event" ? "scenario" : event.source};
}

}  // namespace hadley::report
