#include "urdf/resources.hpp"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "core/ranges.hpp"
#include "core/text.hpp"

namespace hadley::urdf {
namespace {

// https://HOST/1.0/OWNER/models/NAME, and for one of its files /VERSION/files/PATH, as NAME/PATH.
std::string fuel_path(const std::string& rest) {
  constexpr std::string_view kModels = "/models/", kFiles = "/files/";
  const std::size_t models = rest.find(kModels);
  const std::string model = rest.substr(models == std::string::npos ? rest.find('/') + 1 : models + kModels.size());
  std::string name = core::replaced(model.substr(0, model.find('/')), "%20", " ");
  const std::size_t files = model.find(kFiles);
  return files == std::string::npos ? name : name + "/" + model.substr(files + kFiles.size());
}

struct Address {
  explicit Address(const std::string& text) {
    const std::size_t scheme_end = text.find("://");
    const std::string scheme = scheme_end == std::string::npos ? "" : text.substr(0, scheme_end);
    path = scheme.empty() ? text : text.substr(scheme_end + 3);
    std::ranges::replace(path, '\\', '/');
    if (scheme.starts_with("http")) path = fuel_path(path);
    is_in_package = scheme == "package" || scheme == "model" || scheme.starts_with("http");
  }

  std::string path;
  bool is_in_package = false;
};

void add_place(std::vector<std::filesystem::path>& places, const std::filesystem::path& place) {
  if (std::ranges::find(places, place) == places.end()) places.push_back(place);
}

}  // namespace

Resources::Resources(const std::filesystem::path& description, const std::vector<std::filesystem::path>& package_paths)
    : folder_(std::filesystem::absolute(description).lexically_normal().parent_path()) {
  for (const std::filesystem::path& folder : package_paths) add_folder(folder);
  add_folders_above(description);
  for (const char* variable : {"ROS_PACKAGE_PATH", "AMENT_PREFIX_PATH", "GZ_SIM_RESOURCE_PATH",
                               "IGN_GAZEBO_RESOURCE_PATH", "GAZEBO_MODEL_PATH", "SDF_PATH"}) {
    const char* value = std::getenv(variable);
    std::istringstream list(value != nullptr ? value : "");
    for (std::string folder; std::getline(list, folder, ':');) {
      if (!folder.empty()) add_folder(folder);
    }
  }
}

void Resources::add_folder(const std::filesystem::path& folder) {
  add_place(roots_, folder);
  for (const char* packages : {"share", "src", "models"}) {
    if (std::error_code ignored; std::filesystem::is_directory(folder / packages, ignored)) {
      add_place(roots_, folder / packages);
    }
  }
}

void Resources::add_folders_above(const std::filesystem::path& file) {
  for (auto above = std::filesystem::absolute(file).lexically_normal().parent_path(); above.has_relative_path();
       above = above.parent_path()) {
    add_folder(above);
  }
}

std::vector<std::filesystem::path> Resources::places_of(const std::string& address) const {
  const Address parsed(address);
  if (!parsed.is_in_package) return {folder_ / parsed.path};
  return core::transformed(roots_, [&](const std::filesystem::path& root) { return root / parsed.path; });
}

std::vector<std::filesystem::path> Resources::places_of_mesh(const std::string& address) const {
  std::vector<std::filesystem::path> places = places_of(address);
  if (const Address parsed(address); parsed.is_in_package) {
    for (const auto& root : roots_) add_place(places, root / parsed.path.substr(parsed.path.find('/') + 1));
  }
  return places;
}

std::string list_places(const std::vector<std::filesystem::path>& places) {
  return core::list_choices(
      core::transformed(places, [](const std::filesystem::path& place) { return place.lexically_normal().string(); }));
}

}  // namespace hadley::urdf
