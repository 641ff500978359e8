#include "cli/drives.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "cli/browser.hpp"
#include "cli/interrupts.hpp"
#include "cli/run_folder.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "ros/capture.hpp"
#include "ros/encoder.hpp"
#include "scoring/attempt.hpp"
#include "scoring/trial.hpp"
#include "server/drive_services.hpp"
#include "server/host_controls.hpp"

namespace hadley::cli {
namespace {

using server::Activity;
using Next = server::Lobby::Next;

constexpr std::chrono::milliseconds kIdlePoll{50};

void end_activity() { catch_interrupts() = true; }

// A full disk must not end the drive, nor cost its summary.
void warn_unless_listed(const std::function<void()>& write) {
  try {
    write();
  } catch (const std::exception& error) {
    core::warn(fmt::format("the drive is not listed with its trainee and score: {}", error.what()));
  }
}

class Drives {
 public:
  explicit Drives(CockpitOptions options)
      : options_(std::move(options)),
        trial_(options_.out.empty() ? std::nullopt : scoring::Trial::read(options_.out)),
        listener_(std::make_shared<server::Listener>(options_.port, options_.network, server::Apps(options_.origins))),
        lobby_({options_.access, options_.device.address.empty() ? std::nullopt : std::optional(options_.device_keys),
                drives_folder(), options_.lessons, end_activity}) {}

  Json run(std::unique_ptr<Next> first) {
    attended_ = first == nullptr;
    if (first) {
      // Its errors are the command's own.
      perform(*first, options_.out.empty() ? folder_for(*first) : options_.out);
      if (trial_) ask_questions();
    }
    // A rig that was left away from rest needs someone to look at it.
    while (!trial_ && summary_.value("/device/parked"_json_pointer, true)) {
      std::unique_ptr<Next> next = lobby_.take_next();
      if (!next && attended_) next = wait_for_choice();
      if (!next || next->activity == Activity::kNone || !resume_after_stop()) break;
      try {
        perform(*next, folder_for(*next));
      } catch (const core::InputError& error) {
        if (!attended_) throw;
        core::inform(fmt::format("hadley: {}", error.what()));
        idle_ = {.problem = error.what()};
      }
    }
    return summary_;
  }

 private:
  std::filesystem::path drives_folder() const { return options_.out.empty() ? "runs" : options_.out; }

  std::filesystem::path folder_for(const Next& next) const {
    return new_run_folder(next.activity == Activity::kCapture ? "capture" : next.setup.info.title, drives_folder());
  }

  // The addresses at first, and later only what begins.
  void announce(const std::string& page, const std::string& hint, const std::string& later) {
    if (std::exchange(announced_, true)) return core::inform(later);
    core::inform(fmt::format("{}: {} ({})", page, listener_->url(), hint));
    for (const std::string& host : listener_->network_hosts()) {
      core::inform(fmt::format("Your tablet, which shares control: {}console.html?token={}", listener_->url(host),
                               listener_->tokens()->driver));
      core::inform(fmt::format("Others, who watch: {}?token={}", listener_->url(host), listener_->tokens()->watcher));
    }
    server::print_links(listener_->apps(), listener_->port());
    if (!options_.no_browser) open_browser(listener_->url());
  }

  void perform(const Next& next, const std::filesystem::path& folder) {
    const core::WarningScope scope(next.warnings);
    attended_ = attended_ || next.from_page;
    scoring::Attempt::read(folder);  // refuses someone else's file of that name
    lobby_.remember(next);
    Json summary = next.activity == Activity::kCapture ? capture(next, folder) : drive(next, folder);
    options_.device.engage = false;
    const bool driven = !summary.contains("played");
    const std::filesystem::path shown = driven ? folder : next.played.parent_path();
    idle_ = {.repeatable = next.activity != Activity::kReplay};
    if (attended_ && training::Archive(drives_folder()).holds(shown))
      idle_.last_drive = training::describe_drive(shown);
    keep(std::move(summary), driven);
  }

  // A lost file or a rig's fault still fails the command after later drives, and a replay hides no drive's summary.
  void keep(Json summary, bool driven) {
    const int faults =
        summary_.value("/device/earlier_faults"_json_pointer, 0) + summary_.value("/device/faults"_json_pointer, 0);
    if (summary_.contains("unwritten")) summary.emplace("unwritten", Json(summary_["unwritten"]));
    if (faults > 0) summary["device"]["earlier_faults"] = faults;
    if (driven) summary_ = Json::object();
    summary_.update(summary);
  }

  server::Present present_of(const Next& next) const {
    const scenario::Assessment& assessment = next.setup.scenario.assessment;
    server::Present present{.activity = next.activity,
                            .title = next.setup.info.title,
                            .trainee = next.choice ? next.choice->trainee : "",
                            .briefing = assessment.briefing,
                            .criteria = assessment.criteria(),
                            .in_trial = trial_.has_value(),
                            .repeatable = !trial_ && next.activity != Activity::kReplay};
    // A participant is told what the experiment says, and nothing else.
    if (trial_ && !trial_->instructions.empty()) present.briefing = trial_->instructions;
    if (trial_) present.criteria.clear();
    return present;
  }

