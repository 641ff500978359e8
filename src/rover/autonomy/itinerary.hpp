#pragma once

#include <string>
#include <vector>

#include "core/geometry.hpp"
#include "core/keys.hpp"

namespace hadley::autonomy {

inline constexpr std::size_t kMostWaypoints = 10'000;
inline constexpr double kLongestDwell_s = 1e7;

struct Waypoint {
  Vec2 place_m;
  double dwell_s = 0;      // how long the autopilot waits there
  double departure_s = 0;  // it does not leave before this time of the run
  std::string name;        // if its file gives one
};

// Waypoints as a scenario or a recording keeps them.
struct Itinerary {
  std::vector<std::vector<double>> places_m;                // x and y
  std::vector<std::vector<double>> dwells_s, departures_s;  // a waypoint's number, from 1, and its time
  std::vector<std::string> names;                           // of the first so many places

  static Itinerary of(const std::vector<Waypoint>& waypoints);
  std::vector<Waypoint> waypoints() const;
  // With these dwells and departures on top of their own. Throws an InputError if they are too few for that.
  std::vector<Waypoint> timed(std::vector<Waypoint> waypoints) const;
};
// For the keys `dwells_s` and `departures_s`, of up to that many waypoints.
void declare_dwells(core::Keys& keys, Itinerary& itinerary, std::size_t waypoints);
void declare(core::Keys& keys, Itinerary& itinerary);

}  // namespace hadley::autonomy
