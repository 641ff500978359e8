#include "realtime/health.hpp"

#include <algorithm>
#include <fstream>
#include <memory>

#include <fmt/format.h>
#include <sched.h>
#include <unistd.h>

#include "core/log.hpp"
#include "core/progress.hpp"
#include "messages/rates.hpp"
#include "realtime/clock.hpp"
#include "realtime/thread_pool.hpp"

namespace hadley::realtime {
namespace {

// Later than this, a tick of usual length is near to missing its turn.
constexpr double kWorrisomeLateness_us = 500;

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, bool (*wanted)(const std::string&)) {
  std::vector<std::filesystem::path> found;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (wanted(entry.path().filename())) found.push_back(entry.path());
  }
  std::ranges::sort(found);
  return found;
}

void judge_access(const std::string& subject, const std::vector<std::filesystem::path>& devices, std::string_view group,
                  std::string_view loss, std::vector<Finding>& findings) {
  if (devices.empty()) findings.push_back({subject, "none is plugged in"});
  for (const std::filesystem::path& device : devices) {
    if (access(device.c_str(), R_OK | W_OK) == 0) {
      findings.push_back({subject, device.string()});
    } else {
      findings.push_back({subject, fmt::format("{} cannot be written, so {}", device.string(), loss),
                          fmt::format("run `sudo adduser $USER {}`, and log in again", group)});
    }
  }
}

}  // namespace

Jitter measure_jitter(double duration_s) {
  Jitter jitter;
  const auto lateness = std::make_unique<TickTimes>();
  core::Progress progress("Timing the loop", duration_s);
  const std::future<void> timing = std::async(std::launch::async, [&] {
    prepare_thread("hadley-doctor", Urgency::kRig);
    jitter.real_time = sched_getscheduler(0) == SCHED_FIFO;
    Pacer pacer;
    for (messages::Tick tick = messages::tick_at(duration_s); tick > 0; --tick) {
      pacer.wait();
      lateness->add(pacer.lateness_ns());
      progress.advance(messages::kTick_s);
    }
    jitter.overruns = pacer.overruns();
  });
  progress.await(timing);
  jitter.lateness = lateness->summary();
  return jitter;
}

std::vector<Finding> judge_timing(const Jitter& jitter) {
  Finding priority{"real-time priority", "granted"};
  if (!jitter.real_time) {
    priority.state = "refused, so other programs can delay the tick";
    priority.cure = "put the line `YOUR_NAME - rtprio 20` in /etc/security/limits.d/hadley.conf, and log in again";
  }
  Finding timer{"timer", fmt::format("99 % of wake-ups are within {:.0f} us", jitter.lateness.p99_us)};
  if (jitter.lateness.p99_us > kWorrisomeLateness_us) {
    timer.cure = "close busy programs, and run a rig from real hardware, not from a virtual machine";
  }
  return {priority, timer};
}

std::vector<Finding> inspect_computer(const std::filesystem::path& root) {
  std::vector<Finding> findings;
  const int cores = usable_cores();
  findings.push_back({"cores", std::to_string(cores), cores < 2 ? "give it two: the tick needs one to itself" : ""});

  std::string governor;
  if (std::ifstream(root / "sys/devices/system/cpu/cpu0/cpufreq/scaling_governor") >> governor) {
    findings.push_back(
        {"processor governor", governor,
         governor == "performance" ? "" : "for a rig, run `sudo cpupower frequency-set -g performance`"});
  }
  const auto is_joystick = [](const std::string& name) { return name.ends_with("-event-joystick"); };
  judge_access("joystick", files_in(root / "dev/input/by-id", is_joystick), "input", "it gives no force", findings);
  const auto is_serial = [](const std::string& name) {
    return name.starts_with("ttyUSB") || name.starts_with("ttyACM");
  };
  judge_access("serial port", files_in(root / "dev", is_serial), "dialout", "a rig on it cannot be moved", findings);
  return findings;
}

void warn_of_overruns(std::int64_t overruns, double sim_s, double longest_us) {
  // Fewer than the first are usual while a run starts. A stall as long as the last parks a rig.
  constexpr double kUsualOverruns = 100, kMostShare = 0.05, kLongestStall_us = 200'000;
  const double ticks = std::max(sim_s / messages::kTick_s, 1.0), late = static_cast<double>(overruns);
  if (late <= std::max(kUsualOverruns, kMostShare * ticks) && longest_us < kLongestStall_us) return;
  core::warn(fmt::format(
      "the computer overran badly: {:.1f} % of the ticks were late, by up to {:.0f} ms, so picture and motion were not "
      "smooth; close busy programs, and see `hadley doctor`",
      std::min(100 * late / ticks, 100.0), longest_us / 1000));
}

}  // namespace hadley::realtime
