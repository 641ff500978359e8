#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace hadley::core {

// Throws an InputError that says why, unless `path` is a regular file that can be read.
void require_file(const std::filesystem::path& path);

// A text file in any encoding that decode_text knows.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

// Writes a file whole or not at all, making its folder if need be. `write` fills the temporary file that it is given,
// which has the same extension, and must throw if it cannot.
void write_whole(const std::filesystem::path& path, const std::function<void(const std::filesystem::path&)>& write);
// The same, with every write checked.
void write_stream(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_text(const std::filesystem::path& path, std::string_view content);

}  // namespace hadley::core
