#include "mcap/append_file.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/log.hpp"
#include "mcap/records.hpp"

namespace hadley::mcap {
namespace {

// Each of these returns 0 or the errno.

int write_all(int descriptor, std::string_view bytes, std::uint64_t offset = 0) {
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t written = pwrite(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (written < 0 && errno != EINTR) return errno;
    if (written > 0) done += static_cast<std::size_t>(written);
  }
  return 0;
}

int write_new(const std::filesystem::path& path, std::string_view bytes) {
  const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  const int failure = write_all(descriptor, bytes);
  return ::close(descriptor) != 0 && failure == 0 ? errno : failure;
}

int rename_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL) return errno;
  // Some network file systems lack that, so there the name is claimed first.
  if (const int failure = write_new(to, ""); failure != 0) return failure;
  return std::rename(from.c_str(), to.c_str()) == 0 ? 0 : errno;
}

int create_atomically(const std::filesystem::path& path, std::string_view bytes) {
  std::error_code error;
  // Checked first, or a full disk would hide it.
  if (std::filesystem::exists(path, error)) return EEXIST;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error) return error.value();

  const std::filesystem::path partial = path.parent_path() / fmt::format(".{}-recording", syscall(SYS_gettid));
  unlink(partial.c_str());  // a killed process may have had the same number
  int failure = write_new(partial, bytes);
  if (failure == 0) failure = rename_to_new(partial, path);
  if (failure != 0) unlink(partial.c_str());
  return failure;
}

}  // namespace

AppendFile::AppendFile(const std::filesystem::path& path, std::string_view start, std::string stopgap)
    : name_(path.string()), stopgap_(std::move(stopgap)), size_(start.size()), crc_(crc_of(start)) {
  int failure = create_atomically(path, std::string(start) + stopgap_);
  if (failure == 0) {
    descriptor_ = ::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor_ >= 0) return;
    failure = errno;
  }
  if (failure == EEXIST) {
    throw core::InputError("{} exists, and a recording is never overwritten; choose another name or folder", name_);
  }
  if (failure != ENOSPC && failure != EDQUOT && failure != EFBIG) {
    throw core::InputError("cannot write {}: {}; choose another place", name_, std::strerror(failure));
  }
  give_up(fmt::format("the recording {} cannot start: {}. The run goes on without it", name_, std::strerror(failure)));
}

void AppendFile::append(std::string_view bytes) {
  if (!writable()) return;
  // In one call, so that a kill does not come between the two.
  const int failure = write_all(descriptor_, std::string(bytes) + stopgap_, size_);
  if (failure != 0) return fail(std::strerror(failure));
  size_ += bytes.size();
  crc_ = crc_of(bytes, crc_);
}

void AppendFile::finish(std::string_view bytes) {
  if (!writable()) return;
  const int failure = write_all(descriptor_, bytes, size_);
  failure == 0 ? close() : fail(std::strerror(failure));
}

void AppendFile::close() {
  if (writable() && ::close(std::exchange(descriptor_, -1)) != 0) fail(std::strerror(errno));
}

void AppendFile::fail(const char* cause) {
  // Even a full disk has room for the stopgap, where it was.
  if (writable() && ftruncate(descriptor_, static_cast<off_t>(size_ + stopgap_.size())) == 0) {
    write_all(descriptor_, stopgap_, size_);
  }
  give_up(fmt::format("the recording {} stops here: {}. What it holds so far can be read", name_, cause));
}

void AppendFile::give_up(const std::string& why) {
  failure_ = why;
  core::warn(why);
  if (writable()) ::close(std::exchange(descriptor_, -1));
}

}  // namespace hadley::mcap
