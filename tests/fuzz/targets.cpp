#include "fuzz/targets.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <stdexcept>

#include "core/document.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "support/files.hpp"

namespace hadley::fuzz {

std::span<const Target> targets() {
  static const std::vector<Target> all = [] {
    std::vector<Target> found;
    for (const auto group : {recording_targets, file_targets, rover_targets, settings_targets, result_targets,
                             link_targets, device_targets}) {
      std::ranges::copy(group(), std::back_inserter(found));
    }
    return found;
  }();
  return all;
}

void feed(const Target& target, std::string_view bytes) {
  const core::WarningScope unheard;
  try {
    target.parse(bytes);
  } catch (const core::InputError&) {
    return;
  }
}

std::filesystem::path fresh_path(const char* name) {
  static const test::Scratch scratch;
  std::filesystem::remove_all(scratch / name);
  return scratch / name;
}

std::filesystem::path file_of(const char* name, std::string_view bytes) {
  std::filesystem::path path = fresh_path(name);
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

Seeds built_ins(std::string_view kind) {
  Seeds seeds;
  for (const std::string& name : core::built_in_names(kind)) seeds.push_back(core::Document::open(kind, name).text());
  return seeds;
}

terrain::Settings bare_plane() { return {.source = terrain::Source::kPlane, .detail = false, .rock_scale = 0}; }

void require(bool holds, const char* rule) {
  if (!holds) throw std::logic_error(rule);
}

std::string_view take_until(std::string_view& bytes, char separator) {
  const std::string_view taken = bytes.substr(0, bytes.find(separator));
  bytes.remove_prefix(std::min(taken.size() + 1, bytes.size()));
  return taken;
}

std::size_t take_choice(std::string_view& bytes, std::size_t count) {
  if (bytes.empty()) return 0;
  const std::size_t choice = octets(bytes).front() % count;
  bytes.remove_prefix(1);
  return choice;
}

}  // namespace hadley::fuzz
