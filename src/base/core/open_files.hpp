#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <unistd.h>

namespace hadley::core {

// The descriptors that a child must close to keep only its standard streams. Some may be closed already.
// It stands in for closefrom(), which glibc lacks before 2.34.
inline std::vector<int> other_open_files() {
  constexpr int kMostWithoutProc = 1 << 16;
  std::vector<int> files;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    if (const int file = std::stoi(entry.path().filename()); file > STDERR_FILENO) files.push_back(file);
  }
  for (int file = STDERR_FILENO + 1; error && file < kMostWithoutProc; ++file) files.push_back(file);
  return files;
}

}  // namespace hadley::core
