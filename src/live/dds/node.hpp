#pragma once

#include <functional>
#include <memory>

#include "scenario/setup.hpp"
#include "session/link.hpp"

namespace hadley::dds {

// What the node puts on /tf above each vehicle's body.
enum class Tf {
  kOdometry,  // odom to the body, by the wheels; a localiser adds map to odom
  kTruth,     // that, and the map to odom that makes it true
  kNone,
};

struct NodeOptions {
  int domain = 0;
  Tf tf = Tf::kOdometry;
  bool network = false;  // other computers may join
  bool paced = true;     // otherwise the run waits for its subscribers
  bool lockstep = false;
  bool autopilot = true;       // not in a trainee's lesson
  std::function<void()> quit;  // ends the run, from any thread
};

// Whether this build has a DDS library. If not, all else here throws an InputError.
bool is_available();

// From ROS_DOMAIN_ID. Throws an InputError if that is no domain.
int ros_domain();

// The ROS 2 node of a drive (docs/ros.md). The setup must outlast it.
std::unique_ptr<session::Link> make_node(const scenario::Setup& setup, const NodeOptions& options);

}  // namespace hadley::dds
