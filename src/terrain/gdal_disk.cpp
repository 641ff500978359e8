#include "terrain/gdal_disk.hpp"

#include <cerrno>
#include <cstdio>
#include <utility>

#include <cpl_string.h>
#include <cpl_vsi.h>
#include <dirent.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.hpp"

namespace hadley::terrain {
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

void* open_plain_file(void* /*unused*/, const char* path, const char* mode) {
  std::string reason = reason_not_to_open(path);
  if (reason.empty()) return std::fopen(path, mode);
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

}  // namespace

// It can still write, because a Python program may share this GDAL.
void guard_gdals_disk() {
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
}

std::string take_disk_refusal() { return std::exchange(disk_refusal, {}); }

}  // namespace hadley::terrain
