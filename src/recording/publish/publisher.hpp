#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

#include "core/log.hpp"
#include "engine/summary.hpp"
#include "mcap/writer.hpp"
#include "messages/command.hpp"
#include "realtime/clock.hpp"
#include "realtime/queue.hpp"

namespace hadley::publish {

// Shows a run as it goes.
class Viewer {
 public:
  virtual ~Viewer() = default;

  // From a worker thread. It must not wait for a client: a slow one misses messages.
  virtual void publish(const mcap::Message& /*message*/) {}
  // Asked before a costly message is made. The tick asks, so it must not lock.
  virtual bool wants(int /*topic*/) const noexcept { return false; }
  // From any thread but the tick's: a person's command could not be carried out.
  virtual void refuse(const messages::Command& /*command*/, std::string_view /*reason*/) {}
};

struct Destinations {
  std::filesystem::path recording;  // empty for none
  std::vector<Viewer*> viewers;
  bool paced = false;    // the run does not wait for a slow disk: it loses messages, and counts them
  bool awaited = false;  // the run stands still until a viewer has its frames
  bool as_bag = false;   // the recording's folder is its own, and gets a metadata.yaml

  bool empty() const { return recording.empty() && viewers.empty(); }
};

// Takes encoded messages to the recording and the viewers. Its sinks are for one thread at a time.
class Outlet {
 public:
  // `recorded` has a flag for each topic.
  Outlet(const messages::RunInfo& info, const std::vector<mcap::Topic>& topics, std::vector<bool> recorded,
         Destinations destinations);

  const Destinations& destinations() const noexcept { return destinations_; }
  bool records(int topic) const noexcept { return recorder_ && recorded_[topic]; }
  bool shows(int topic) const noexcept;

  const mcap::Sink to_file, to_viewers, to_all;

  // From any thread.
  void count_loss() noexcept { ++lost_; }
  // What has been written then outlives the process.
  void flush();
  // Adds its losses to the summary, calls `send_summary`, and closes the recording.
  void close(engine::RunSummary& summary, const std::function<void()>& send_summary);

 private:
  const Destinations destinations_;
  const std::vector<bool> recorded_;
  std::optional<mcap::McapWriter> recorder_;
  std::atomic<std::int64_t> lost_ = 0;
};

// Carries items from the tick to a thread that encodes them. All that is posted is encoded, even if it goes without
// `stop`. Posting neither locks nor allocates.
template <class Item>
class Publisher {
 public:
  // `on_poll` follows each batch of items, and is told when the recording is about to be flushed.
  Publisher(Outlet& outlet, std::size_t capacity, std::function<void(const Item&)> encode,
            std::function<void(bool flushing)> on_poll = {})
      : outlet_(outlet),
        capacity_(capacity),
        items_(capacity),
        encode_(std::move(encode)),
        on_poll_(std::move(on_poll)) {}

  void start() {
    thread_ = std::jthread([this, warnings = core::warnings()](const std::stop_token& stop) {
      const core::WarningScope scope(warnings);
      realtime::prepare_thread("hadley-publish", realtime::Urgency::kBackground);
      for (; !stop.stop_requested(); drain()) {
        std::this_thread::sleep_for(outlet_.destinations().awaited ? kAwaitedPollEvery : kPollEvery);
      }
      drain();
    });
  }
  void stop() { thread_ = {}; }

  // False if the queue is full, or has less than `spare` left for other items.
  bool try_post(const auto& item, std::size_t spare = 0) noexcept {
    return items_.size() + spare < capacity_ && items_.try_enqueue(item);
  }
  // In real time a full queue loses the item, unless it is one of the run's `last`; otherwise the run waits.
  void post(const auto& item, bool last, std::size_t spare = 0) noexcept {
    if (last || !outlet_.destinations().paced) return realtime::wait_until([&] { return try_post(item, spare); });
    if (!try_post(item, spare)) outlet_.count_loss();
  }

 private:
  // Polled, because waking a thread would cost the tick a system call.
  static constexpr std::chrono::milliseconds kPollEvery{4};
  // No faster, or a controller in lockstep would pass the link's limit on its rate of messages.
  static constexpr std::chrono::milliseconds kAwaitedPollEvery{1};
  static constexpr std::chrono::milliseconds kFlushEvery{500};

  void drain() {
    const auto flush_due = [this] { return realtime::Clock::now() - flushed_ >= kFlushEvery; };
    do {
      for (const Item* item = items_.peek(); item != nullptr && !flush_due(); items_.pop(), item = items_.peek()) {
        encode_(*item);
      }
      const bool flushing = flush_due();
      if (on_poll_) on_poll_(flushing);
      if (flushing) {
        outlet_.flush();
        flushed_ = realtime::Clock::now();
      }
    } while (!items_.empty());
  }

  Outlet& outlet_;
  const std::size_t capacity_;
  realtime::Queue<Item> items_;
  const std::function<void(const Item&)> encode_;
  const std::function<void(bool)> on_poll_;
  realtime::Clock::time_point flushed_;
  std::jthread thread_;
};

}  // namespace hadley::publish
