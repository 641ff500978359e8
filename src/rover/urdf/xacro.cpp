#include <array>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "urdf/xml.hpp"

namespace hadley::urdf {
namespace {

// The user will paste this into a shell, and the name may be a stranger's.
std::string shell_word(const std::filesystem::path& path) {
  return "'" + core::replaced(path.string(), "'", R"('\'')") + "'";
}

std::string read_up_to(int stream, std::size_t bytes) {
  std::string text;
  std::array<char, 4096> block{};
  while (text.size() < bytes) {
    const ssize_t count = read(stream, block.data(), block.size());
    if (count <= 0) break;
    text.append(block.data(), count);
  }
  return text;
}

}  // namespace

std::string expand_xacro(const std::filesystem::path& path, const ModelAccess& access) {
  core::require_file(path);
  std::string file = std::filesystem::absolute(path);
  const auto refusal = [&](std::string_view cause) {
    const std::filesystem::path urdf = std::filesystem::path(file).replace_extension().replace_extension(".urdf");
    return core::InputError("{}: {}, and use the URDF that this makes: xacro {} -o {}", path.string(), cause,
                            shell_word(file), shell_word(urdf));
  };
  std::error_code ignored;
  // By name too, or a link called a.urdf would vouch for it.
  if (path.filename() != access.trusted_xacro.filename() ||
      !std::filesystem::equivalent(path, access.trusted_xacro, ignored)) {
    throw refusal("xacro can run code, so only a file named on the command line is expanded; check this one");
  }

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw core::RunError("there is no pipe to be had for xacro");
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
  std::string program = "xacro";
  const std::array<char*, 3> arguments{program.data(), file.data(), nullptr};
  pid_t child = 0;
  const bool started = posix_spawnp(&child, program.c_str(), &streams, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&streams);
  close(ends[1]);
  std::string text = read_up_to(ends[0], kMaxDescriptionBytes + 1);
  close(ends[0]);
  if (!started) throw refusal("there is no xacro on the PATH; install it or source your ROS setup");

  int status = 0;
  waitpid(child, &status, 0);
  if (text.size() > kMaxDescriptionBytes)
    throw core::InputError("{}: it expands to over {} MiB", path.string(), kMaxDescriptionBytes >> 20U);
  if (status != 0) throw refusal("xacro failed; give it what it asks for");
  return text;
}

}  // namespace hadley::urdf
