#pragma once

#include <chrono>
#include <cstdint>

namespace hadley::session {

using Clock = std::chrono::steady_clock;

inline double seconds_in(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }

// Keeps a loop to the tick's rate by absolute deadlines, so that late wake-ups do not add up.
class Pacer {
 public:
  explicit Pacer(Clock::time_point start = Clock::now()) : due_(start) {}

  // When the next tick is due, given that this one ended at `now`. A short delay is made up; after a stall the
  // schedule restarts, because a rig must not be raced.
  Clock::time_point next_due(Clock::time_point now) noexcept;
  // Sleeps until then. False if it had already passed: an overrun.
  bool wait() noexcept;
  // Of this moment, after that.
  std::int64_t lateness_ns() const noexcept { return std::chrono::nanoseconds(Clock::now() - due_).count(); }

 private:
  Clock::time_point due_;
};

// Names the calling thread. If `paced`, also asks for real-time priority and exact timers, and carries on without.
void prepare_thread(const char* name, bool paced) noexcept;

// For loops that wait for another thread without a lock.
void nap() noexcept;

}  // namespace hadley::session
