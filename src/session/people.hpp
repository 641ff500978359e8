#pragma once

#include <cstddef>
#include <utility>

#include "session/link.hpp"
#include "session/queue.hpp"

namespace hadley::session {

// Those on a session's link, if it has one, as the tick knows them.
class People {
 public:
  static constexpr std::size_t kWaitingCommands = 512;

  explicit People(Link* link) : link_(link), commands_(kWaitingCommands) {}
  // However the session ends, the link's thread must not go on writing here.
  ~People() {
    if (open_ && link_ != nullptr) link_->close();
  }

  // False if they are in already.
  bool let_in() {
    if (std::exchange(open_, true)) return false;
    if (link_ != nullptr) link_->open([this](const messages::Command& command) { commands_.try_enqueue(command); });
    return true;
  }

  // These neither lock nor allocate.
  bool hear(messages::Command& command) noexcept { return commands_.try_dequeue(command); }
  bool watching() const noexcept { return link_ != nullptr && link_->watched(); }

 private:
  Link* const link_;
  bool open_ = false;
  Queue<messages::Command> commands_;
};

}  // namespace hadley::session
