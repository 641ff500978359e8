#pragma once

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "core/log.hpp"
#include "dds/graph.hpp"

namespace hadley::dds {

// The node's warnings. Each goes to /rosout at most once a second, and becomes one of the run's.
class Rosout {
 public:
  Rosout(GraphNode& node, std::string name);

  // From any thread.
  void warn(const std::string& text);

 private:
  const std::string name_;
  const std::shared_ptr<core::Warnings> warnings_ = core::warnings();
  Writer& writer_;
  std::mutex mutex_;
  std::map<std::string, std::chrono::system_clock::time_point> last_sent_;
};

}  // namespace hadley::dds
