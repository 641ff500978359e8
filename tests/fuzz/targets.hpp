#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace hadley::fuzz {

// One of our parsers, with what uses its result.
struct Target {
  std::string_view name;
  std::vector<std::string> (*seeds)();
  // It may refuse the bytes with a core::InputError. Any other exception is a fault.
  void (*parse)(std::string_view bytes);
};

std::span<const Target> targets();

// False if the bytes were refused.
bool feed(const Target& target, std::string_view bytes);

}  // namespace hadley::fuzz
