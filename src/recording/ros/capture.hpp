#pragma once

#include <functional>
#include <vector>

#include "capture/state.hpp"
#include "ros/encoder.hpp"
#include "ros/recording.hpp"

// A capture in a recording and on the live link. Its one vehicle is the HTV, with the arm's joints.
namespace hadley::ros {

// The name of its settings among a run's documents.
inline constexpr const char* kCaptureDocument = "capture";

inline bool is_capture(const messages::RunInfo& info) { return info.documents.contains(kCaptureDocument); }

// The topics of a drive that apply, and its own. For one thread.
class CaptureEncoder {
 public:
  CaptureEncoder(const messages::RunInfo& info, Sink sink);

  static std::vector<Topic> topics();

  void encode_scene() { drive_.encode_scene(drive_sink_); }
  void encode(const messages::Frame& frame, const capture::State& state, bool last);
  void encode(const messages::TimedCommand& timed) { drive_.encode(timed, drive_sink_); }
  // What hardware gave the step that ended at `tick`.
  void encode(messages::Tick tick, const capture::Reading& reading);
  void encode_summary(double time_s, std::string_view json) { drive_.encode_summary(time_s, json, drive_sink_); }

 private:
  Encoder drive_;
  Sink sink_, drive_sink_;
  cdr::Writer writer_;
};

// Of the totals, only the peak force is recorded.
void for_each_capture_state(const Recording& recording, const std::function<void(const capture::State&)>& visit);
// One for each step, as far as none is missing; none if the contact was simulated.
std::vector<capture::Reading> hardware_readings(const Recording& recording);

}  // namespace hadley::ros
