#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <variant>
#include <vector>

#include "recording/console_encoder.hpp"
#include "recording/encoder.hpp"
#include "recording/recorder.hpp"
#include "session/link.hpp"
#include "session/worker.hpp"

namespace hadley::session {

// Encodes frames and commands on a worker, for the recording and the live link. Posting neither locks nor allocates.
class Publisher {
 public:
  struct Sample {
    messages::Frame frame;
    bool last = false;
    recording::Switches switches;
  };
  struct RigSample {
    double time_s = 0;
    messages::RigState rig;
  };

  // Either destination may be absent.
  Publisher(const messages::RunInfo& info, const std::filesystem::path& recording, Link* link);

  // Before `start`. `encode` sends messages of its own for each frame, ahead of the frame's.
  using FrameEncoder = std::function<void(const messages::Frame&, const recording::Encoder::Sink&)>;
  void encode_frames_with(FrameEncoder encode) { frame_encoders_.push_back(std::move(encode)); }

  void start();
  // False if the worker is too far behind. Frames are turned away first, which leaves room for commands.
  bool try_post(const Sample& sample) noexcept;
  bool try_post(const messages::TimedCommand& command) noexcept { return items_.try_enqueue(command); }
  bool try_post(const RigSample& sample) noexcept { return items_.try_enqueue(sample); }
  // Copies a message that another worker has encoded, for the link and, if `recorded`, the recording. It locks and
  // allocates, so it is not for the tick. False if the worker is too far behind.
  bool hand_over(const recording::Message& message, bool recorded);
  // Whatever was posted before this tick has been sent.
  messages::Tick sent_tick() const { return sent_tick_; }
  // Sends what is left, then the summary, and closes the recording.
  void finish(double time_s, std::string_view summary_json);

 private:
  struct Parcel {
    int topic = 0;
    std::uint64_t time_ns = 0;
    std::vector<std::uint8_t> payload;
    bool recorded = false;
  };

  void run(const std::stop_token& stop);
  void drain();
  void send_parcels();

  recording::Encoder encoder_;
  recording::ConsoleEncoder console_;
  std::optional<recording::Recorder> recorder_;
  recording::Encoder::Sink sink_;
  Queue<std::variant<Sample, messages::TimedCommand, RigSample>> items_;
  std::vector<FrameEncoder> frame_encoders_;
  Link* link_;
  std::mutex parcels_mutex_;
  std::vector<Parcel> parcels_;
  std::size_t parcel_bytes_ = 0;
  std::atomic<messages::Tick> sent_tick_ = 0;
  Clock::time_point flushed_;
  std::jthread thread_;
};

}  // namespace hadley::session
