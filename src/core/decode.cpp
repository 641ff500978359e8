#include "core/decode.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

namespace hadley::core {
namespace {

void append_utf8(std::string& text, char32_t code) {
  const int trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  const unsigned lead = trailing == 0 ? 0 : 0xff80U >> trailing;
  text += static_cast<char>(lead | (code >> (6 * trailing)));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) -> char32_t {
    const auto high = static_cast<unsigned char>(bytes[big_endian ? at : at + 1]);
    return high * 256U + static_cast<unsigned char>(bytes[big_endian ? at + 1 : at]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >= 0xd800 && code < 0xdc00 && at + 3 < bytes.size()) {
      at += 2;
      code = 0x10000 + ((code - 0xd800) << 10U) + (unit(at) & 0x3ffU);
    }
    append_utf8(text, code);
  }
  return text;
}

// Eight bytes at a time, since most files are nothing else.
std::string_view after_ascii(std::string_view bytes) {
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    if ((word & 0x8080808080808080U) != 0) break;
  }
  return bytes;
}

bool is_utf8(std::string_view bytes) {
  int owed = 0;
  for (const unsigned char byte : after_ascii(bytes)) {
    if ((owed > 0) != ((byte & 0xc0U) == 0x80)) return false;
    owed = owed > 0 ? owed - 1 : (byte >= 0xc0 ? 1 : 0) + (byte >= 0xe0 ? 1 : 0) + (byte >= 0xf0 ? 1 : 0);
  }
  return owed == 0;
}

std::string to_utf8(std::string bytes) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    return from_utf16(std::string_view(bytes).substr(2), bytes.starts_with('\xfe'));
  }
  std::size_t marks = 0;
  while (bytes.compare(marks, 3, "\xef\xbb\xbf") == 0) marks += 3;
  bytes.erase(0, marks);
  if (is_utf8(bytes)) return bytes;
  std::string text;
  text.reserve(2 * bytes.size());
  for (const unsigned char byte : bytes) append_utf8(text, byte);
  return text;
}

std::string with_plain_line_ends(std::string text) {
  std::size_t kept = std::min(text.find('\r'), text.size());
  for (std::size_t i = kept; i < text.size(); ++i) {
    if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
  }
  text.resize(kept);
  return text;
}

}  // namespace

std::string decode_text(std::string bytes) { return with_plain_line_ends(to_utf8(std::move(bytes))); }

}  // namespace hadley::core
