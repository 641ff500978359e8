#include "urdf/sdf_model.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "urdf/gazebo.hpp"
#include "urdf/readers.hpp"

namespace hadley::urdf {
namespace {

constexpr int kMaxIncludeDepth = 8;
constexpr std::size_t kMaxIncludes = 1000, kMaxSdfModels = 100, kMaxSdfShapes = 2000;

// The children that are kept. An element that is not listed keeps all of them.
const std::map<std::string_view, std::set<std::string_view>> kSdfChildren{
    {"sdf", {"world", "model"}},
    {"model", {"model", "include", "link", "joint", "frame", "pose", "plugin", "ros2_control"}},
    {"include", {"uri", "name", "pose", "placement_frame", "plugin"}},
    {"link", {"pose", "inertial", "collision", "visual", "sensor"}},
    {"collision", {"pose", "geometry", "density"}},
    {"visual", {"pose", "geometry", "material"}},
    {"geometry", {"box", "sphere", "cylinder", "capsule", "ellipsoid", "cone", "mesh"}},
    {"mesh", {"uri", "submesh", "scale"}},
    {"material", {"diffuse"}},
    {"joint", {"parent", "child", "pose", "axis", "axis2"}}};

// These may come many times, and count towards the limits. Of any other, Gazebo uses only the first.
const std::set<std::string_view> kSdfLists{"world",  "model",  "include",   "link",   "joint",       "frame",
                                           "plugin", "visual", "collision", "sensor", "ros2_control"};

// How many numbers an element holds.
const std::map<std::string_view, std::set<std::size_t>> kSdfNumbers{{"pose", {0, 6, 7}},
                                                                    {"size", {3}},
                                                                    {"xyz", {3}},
                                                                    {"scale", {3}},
                                                                    {"radii", {3}},
                                                                    {"mass", {1}},
                                                                    {"density", {1}},
                                                                    {"radius", {1}},
                                                                    {"length", {1}},
                                                                    {"ixx", {1}},
                                                                    {"ixy", {1}},
                                                                    {"ixz", {1}},
                                                                    {"iyy", {1}},
                                                                    {"iyz", {1}},
                                                                    {"izz", {1}},
                                                                    {"lower", {1}},
                                                                    {"upper", {1}},
                                                                    {"effort", {1}},
                                                                    {"velocity", {1}},
                                                                    {"damping", {1}},
                                                                    {"friction", {1}},
                                                                    {"offset", {1}},
                                                                    {"multiplier", {1}},
                                                                    {"reference", {1}},
                                                                    {"spring_stiffness", {1}},
                                                                    {"spring_reference", {1}}};

void check_numbers(const XmlFile& file, pugi::xml_node element) {
  const auto counts = kSdfNumbers.find(element.name());
  if (counts == kSdfNumbers.end()) return;
  std::optional<std::vector<double>> numbers = numbers_in(element.child_value());
  if (!numbers || !counts->second.contains(numbers->size())) {
    const std::size_t count = counts->second.contains(6) ? 6 : *counts->second.begin();
    file.refuse(element,
                fmt::format(R"(<{}> is "{:.100}"; give {}, with a point for decimals)", element.name(),
                            element.child_value(), count == 1 ? "a number" : fmt::format("{} numbers", count)));
  }
  for (double& number : *numbers) number = std::abs(number) < 1e-100 ? 0 : std::clamp(number, -1e16, 1e16);
  element.text() = fmt::to_string(fmt::join(*numbers, " ")).c_str();
  if (counts->first != "pose") return;
  const bool is_quaternion = std::string_view(element.attribute("rotation_format").value()) == "quat_xyzw";
  if (!numbers->empty() && (is_quaternion != (numbers->size() == 7) || !sdf_pose(element))) {
    file.refuse(element, R"(<pose> needs 6 numbers, or 7 that end in a quaternion and rotation_format="quat_xyzw")");
  }
}

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  element.remove_attribute(name);
  element.append_attribute(name) = value.c_str();
}

int minor_version(const std::string& version) {
  const std::optional<double> minor = version.starts_with("1.") ? core::to_number(version.substr(2)) : std::nullopt;
  return minor >= 0 && minor < 100 ? static_cast<int>(*minor) : -1;
}

// A relative path starts from the file that holds it, which is not the file that includes it.
std::string address_in(const XmlFile& file, const std::string& address) {
  const std::string path = address.starts_with("file://") ? address.substr(7) : address;
  return path.find("://") != std::string::npos ? path
                                               : std::filesystem::absolute(file.path().parent_path() / path).string();
}

// Before SDF 1.7 a pose named its `frame`, and an axis could be in the model's frame, as it always was before 1.5.
void upgrade(pugi::xml_node element, int minor) {
  const std::string_view tag = element.name();
  if (tag == "pose" && minor < 7) element.attribute("frame").set_name("relative_to");
  if ((tag == "axis" || tag == "axis2") && minor < 7 &&
      (minor < 5 || element.child("use_parent_model_frame").text().as_bool())) {
    if (element.child("xyz").empty()) element.append_child("xyz").text() = "0 0 1";
    set_attribute(element.child("xyz"), "expressed_in", "__model__");
  }
}

// Makes an <include> the model that it names, with the name, the place and the further plugins that it gives.
void replace_include(pugi::xml_node include, pugi::xml_node model) {
  include.set_name("model");
  for (const char* key : {"name", "placement_frame", "canonical_link"}) {
    set_attribute(include, key, include.child(key).text().as_string(model.attribute(key).value()));
  }
  const pugi::xml_node first_given = include.first_child();
  for (const pugi::xml_node& element : elements_in(model)) {
    const bool is_replaced = std::string_view(element.name()) == "pose" && !include.child("pose").empty();
    if (!is_replaced) include.insert_copy_before(element, first_given);
  }
}

// Of a model with all that it includes.
struct SdfTally {
  std::size_t frames = 0, shapes = 0, models = 0, hinges = 0;
  std::string missing;  // why an <include> was left out

