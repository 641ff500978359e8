#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "terrain/settings.hpp"

namespace hadley::fuzz {

using Seeds = std::vector<std::string>;

// One of our parsers, with what uses its result.
struct Target {
  std::string_view name;
  Seeds (*seeds)();
  // It may refuse the bytes with a core::InputError. Any other exception is a fault.
  void (*parse)(std::string_view bytes);
};

std::span<const Target> targets();
std::vector<Target> recording_targets();
std::vector<Target> file_targets();
std::vector<Target> rover_targets();
std::vector<Target> settings_targets();
std::vector<Target> result_targets();
std::vector<Target> link_targets();
std::vector<Target> device_targets();

// Lets out any exception but a refusal.
void feed(const Target& target, std::string_view bytes);

// For the targets. Their files are in a folder under $TMPDIR that lasts as long as the program.
std::filesystem::path fresh_path(const char* name);
std::filesystem::path file_of(const char* name, std::string_view bytes);
Seeds built_ins(std::string_view kind);
terrain::Settings bare_plane();
void require(bool holds, const char* rule);
// Removes what precedes the first `separator`, or all, and returns it.
std::string_view take_until(std::string_view& bytes, char separator);
// Removes a byte that chooses one of `count` things.
std::size_t take_choice(std::string_view& bytes, std::size_t count);

inline std::span<const std::uint8_t> octets(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}
inline std::string string_of(std::span<const std::uint8_t> bytes) { return {bytes.begin(), bytes.end()}; }

}  // namespace hadley::fuzz
