#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "devices/bytes.hpp"

namespace hadley::test {

inline std::string hex_of(devices::Bytes bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

// Spaces are ignored.
inline std::vector<std::uint8_t> from_hex(std::string text) {
  std::erase(text, ' ');
  std::vector<std::uint8_t> bytes(text.size() / 2);
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = std::stoi(text.substr(2 * i, 2), nullptr, 16);
  return bytes;
}

// Whether it came true within a minute.
template <class Condition>
bool eventually(Condition holds) {
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > give_up) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

}  // namespace hadley::test