  Json drive(const Next& next, const std::filesystem::path& folder) {
    const scenario::Setup& setup = next.setup;
    const server::Present present = present_of(next);
    server::Server server(listener_, setup.info, ros::Encoder(setup.info).topics(), setup.plan.terrain.get());
    server.serve_light(*setup.plan.terrain, *setup.plan.lighting);
    server.set_delay(setup.scenario.world.delay_s);
    // A participant drives what the experiment has chosen. Their result, like a trainee's, must be their own.
    if (!trial_) lobby_.serve(server, folder);
    const bool autopilot = !trial_ && (present.trainee.empty() || !setup.scenario.assessment.has_criteria());
    if (!autopilot) server.withhold_autopilot();
    std::vector<session::Link*> links{&server};
    const auto node = next.played.empty() ? options_.ros.make_node(setup, {.autopilot = autopilot}) : nullptr;
    if (node) links.push_back(node.get());
    const std::function<void()> hold_for_briefing = serve_present(server, present, end_activity);
    server::HostControls controls(server, setup);
    const std::chrono::duration<double> now_s = std::chrono::system_clock::now().time_since_epoch();
    const scoring::Attempt attempt{present.trainee, present.title, now_s.count()};
    const auto on_start = [&] {
      if (next.from_page) hold_for_briefing();
      // At once, so that not even a crash loses the name.
      if (!attempt.trainee.empty()) warn_unless_listed([&] { attempt.write(folder); });
      announce("Cockpit", "Ctrl-C ends the drive", (next.played.empty() ? "Driving " : "Replaying ") + present.title);
      if (node) core::inform(options_.ros.announcement());
    };
    Json summary = run_with_device(device_, options_.device, folder, setup,
                                   {.paced = true,
                                    .played = next.played,
                                    .links = links,
                                    .on_start = on_start,
                                    .on_frame = [&](const messages::Frame& frame) { controls.follow(frame); }});
    attended_ = attended_ || server.attended();
    if (!trial_ && !summary.contains("played") && (attended_ || !attempt.trainee.empty()))
      warn_unless_listed([&] { training::record_result(attempt, folder); });
    return summary;
  }

  Json capture(const Next& next, const std::filesystem::path& folder) {
    const messages::RunInfo info = publish::describe_capture(next.capture);
    server::Server server(listener_, info, ros::CaptureEncoder::topics(), nullptr);
    lobby_.serve(server, folder);
    serve_present(server, {.activity = Activity::kCapture, .title = info.title, .repeatable = true}, end_activity);
    const auto on_start = [this] {
      announce("Cockpit", "the capture starts when it opens; Ctrl-C ends it", "Capturing");
    };
    Json summary =
        capture_into(folder, next.capture, {{.paced = true, .links = {&server}, .on_start = on_start}, next.loopback});
    attended_ = attended_ || server.attended();
    return summary;
  }

  // A server without a drive, until something ends it. `offer` adds its services.
  void idle(const std::function<void(server::Server&)>& offer, const std::function<void()>& on_open,
            const std::function<bool()>& over) {
    server::Server server(listener_, {}, {}, nullptr);
    serve_present(server, idle_, {});
    offer(server);
    server.open([](const messages::Command&) {});
    const std::atomic<bool>& interrupted = catch_interrupts();
    on_open();
    while (!interrupted && !over()) std::this_thread::sleep_for(kIdlePoll);
  }

  std::unique_ptr<Next> wait_for_choice() {
    if (!resume_after_stop()) return nullptr;
    const std::string waiting = "Waiting for the next drive: " + listener_->url() + " (Ctrl-C ends Hadley)";
    const auto offer = [this](server::Server& server) {
      server.set_home("start.html");
      lobby_.serve(server, {});
    };
    idle(offer, [&] { announce("Home", "Ctrl-C ends Hadley", waiting); }, [] { return false; });
    return lobby_.take_next();
  }

  // What is left unanswered here, the experiment asks in the terminal.
  void ask_questions() {
    if (!attended_ || trial_->questions.empty() || !resume_after_ctrl_c()) return;
    forget_typing();
    idle_ = {.in_trial = true};
    idle([this](server::Server& server) { serve_questions(server, options_.out, end_activity); },
         [] { core::inform("The questions are on the participant's screen; press Enter to ask them here"); },
         has_input);
  }

  CockpitOptions options_;
  const std::optional<scoring::Trial> trial_;
  std::shared_ptr<const server::Listener> listener_;
  server::Lobby lobby_;
  std::optional<AttendedDevice> device_;  // it outlasts its drive, to keep the rig at rest until the next
  server::Present idle_;                  // what pages are told between drives
  Json summary_ = Json::object();
  bool announced_ = false;
  bool attended_ = false;  // by a page. Once true it stays so, since a page may be slow to find the next server
};

}  // namespace

Json run_drives(CockpitOptions options, std::unique_ptr<Next> first) {
  return Drives(std::move(options)).run(std::move(first));
}

}  // namespace hadley::cli
