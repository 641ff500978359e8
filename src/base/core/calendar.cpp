#include "core/calendar.hpp"

#include <array>

namespace hadley::core {
namespace {

// Not by fmt, whose chrono.h in Debian 13 does not compile with the linter's Clang.
std::string calendar_text(const std::tm& fields, const char* format) {
  std::array<char, 64> text;
  return {text.data(), std::strftime(text.data(), text.size(), format, &fields)};
}

}  // namespace

std::string utc_text(std::time_t moment, const char* format) {
  std::tm fields{};
  gmtime_r(&moment, &fields);
  return calendar_text(fields, format);
}

std::string local_text(std::time_t moment, const char* format) {
  std::tm fields{};
  localtime_r(&moment, &fields);
  return calendar_text(fields, format);
}

}  // namespace hadley::core
