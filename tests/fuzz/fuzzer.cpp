// TMPDIR=/dev/shm HADLEY_FUZZ=wav fuzzer CORPUS -max_total_time=60 -close_fd_mask=2
#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include <fmt/format.h>

#include "core/files.hpp"
#include "fuzz/targets.hpp"

namespace {
const hadley::fuzz::Target* chosen = nullptr;
}

// The seeds go into the corpus.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const char* name = std::getenv("HADLEY_FUZZ");
  const auto all = hadley::fuzz::targets();
  const auto found = std::ranges::find(all, std::string_view(name != nullptr ? name : ""), &hadley::fuzz::Target::name);
  if (found == all.end()) {
    for (const hadley::fuzz::Target& target : all) fmt::print(stderr, "HADLEY_FUZZ={} fuzzer CORPUS\n", target.name);
    std::exit(2);
  }
  chosen = &*found;
  if (*argc < 2 || !std::filesystem::is_directory((*argv)[1])) return 0;
  int number = 0;
  for (const std::string& seed : chosen->seeds()) {
    hadley::core::write_text(fmt::format("{}/seed-{}", (*argv)[1], ++number), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  hadley::fuzz::feed(*chosen, {bytes, size});
  return 0;
}
