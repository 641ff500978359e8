#include "core/files.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/authorship.hpp"
#include "core/bytes.hpp"
#include "core/descriptor.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/text.hpp"

namespace hadley::core {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void cannot_make(const fs::path& path, int failure) {
  if (failure == ENOSPC || failure == EDQUOT)
    throw RunError("cannot write {}: {}", path.string(), std::strerror(failure));
  throw InputError("cannot write {}: {}; choose another place", path.string(), std::strerror(failure));
}

// An empty file beside `path`. It is new, so it cannot be a link that someone left there, or another writer's.
fs::path make_partial(const fs::path& path) {
  static std::atomic<unsigned> made = 0;
  constexpr std::size_t kLongestEnd = 100;
  std::string end = path.filename().string();
  end.erase(0, end.size() - std::min(end.size(), kLongestEnd));
  for (;;) {
    fs::path partial = path.parent_path() / fmt::format(".{}-{}-{}", getpid(), made++, end);
    const Descriptor file(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.number() >= 0) return partial;
    if (errno != EEXIST) cannot_make(path, errno);
  }
}

// Some file systems say that they are full only now. Returns 0 or the errno.
int flush_to_disk(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (file.number() < 0) return errno;
  return fdatasync(file.number()) == 0 || errno == EINVAL || errno == ENOTSUP ? 0 : errno;
}

void replace_whole(const fs::path& path, const std::function<void(std::ostream&)>& write, bool is_output) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) cannot_make(path, error.value());
  const fs::path partial = make_partial(path);
  try {
    std::ofstream file(partial, std::ios::binary);
    write(file);
    file.close();
    if (!file) throw RunError("cannot write {}: {}", path.string(), std::strerror(errno));
    if (is_output) mark_as_output(partial);
    error.assign(flush_to_disk(partial), std::generic_category());
    if (!error) fs::rename(partial, path, error);
    if (error) throw RunError("cannot write {}: {}", path.string(), error.message());
  } catch (...) {
    fs::remove(partial, error);
    throw;
  }
}

}  // namespace

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

fs::path user_folder(const char* xdg_variable, const char* in_home) {
  for (const auto& [variable, below] : {std::pair(xdg_variable, ""), std::pair("HOME", in_home)}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && value[0] == '/') return fs::path(value) / below / "hadley";
  }
  return {};
}

void require_file(const fs::path& path) {
  std::error_code ignored;
  if (access(path.c_str(), R_OK) != 0) {
    throw InputError("cannot read {}: {}; check the path", path.string(),
                     errno == ENOENT ? "no such file" : std::strerror(errno));
  }
  if (!fs::is_regular_file(path, ignored)) {
    throw InputError("cannot read {}: it is a folder or a device; name a file", path.string());
  }
  note_read(path);
}

std::string read_text(const fs::path& path, std::size_t max_bytes) {
  return decode_text(read_bytes(path, max_bytes), path);
}

void write_stream(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  check_write(path);
  replace_whole(path, write, true);
}

void write_text(const fs::path& path, std::string_view content) {
  write_stream(path, [&](std::ostream& file) { file << content; });
}

void update_record(const fs::path& path, std::string_view content) {
  replace_whole(path, [&](std::ostream& file) { file << content; }, false);
}

}  // namespace hadley::core
