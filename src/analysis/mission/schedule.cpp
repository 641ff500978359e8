#include "mission/schedule.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/calendar.hpp"

namespace hadley::mission {
namespace {

using Kind = Activity::Kind;

// Follows the moves with the search's own sums.
class ScheduleMaker {
 public:
  ScheduleMaker(const Problem& problem, const Roadmap& roadmap, Outlook& outlook, Forecast& forecast)
      : problem_(problem), roadmap_(roadmap), outlook_(outlook), forecast_(forecast), charge_wh_(problem.start_wh) {
    schedule_.min_battery_share = battery_share();
    schedule_.timeline.push_back({0, battery_share(), outlook.sunlight(0, 0), outlook.link(0, 0), 0, standing(0)});
  }

  void add(const Move& move) {
    wait_until(move.start_s);
    if (move.edge != kNoEdge) return drive(move.edge);
    const Station& station = problem_.stations[stations_++];
    begin(Kind::kStation, stations_);
    pass(now_s() + station.dwell_s, 0, [&](int step) {
      const auto [solar_w, load_w] = standing(step);
      return PowerFlow{solar_w, load_w + problem_.station_w};
    });
    wait_until(station.departure_s);
  }

  Schedule finish() && {
    for (Activity& activity : schedule_.activities) {
      if (activity.kind != Kind::kDrive) continue;
      const std::vector<Vec2> corners_m = corners_of(activity.places_m, roadmap_.cell_m);
      activity.places_m.resize(1);
      activity.places_m.insert(activity.places_m.end(), corners_m.begin(), corners_m.end());
    }
    return std::move(schedule_);
  }

 private:
  double now_s() const { return schedule_.duration_s(); }
  double battery_share() const { return charge_wh_ / problem_.capacity_wh; }
  PowerFlow standing(int step) { return forecast_.standing(node_, edge_, step); }

  void begin(Kind kind, int number) {
    schedule_.activities.push_back(
        {kind, number, now_s(), now_s(), {roadmap_.places_m[node_]}, 0, battery_share(), battery_share()});
  }
  bool goes_on(Kind kind) const { return !schedule_.activities.empty() && schedule_.activities.back().kind == kind; }

  void wait_until(double time_s) {
    if (time_s <= now_s()) return;
    if (!goes_on(Kind::kWait)) begin(Kind::kWait, 0);
    pass(time_s, 0, [&](int step) { return standing(step); });
  }

  void drive(int index) {
    const Edge& edge = problem_.edges[index];
    if (!goes_on(Kind::kDrive)) begin(Kind::kDrive, ++legs_);
    node_ = edge.to;
    edge_ = index;
    schedule_.activities.back().places_m.push_back(roadmap_.places_m[node_]);
    pass(now_s() + edge.duration_s, edge.length_m / edge.duration_s,
         [&](int step) { return forecast_.driving(index, step); });
  }

  void pass(double until_s, double speed_m_s, const auto& flow_in) {
    Activity& activity = schedule_.activities.back();
    problem_.for_each_step(now_s(), until_s, [&](int step, double from_s, double to_s) {
      const PowerFlow flow = flow_in(step);
      const double span_s = to_s - from_s, used_wh = flow.load_w * span_s / 3600, before_wh = charge_wh_;
      charge_wh_ = problem_.charged_wh(charge_wh_, flow.net_w(), span_s);
      schedule_.energy_wh += used_wh;
      schedule_.solar_wh += std::min(flow.solar_w * span_s / 3600, problem_.capacity_wh - before_wh + used_wh);
      schedule_.min_battery_share = std::min(schedule_.min_battery_share, battery_share());
      schedule_.timeline.push_back({to_s, battery_share(), outlook_.sunlight(node_, step), outlook_.link(node_, step),
                                    schedule_.distance_m() + speed_m_s * span_s, flow});
      activity.distance_m += speed_m_s * span_s;
      return true;
    });
    activity.end_s = now_s();
    activity.end_battery_share = battery_share();
  }

  const Problem& problem_;
  const Roadmap& roadmap_;
  Outlook& outlook_;
  Forecast& forecast_;
  Schedule schedule_;
  double charge_wh_;
  int node_ = 0, edge_ = kNoEdge, legs_ = 0, stations_ = 0;
};

}  // namespace

std::string Activity::name() const {
  return kind == Kind::kWait ? "wait" : fmt::format("{} {}", kind == Kind::kDrive ? "leg" : "station", number);
}

std::string Activity::own_name(const drive::Plan& plan) const {
  const auto& stations = plan.vehicles.front().waypoints;
  return kind == Kind::kStation && stations ? (*stations)[number - 1].name : "";
}

double Schedule::waiting_s() const {
  double sum_s = 0;
  for (const Activity& activity : activities)
    sum_s += activity.kind == Kind::kWait ? activity.end_s - activity.start_s : 0;
  return sum_s;
}

std::vector<autonomy::Waypoint> Schedule::waypoints() const {
  std::vector<autonomy::Waypoint> waypoints;
  for (const Activity& activity : activities) {
    if (activity.kind == Kind::kDrive) {
      for (std::size_t i = 1; i < activity.places_m.size(); ++i) waypoints.push_back({activity.places_m[i]});
      continue;
    }
    // A waypoint's dwell comes before its departure, so work that follows a wait needs one of its own.
    if (waypoints.empty() || waypoints.back().departure_s > 0) waypoints.push_back({activity.places_m.front()});
    if (activity.kind == Kind::kStation) waypoints.back().dwell_s += activity.end_s - activity.start_s;
    if (activity.kind == Kind::kWait) waypoints.back().departure_s = activity.end_s;
  }
  return waypoints;
}

Schedule schedule_of(const std::vector<Move>& moves, const Problem& problem, const Roadmap& roadmap, Outlook& outlook,
                     Forecast& forecast) {
  ScheduleMaker maker(problem, roadmap, outlook, forecast);
  for (const Move& move : moves) maker.add(move);
  return std::move(maker).finish();
}

std::vector<Vec2> corners_of(const std::vector<Vec2>& places_m, double cell_m) {
  // Over a longer way, the autopilot might choose quite another.
  constexpr double kLongestStraightCells = 4;
  std::vector<Vec2> corners_m;
  for (std::size_t from = 0, to = 1; to < places_m.size(); ++to) {
    if (to + 1 < places_m.size()) {
      const Vec2 chord_m = places_m[to + 1] - places_m[from];
      const auto is_near_chord = [&](const Vec2& place_m) {
        const double share =
            std::clamp(chord_m.dot(place_m - places_m[from]) / (chord_m.squaredNorm() + 1e-9), 0.0, 1.0);
        return (places_m[from] + share * chord_m - place_m).norm() <= cell_m / 4;
      };
      if (chord_m.norm() <= kLongestStraightCells * cell_m &&
          std::all_of(&places_m[from], &places_m[to + 1], is_near_chord))
        continue;
    }
    corners_m.push_back(places_m[from = to]);
  }
  return corners_m;
}

std::string utc_text(const drive::Plan& plan, double time_s) {
  return core::utc_text(plan.world.time_utc_s + std::llround(time_s));
}

}  // namespace hadley::mission
