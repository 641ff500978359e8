#include "mission/diagnosis.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "mission/schedule.hpp"

namespace hadley::mission {
namespace {

class Diagnosis {
 public:
  Diagnosis(const scenario::Setup& setup, const Roadmap& roadmap, const Problem& problem, Outlook& outlook)
      : setup_(setup), roadmap_(roadmap), problem_(problem), outlook_(outlook) {}

  std::string reason(const Solution& failure) const {
    const scenario::MissionSettings& settings = setup_.scenario.mission;
    if (problem_.start_wh < problem_.floor_wh) {
      return "the battery starts below its reserve; raise rover.battery_share, or lower mission.reserve_share";
    }
    const Station& station = problem_.stations[failure.stations_done];
    const std::string name = name_of_station(failure.stations_done, roadmap_.places_m[station.node]);
    if (is_due_to_link(failure)) {
      const bool earth = setup_.plan.link.to == drive::LinkEnd::kEarth;
      return fmt::format(
          "the rover cannot get past {} if it drives only with the {} in view, which it is for {:.0f} % of "
          "the {:g} days there and {:.0f} % at the start; {}",
          name, earth ? "Earth" : "lander", link_percent(station.node), settings.days, link_percent(0),
          earth ? "change world.time_utc or mission.days, or move the station" : "move the station or the lander");
    }
    if (std::max(least_s(failure.stations_done), station.departure_s) > problem_.deadline_s) {
      return fmt::format("the driving and the work up to {} take more than {:g} days; raise mission.days", name,
                         settings.days);
    }
    if (failure.reached_next && station.departure_s > 0 && is_due_to_stay(failure)) return of_stay(station, name);
    const std::string trouble =
        failure.reached_next
            ? fmt::format("the rover can reach {}, but {:.3g} h of work there take the battery below its reserve", name,
                          station.dwell_s / 3600)
        : failure.end_s < problem_.deadline_s
            ? fmt::format("whatever the rover does, the battery falls to its reserve within {:.3g} h, short of {}",
                          failure.end_s / 3600, name)
            : fmt::format("in {:g} days, no way to {} keeps the battery above its reserve", settings.days, name);
    return fmt::format("{}; {}", trouble, of_light(failure, station.node));
  }

 private:
  int steps() const { return static_cast<int>(std::ceil(problem_.deadline_s / problem_.step_s)); }
  double percent_of_steps(const auto& holds) const {
    int count = 0;
    for (int step = 0; step < steps(); ++step) count += holds(step) ? 1 : 0;
    return 100.0 * count / steps();
  }
  double link_percent(int node) const {
    return percent_of_steps([&](int step) { return outlook_.link(node, step) >= drive::kLeastLinkShare; });
  }

  bool is_due_to_link(const Solution& failure) const {
    if (setup_.plan.link.to == drive::LinkEnd::kNone) return false;
    PowerForecast unlinked(setup_.plan, roadmap_, outlook_, 0);
    return search(problem_, unlinked).stations_done > failure.stations_done;
  }

  bool is_due_to_stay(const Solution& failure) const {
    Problem brief = problem_;
    brief.stations.resize(failure.stations_done + 1);
    brief.stations.back().departure_s = 0;
    PowerForecast forecast(setup_.plan, roadmap_, outlook_, drive::kLeastLinkShare);
    return search(brief, forecast).moves.has_value();
  }

  // With the most that the battery falls from full there, which is what a large enough one must hold.
  std::string of_stay(const Station& station, const std::string& name) const {
    PowerForecast forecast(setup_.plan, roadmap_, outlook_, 0);
    const auto way_in = std::ranges::find(problem_.edges, station.node, &Edge::to);
    const int edge = way_in == problem_.edges.end() ? kNoEdge : static_cast<int>(way_in - problem_.edges.begin());
    double fall_wh = 0, most_wh = 0;
    problem_.for_each_step(0, station.departure_s, [&](int step, double from_s, double to_s) {
      fall_wh = std::max(0.0, fall_wh - forecast.standing(station.node, edge, step).net_w() * (to_s - from_s) / 3600);
      most_wh = std::max(most_wh, fall_wh);
      return true;
    });
    return fmt::format(
        "the rover can work at {}, but not stay until {}: the worst night there takes {:.0f} Wh, and a full battery "
        "has {:.0f} Wh over its reserve",
        name, utc_text(setup_.plan, station.departure_s), most_wh, problem_.capacity_wh - problem_.floor_wh);
  }

  // Without any wait, to the end of the work at that station.
  double least_s(int last) const {
    Roadmap shorter = roadmap_;
    shorter.stations.resize(last + 1);
    double sum_s = 0;
    for (const Station& station : shorter.stations) sum_s += station.dwell_s;
    for (const int edge : quickest_way(shorter)) sum_s += shorter.edges[edge].duration_s;
    return sum_s;
  }

  std::string of_light(const Solution& failure, int station_node) const {
    if (setup_.plan.vehicles.front().rover->file.panels.empty())
      return "it has no panels, so give it some, or a larger battery";
    const auto is_lit = [&](int at, int step) { return outlook_.sunlight(at, step) >= 0.5; };
    // The night that no rover has lived through, if there was one.
    int dusk = std::max(0, static_cast<int>(failure.end_s / problem_.step_s) - 1), dawn = dusk;
    while (dawn < steps() && !is_lit(0, dawn)) ++dawn;
    if (failure.end_s < problem_.deadline_s && dawn > dusk && dawn < steps()) {
      while (dusk > 0 && !is_lit(0, dusk - 1)) --dusk;
      return fmt::format("the start is in shadow {}until {}, so try a world.time_utc after that",
                         dusk > 0 ? "from " + utc_text(setup_.plan, dusk * problem_.step_s) + " " : "",
                         utc_text(setup_.plan, dawn * problem_.step_s));
    }
    return fmt::format(
        "the Sun shines for {:.0f} % of the time there, and {:.0f} % at the start. Try another world.time_utc, "
        "more mission.days or mission.reach_m, or less work",
        percent_of_steps([&](int step) { return is_lit(station_node, step); }),
        percent_of_steps([&](int step) { return is_lit(0, step); }));
  }

  const scenario::Setup& setup_;
  const Roadmap& roadmap_;
  const Problem& problem_;
  Outlook& outlook_;
};

}  // namespace

std::string reason_for(const Solution& failure, const scenario::Setup& setup, const Roadmap& roadmap,
                       const Problem& problem, Outlook& outlook) {
  return Diagnosis(setup, roadmap, problem, outlook).reason(failure);
}

}  // namespace hadley::mission
