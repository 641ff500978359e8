#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string_view>

#include "engine/motion_system.hpp"
#include "session/inbox.hpp"
#include "session/rut_mirror.hpp"
#include "session/track_log.hpp"

namespace hadley::session {

// What the first link that has such a part gives, or null.
template <class Part>
Part* first_of(const Options& options, Part* (Link::*part)() noexcept) {
  for (Link* link : options.links) {
    if (Part* found = (link->*part)()) return found;
  }
  return nullptr;
}

// What outlasts a rewind: the links, their inbox and the rig. Runs and playbacks use it in turn.
struct Context {
  // Both must outlast it.
  Context(const scenario::Setup& of_drive, const Options& of_session) : setup(of_drive), options(of_session) {}

  // To every link, from a thread that is not the tick's.
  void show(const mcap::Message& message) const {
    for (Link* link : options.links) link->publish(message);
  }

  void refuse(const messages::Command& command, std::string_view reason) const {
    for (Link* link : options.links) link->refuse(command, reason);
  }
  // On its link's thread.
  void give_to_rig(const messages::Command& command) const {
    const cueing::MotionLoop* loop = motion->loop();
    if (command.target() == cmd::kRig && !command.has(cmd::kStop) && loop == nullptr)
      refuse(command, "this drive has no motion platform");
    if (command.is<cmd::RigEngage, cmd::RigHold>() && loop != nullptr && loop->stopped())
      refuse(command, "the platform is stopped; park it first");
    motion->apply(command);
  }

  const scenario::Setup& setup;
  const Options& options;
  const engine::Options engine_options{.threading = realtime::Threading::kBackground,
                                       .paced = options.paced,
                                       .hardware = options.hardware,
                                       .remote = !options.links.empty(),
                                       .maps_on_demand = std::ranges::any_of(options.links, &Link::maps_for_itself)};
  const std::shared_ptr<engine::MotionSystem> motion = std::make_shared<engine::MotionSystem>(setup, engine_options);
  std::uint32_t jumps = 0;       // how often time has jumped
  bool paused = options.paused;  // as the next drive is to start
  // Last, since its links command the rig.
  Inbox inbox{options, [this](const messages::Command& command) { give_to_rig(command); }};
};

}  // namespace hadley::session
