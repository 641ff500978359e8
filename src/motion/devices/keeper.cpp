#include "devices/keeper.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/open_files.hpp"
#include "realtime/clock.hpp"

namespace hadley::devices {
namespace {

constexpr double kKeeperTries_s = 3;
constexpr double kLongestSettle_s = 1000;

// An empty file whose modification time is the last contact, for the next Hadley that connects.
std::filesystem::path mark_path(const Address& address, bool held) {
  std::error_code ignored;
  return std::filesystem::temp_directory_path(ignored) /
         ((held ? "hadley-held-" : "hadley-unsettled-") + core::to_hex(core::Hash().add(address.text()).digest()));
}

void mark(const Address& address, const Device::Handover& handover) {
  for (const bool held : {false, true}) unlink(mark_path(address, held).c_str());
  if (!handover.unsettled && !handover.held) return;
  const std::filesystem::path path = mark_path(address, handover.held);
  close(open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
  const std::chrono::duration<double> age(std::min(realtime::steady_time_s() - handover.contact_s, kLongestSettle_s));
  std::error_code ignored;
  using FileTime = std::filesystem::file_time_type;
  last_write_time(path, FileTime::clock::now() - std::chrono::floor<FileTime::duration>(age), ignored);
}

// Returns the device's state at rest, or none if it could not be brought there.
std::optional<Device::Handover> bring_to_rest(const rig::Rig& rig, const Address& address,
                                              const Device::Handover& handover) {
  const double give_up_s = realtime::steady_time_s() + kKeeperTries_s;
  const auto pause = [] { std::this_thread::sleep_for(std::chrono::duration<double>(messages::kTick_s)); };
  std::optional<Device> device;
  // The system may not have freed the line yet.
  for (; !device; pause()) {
    try {
      device.emplace(rig, address);
    } catch (const core::InputError&) {
      if (realtime::steady_time_s() > give_up_s) return std::nullopt;
    }
  }
  device->take_over(handover);
  for (bool reached = false;; pause()) {
    device->step({}, false, realtime::steady_time_s());
    if (!device->handover().under_way && (reached || realtime::steady_time_s() > give_up_s))
      return reached && device->at_rest() ? std::optional(device->handover()) : std::nullopt;
    reached = device->handover().under_way;
  }
}

}  // namespace

// Two copies, since the writer may die at any instruction.
struct Keeper::Shared {
  std::array<Device::Handover, 2> handovers;
  std::atomic<int> whole = 0;
  std::atomic<bool> used = false;
};

Keeper::Keeper(const rig::Rig& rig, const Address& address) {
  void* memory = mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  std::array<int, 2> ends{};
  if (memory != MAP_FAILED && pipe2(ends.data(), O_CLOEXEC) == 0) {
    shared_ = new (memory) Shared;
    process_ = fork();
  }
  if (process_ < 0)
    throw core::RunError("cannot start the process that parks the rig after a crash: {}", std::strerror(errno));
  if (process_ == 0) keep(rig, address, ends[0]);
  close(ends[0]);
  lifeline_ = ends[1];
}

Keeper::~Keeper() {
  close(lifeline_);
  waitpid(process_, nullptr, 0);
  munmap(shared_, sizeof(Shared));
}

void Keeper::note(const Device::Handover& handover) noexcept {
  const int next = 1 - shared_->whole;
  shared_->handovers[next] = handover;
  shared_->whole = next;
  shared_->used = true;
}

std::optional<Device::Handover> Keeper::last_handover(const Address& address) {
  for (const bool held : {false, true}) {
    std::error_code absent;
    const auto marked = last_write_time(mark_path(address, held), absent);
    if (absent) continue;
    const double age_s = std::max(0.0, std::chrono::duration<double>(decltype(marked)::clock::now() - marked).count());
    return Device::Handover{.unsettled = !held, .held = held, .contact_s = realtime::steady_time_s() - age_s};
  }
  return std::nullopt;
}

void Keeper::keep(const rig::Rig& rig, const Address& address, int lifeline) const noexcept try {
  // Out of reach of whatever ends its parent, and holding none of its ports or files.
  setsid();
  prctl(PR_SET_NAME, "hadley-keeper");
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) std::signal(signal, SIG_IGN);
  dup2(lifeline, STDIN_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  for (const int file : core::other_open_files()) close(file);
  for (char byte = 0; read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR;) {
  }

  const Device::Handover& handover = shared_->handovers[shared_->whole];
  if (shared_->used) mark(address, handover);
  if (!handover.under_way) _exit(0);
  const std::optional<Device::Handover> rested = bring_to_rest(rig, address, handover);
  if (rested) mark(address, *rested);
  std::string news = rested ? "hadley ended abruptly; the rig has been brought to rest"
                            : "hadley ended abruptly, and the rig could not be brought to rest";
  news += rested && rested->held ? ". Keep clear: it will now rise to standby by itself\n" : "\n";
  _exit(write(STDERR_FILENO, news.data(), news.size()) < 0 ? 1 : 0);
} catch (...) {
  _exit(1);
}

}  // namespace hadley::devices
