#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <vector>

#include "engine/options.hpp"
#include "session/link.hpp"

namespace hadley::session {

struct Options {
  bool paced = false;               // in real time, rather than as fast as it can
  std::filesystem::path recording;  // empty for none
  bool as_bag = false;              // its folder gets a metadata.yaml
  std::filesystem::path obstacles;  // for the list of them, if a sensor was on
  std::filesystem::path played;     // for `watch`: a recording of the same setup
  std::vector<Link*> links;
  devices::Hardware* hardware = nullptr;        // only if paced
  messages::CommandSource* terminal = nullptr;  // of the person who attends the hardware
  const std::atomic<bool>* stop = nullptr;
  std::function<void()> on_start;                        // once nothing is left that could refuse the run
  std::function<void(const messages::Frame&)> on_frame;  // on a worker, for each frame of a drive
  // The links are for a program that drives, so the run ends at its outcome even though that is watching.
  bool controlled = false;
  bool paused = false;  // from the start, until a link lets it go

  // Whether the run waits for that program's every command.
  bool lockstep() const { return controlled && !paced; }
  bool stopped() const noexcept { return stop != nullptr && *stop; }
  publish::Destinations destinations() const {
    return {recording, {links.begin(), links.end()}, paced, lockstep(), as_bag};
  }
};

}  // namespace hadley::session
