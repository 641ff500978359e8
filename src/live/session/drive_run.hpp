#pragma once

#include <optional>

#include "engine/summary.hpp"
#include "session/context.hpp"
#include "session/rewinder.hpp"

namespace hadley::session {

struct DriveResult {
  engine::Summary summary;
  std::optional<double> sought_s;  // if it ended because someone asked to see that moment; the rig is then not parked
  bool reset = false;              // or to begin again
};

// One unbroken stretch of a drive: from tick 0, or from a moment of another recording, with which its own then begins.
DriveResult run_drive(Context& context, const Moment* from = nullptr);

}  // namespace hadley::session
