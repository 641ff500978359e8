#pragma once

#include <filesystem>
#include <string>

#include "core/document.hpp"
#include "core/toml.hpp"

namespace hadley::core {

// Private to this folder, so that the users of a Document need not compile toml++.
struct Document::Content {
  toml::table table;
  std::string origin;
  std::filesystem::path folder;
};

// The source name of values that came from the command line.
inline constexpr std::string_view kOverrideOrigin = "--set";

}  // namespace hadley::core
