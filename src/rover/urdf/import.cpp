#include "urdf/import.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/idle_keys.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "urdf/stages.hpp"
#include "vehicle/assumed.hpp"

namespace hadley::urdf {
namespace {

Part& movable_part(Robot& robot, const std::string& joint, const std::string& origin) {
  const int part = robot.find_joint(joint);
  if (part > 0 && robot.parts[part].is_jointed()) return robot.parts[part];
  std::vector<std::string> names;
  for (const Part& other : robot.parts) {
    if (other.is_jointed()) names.push_back(other.joint.name);
  }
  throw core::InputError("{}: {} has no movable joint named {}; did you mean {}?", origin, robot.name, joint,
                         core::nearest_word(joint, names).value_or("another URDF"));
}

void override_joints(Robot& robot, const Overrides& overrides, const std::string& origin) {
  for (const std::string& joint : overrides.differential) movable_part(robot, joint, origin);
  for (const JointOverride& joint : overrides.joints) {
    Part& part = movable_part(robot, joint.name, origin);
    const bool suits = !joint.role || joint.role == JointRole::kFixed || slides(*joint.role) != part.is_hinge();
    if (!suits || (part.is_hinge() ? joint.position_m : joint.position_deg)) {
      throw core::InputError("{}: joint {} {}", origin, joint.name,
                             part.is_hinge() ? "turns; it can be fixed, hinge, wheel or steering, at position_deg"
                                             : "slides; it can be fixed, slide or suspension, at position_m");
    }
    part.role = joint.role.value_or(part.role);
    part.role_is_given = joint.role.has_value();
    part.stiffness = joint.stiffness.value_or(part.stiffness);
    part.damping = joint.damping.value_or(part.damping);
    if (joint.position_deg) part.start_position = core::radians(*joint.position_deg);
    part.start_position = joint.position_m.value_or(part.start_position);
  }
}

// A joint that mimics another starts where that puts it.
void move_to_start(Robot& robot) {
  for (Part& part : robot.parts) {
    if (auto& coupling = part.joint.follows) {
      const int leader = robot.find_link(coupling->link);
      if (leader >= 0) coupling->offset += coupling->ratio * robot.parts[leader].start_position - part.start_position;
    }
    if (part.is_jointed()) shift_zero(part, part.start_position);
  }
}

// The links, with the equipment that suits them.
RoverFile make_rover(Robot& robot, const Overrides& overrides, std::optional<SteeringMode> mode) {
  move_to_start(robot);
  Undercarriage found = find_undercarriage(robot, overrides);
  face_forward(robot, found, overrides.forward);
  repair_masses(robot, found);
  assign_roles(robot, found, overrides.differential);
  finish_shapes(robot, found);
  const SteeringMode bare_mode = mode == SteeringMode::kAxles ? *mode : SteeringMode::kSkid;
  Rover bare = build_rover({.steering = {bare_mode}, .links = link_entries(robot)}, robot.origin);
  RoverFile file = choose_equipment(robot, bare, mode);
  file.sensors = choose_sensors(robot);
  file.links = std::move(bare.file.links);
  return file;
}

bool is_description(const std::filesystem::path& path) {
  const std::set<std::string> endings{".urdf", ".xacro", ".xml", ".sdf", ".world", ".config"};
  std::error_code ignored;
  return endings.contains(core::extension_of(path)) ||
         (!core::is_built_in("rover", path.string()) && std::filesystem::is_directory(path, ignored));
}

// The keys that say how a URDF is read. They act before the others.
constexpr std::array kReadingTables{"forward", "up", "mesh_up", "differential", "joints"};

bool guides_reading(const Change& change) { return std::ranges::count(kReadingTables, change.table()) > 0; }

// A rover whose file is yet to be written.
struct Draft {
  RoverFile file;
  std::string origin;
  std::vector<std::string_view> left_out;  // the equipment that nothing has given

