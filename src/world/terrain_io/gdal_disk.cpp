#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>
#include <utility>

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <proj.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.hpp"
#include "terrain_io/gdal_file.hpp"

namespace hadley::terrain_io {
namespace {

// GDAL reads a sidecar or a PDS4 label whole.
constexpr off_t kMostSidecarBytes = 16 << 20;

thread_local std::string disk_refusal;

std::string reason_not_to_open(const char* path) {
  struct stat status{};
  if (stat(path, &status) != 0 || S_ISDIR(status.st_mode)) return "";
  if (!S_ISREG(status.st_mode)) return fmt::format("{} is a pipe or a device", path);
  const std::string name = core::lower_case(path);
  if ((name.ends_with(".xml") || name.ends_with(".prj")) && status.st_size > kMostSidecarBytes) {
    return fmt::format("{} is over the limit of {} MiB", path, kMostSidecarBytes >> 20);
  }
  return "";
}

// A stream with an offset of its own. That of std::fopen is shared with every forked child, so that two processes
// which read one DEM would get each other's bytes.
std::FILE* open_for_reading(const char* path) {
  struct Reader {
    int file;
    off64_t offset = 0;
  };
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return nullptr;
  cookie_io_functions_t calls{};
  calls.read = [](void* self, char* bytes, std::size_t size) {
    auto& reader = *static_cast<Reader*>(self);
    const ssize_t count = pread(reader.file, bytes, size, reader.offset);
    reader.offset += std::max<ssize_t>(count, 0);
    return count;
  };
  calls.seek = [](void* self, off64_t* to, int from) {
    auto& reader = *static_cast<Reader*>(self);
    *to += from == SEEK_SET ? 0 : from == SEEK_CUR ? reader.offset : lseek(reader.file, 0, SEEK_END);
    if (*to >= 0) reader.offset = *to;
    return *to < 0 ? -1 : 0;
  };
  calls.close = [](void* self) { return close(std::unique_ptr<Reader>(static_cast<Reader*>(self))->file); };
  return fopencookie(new Reader{file}, "r", calls);
}

void* open_plain_file(void* /*unused*/, const char* path, const char* mode) {
  std::string reason = reason_not_to_open(path);
  const bool read_only = std::strpbrk(mode, "wa+") == nullptr;
  if (reason.empty()) return read_only ? open_for_reading(path) : std::fopen(path, mode);
  disk_refusal = std::move(reason);
  errno = EACCES;
  return nullptr;
}

// GDAL takes a list of more than `most` names to be incomplete.
char** list_folder(void* /*unused*/, const char* path, int most) {
  DIR* folder = opendir(*path == 0 ? "." : path);
  if (folder == nullptr) return nullptr;
  CPLStringList names;
  while (most <= 0 || names.size() <= most) {
    const dirent* entry = readdir(folder);
    if (entry == nullptr) break;
    names.AddString(entry->d_name);
  }
  closedir(folder);
  return names.StealList();
}

std::FILE* as_stream(void* file) { return static_cast<std::FILE*>(file); }

// PROJ, which GDAL asks about coordinate systems, opens the files that one names by itself.
PROJ_FILE_API proj_file_api() {
  PROJ_FILE_API disk{};
  disk.version = 1;
  disk.open_cbk = [](PJ_CONTEXT*, const char* path, PROJ_OPEN_ACCESS use, void*) {
    constexpr std::array<const char*, 3> kModes{"rb", "r+b", "w+b"};
    return static_cast<PROJ_FILE_HANDLE*>(open_plain_file(nullptr, path, kModes.at(use)));
  };
  disk.read_cbk = [](PJ_CONTEXT*, PROJ_FILE_HANDLE* file, void* bytes, std::size_t size, void*) {
    return std::fread(bytes, 1, size, as_stream(file));
  };
  disk.write_cbk = [](PJ_CONTEXT*, PROJ_FILE_HANDLE* file, const void* bytes, std::size_t size, void*) {
    return std::fwrite(bytes, 1, size, as_stream(file));
  };
  disk.seek_cbk = [](PJ_CONTEXT*, PROJ_FILE_HANDLE* file, long long to, int from, void*) {
    return fseeko(as_stream(file), to, from) == 0 ? 1 : 0;
  };
  disk.tell_cbk = [](PJ_CONTEXT*, PROJ_FILE_HANDLE* file, void*) {
    return static_cast<unsigned long long>(ftello(as_stream(file)));
  };
  disk.close_cbk = [](PJ_CONTEXT*, PROJ_FILE_HANDLE* file, void*) { std::fclose(as_stream(file)); };
  disk.exists_cbk = [](PJ_CONTEXT*, const char* path, void*) { return access(path, F_OK) == 0 ? 1 : 0; };
  disk.mkdir_cbk = [](PJ_CONTEXT*, const char* path, void*) { return mkdir(path, 0755) == 0 ? 1 : 0; };
  disk.unlink_cbk = [](PJ_CONTEXT*, const char* path, void*) { return unlink(path) == 0 ? 1 : 0; };
  disk.rename_cbk = [](PJ_CONTEXT*, const char* from, const char* to, void*) {
    return std::rename(from, to) == 0 ? 1 : 0;
  };
  return disk;
}

// GDAL hides the context that it makes for each thread. A new one inherits a finder of files, though not a disk, and
// the first thing that it does is to look for proj.ini.
const char* install_proj_file_api(PJ_CONTEXT* context, const char* /*name*/, void* /*unused*/) {
  static const PROJ_FILE_API disk = proj_file_api();
  proj_context_set_fileapi(context, &disk, nullptr);
  return nullptr;
}

}  // namespace

// It can still write, because a program that links Hadley may share this GDAL.
void install_gdal_file_system() {
  VSIFilesystemPluginCallbacksStruct* disk = VSIAllocFilesystemPluginCallbacksStruct();
  disk->open = open_plain_file;
  disk->read_dir = list_folder;
  disk->stat = [](void*, const char* path, VSIStatBufL* status, int) { return stat64(path, status); };
  disk->unlink = [](void*, const char* path) { return unlink(path); };
  disk->rename = [](void*, const char* from, const char* to) { return std::rename(from, to); };
  disk->mkdir = [](void*, const char* path, long mode) { return mkdir(path, static_cast<mode_t>(mode)); };
  disk->rmdir = [](void*, const char* path) { return rmdir(path); };
  disk->tell = [](void* file) { return static_cast<vsi_l_offset>(ftello(as_stream(file))); };
  disk->seek = [](void* file, vsi_l_offset to, int from) {
    return fseeko(as_stream(file), static_cast<off_t>(to), from);
  };
  disk->read = [](void* file, void* bytes, std::size_t size, std::size_t count) {
    return std::fread(bytes, size, count, as_stream(file));
  };
  disk->write = [](void* file, const void* bytes, std::size_t size, std::size_t count) {
    return std::fwrite(bytes, size, count, as_stream(file));
  };
  disk->eof = [](void* file) { return std::feof(as_stream(file)); };
  disk->flush = [](void* file) { return std::fflush(as_stream(file)); };
  disk->truncate = [](void* file, vsi_l_offset size) {
    return std::fflush(as_stream(file)) != 0 ? -1 : ftruncate(fileno(as_stream(file)), static_cast<off_t>(size));
  };
  disk->close = [](void* file) { return std::fclose(as_stream(file)); };
  VSIInstallPluginHandler("", disk);  // for every path without a /vsi prefix
  VSIFreeFilesystemPluginCallbacksStruct(disk);
  proj_context_set_file_finder(nullptr, install_proj_file_api, nullptr);
}

std::string take_disk_refusal() { return std::exchange(disk_refusal, {}); }

}  // namespace hadley::terrain_io
