#include "ros/capture.hpp"

#include <memory>
#include <thread>

#include "capture/use.hpp"
#include "cli/browser.hpp"
#include "cli/drives.hpp"
#include "cli/interrupts.hpp"
#include "cli/rig_option.hpp"
#include "cli/run_folder.hpp"
#include "core/log.hpp"
#include "server/server.hpp"
#include "session/capture_run.hpp"
#include "trials/trials.hpp"

namespace hadley::cli {
namespace {

struct CaptureCommand {
  std::filesystem::path file, out;
  std::optional<int> case_number;
  std::optional<double> scale;
  std::vector<std::string> overrides;
  RigOption rig;
  capture::BenchAddresses addresses;
  bool cockpit = false, no_browser = false, realtime = false, loopback = false, sweep = false;
  int port = 8765;
};

capture::Settings capture_settings(const CaptureCommand& command) {
  core::Document document =
      command.file.empty() ? core::Document::parse("", "capture") : core::Document::load(command.file);
  if (command.case_number) document.set(fmt::format("case={}", *command.case_number));
  if (command.scale) document.set(fmt::format("scale={}", *command.scale));
  std::vector<std::string> overrides = command.overrides;
  const bool rig_named = command.rig.apply(overrides, "table.rig");
  for (const std::string& assignment : overrides) document.set(assignment);
  // A real table is a Moog base, so its published limits are a safe default.
  if (!command.addresses.table.empty() && !document.has("table.rig")) {
    document.set("table.rig=moog");
  } else {
    require_named_rig(rig_named, command.addresses.table);
  }
  const capture::Use use{command.cockpit, command.loopback, !command.addresses.table.empty(), command.sweep};
  return capture::read_settings(document, use, command.overrides);
}

void await_open_snare() {
  std::atomic<bool>& interrupted = catch_interrupts();
  interrupted = false;
  core::inform("The table is holding. Once the snare is open and all is clear, press Ctrl-C to park it.");
  while (!interrupted) std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

Json capture_htv(const CaptureCommand& command) {
  const capture::Settings settings = capture_settings(command);
  if (command.sweep) return trials::sweep_captures(settings, command.out);

  // A real table is never set moving again from a page.
  if (command.cockpit && command.addresses.table.empty()) {
    auto first = std::make_unique<server::Lobby::Next>();
    first->activity = server::Activity::kCapture;
    first->capture = settings;
    first->loopback = command.loopback;
    return run_drives({.out = command.out, .port = command.port, .no_browser = command.no_browser}, std::move(first));
  }

  session::CaptureOptions options;
  options.loopback = command.loopback;
  if (!command.addresses.table.empty()) {
    options.devices = command.addresses;
    options.await_release = await_open_snare;
  }
  options.session.paced = command.realtime || options.devices;

  std::optional<server::Server> server;
  if (command.cockpit) {
    const messages::RunInfo info = publish::describe_capture(settings);
    options.session.links = {&server.emplace(command.port, info, ros::CaptureEncoder::topics(), nullptr)};
    options.session.on_start = [&] {
      core::inform("Cockpit: " + server->url() + " (the capture starts when it opens; Ctrl-C ends it)");
      if (!command.no_browser) open_browser(server->url());
    };
  }
  return capture_into(command.out.empty() && command.cockpit ? new_run_folder("capture") : command.out, settings,
                      options);
}

void add_capture(CLI::App& program) {
  CLI::App& app = *program.add_subcommand("capture", "Capture the HTV with the station's arm");
  const auto command = std::make_shared<CaptureCommand>();
  app.add_option("settings", command->file, "A TOML file of the keys in docs/keys.md");
  app.add_option("--case", command->case_number, "The row of the paper's Table 2 (default 2)")
      ->check(within(1, capture::kCases));
  app.add_option("--scale", command->scale, "Of lengths: 1 is the real size (default 0.5, the paper's)")
      ->check(within(0.05, 4));
  add_overrides(app, command->overrides, "Override a key, as in --set loop.delay_ms=24");
  app.add_option("--out", command->out, "Write the recording, summary and report here")->type_name("DIR");
  CLI::Option* realtime = app.add_flag("--realtime", command->realtime, "Keep to the wall clock");
  CLI::Option* cockpit = app.add_flag("--cockpit", command->cockpit, "Fly the arm from a browser, or watch a --case");
  add_port(app, command->port, "Of the cockpit, on loopback")->needs(cockpit);
  app.add_flag("--no-browser", command->no_browser, "Only print the cockpit's address")->needs(cockpit);
  CLI::Option* table =
      app.add_option("--device", command->addresses.table, "The motion table")->type_name("moog:HOST:PORT");
  command->rig.add_to(app, "The table: a built-in rig or a TOML file; with --device, moog by default");
  CLI::Option* sensor = app.add_option("--sensor", command->addresses.sensor, "The ATI Net F/T under the fixture")
                            ->type_name("HOST[:PORT]");
  const CLI::Validator given([](const std::string& text) { return text.empty() ? "needs an address" : ""; }, "");
  table->needs(sensor)->check(given);
  sensor->needs(table)->check(given);
  CLI::Option* loopback =
      app.add_flag("--loopback", command->loopback, "Use a software table and sensor, through their real protocols")
          ->excludes(table);
  app.add_flag("--sweep", command->sweep, "Find the speeds and offsets at which capture fails")
      ->excludes(realtime, cockpit, table, loopback);
  on_run(app, [command] { return capture_htv(*command); });
}

const Subcommand kCapture(add_capture);

}  // namespace
}  // namespace hadley::cli