  void change(Changes changes, const std::string& prefix) {
    std::erase_if(changes, guides_reading);
    vehicle::apply(changes, prefix, file);
    for (const Change& change : changes) {
      std::erase(left_out, change.key);
      for (const auto& [key, guess] : {std::pair("mass_kg", kGuessedMass), {"wheels.radius_m", kGuessedWheelSize}}) {
        if (change.key != key) continue;
        std::erase_if(file.assumed, [guess = guess](const std::string& line) { return line.starts_with(guess); });
      }
    }
  }
};

// Moves those entries of a rover's file that `wanted` picks out of its document.
Changes take_entries(core::Document& document, const std::string& model, bool (*wanted)(const std::string& key)) {
  Changes changes;
  const core::Value root =
      core::is_built_in("rover", model) ? core::Value::parse(document.text(), model) : core::Value::load(model);
  for (const core::Value& entry : root.items) {
    if (!wanted(core::lower_case(entry.key))) continue;
    std::ranges::move(changes_in(entry), std::back_inserter(changes));
    document.erase(core::lower_case(entry.key));
  }
  return changes;
}

// Of a description, or of a rover file that names one. That is read twice: for what shapes the rover, and then over the
// equipment that was chosen for it.
Draft import_description(const std::string& model, const ModelAccess& access, const Changes& later) {
  const bool bare = is_description(model);
  Changes own;
  const auto open = [&] {
    if (bare) return core::Document::parse("", model);
    core::Document document = core::Document::load(model);
    own = take_entries(document, model, [](const std::string& key) { return key == "mass_kg" || key == "links"; });
    return document;
  };
  core::Document first = open();
  for (const Change& change : later) {
    if (guides_reading(change) || change.key == "steering.mode") first.set(change.assignment());
  }
  const bool has_mode = first.has("steering.mode");
  const bool has_grousers =
      first.has("grousers.height_m") || std::ranges::count(later, "grousers.height_m", &Change::key) > 0;
  Draft draft{.origin = model, .left_out = equipment_left_out(first)};
  auto overrides = core::read(first, Overrides{.urdf = bare ? model : "", .has_grousers = has_grousers});
  if (bare) overrides.urdf = model;  // as it was named
  Robot robot = read_robot(overrides, access);
  override_joints(robot, overrides, model);
  draft.file = make_rover(robot, overrides, has_mode ? std::optional(overrides.rover.steering.mode) : std::nullopt);
  if (!bare) {
    core::Document second = open();
    draft.file = core::read(second, Overrides{.rover = std::move(draft.file)}).rover;
  }
  std::ranges::move(robot.assumed(), std::back_inserter(draft.file.assumed));
  std::erase_if(draft.left_out, [&](std::string_view key) { return robot.stated.contains(std::string(key)); });
  for (const std::string& warning : robot.warnings()) core::warn(warning);
  draft.change(own, "");
  return draft;
}

bool names_description(const core::Document& document) { return document.has("urdf") || document.has("sdf"); }
bool is_resized(const core::Document& document) { return document.has("mass_kg") || document.has("wheels"); }

Draft read_links(core::Document document, const std::string& model, const Changes& later) {
  if (const auto idle = std::ranges::find_if(later, guides_reading); idle != later.end()) {
    throw core::InputError("{}: {} has no effect on {}, which is not read from a URDF or SDF file; leave it out",
                           idle->place, idle->key, document.origin());
  }
  const auto is_size = [](const std::string& key) { return key == "mass_kg" || key == "wheels"; };
  const Changes own = is_resized(document) ? take_entries(document, model, is_size) : Changes();
  Draft draft{.origin = document.origin(), .left_out = equipment_left_out(document)};
  draft.file = core::read<RoverFile>(document);
  draft.change(own, "");
  return draft;
}

// `later` are the changes that will follow, of which some decide how a description is read.
Draft open_draft(const std::string& model, const ModelAccess& access, Changes later, int depth) {
  constexpr int kDeepest = 8;
  if (is_description(model)) return import_description(model, access, later);
  core::Document document = core::Document::open("rover", model);
  if (!document.has("extends")) {
    return names_description(document) ? import_description(model, access, later)
                                       : read_links(std::move(document), model, later);
  }
  if (names_description(document)) throw core::InputError("{}: extends is given beside urdf or sdf; keep one", model);
  if (depth == kDeepest) {
    throw core::InputError("{}: rovers extend each other in a circle, or over {} deep; check `extends`", model,
                           kDeepest);
  }
  const Changes own =
      take_entries(document, model, [](const std::string& key) { return key != "extends" && key != "format"; });
  const std::string base = core::read<Extension>(document).base;
  later.insert(later.begin(), own.begin(), own.end());
  Draft draft = open_draft(base, access, std::move(later), depth + 1);
  draft.origin = document.origin();
  draft.change(own, "");
  return draft;
}

}  // namespace

void declare(core::Keys& keys, Extension& extension) {
  keys.format(1);
  keys.built_in_or_path("extends", "rover", extension.base, "A built-in rover or a file, which the other keys change");
}

const std::vector<std::string>& changeable_tables() {
  static const std::vector<std::string> tables = [] {
    std::vector<std::string> names = vehicle::changeable_tables();
    names.insert(names.end(), kReadingTables.begin(), kReadingTables.end());
    return names;
  }();
  return tables;
}

core::Document open_rover(const std::string& model, const ModelAccess& access, const Changes& changes) {
  if (changes.empty() && !is_description(model)) {
    core::Document document = core::Document::open("rover", model);
    if (!document.has("extends") && !names_description(document) && !is_resized(document)) return document;
  }
  Draft draft = open_draft(model, access, changes, 0);
  draft.change(changes, "rover.");
  assume_equipment(draft.left_out, draft.file);
  core::Document document = core::Document::parse("", draft.origin);
  core::read(document, std::move(draft.file));
  return document;
}

core::Document open_rover(const RoverRequest& request) {
  constexpr std::string_view kPrefix = "rover.";
  Changes changes;
  for (const std::string& assignment : request.overrides) {
    if (!core::key_of(assignment).starts_with(kPrefix)) {
      throw core::InputError("--set {:.80}: name a key of the rover, as in --set rover.mass_kg=500", assignment);
    }
    std::ranges::move(changes_in(core::trimmed(assignment).substr(kPrefix.size()), "--set"),
                      std::back_inserter(changes));
  }
  return open_rover(request.model, {request.access.package_paths, request.model}, changes);
}

}  // namespace hadley::urdf
