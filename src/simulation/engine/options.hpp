#pragma once

#include "messages/rates.hpp"
#include "realtime/worker.hpp"

namespace hadley::devices {
class Hardware;
}

namespace hadley::engine {

struct Options {
  // Of the tiles, the sensors, the planners and cueing's plans. Unless paced, the result is the same either way.
  realtime::Threading threading = realtime::Threading::kInline;
  // Its caller keeps to the wall clock, so a step does not wait for a late scan or route. It needs background threads.
  bool paced = false;
  devices::Hardware* hardware = nullptr;  // a real rig; only if paced
  bool remote = false;                    // the rig feels the ride as late as the link's delay shows it
  bool advises = true;                    // it watches the way home, and warns if that is in doubt or there is no route
  bool maps_on_demand =
      false;  // sensors feed a planner's map only once it is asked for a route, and then lidar before cameras
  bool restored = false;  // a snapshot takes the place of `begin`, so the rovers need not settle
};

// What a session knows about one step, and a simulation cannot.
struct Supervision {
  bool stopping = false;   // this is the last step
  bool rewinding = false;  // the last too, but the rig and the viewers go on to a playback
  bool watched = false;    // a person may want to drive on after an outcome
  bool awaited = false;    // a controller acts on this step's frame, and needs the scans and pictures first
  std::int64_t overruns = 0;
  messages::Tick skip_until = 0;  // no command will come before this, so the step may go that far if all is at rest
};

}  // namespace hadley::engine
