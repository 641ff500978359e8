#pragma once

#include <optional>
#include <vector>

#include "sensors/frames.hpp"

namespace hadley::autonomy {

// What one frame of any sensor says about the ground, in the world.
struct Sighting {
  struct Point {
    Vec3 place_m;
    double sigma_m;  // the standard deviation of its height
  };
  // Nothing lies between its ends, so the ground there is lower.
  struct ClearRay {
    Vec3 from_m, to_m;
  };

  // Where cameras looked, whether or not there was light to see by.
  struct Outlook {
    core::Pose rover, camera;
    sensors::Intrinsics lens;
    double depth_m;  // out to which lit ground would have been mapped

    bool covers(const Vec3& point_m) const;
  };

  std::vector<Point> points;
  std::vector<ClearRay> clear_rays;
  std::optional<Outlook> outlook;
};

// Both keep what lies within `reach_m` of the sensor, and leave out returns from rovers.
Sighting sighting_of(const sensors::Scan& scan, double reach_m);
Sighting sighting_of(const sensors::StereoFrame& frame, double reach_m,
                     sensors::Threads threads = sensors::Threads::kCallerOnly);

}  // namespace hadley::autonomy
