#pragma once

#include <bit>
#include <string>

namespace hadley::sensors {

static_assert(std::endian::native == std::endian::little);

// Packed, and little-endian.
template <class... Value>
void append_bytes(std::string& bytes, Value... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

}  // namespace hadley::sensors
