#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "core/keys.hpp"
#include "messages/state.hpp"

// What a scenario and a driver ask of a vehicle.
namespace hadley::vehicle {

// What a scenario may choose for a rover with free axles.
struct AxleSettings {
  double yaw_gain_per_s = 2;
  bool auto_inchworm = false;
  double sensor_noise = 1;
};

inline void declare(core::Keys& keys, AxleSettings& settings) {
  keys.number("yaw_gain_per_s", settings.yaw_gain_per_s, {0, 20},
              "With free axles, K: each wheel's speed changes by this many rad/s for a radian of yaw error");
  keys.flag("auto_inchworm", settings.auto_inchworm, "With free axles: it inches along while it feels itself bogging");
  keys.number("sensor_noise", settings.sensor_noise, {0, 100},
              "Times the usual errors of the sensors that it feels by");
}

// How the hitch that leads a member of a caravan is moving, in the member's own axes.
struct Tow {
  int end = 0;           // at which that hitch is
  double speed_m_s = 0;  // along x
  double slant = 0;      // its speed along y, over that along x
};

// From a controller that sets each wheel and steering joint itself.
struct WheelDemands {
  std::bitset<messages::kMaxWheels> driven;  // if any is, the others roll free; if none, all brake
  std::array<double, messages::kMaxWheels> rims_m_s{};
  std::array<double, messages::kMaxWheels> angles_rad{};  // leftward, by Rover::steering_joints
};

struct Demand {
  double speed_m_s = 0;  // of the rims; 0 brakes
  double steer = 0;
  std::optional<messages::Steering> mode;  // in place of the rover's own
  std::optional<Tow> tow;                  // overrides the rest
  double slant_rad = 0;                    // it crabs this far to the left while it turns
  bool coasting = false;                   // the speed is the rover's own, and wheels that need not steer it roll free
  const WheelDemands* wheels =
      nullptr;  // for this step; the speed is then their mean, which is all that an engine follows
};

}  // namespace hadley::vehicle
