#include "core/log.hpp"

#include <memory>

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include "core/text.hpp"

namespace hadley::core {
namespace {

spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("hadley", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_pattern("%v");
    return made;
  }();
  return instance;
}

}  // namespace

void inform(std::string_view message) { logger().info("{}", printable(message)); }
void warn(std::string_view message) { logger().warn("warning: {}", printable(message)); }

}  // namespace hadley::core
