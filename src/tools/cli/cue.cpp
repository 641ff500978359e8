#include "cli/cueing_options.hpp"
#include "cli/device_option.hpp"
#include "cli/interrupts.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/log.hpp"
#include "cueing/live.hpp"
#include "report/cue_report.hpp"

namespace hadley::cli {
namespace {

// --live [--listen [HOST:]PORT] [--gravity-m-s2 G] [--duration-s T] [--device ADDRESS [--engage]]
struct LiveOptions {
  bool live = false;
  std::string listen = "4123";
  double gravity_m_s2 = core::kEarthGravity_m_s2;
  double duration_s = INFINITY;
  DeviceOptions device;

  // Returns the --live flag.
  CLI::Option* add_to(CLI::App& command);
};

CLI::Option* LiveOptions::add_to(CLI::App& command) {
  CLI::Option* flag =
      command.add_flag("--live", live, "Take the ride from another program's OutSim packets, not a trace");
  add_value(command, "--listen [HOST:]PORT", listen,
            "For those packets; on loopback unless a host is given, and 0 for any free port")
      ->capture_default_str()
      ->needs(flag);
  add_number(command, "--gravity-m-s2", gravity_m_s2, 0, 30, "In that program's world")->needs(flag);
  command.add_option("--duration-s", duration_s, "End after this long, not at Ctrl-C")
      ->check(within(0, 1e6))
      ->needs(flag);
  device.add_to(command)->needs(flag);
  return flag;
}

// Until Ctrl-C. `table`, unless empty, receives the rig's motion.
Json cue_live(const LiveOptions& options, const CueingOptions& cueing, const std::filesystem::path& table) {
  CueingOptions named = cueing;
  require_named_rig(RigOption{cueing.rig}.apply(named.overrides), options.device.address);
  const cueing::SettingsFile loaded = (options.device.address.empty() ? cueing : named).load();
  const rig::Rig rig = rig::load(loaded.rig);
  core::will_write({table});
  devices::Endpoint endpoint = devices::Endpoint::parse(options.listen, {.port = std::stoi(LiveOptions().listen)});
  devices::UdpSocket source(endpoint, devices::UdpSocket::Role::kListen);
  endpoint.port = source.local_port();
  devices::outsim::Receiver receiver(source, options.gravity_m_s2);
  cueing::LiveCueOptions live{.duration_s = options.duration_s, .stop = &catch_interrupts()};
  live.on_receiving = [](bool receiving) {
    core::inform(receiving ? "Receiving OutSim" : "No OutSim packets; the rig goes to rest");
  };
  std::optional<AttendedDevice> device;
  if (!options.device.address.empty()) {
    device.emplace(options.device, rig, loaded.rig);
    live.output = &device->hardware();
    live.terminal = &*device;
  }

  cueing::LiveCueSummary summary;
  report::write_motion_table(table, rig, [&](const report::MotionRow& add_row) {
    core::inform(fmt::format("Listening for OutSim on {} (Ctrl-C ends)", endpoint.text()));
    if (!endpoint.is_loopback()) core::warn("any computer that can reach this port can move the rig");
    messages::Tick tick = 0;
    live.observer = [&](const messages::RigState& state) {
      if (tick % messages::kTicksPerFrame == 0) add_row(messages::time_at(tick), state);
      ++tick;
    };
    summary = cueing::cue_live([&](double now_s) { return receiver.poll(now_s); },
                               device ? device->hardware().rig() : rig, loaded.motion, live);
  });
  if (receiver.accepted == 0 && receiver.ignored > 0) {
    core::warn("no packet was OutSim's, of 64 or 68 bytes; have the other program send the plain kind");
  }

  Json result{{"packets", receiver.accepted},
              {"ignored_packets", receiver.ignored},
              {"error", or_null(summary.score.error)},
              {"fidelity", or_null(summary.score.fidelity)},
              {"max_leg_use", summary.max_leg_use}};
  if (device) result["device"] = device->finish();
  return result;
}

struct CueOptions {
  CueingOptions cueing;
  LiveOptions live;
  TraceOption trace;
  std::filesystem::path out, report;
};

Json cue_trace(const CueOptions& options) {
  if (options.trace.path.empty()) throw core::InputError("name a trace, or give --live; see --help");
  const auto [rig_name, settings] = options.cueing.load();
  const rig::Rig rig = rig::load(rig_name);
  const cueing::Trace trace = options.trace.load();
  core::will_write({options.out, options.report});
  const auto [trial, lagged] =
      report::write_cues(trace, rig, settings, {options.trace.path.filename(), options.out, options.report});
  Json result{{"algorithm", cueing::name_of(settings.algorithm)},
              {"error", or_null(trial.score.error)},
              {"fidelity", or_null(trial.score.fidelity)},
              {"heave_error", or_null(trial.score.heave_error)},
              {"rate_error", or_null(trial.score.rate_error)},
              {"error_after_lag", or_null(lagged.error)},
              {"false_tilt", trial.score.false_tilt},
              {"max_leg_use", trial.max_leg_use},
              {"limited_share", trial.limited_share}};
  if (trial.plan_us_p99) result["plan_us_p99"] = *trial.plan_us_p99;
  return result;
}

void add_cue(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("cue", "Play a trace of a ride through cueing and the guard");
  static CueOptions options;
  options.trace.add_to(command);
  options.cueing.add_to(command);
  add_value(command, "--out FILE", options.out, "Write the rig's motion to this CSV file")->check(writes({".csv"}));
  add_value(command, "--report FILE", options.report, "Write felt against true motion to this HTML file")
      ->check(writes({".html"}));
  options.live.add_to(command)->excludes("trace", "--report", "--preview-s");
  on_run(command,
         [] { return options.live.live ? cue_live(options.live, options.cueing, options.out) : cue_trace(options); });
}

const Subcommand kCue(add_cue);

}  // namespace
}  // namespace hadley::cli
