#include "server/lobby.hpp"

#include <utility>

#include "capture/use.hpp"
#include "core/document.hpp"
#include "core/error.hpp"
#include "inspect/inspect.hpp"
#include "publish/recorded_topics.hpp"
#include "publish/replay.hpp"
#include "server/archive_services.hpp"
#include "server/choice_request.hpp"
#include "server/editor_services.hpp"
#include "terrain_io/fetch.hpp"

namespace hadley::server {
namespace {

// How another computer names one of the instructor's lessons, whose path it is not told.
std::string alias_of(const std::filesystem::path& lesson) { return "lesson:" + lesson.stem().string(); }

std::string description_of(const std::filesystem::path& lesson) {
  try {
    return core::Document::load(lesson).description();
  } catch (const core::InputError&) {
    return "This file cannot be read; start it to see why.";
  }
}

}  // namespace

Lobby::Lobby(Rules rules)
    : rules_(std::move(rules)),
      archive_(rules_.drives),
      editor_(std::make_unique<EditorServices>(rules_.access, rules_.lessons)) {}

Lobby::~Lobby() = default;

void Lobby::remember(const Next& begun) {
  if (begun.activity == Activity::kReplay) return;
  last_activity_ = begun.activity;
  last_choice_ = begun.choice.value_or(last_choice_);
  last_capture_ = begun.capture;
  last_loopback_ = begun.loopback;
}

void Lobby::serve(Server& server, const std::filesystem::path& under_way) {
  server.add(json_service("catalogue", "Catalogue", Access::kAnyone,
                          [this](const Json&, const Caller& caller) { return catalogue(caller); }));
  server.add(json_service("rover", "Rover", Access::kTrusted, [this](const Json& request, const Caller& caller) {
    const core::WarningScope not_of_the_present_drive;
    scenario::Scenario scenario = allowed_choice(request, caller).load();
    scenario.model_access = rules_.access;
    return Json(inspect::preview_rover(scenario));
  }));

  // All that could refuse the next is tried while the present drive goes on.
  const auto add_choice = [&](const char* name, const char* type, Access access, const auto& prepare) {
    server.add(json_service(name, type, access, [this, prepare](const Json& request, const Caller& caller) {
      const core::WarningScope of_the_next;
      auto next = std::make_unique<Next>();
      next->from_page = caller.page;
      prepare(request, caller, *next);
      if (rules_.device_keys && next->setup.plan.terrain && !next->setup.rig) {
        throw core::InputError("this scenario turns motion off, and a rig is connected; choose another");
      }
      const std::scoped_lock lock(mutex_);
      next_ = std::move(next);
      rules_.on_choice();
      return Json::object();
    }));
  };
  add_choice("start", "Start", Access::kDriver, [this](const Json& request, const Caller& caller, Next& next) {
    prepare_drive(allowed_choice(request, caller), next);
  });
  add_choice("restart", "Restart", Access::kTrusted,
             [this](const Json&, const Caller&, Next& next) { prepare_restart(next); });
  add_choice("replay", "Replay", Access::kDriver, [this](const Json& request, const Caller&, Next& next) {
    prepare_replay(text_at(request, "drive"), next);
  });
  add_choice("start_capture", "StartCapture", Access::kDriver, [](const Json&, const Caller&, Next& next) {
    core::Document defaults = core::Document::parse("", "capture");
    next.activity = Activity::kCapture;
    next.capture = capture::read_settings(defaults, {.cockpit = true}, {});
  });
  add_choice("quit", "Quit", Access::kLocal, [](const Json&, const Caller&, Next&) {});

  editor_->serve(server);
  serve_archive(server, archive_, under_way);
}

std::unique_ptr<Lobby::Next> Lobby::take_next() {
  const std::scoped_lock lock(mutex_);
  return std::move(next_);
}

Json Lobby::catalogue(const Caller& caller) const {
  const bool local = caller.at_host();
  Json lists(inspect::list_built_ins());
  lists.update({{"local", local}, {"device", rules_.device_keys.has_value()}, {"lessons", Json::array()}});
  lists["sites"] = Json::array();
  for (const terrain_io::FetchedSite& site : terrain_io::fetched_sites()) {
    lists["sites"].push_back({{"name", site.name}, {"description", site.title}});
  }
  training::Choice present = local || !last_choice_.names_files() ? last_choice_ : training::Choice();
  present.trainee = caller.watcher ? "" : last_choice_.trainee;
  for (const std::filesystem::path& lesson :
       caller.watcher ? std::vector<std::filesystem::path>() : editor_->lessons()) {
    const std::string scenario = local ? lesson.string() : alias_of(lesson);
    lists["lessons"].push_back(
        {{"name", lesson.stem().string()}, {"description", description_of(lesson)}, {"scenario", scenario}});
    if (std::error_code ignored; equivalent(lesson, last_choice_.scenario, ignored)) present.scenario = scenario;
  }
  lists["present"] = to_json(present);
  return lists;
}

training::Choice Lobby::allowed_choice(const Json& request, const Caller& caller) const {
  training::Choice choice = choice_in(request), beside_lesson = choice;
  for (const std::filesystem::path& lesson : editor_->lessons()) {
    if (choice.scenario != alias_of(lesson)) continue;
    choice.scenario = lesson;
    beside_lesson.scenario = training::Choice().scenario;
  }
  if (!caller.at_host() && beside_lesson.names_files()) {
    throw core::InputError("only the person at Hadley's own computer may name files or keys; choose built-in ones");
  }
  return choice;
}

void Lobby::prepare_drive(training::Choice choice, Next& next) const {
  if (rules_.device_keys) choice.rig.clear();
  // A demonstration is not the trainee's drive.
  if (!choice.driver.empty() && choice.driver != "human") choice.trainee.clear();
  training::Choice whole = choice;
  if (const auto& keys = rules_.device_keys) whole.keys.insert(whole.keys.end(), keys->begin(), keys->end());
  scenario::Scenario scenario = whole.load();
  scenario.model_access = rules_.access;
  next.activity = Activity::kDrive;
  next.setup = scenario::set_up(std::move(scenario));
  next.choice = std::move(choice);
  publish::check_recorded_topics(next.setup);
}

void Lobby::prepare_replay(const std::string& id, Next& next) const {
  next.activity = Activity::kReplay;
  next.played = archive_.find(id) / "run.mcap";
  scenario::Scenario recorded = publish::recorded_scenario(next.played, {});
  if (rules_.device_keys && !rules_.device_keys->empty()) scenario::replace_rig(recorded, rules_.device_keys->back());
  next.setup = scenario::set_up(std::move(recorded));
}

// A drive is loaded again, since its lesson may have been corrected.
void Lobby::prepare_restart(Next& next) const {
  if (last_activity_ == Activity::kNone) throw core::InputError("nothing has been driven yet; choose a drive");
  if (last_activity_ == Activity::kDrive) return prepare_drive(last_choice_, next);
  next.activity = Activity::kCapture;
  next.capture = last_capture_;
  next.loopback = last_loopback_;
}

}  // namespace hadley::server
