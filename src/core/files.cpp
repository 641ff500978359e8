#include "core/files.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/error.hpp"

namespace hadley::core {
namespace {

namespace fs = std::filesystem;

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

// An empty file beside `path`. It is new, so it cannot be a link that someone left there, or another writer's.
fs::path make_partial(const fs::path& path) {
  static std::atomic<unsigned> made = 0;
  constexpr std::size_t kLongestEnd = 100;
  std::string end = path.filename().string();
  end.erase(0, end.size() - std::min(end.size(), kLongestEnd));
  for (;;) {
    fs::path partial = path.parent_path() / fmt::format(".{}-{}-{}", getpid(), made++, end);
    const int descriptor = open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor >= 0) {
      close(descriptor);
      return partial;
    }
    if (errno != EEXIST)
      throw InputError("cannot write {}: {}; choose another place", path.string(), std::strerror(errno));
  }
}

// Some file systems say that they are full only now. Returns 0 or the errno.
int flush_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  const bool flushed = fdatasync(descriptor) == 0 || errno == EINVAL || errno == ENOTSUP;
  const int failure = flushed ? 0 : errno;
  close(descriptor);
  return failure;
}

}  // namespace

void require_file(const fs::path& path) {
  std::error_code ignored;
  if (access(path.c_str(), R_OK) != 0) {
    throw InputError("cannot read {}: {}; check the path", path.string(),
                     errno == ENOENT ? "no such file" : std::strerror(errno));
  }
  if (!fs::is_regular_file(path, ignored)) {
    throw InputError("cannot read {}: it is a folder or a device; name a file", path.string());
  }
}

std::string read_text(const fs::path& path, std::size_t max_bytes) {
  require_file(path);
  const std::uintmax_t size = fs::file_size(path);
  if (size > max_bytes) {
    throw InputError("{} has {} bytes; the limit for this kind of file is {}", path.string(), size, max_bytes);
  }
  // No more than its size: some files under /proc claim to be empty, and never end.
  std::string bytes(size, '\0');
  std::ifstream file(path, std::ios::binary);
  file.read(bytes.data(), std::ssize(bytes));
  if (!file.is_open() || file.bad()) {
    throw InputError("cannot read {}: {}; copy it again", path.string(), std::strerror(errno));
  }
  bytes.resize(file.gcount());
  return with_plain_line_ends(to_utf8(std::move(bytes)));
}

void write_whole(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) throw InputError("cannot write {}: {}; choose another place", path.string(), error.message());
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) {
    throw InputError("cannot write {}: it is a folder or a device; name a file", path.string());
  }
  const fs::path partial = make_partial(path);
  try {
    write(partial);
    error.assign(flush_to_disk(partial), std::generic_category());
    if (!error) fs::rename(partial, path, error);
    if (error) throw RunError("cannot write {}: {}", path.string(), error.message());
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
}

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  write_whole(path, [&](const fs::path& partial) {
    std::ofstream file(partial, std::ios::binary);
    write(file);
    file.close();
    if (!file) throw RunError("cannot write {}: {}", path.string(), std::strerror(errno));
  });
}

void write_text(const fs::path& path, std::string_view content) {
  write_stream(path, [&](std::ostream& file) { file << content; });
}

}  // namespace hadley::core
