#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

namespace hadley::core {

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// Hadley's folder under the one that an XDG variable names, else under `in_home`. Empty if there is no home folder.
std::filesystem::path user_folder(const char* xdg_variable, const char* in_home);

// Throws an InputError that says why, unless `path` is a regular file that can be read. It is then an input.
void require_file(const std::filesystem::path& path);

// A file of UTF-8 text, with \n line ends. Any other encoding is refused.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes);

// Writes an output whole or not at all, making its folder if need be. core/file_guard.hpp says what it may replace.
void write_stream(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);
void write_text(const std::filesystem::path& path, std::string_view content);
// The same for what Hadley keeps for people and reads back, such as their answers. No output replaces one unasked.
void update_record(const std::filesystem::path& path, std::string_view content);

}  // namespace hadley::core
