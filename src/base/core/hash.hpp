#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace hadley::core {

// The SplitMix64 finaliser: every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31U);
}

// An order-sensitive 64-bit digest. It detects accidents, not forgery.
class Hash {
 public:
  template <std::integral Integer>
  constexpr Hash& add(Integer value) {
    digest_ = scramble(digest_ + 0x9e3779b97f4a7c15U + static_cast<std::uint64_t>(value));
    return *this;
  }
  constexpr Hash& add(double value) { return add(std::bit_cast<std::uint64_t>(value)); }
  constexpr Hash& add(std::span<const double> values) {
    for (const double value : values) add(value);
    return *this;
  }
  constexpr Hash& add(std::string_view text) {
    for (const char letter : text) add(static_cast<unsigned char>(letter));
    return add(text.size());
  }
  constexpr std::uint64_t digest() const { return digest_; }

 private:
  std::uint64_t digest_ = 0;
};

inline std::string to_hex(std::uint64_t digest) { return fmt::format("{:016x}", digest); }

}  // namespace hadley::core
