#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "realtime/thread_pool.hpp"
#include "traverse/environment.hpp"

namespace hadley::traverse {

// When an environment whose episode has ended starts the next one. These are Gymnasium's modes.
enum class Autoreset { kNextStep, kSameStep, kDisabled };

// These have a row for each environment.
struct Observations {
  std::vector<float> values;
  std::vector<std::byte> pictures;  // empty without a camera
};

// Of a step or a reset.
struct Transitions {
  Observations observations;
  Observations final_observations;  // with kSameStep, the last of each episode that has ended
  std::vector<double> terms, rewards;
  std::vector<Status> statuses;
};

// Many environments on one pool, stepped in parallel. What each gives does not depend on the others, or on the threads.
class Task {
 public:
  Task(const Source& source, const Settings& settings, int count, Autoreset autoreset, int threads);

  int size() const { return static_cast<int>(environments_.size()); }
  int action_size() const { return action_size_; }
  int observation_size() const { return kMotionValues + Sight::size_of(pool_->settings().observation); }
  const Settings& settings() const { return pool_->settings(); }
  // Throws an InputError until it has been reset.
  const Environment& operator[](int index) const;

  // With a flag and a seed for each environment. Those that are not chosen are only observed.
  Transitions reset(const std::vector<bool>& chosen, const std::vector<std::optional<std::uint64_t>>& seeds,
                    const Choices& choices);
  // A row of `action_size` for each.
  Transitions step(std::span<const double> actions);

 private:
  Transitions blank_transitions() const;
  void check(std::span<const double> actions) const;
  void require_started(int index) const;
  void observe(int index, Observations& rows);

  realtime::ThreadPool threads_;
  std::unique_ptr<Pool> pool_;
  Autoreset autoreset_;
  int action_size_;
  std::vector<Environment> environments_;
};

}  // namespace hadley::traverse
