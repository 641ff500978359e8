#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace hadley::mcap {

// A recording's file. It is unbuffered, so that a killed process loses nothing that it has appended. If the disk fails,
// it warns once, and drops all that follows.
class AppendFile {
 public:
  // The file appears with all of `start` in it, or not at all. Throws an InputError if it exists, or cannot be made for
  // another reason than a full disk. Until `finish`, the `stopgap` follows whatever has been appended.
  AppendFile(const std::filesystem::path& path, std::string_view start, std::string stopgap);
  AppendFile(const AppendFile&) = delete;
  AppendFile& operator=(const AppendFile&) = delete;
  ~AppendFile() { close(); }

  void append(std::string_view bytes);
  // Ends the file with these bytes, which must be no fewer than the stopgap's, and closes it.
  void finish(std::string_view bytes);
  void fail(const char* cause);

  bool writable() const { return descriptor_ >= 0; }
  // Why the file is not whole; empty if it is.
  const std::string& failure() const { return failure_; }
  std::uint64_t size() const { return size_; }
  std::uint32_t crc() const { return crc_; }

 private:
  void close();
  void give_up(const std::string& why);

  std::string name_, stopgap_, failure_;
  int descriptor_ = -1;
  std::uint64_t size_;
  std::uint32_t crc_;
};

}  // namespace hadley::mcap