  void add(const SdfTally& other) {
    frames += other.frames;
    shapes += other.shapes;
    models += other.models;
    hinges += other.hinges;
    if (missing.empty()) missing = other.missing;
  }
};

class SdfPreparer {
 public:
  SdfPreparer(Resources& resources, const std::string& model, Robot& robot)
      : resources_(resources), model_(model), robot_(robot) {}

  // `depth` counts the includes that led to it.
  SdfTally prepare_file(const XmlFile& file, int depth) {
    pugi::xml_node root = file.root();
    const Source source{file, minor_version(root.attribute("version").value()), depth};
    if (std::string_view(root.name()) != "sdf")
      file.refuse(root, "only SDF files can be included; open this one by itself");
    if (source.minor < 2) file.refuse(root, R"(<sdf> needs a version from 1.2 on, as in <sdf version="1.9">)");
    // An <include> may stand for the whole file.
    if (const pugi::xml_node include = root.child("include");
        !include.empty() && depth == 0 && root.child("world").empty()) {
      root.append_child("world").append_move(include);
    }
    const std::vector<pugi::xml_node> contents = elements_in(root);
    const auto is_whole = [](const pugi::xml_node& node) { return kSdfChildren.at("sdf").contains(node.name()); };
    if (std::ranges::count_if(contents, is_whole) > 1 || (depth > 0 && !root.child("world").empty())) {
      file.refuse(root, "an SDF file must hold one model, or else one world that is not included; split it");
    }
    return root.child("world").empty() ? prepare_element(source, root) : prepare_world(source, root.child("world"));
  }

 private:
  struct Source {
    const XmlFile& file;
    int minor, depth;
  };

  SdfTally prepare_element(const Source& source, pugi::xml_node element) {
    const std::string tag = element.name();
    const auto is_any = [&](std::initializer_list<const char*> tags) { return std::ranges::count(tags, tag) > 0; };
    if (is_any({"sensor", "plugin", "ros2_control"})) {
      if (tag == "sensor" && !element.child("pose").empty()) prepare_element(source, element.child("pose"));
      return {.shapes = 1};
    }
    check_numbers(source.file, element);
    upgrade(element, source.minor);
    if (tag == "uri" && source.depth > 0) element.text() = address_in(source.file, element.child_value()).c_str();

    SdfTally tally{.frames = is_any({"link", "joint", "frame"}) ? 1U : 0U,
                   .shapes = is_any({"visual", "collision"}) ? 1U : 0U,
                   .models = tag == "model" ? 1U : 0U,
                   .hinges = tag == "joint" && !element.child("axis").empty() ? 1U : 0U};
    const auto kept = kSdfChildren.find(tag);
    std::set<std::string> seen;
    for (const pugi::xml_node& child : elements_in(element)) {
      const std::string name = child.name();
      const bool is_second = !seen.insert(name).second && !kSdfLists.contains(name);
      const bool is_wanted = kept == kSdfChildren.end() ? !kSdfLists.contains(name) : kept->second.contains(name);
      if (is_wanted && !is_second) {
        tally.add(prepare_element(source, child));
        continue;
      }
      if (is_wanted || (is_any({"model", "include", "link"}) && !elements_in(child).empty())) {
        robot_.note("ignored", fmt::format("{}<{}>", is_wanted ? "a second " : "", name));
      }
      if (tag == "geometry" && seen.size() == 1 && !is_second && name != "empty") {
        element.append_child("unknown").text() = child.name();
      }
      element.remove_child(child);
    }
    if (tag == "include") tally.add(prepare_include(source, element));
    return tally;
  }

