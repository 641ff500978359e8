#pragma once

#include <functional>
#include <memory>

#include "sensors/frames.hpp"
#include "sensors/plan.hpp"
#include "terrain/ruts.hpp"

namespace hadley::sensors {

// The lidars and cameras of a run, and what they know of it. For one thread; the plan must outlast it.
class Suite {
 public:
  explicit Suite(const Plan& plan, Threads threads = Threads::kCallerOnly);
  ~Suite();

  // In order of time. A turn of the lidar follows the postures that fall within it; given only one, it stands still.
  void observe(const Posture& posture);
  void observe(messages::Tick tick, int vehicle, const messages::VehicleState& state) {
    observe({tick, vehicle, state});
  }
  void observe(double rut_cell_m, const terrain::Ruts::Patch& patch);
  // Takes what has changed since the last call.
  void observe(const terrain::Ruts& ruts);
  // Those that the next scans need.
  std::vector<Posture> postures() const;
  void forget_postures();
  // All that it has observed, for when time has jumped.
  void forget();

  // As of the vehicle's last posture. Each lasts until the next call. A scan to `range_m` is the whole one, shortened.
  const Scan& scan(int vehicle, double range_m = std::numeric_limits<double>::infinity());
  const StereoFrame& stereo(int vehicle);
  // The pair's left camera alone, at half the cost.
  const Picture& left(int vehicle);
  // `camera` counts from 0 among the further ones.
  const Picture& picture(int vehicle, int camera);

  // A baseline: the function hands the rays of the last scan to Embree, does nothing else, and counts the hits. It
  // lasts until the next frame.
  std::function<int()> bare_scan() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hadley::sensors
