#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"

namespace hadley::scoring {

// attempt.json, which says who drove which lesson, and how it went. A list of drives then needs no recording.
struct Attempt {
  static constexpr const char* kFile = "attempt.json";

  std::string trainee;  // empty if nobody gave a name
  std::string lesson;
  double started_utc_s = 0;
  std::optional<bool> passed;  // none if it was not judged
  std::optional<double> score;
  std::vector<std::string> failures;
  bool counts = true;  // not if it was ended before the rover set off, as when the wrong lesson was opened

  // None if the folder has no such file. Throws an InputError if it is damaged.
  static std::optional<Attempt> read(const std::filesystem::path& folder);
  void write(const std::filesystem::path& folder) const;
  core::Json to_json() const;
};

}  // namespace hadley::scoring
