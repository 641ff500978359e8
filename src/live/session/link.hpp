#pragma once

#include "messages/command_source.hpp"
#include "publish/publisher.hpp"

namespace hadley::session {

class RutMirror;
class TrackLog;

// A way for people or programs to watch and steer a session, such as the server. It is opened before anything is
// published. When it is closed it sends what is still queued, within a moment, and says goodbye.
class Link : public messages::CommandSource, public publish::Viewer {
 public:
  // Whether any client is connected. The tick asks once a step, so it must not lock.
  virtual bool watched() const noexcept = 0;
  // Whether its clients make their own maps, so that sensors need run only for them, or for the autopilot.
  virtual bool maps_for_itself() const noexcept { return false; }
  // Where a drive keeps a copy of its ruts, if the link shows them.
  virtual RutMirror* ruts() noexcept { return nullptr; }
  // The same for its tracks.
  virtual TrackLog* tracks() noexcept { return nullptr; }
};

}  // namespace hadley::session
