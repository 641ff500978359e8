#pragma once

#include <cstdint>
#include <string>

#include "sensors/frames.hpp"
#include "sensors/settings.hpp"

namespace hadley::sensors {

// The VLP-32C's data packets, for a model that has them; nothing is sent. `start_utc_s` is when the turn began.
std::string pcap_of(const Scan& scan, const LidarModel& model, std::int64_t start_utc_s);

}  // namespace hadley::sensors
