#pragma once

#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include <readerwriterqueue.h>

#include "session/clock.hpp"

namespace hadley::session {

// A bounded queue between two threads. `try_enqueue` and `try_dequeue` neither lock nor allocate.
template <class Item>
using Queue = moodycamel::ReaderWriterQueue<Item>;

// A thread that does the jobs of one other thread, in order. Its destructor waits for those that are left.
template <class Job>
class Worker {
 public:
  Worker(const char* name, std::size_t capacity, std::function<void(const Job&)> work)
      : jobs_(capacity), thread_([this, name, work = std::move(work)] {
          prepare_thread(name, false);
          for (std::optional<Job> job; jobs_.wait_dequeue(job), job;) work(*job);
        }) {}
  ~Worker() { jobs_.enqueue(std::nullopt); }

  bool try_post(const Job& job) noexcept { return jobs_.try_enqueue(job); }
  void post(const Job& job) noexcept {
    while (!try_post(job)) nap();
  }

 private:
  moodycamel::BlockingReaderWriterQueue<std::optional<Job>> jobs_;
  std::jthread thread_;
};

}  // namespace hadley::session