  SdfTally prepare_include(const Source& source, pugi::xml_node include) {
    const XmlFile& file = source.file;
    const std::string address = include.child_value("uri");
    if (address.empty()) file.refuse(include, "this <include> has no <uri>; give one");
    if (source.depth == kMaxIncludeDepth || ++includes_ > kMaxIncludes) {
      file.refuse(include, fmt::format("includes are nested over {} deep, or number over {}; does {} include itself?",
                                       kMaxIncludeDepth, kMaxIncludes, address));
    }
    const std::vector<std::filesystem::path> places = resources_.places_of(address);
    const auto found = std::ranges::find_if(places, [](const std::filesystem::path& place) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(description_at(place), ignored);
    });
    if (found == places.end()) {
      return {.missing =
                  fmt::format("{}: {} is not at {}. Hadley downloads nothing; give its parent folder as --package-path",
                              file.place_of(include), address, list_places(places))};
    }
    const std::filesystem::path path = description_at(*found);
    const std::string text = core::read_text(path, kMaxDescriptionBytes);
    bytes_ += text.size();
    if (bytes_ > kMaxDescriptionBytes) {
      file.refuse(include,
                  fmt::format("the included files come to over {} MiB, the limit", kMaxDescriptionBytes >> 20U));
    }
    resources_.add_folders_above(path);
    const XmlFile included(path, text);
    const SdfTally tally = prepare_file(included, source.depth + 1);
    if (tally.models > 0) replace_include(include, included.root().child("model"));
    return tally;
  }

  // The rest of a world is scenery. The chosen model takes the world's place in the file.
  SdfTally prepare_world(const Source& source, pugi::xml_node world) {
    std::vector<std::string> movers;
    SdfTally chosen;
    std::string missing;
    for (pugi::xml_node element : elements_in(world)) {
      const std::string_view tag = element.name();
      if (tag != "model" && tag != "include") continue;
      element.remove_child("pose");
      const SdfTally tally = prepare_element(source, element);
      const std::string name = element.attribute("name").value();
      if (tally.models == 0 && !tally.missing.empty()) missing = tally.missing;
      if (tally.hinges >= 2) movers.push_back(name);
      if (chosen.models == 0 && tally.models > 0 && (model_.empty() ? tally.hinges >= 2 : name == model_)) {
        chosen = tally;
        world.parent().append_move(element);
      }
    }
    if (chosen.models == 0 && !missing.empty()) return {.missing = missing};
    if (movers.empty()) source.file.refuse(world, "no model of this world has joints for wheels");
    if (chosen.models == 0 || (model_.empty() && movers.size() > 1)) {
      source.file.refuse(world, fmt::format("name one model of this world in a rover file: model = \"NAME\", for {}",
                                            core::list_choices(movers)));
    }
    robot_.note("ignored", "the rest of the world");
    return chosen;
  }

  Resources& resources_;
  const std::string& model_;
  Robot& robot_;
  std::size_t bytes_ = 0, includes_ = 0;
};

}  // namespace

std::filesystem::path description_at(const std::filesystem::path& path) {
  std::error_code ignored;
  const bool is_folder = std::filesystem::is_directory(path, ignored);
  if (!is_folder && path.filename() != "model.config") return path;
  const std::filesystem::path config = is_folder ? path / "model.config" : path;
  if (is_folder && !std::filesystem::exists(config, ignored)) {
    return std::filesystem::exists(path / "model.sdf", ignored) ? path / "model.sdf" : path;
  }
  const XmlFile file(config, core::read_text(config, kMaxDescriptionBytes));
  const auto version_of = [](const pugi::xml_node& sdf) { return minor_version(sdf.attribute("version").value()); };
  pugi::xml_node newest = file.root().child("sdf");
  for (const pugi::xml_node& sdf : file.root().children("sdf")) newest = std::ranges::max(newest, sdf, {}, version_of);
  if (newest.text().empty()) file.refuse(file.root(), "it has no <sdf> that names the model's file; open that file");
  return config.parent_path() / newest.child_value();
}

pugi::xml_node prepare_sdf_model(XmlFile& file, Resources& resources, const std::string& model, Robot& robot) {
  const SdfTally tally = SdfPreparer(resources, model, robot).prepare_file(file, 0);
  if (!tally.missing.empty()) throw core::InputError("{}", tally.missing);
  if (tally.models == 0) file.refuse(file.root(), "there is no <model> in this SDF file");
  for (const auto& [count, most, things] :
       {std::tuple(tally.frames, 2 * kMaxDescriptionLinks, "links, joints and frames"),
        std::tuple(tally.shapes, kMaxSdfShapes, "shapes, sensors and plugins"),
        std::tuple(tally.models, kMaxSdfModels, "models")}) {
    if (count > most) file.refuse(file.root(), fmt::format("there are {} {}; the limit is {}", count, things, most));
  }
  return file.root().child("model");
}

}  // namespace hadley::urdf
