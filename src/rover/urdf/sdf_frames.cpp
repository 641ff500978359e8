#include "urdf/sdf_frames.hpp"

#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "urdf/gazebo.hpp"
#include "urdf/robot.hpp"

namespace hadley::urdf {
namespace {

constexpr const char* kModelFrame = "__model__";
constexpr std::size_t kMaxSdfNameBytes = 1000;

bool has_tag(pugi::xml_node element, std::string_view tag) { return element.name() == tag; }

// What it holds goes by its own names in the model round it.
bool is_merged(pugi::xml_node element) { return has_tag(element, "model") && element.attribute("merge").as_bool(); }

std::string base_of(pugi::xml_node element) { return element.child("pose").attribute("relative_to").value(); }

}  // namespace

SdfFrames::SdfFrames(pugi::xml_node model, std::string origin)
    : origin_(std::move(origin)), frames_{{model, model.attribute("name").value()}} {
  add_contents(0);
  for (int frame = 1; frame < std::ssize(frames_); ++frame) frames_[frame].base = relative_to(frame);
  // With a placement frame, a model's pose is that frame's. The inner models go first, since it may be in one.
  for (int frame = static_cast<int>(frames_.size()) - 1; frame > 0; --frame) {
    const std::string placed = frames_[frame].element.attribute("placement_frame").value();
    if (placed.empty() || !has_tag(frames_[frame].element, "model")) continue;
    frames_[frame].pose = frames_[frame].pose * inverse(pose_within(frame, find_in(frame, placed, frame)));
  }
}

void SdfFrames::add_contents(int model) {
  const pugi::xml_node element = frames_[model].element;
  for (const char* tag : {"link", "frame", "joint", "model"}) {
    for (const pugi::xml_node& child : element.children(tag)) add(child, model);
  }
}

void SdfFrames::add(pugi::xml_node element, int model) {
  const int frame = static_cast<int>(frames_.size());
  const std::string scope = scope_in(model), name = scope + element.attribute("name").value();
  frames_.push_back({element, name, scope, model, 0, sdf_pose(element.child("pose")).value_or(core::Pose())});
  if (name.size() > kMaxSdfNameBytes) refuse(frame, fmt::format("has a name of over {} bytes", kMaxSdfNameBytes));
  if (!is_merged(element)) {
    if (name == scope) refuse(frame, "has no name");
    const auto [first, is_new] = by_name_.try_emplace(name, frame);
    // Before SDF 1.7, a joint could have the name of a link or a model.
    const pugi::xml_node other = frames_[first->second].element;
    if (!is_new && has_tag(element, "joint") == has_tag(other, "joint")) refuse(frame, "is not the only one so named");
    if (has_tag(other, "joint")) first->second = frame;
    if (has_tag(element, "model")) by_name_[name + "::" + kModelFrame] = frame;
  }
  if (has_tag(element, "model")) add_contents(frame);
}

std::vector<int> SdfFrames::all(std::string_view tag) const {
  std::vector<int> found;
  for (int frame = 0; frame < std::ssize(frames_); ++frame) {
    if (has_tag(frames_[frame].element, tag)) found.push_back(frame);
  }
  return found;
}

std::string SdfFrames::scope_in(int model) const {
  return model == 0 || is_merged(frames_[model].element) ? frames_[model].scope : frames_[model].name + "::";
}

int SdfFrames::find(int user, const std::string& name, int otherwise) const {
  return name.empty() && otherwise >= 0 ? otherwise : find_in(frames_[user].model, name, user);
}

int SdfFrames::find_in(int model, const std::string& name, int user) const {
  if (name == kModelFrame) return model;
  const auto found = by_name_.find(scope_in(model) + name);
  if (found == by_name_.end()) refuse(user, fmt::format(R"(needs "{:.100}", which is no link, joint or frame)", name));
  return found->second;
}

int SdfFrames::attached_to(int frame) const {
  const pugi::xml_node element = frames_[frame].element;
  if (has_tag(element, "link")) return -1;
  if (has_tag(element, "joint")) return find(frame, element.child_value("child"));
  if (has_tag(element, "frame")) return find(frame, element.attribute("attached_to").value(), frames_[frame].model);
  if (const std::string link = element.attribute("canonical_link").value(); !link.empty()) {
    return find_in(frame, link, frame);
  }
  for (const char* tag : {"link", "model"}) {
    for (const int inner : all(tag)) {
      if (inner != frame && frames_[inner].model == frame) return inner;
    }
  }
  refuse(frame, "has no link");
}

int SdfFrames::relative_to(int frame) const {
  const pugi::xml_node element = frames_[frame].element;
  const std::string_view world = "world";
  const bool is_attached =
      has_tag(element, "frame") || (has_tag(element, "joint") && element.child_value("child") != world);
  return find(frame, base_of(element), is_attached ? attached_to(frame) : frames_[frame].model);
}

int SdfFrames::link_of(int frame) const {
  for (std::size_t steps = 0; steps < frames_.size(); ++steps) {
    const int next = attached_to(frame);
    if (next < 0) return frame;
    frame = next;
  }
  refuse(frame, "is attached to itself, through other frames or directly");
}

core::Pose SdfFrames::pose_within(int model, int frame) const {
  core::Pose pose;
  for (std::size_t steps = 0; frame != model; ++steps, frame = frames_[frame].base) {
    if (frame == 0) refuse(model, "is placed by a frame outside it");
    if (steps == frames_.size()) refuse(frame, "is placed relative to itself, through other frames or directly");
    pose = frames_[frame].pose * pose;
  }
  return pose;
}

core::Pose SdfFrames::pose(pugi::xml_node element, int link) const {
  return pose(find(link, base_of(element), link)) * sdf_pose(element.child("pose")).value_or(core::Pose());
}

void SdfFrames::refuse(int frame, std::string_view cause) const {
  throw core::InputError(R"({}: this is not valid SDF ({} "{:.100}" {}); mend the file)", origin_,
                         frames_[frame].element.name(), frames_[frame].name, cause);
}

}  // namespace hadley::urdf
