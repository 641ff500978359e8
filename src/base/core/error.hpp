#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "core/text.hpp"

namespace hadley::core {

// Bad usage or input: exit 2. The message names the file, line or key, the cause and the cure.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(printable(fmt::format(format, std::forward<Args>(args)...))) {}
};

// The work failed while running: exit 1.
class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(printable(fmt::format(format, std::forward<Args>(args)...))) {}
};

}  // namespace hadley::core
