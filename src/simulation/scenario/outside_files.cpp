#include "scenario/outside_files.hpp"

#include <algorithm>
#include <mutex>

#include <fmt/format.h>

#include "core/log.hpp"

namespace hadley::scenario {

OutsideFiles::OutsideFiles(const Scenario& scenario)
    : own_paths_(scenario.own_paths), watch_([this](const std::filesystem::path& file) { files_.insert(file); }) {
  const std::vector<std::filesystem::path>& packages = scenario.model_access.package_paths;
  own_paths_.insert(own_paths_.end(), packages.begin(), packages.end());
}

void OutsideFiles::announce() const {
  for (const std::filesystem::path& file : files_) {
    if (std::ranges::none_of(own_paths_, [&](const auto& own) { return core::is_within(file, own); })) {
      announce_outside(file);
    }
  }
}

void announce_outside(const std::filesystem::path& file) {
  static std::mutex mutex;
  static std::set<std::filesystem::path> announced;
  const std::filesystem::path real = core::real_path(file);
  const std::scoped_lock lock(mutex);
  if (announced.insert(real).second) core::inform(fmt::format("Read {}, outside the scenario's folder", real.string()));
}

}  // namespace hadley::scenario
