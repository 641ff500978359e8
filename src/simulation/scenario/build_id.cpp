#include "scenario/build_id.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <link.h>

// The linker puts this at the start of the program or library that holds this code.
extern "C" const unsigned char __ehdr_start[];

namespace hadley::scenario {

std::string build_id() {
  const unsigned char* image = __ehdr_start;
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(image);
  const std::span segments(reinterpret_cast<const ElfW(Phdr)*>(image + header.e_phoff), header.e_phnum);
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (const ElfW(Phdr) & segment : segments) {
    for (std::size_t at = 0; segment.p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment.p_filesz;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(image + segment.p_offset + at);
      const std::size_t content = at + sizeof(*note) + padded(note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID) {
        const std::span digest(image + segment.p_offset + content, std::min<std::size_t>(note->n_descsz, 6));
        return fmt::format("{} ({:02x})", HADLEY_VERSION, fmt::join(digest, ""));
      }
      at = content + padded(note->n_descsz);
    }
  }
  return HADLEY_VERSION;
}

}  // namespace hadley::scenario
