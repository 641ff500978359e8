#include "cli/browser.hpp"

#include <array>
#include <cstdlib>
#include <thread>
#include <vector>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/open_files.hpp"

namespace hadley::cli {
namespace {

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

// Under WSL, the browser is one of Windows's.
std::vector<std::string> openers() {
  if (is_set("WSL_DISTRO_NAME")) return {"wslview", "explorer.exe"};
  if (is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")) return {"xdg-open", "sensible-browser", "x-www-browser"};
  return {};
}

}  // namespace

void open_browser(const std::string& url) {
  // In a session of its own, with none of our files, so that it outlives Ctrl-C and does not keep the port.
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  for (const int stream : {0, 1, 2}) posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_RDWR, 0);
  for (const int file : core::other_open_files()) posix_spawn_file_actions_addclose(&files, file);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);

  for (std::string opener : openers()) {
    std::string address = url;
    const std::array<char*, 3> arguments{opener.data(), address.data(), nullptr};
    pid_t child = 0;
    if (posix_spawnp(&child, opener.c_str(), &files, &attributes, arguments.data(), environ) != 0) continue;
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
    break;
  }
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
}

}  // namespace hadley::cli
