#pragma once

#include <filesystem>

#include <fmt/core.h>

#include "core/log.hpp"
#include "recording/recording.hpp"

namespace hadley::cli {

// With a warning if only part of it can be read.
inline recording::Recording open_recording(const std::filesystem::path& path) {
  recording::Recording recording(path);
  if (!recording.complete()) core::warn(fmt::format("{} is incomplete: it {}", path.string(), recording.flaw()));
  return recording;
}

}  // namespace hadley::cli
