#pragma once

#include <filesystem>

#include <fmt/format.h>

#include "core/log.hpp"
#include "ros/recording.hpp"

namespace hadley::ros {

// A run's folder stands for its recording.
inline std::filesystem::path recording_at(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(path / "run.mcap", ignored) ? path / "run.mcap" : path;
}

inline void warn_incomplete(const std::filesystem::path& path, const std::string& flaw) {
  core::warn(fmt::format("{} is incomplete: it {}", path.string(), flaw));
}

// Of a file or a run's folder. It warns if only part of that can be read.
inline Recording open_recording(const std::filesystem::path& file_or_folder) {
  const std::filesystem::path path = recording_at(file_or_folder);
  Recording recording(path);
  if (!recording.complete()) warn_incomplete(path, recording.flaw());
  return recording;
}

}  // namespace hadley::ros
