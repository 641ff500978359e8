#pragma once

#include <ctime>
#include <string>

// A moment as a date and time. A format is that of strftime.
namespace hadley::core {

std::string utc_text(std::time_t moment, const char* format = "%FT%TZ");
std::string local_text(std::time_t moment, const char* format);

}  // namespace hadley::core
