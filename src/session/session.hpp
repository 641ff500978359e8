#pragma once

#include <atomic>
#include <filesystem>
#include <functional>

#include "scenario/setup.hpp"
#include "session/link.hpp"
#include "session/summary.hpp"

namespace hadley::devices {
class Hardware;
}

namespace hadley::session {

struct Options {
  bool paced = false;               // in real time, rather than as fast as it can
  std::filesystem::path recording;  // empty for none
  std::filesystem::path obstacles;  // for the list of them, if a sensor was on
  Link* link = nullptr;
  devices::Hardware* hardware = nullptr;             // only if paced
  std::function<bool(messages::Command&)> terminal;  // gives the tick the next command, without a lock
  const std::atomic<bool>* stop = nullptr;
  std::function<void()> on_start;  // once nothing is left that could refuse the run
};

// Runs a scenario to its end: the tick on one thread, and all else on workers round it. Whatever the outcome, the rig
// is at rest and the recording whole when it returns.
Summary run(const scenario::Setup& setup, const Options& options = {});

}  // namespace hadley::session
