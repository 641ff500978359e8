#pragma once

#include <vector>

#include "sensors/scene.hpp"

namespace hadley::sensors {

class Lidar {
 public:
  explicit Lidar(const Plan& plan);

  // Fills in the rest of a scan whose vehicle and tick are set. The scene is arranged with that vehicle's `motion`.
  void sweep(const Scene& scene, const Motion& motion, double far_m, Scan& scan);
  // The rays of the last sweep, as they were handed to Embree.
  std::vector<Packet> packets() const;

 private:
  struct Firing {
    Vec3f from_m;
    Eigen::Matrix3f rotation;
    float time;
  };

  void aim(Packet& packet, int first_firing, int beam) const;

  const Plan& plan_;
  std::vector<Vec3f> directions_;  // in the lidar's frame, in the order of a scan's rays
  std::vector<Firing> firings_;
  float far_m_ = 0;
};

}  // namespace hadley::sensors
