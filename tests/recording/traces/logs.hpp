#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "core/log.hpp"
#include "support/files.hpp"
#include "traces/read.hpp"

namespace hadley::traces {

using cueing::Sensation;
using Logger = std::function<Sensation(double time_s)>;

inline Sensation turned(const Mat3& rotation, const Sensation& sample) {
  Sensation result;
  result << rotation * sample.head<3>(), rotation * sample.tail<3>();
  return result;
}

inline Sensation sensed_at(const cueing::Trace& trace, double time_s) {
  const messages::Ride ride = trace.ride(std::llround(time_s / messages::kTick_s));
  Sensation result;
  result << ride.specific_force_B_m_s2, ride.angular_rate_B_rad_s;
  return result;
}

inline auto warned(const char* part) { return testing::Contains(testing::HasSubstr(part)); }

class TraceFile : public testing::Test {
 protected:
  // 20 s at 50 Hz. A time with no finite sample has no row.
  static std::string table_of(const Logger& logger, std::string_view header = "time_s,ax,ay,az,wx,wy,wz") {
    std::string text = fmt::format("{}\n", header);
    for (int step = 0; step <= 1000; ++step) {
      const Sensation sample = logger(step / 50.0);
      if (sample.allFinite()) text += fmt::format("{},{}\n", step / 50.0, fmt::join(sample.begin(), sample.end(), ","));
    }
    return text;
  }

  cueing::Trace read(const std::string& text, Request request = {}) const {
    request.path = scratch_.write("log.csv", text);
    return read_trace(request);
  }

  static std::vector<std::string> warnings() { return core::warnings()->texts(); }

  test::Scratch scratch_;
  core::WarningScope scope_;
};

}  // namespace hadley::traces
