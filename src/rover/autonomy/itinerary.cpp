#include "autonomy/itinerary.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace hadley::autonomy {

Itinerary Itinerary::of(const std::vector<Waypoint>& waypoints) {
  Itinerary itinerary;
  for (const auto& [place_m, dwell_s, departure_s, name] : waypoints) {
    itinerary.places_m.push_back({place_m.x(), place_m.y()});
    const auto number = static_cast<double>(itinerary.places_m.size());
    if (dwell_s > 0) itinerary.dwells_s.push_back({number, dwell_s});
    if (departure_s > 0) itinerary.departures_s.push_back({number, departure_s});
    if (name.empty()) continue;
    itinerary.names.resize(itinerary.places_m.size());
    itinerary.names.back() = name;
  }
  return itinerary;
}

std::vector<Waypoint> Itinerary::waypoints() const {
  std::vector<Waypoint> waypoints;
  waypoints.reserve(places_m.size());
  for (const std::vector<double>& row : places_m) waypoints.push_back({{row[0], row[1]}});
  for (std::size_t i = 0; i < std::min(names.size(), waypoints.size()); ++i) waypoints[i].name = names[i];
  return timed(std::move(waypoints));
}

std::vector<Waypoint> Itinerary::timed(std::vector<Waypoint> waypoints) const {
  const auto numbered = [&](const char* key, double number) -> Waypoint& {
    if (number <= static_cast<double>(waypoints.size())) return waypoints[static_cast<std::size_t>(number) - 1];
    throw core::InputError("driver.{} names waypoint {}, and the route has only {}", key, number, waypoints.size());
  };
  for (const std::vector<double>& row : dwells_s) numbered("dwells_s", row[0]).dwell_s += row[1];
  for (const std::vector<double>& row : departures_s) {
    double& departure_s = numbered("departures_s", row[0]).departure_s;
    departure_s = std::max(departure_s, row[1]);
  }
  return waypoints;
}

void declare_dwells(core::Keys& keys, Itinerary& itinerary, std::size_t waypoints) {
  keys.rows("dwells_s", itinerary.dwells_s, {{1, kMostWaypoints}, {0, kLongestDwell_s}},
            "The number of a waypoint, from 1, and how long the autopilot waits there");
  keys.rows("departures_s", itinerary.departures_s, {{1, kMostWaypoints}, {0, kLongestDwell_s}},
            "The same number, and the time of the run before which it does not leave");
  const auto is_listed = [&](const std::vector<double>& row) {
    return row[0] == std::round(row[0]) && row[0] <= static_cast<double>(waypoints);
  };
  constexpr const char* kUnlisted = "names a waypoint that is not listed beside it, or in a route";
  keys.require(std::ranges::all_of(itinerary.dwells_s, is_listed), "dwells_s", kUnlisted);
  keys.require(std::ranges::all_of(itinerary.departures_s, is_listed), "departures_s", kUnlisted);
}

void declare(core::Keys& keys, Itinerary& itinerary) {
  keys.format(1);
  keys.rows("places_m", itinerary.places_m, {{-1e7, 1e7}, {-1e7, 1e7}}, "x and y from the map's centre");
  keys.require(!itinerary.places_m.empty(), "places_m", "is empty; give at least one place");
  declare_dwells(keys, itinerary, itinerary.places_m.size());
  keys.texts("names", itinerary.names, "Of the places");
}

}  // namespace hadley::autonomy
