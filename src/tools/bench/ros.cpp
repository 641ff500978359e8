#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <new>
#include <optional>
#include <thread>
#include <vector>

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/bench.hpp"
#include "core/error.hpp"
#include "core/scratch.hpp"
#include "dds/node.hpp"
#include "dds/probe.hpp"
#include "ros/cdr.hpp"
#include "ros/msg.hpp"
#include "ros/topics.hpp"
#include "session/session.hpp"

namespace hadley::bench {
namespace {

// The probe asks for the script's speed, and tells the tick at which it does so by a tiny excess.
constexpr double kProbeSpeed_m_s = 1, kExcessPerTick_m_s = 1e-9;
constexpr std::chrono::seconds kTimeToSubscribe{30};

// A ROS stack in a process of its own, which can be stalled. It starts out so.
class Probe {
 public:
  Probe(int domain, const messages::RunInfo& info)
      : ticks(*new(mmap(nullptr, sizeof ticks, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0))
                  std::atomic<messages::Tick>()),
        process_(fork()) {
    if (process_ < 0) throw core::RunError("the benchmark could not start its subscriber");
    if (process_ > 0) {
      waitpid(process_, nullptr, WUNTRACED);
      return;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    raise(SIGSTOP);
    try {
      dds::run_probe(domain, info, [this]() -> std::optional<ros::msg::Twist> {
        const auto now = static_cast<double>(ticks);
        if (now == 0) return std::nullopt;
        return ros::msg::Twist{{kProbeSpeed_m_s + now * kExcessPerTick_m_s, 0, 0}};
      });
    } catch (const std::exception&) {
      std::_Exit(EXIT_FAILURE);
    }
  }
  ~Probe() {
    kill(process_, SIGKILL);
    waitpid(process_, nullptr, 0);
    munmap(&ticks, sizeof ticks);
  }

  void stall(bool stalled) const { kill(process_, stalled ? SIGSTOP : SIGCONT); }

  std::atomic<messages::Tick>& ticks;  // that the run has begun, or 0 for no commands; both processes see it

 private:
  const pid_t process_;
};

// In ticks, until the step that obeys a twist.
struct Delays {
  std::vector<messages::Tick> from_sending, from_arrival;
};

// Stands between the run and the node, if there is one, to count the ticks and time the probe's twists.
class TimedLink final : public session::Link {
 public:
  TimedLink(session::Link* node, std::atomic<messages::Tick>& ticks) : node_(node), ticks_(ticks) {}

  void open(CommandSink sink) override {
    if (node_ == nullptr) return;
    node_->open([this, sink](const messages::Command& command) {
      arrived_.push_back(ticks_);
      sink(command);
    });
  }
  void close() override {
    if (node_ != nullptr) node_->close();
  }
  bool watched() const noexcept override {
    ++ticks_;
    return true;
  }
  bool maps_for_itself() const noexcept override { return true; }
  bool wants(int topic) const noexcept override { return node_ != nullptr && node_->wants(topic); }
  void publish(const mcap::Message& message) override {
    if (node_ != nullptr) node_->publish(message);
    ros::msg::Command command;
    if (message.topic != ros::index_of({ros::Stream::kCommand}) || !ros::cdr::decode(message.payload, command)) return;
    if (command.name != cmd::CmdVel::kSpec.name) return;
    obeyed_.push_back({std::llround((command.values.at(0) - kProbeSpeed_m_s) / kExcessPerTick_m_s), command.tick + 1});
  }

  // After the run.
  void add_to(Delays& delays) const {
    for (std::size_t i = 0; i < obeyed_.size(); ++i) {
      const auto [sent, obeyed] = obeyed_[i];
      delays.from_sending.push_back(obeyed - sent);
      delays.from_arrival.push_back(obeyed - arrived_.at(i));
    }
  }

 private:
  session::Link* const node_;
  std::atomic<messages::Tick>& ticks_;
  std::vector<messages::Tick> arrived_;
  std::vector<std::array<messages::Tick, 2>> obeyed_;
};

enum class Load { kAlone, kSubscribed, kStalled, kCommanded };

engine::Summary run_under(Load load, const scenario::Setup& setup, int domain, const Probe& probe, Delays& delays) {
  const core::Scratch scratch;
  const auto node = load == Load::kAlone ? nullptr : dds::make_node(setup, {.domain = domain});
  std::atomic<messages::Tick> unshared_ticks;
  TimedLink link(node.get(), load == Load::kCommanded ? probe.ticks : unshared_ticks);
  session::Options options{.paced = true, .recording = scratch.folder() / "run.mcap", .links = {&link}};
  options.on_start = [&] {
    probe.stall(!node);
    const auto deadline = std::chrono::steady_clock::now() + kTimeToSubscribe;
    while (node && !node->wants(ros::index_of({ros::Stream::kGroundTruth}))) {
      if (std::chrono::steady_clock::now() > deadline) throw core::RunError("the benchmark's subscriber found no node");
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    // For it to find the node in turn.
    std::this_thread::sleep_for(std::chrono::milliseconds(node ? 1200 : 0));
    probe.stall(!node || load == Load::kStalled);
  };
  engine::Summary summary = session::run(setup, options);
  link.add_to(delays);
  return summary;
}

Json delay_row(const char* from, std::vector<messages::Tick> delays) {
  if (delays.empty()) throw core::RunError("no command of the benchmark's subscriber arrived");
  std::ranges::sort(delays);
  return {{"from", from},
          {"commands", delays.size()},
          {"p50_ticks", delays[delays.size() / 2]},
          {"p99_ticks", delays[delays.size() * 99 / 100]},
          {"max_ticks", delays.back()}};
}

}  // namespace

Json time_ros(int rounds) {
  const scenario::Setup setup = scenario::set_up(scenario::load(
      "mare", {"duration_s=4", fmt::format("driver.script=[[0, {}, 0]]", kProbeSpeed_m_s), "motion.algorithm=washout",
               "lidar.enabled=true", "stereo.enabled=true", R"(record.skip=["/points", "/scan", "/stereo"])"}));
  // Not the user's own, where a robot may be listening to /cmd_vel.
  const int domain = 215 + getpid() % 16;
  const Probe probe(domain, setup.info);
  const core::WarningScope of_overruns;
  Delays delays;
  std::array<std::vector<engine::Summary>, 3> runs;
  for (int round = 0; round < rounds; ++round) {
    for (const Load load : {Load::kAlone, Load::kSubscribed, Load::kStalled}) {
      runs.at(static_cast<std::size_t>(load)).push_back(run_under(load, setup, domain, probe, delays));
    }
  }
  run_under(Load::kCommanded, setup, domain, probe, delays);
  Json figures;
  constexpr std::array kLoads{"no node", "all topics subscribed", "that subscriber stalled"};
  for (std::size_t load = 0; load < runs.size(); ++load) {
    std::ranges::sort(runs[load], {}, [](const engine::Summary& run) { return run.tick.mean_us; });
    const engine::Summary& run = runs[load][rounds / 2];
    figures["ros_ticks"].push_back({{"load", kLoads[load]},
                                    {"mean_us", run.tick.mean_us},
                                    {"p50_us", run.tick.p50_us},
                                    {"p99_us", run.tick.p99_us},
                                    {"mean_to_alone", run.tick.mean_us / runs.front()[rounds / 2].tick.mean_us}});
  }
  figures["ros_commands"] = {delay_row("arrival", delays.from_arrival), delay_row("sending", delays.from_sending)};
  return figures;
}

}  // namespace hadley::bench
