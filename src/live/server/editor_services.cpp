#include "server/editor_services.hpp"

#include <algorithm>

#include "core/document.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "engine/check.hpp"
#include "publish/recorded_topics.hpp"
#include "server/choice_request.hpp"
#include "server/terrain_services.hpp"

namespace hadley::server {
namespace {

Json list_folder(const std::string& name) {
  namespace fs = std::filesystem;
  constexpr std::size_t kMostListedFiles = 2000;
  std::error_code error;
  const fs::path folder = fs::canonical(name.empty() ? "." : name, error);
  fs::directory_iterator entry;
  if (!error) entry = fs::directory_iterator(folder, error);
  if (error) throw core::InputError("the folder \"{}\" cannot be read ({})", name, error.message());
  std::vector<std::string> folders, files;
  for (; entry != end(entry) && folders.size() + files.size() < kMostListedFiles; entry.increment(error)) {
    const std::string file = entry->path().filename();
    if (!file.starts_with('.')) (entry->is_directory(error) ? folders : files).push_back(file);
  }
  std::ranges::sort(folders);
  std::ranges::sort(files);
  return {{"folder", folder.string()}, {"folders", folders}, {"files", files}, {"more", entry != end(entry)}};
}

}  // namespace

void EditorServices::serve(Server& server) {
  const auto add = [&](const char* name, const char* type, const auto& answer) {
    server.add(json_service(name, type, Access::kHost, [answer](const Json& request, const Caller&) {
      const core::WarningScope not_of_the_present_drive;
      return answer(request);
    }));
  };
  add("folder", "Folder", [](const Json& request) { return list_folder(name_at(request, "folder")); });
  add("editor/open", "Open", [this](const Json& request) { return open(choice_in(request)); });
  add("editor/save", "Save", [this](const Json& request) { return save(request); });

  // The terrain's own services, of the ground that is being edited.
  std::vector<Service> surveys = survey_services(nullptr);
  for (std::size_t index = 0; index < surveys.size(); ++index) {
    Service& survey = surveys[index];
    survey.name = "/hadley/editor" + survey.name.substr(survey.name.rfind('/'));
    survey.access = Access::kHost;
    survey.answer = [this, index](Json request, const Caller& caller) {
      const terrain::Terrain& ground = base_of(choice_in(request)).ground();
      request.erase("choice");
      return survey_services(&ground)[index].answer(request, caller);
    };
    server.add(std::move(survey));
  }
}

std::vector<std::filesystem::path> EditorServices::lessons() const {
  std::vector<std::filesystem::path> all = training::lessons_in(folder_);
  for (const std::filesystem::path& path : saved_) {
    if (std::error_code ignored; std::ranges::count(all, path) == 0 && exists(path, ignored)) all.push_back(path);
  }
  return all;
}

Json EditorServices::open(const training::Choice& choice) {
  bases_.remove_if([&](const training::BaseScenario& base) { return base.choice() == choice; });
  Json opened = base_of(choice).describe();
  const training::LessonPlace place = core::is_built_in("scenario", choice.scenario)
                                          ? training::LessonPlace{absolute(folder_)}
                                          : training::LessonPlace::of(choice.scenario);
  opened.update({{"folder", place.folder.string()}, {"name", place.name}});
  return opened;
}

Json EditorServices::save(const Json& request) {
  allow_only(request, {"choice", "draft", "folder", "name"});
  training::LessonPlace place{name_at(request, "folder"), name_at(request, "name")};
  if (place.folder.empty()) place.folder = folder_;
  Json warnings;
  const auto check = [&](const scenario::Setup& setup) {
    publish::check_recorded_topics(setup);
    warnings = engine::check(setup);
  };
  saved_.push_back(base_of(choice_in(request)).save(request.value("draft", Json()), place, check));
  return {{"path", saved_.back().string()}, {"warnings", warnings}};
}

training::BaseScenario& EditorServices::base_of(const training::Choice& choice) {
  constexpr std::size_t kMostBases = 4;
  if (const auto base = std::ranges::find(bases_, choice, &training::BaseScenario::choice); base != bases_.end()) {
    bases_.splice(bases_.begin(), bases_, base);
  } else {
    bases_.emplace_front(choice, access_);
    if (bases_.size() > kMostBases) bases_.pop_back();
  }
  return bases_.front();
}

}  // namespace hadley::server
