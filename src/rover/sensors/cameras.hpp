#pragma once

#include <memory>
#include <span>

#include "sensors/frames.hpp"
#include "sensors/plan.hpp"

namespace hadley::sensors {

class RutCopy;

// How far the cameras see: over all of a surround, and at least 8 km.
double sight_m(const terrain::Terrain& terrain);

// Takes the pictures of a run, in a scene of its own. For one caller at a time; the plan must outlast it.
class Cameras {
 public:
  // One of those that expose together: a camera, or the two of a pair.
  struct Eye {
    double right_m = 0;  // of the first
    std::vector<std::uint8_t>* pixels = nullptr;
  };
  struct Order {
    const CameraSettings& settings;
    int number;  // tells the vehicle's cameras apart
    Mount mount;
    std::span<const Eye> eyes;
    std::span<const Posture> postures;  // of every vehicle
    const RutCopy* ruts;
  };

  Cameras(const Plan& plan, Threads threads);
  ~Cameras();

  // Fills in the rest of a view whose vehicle is set, as the first eye has it.
  void take(const Order& order, View& view);

 private:
  struct Parts;
  class Exposure;
  std::unique_ptr<Parts> parts_;
};

}  // namespace hadley::sensors
