#include <memory>

#include "cli/browser.hpp"
#include "cli/device_option.hpp"
#include "cli/run_folder.hpp"
#include "cli/scenario_options.hpp"
#include "core/log.hpp"
#include "recording/encoder.hpp"
#include "server/host_controls.hpp"
#include "server/server.hpp"

namespace hadley::cli {
namespace {

struct DriveOptions {
  ScenarioOptions scenario;
  DeviceOptions device;
  std::string out;
  int port = 8765;
  bool no_browser = false;
};

Json drive_scenario(const DriveOptions& options) {
  const scenario::Setup setup = scenario::set_up(options.scenario.load());
  server::Server server(options.port, setup.info, recording::Encoder(setup.info).topics(), *setup.plan.terrain);
  server::HostControls controls(server, setup);
  const auto announce = [&] {
    core::inform("Cockpit: " + server.url() + " (Ctrl-C ends the drive)");
    if (!options.no_browser) open_browser(server.url());
  };
  return run_with_device(options.device,
                         options.out.empty() ? new_run_folder(setup.info.title) : std::filesystem::path(options.out),
                         setup,
                         {.paced = true,
                          .played = options.scenario.recording(),
                          .link = &server,
                          .on_start = announce,
                          .on_frame = [&](const messages::Frame& frame, const auto&) { controls.follow(frame); }});
}

void add_drive(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("drive", "Drive a scenario in real time, from a browser cockpit");
  const auto options = std::make_shared<DriveOptions>();
  options->scenario.add_to(command);
  command.add_option("--out", options->out, "Write the recording, summary and report here, not under runs/")
      ->type_name("DIR");
  command.add_option("--port", options->port, "Of the cockpit, on loopback; 0 for any free one")
      ->capture_default_str()
      ->check(within(0, 65'535));
  command.add_flag("--no-browser", options->no_browser, "Only print the cockpit's address");
  options->device.add_to(command);
  on_run(command, [options] { return drive_scenario(*options); });
}

const Subcommand kDrive(add_drive);

}  // namespace
}  // namespace hadley::cli
