#pragma once

#include <chrono>
#include <cstdint>

namespace hadley::realtime {

using Clock = std::chrono::steady_clock;

inline double seconds_in(Clock::duration duration) { return std::chrono::duration<double>(duration).count(); }
// The same in every process.
inline double steady_time_s() noexcept { return seconds_in(Clock::now().time_since_epoch()); }

// How a loop makes up a delay of up to 0.1 s. After a longer one, its schedule starts afresh.
enum class CatchUp {
  kAtOnce,
  kGently,  // 3 ms at once, and the rest at 4 % above its rate, because a rig must not be raced
};

inline CatchUp catch_up_for(bool moves_hardware) { return moves_hardware ? CatchUp::kGently : CatchUp::kAtOnce; }

// Keeps a loop to the tick's rate by absolute deadlines, so that late wake-ups do not add up.
class Pacer {
 public:
  explicit Pacer(CatchUp catch_up = CatchUp::kAtOnce, Clock::time_point start = Clock::now())
      : catch_up_(catch_up), scheduled_(start), due_(start) {}

  // After the loop has stood still on purpose.
  void restart() noexcept { scheduled_ = due_ = Clock::now(); }
  // When the next tick is due, given that this one ended at `now`.
  Clock::time_point next_due(Clock::time_point now) noexcept;
  // Sleeps until then. It spins through the last `lead`, so that a slow wake-up is not a late one.
  void wait(Clock::duration lead = {}) noexcept;
  // Of this moment, after that.
  std::int64_t lateness_ns() const noexcept { return std::chrono::nanoseconds(Clock::now() - due_).count(); }
  // Ticks that were due before the last had ended. A delay counts the same however it is made up.
  std::int64_t overruns() const noexcept { return overruns_; }

 private:
  CatchUp catch_up_;
  Clock::time_point scheduled_, due_;
  std::int64_t overruns_ = 0;
};

enum class Urgency {
  kBackground,  // on waking, it takes no core from another thread
  kOrdinary,
  kTick,  // real-time priority and exact timers
  kRig,   // the same, and ahead of the tick, which may hang
};

// Names the calling thread, and asks for its urgency. It carries on without whatever is refused.
void prepare_thread(const char* name, Urgency urgency) noexcept;

// Keeps the calling thread on the core that it is on, since one that moves suffers the stalls of every core. It does so
// only with real-time priority, without which a thread must be free to leave a busy core, and tells whether it did.
bool keep_this_core() noexcept;

// For as long as it lives, the calling thread counts as waiting for a worker, which a Stopwatch leaves out.
class Waiting {
 public:
  Waiting() noexcept : since_(Clock::now()), before_(total()) {}
  ~Waiting() { total() = before_ + (Clock::now() - since_); }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;

  // Of the calling thread, since it began.
  static Clock::duration& total() noexcept;

 private:
  const Clock::time_point since_;
  const Clock::duration before_;
};

// Sleeps for 0.1 ms, as a wait.
void sleep_briefly() noexcept;

// Waits for another thread without a lock.
void wait_until(const auto& done) noexcept {
  while (!done()) sleep_briefly();
}

}  // namespace hadley::realtime
