#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <pugixml.hpp>

#include "core/geometry.hpp"

namespace hadley::urdf {

// Where the models, links, joints and frames of a prepared SDF model lie, by the rules of SDF 1.7 on. Each is placed
// relative to another, which it names within its own model. A name that leads nowhere is an InputError.
class SdfFrames {
 public:
  struct Frame {
    pugi::xml_node element;
    std::string name;   // as in "arm::hand"
    std::string scope;  // what precedes the names that it gives, as in "arm::"
    int model = 0;      // the frame of the model that holds it
    int base = 0;       // the frame that its pose is relative to
    core::Pose pose;
  };

  SdfFrames(pugi::xml_node model, std::string origin);

  const Frame& operator[](int frame) const { return frames_[frame]; }
  // In the file's order, with a model's own before those of the models in it.
  std::vector<int> all(std::string_view tag) const;
  // What the names in a model start with.
  std::string scope_in(int model) const;

  // The frame that `user` means by `name`. An empty name means `otherwise`.
  int find(int user, const std::string& name, int otherwise = -1) const;
  // The link that a frame moves with.
  int link_of(int frame) const;

  // Both are in the outermost model.
  core::Pose pose(int frame) const { return pose_within(0, frame); }
  // Of a shape, a sensor or the <inertial> of `link`.
  core::Pose pose(pugi::xml_node element, int link) const;

 private:
  void add(pugi::xml_node element, int model);
  void add_contents(int model);
  int find_in(int model, const std::string& name, int user) const;
  int relative_to(int frame) const;
  // -1 for a link.
  int attached_to(int frame) const;
  core::Pose pose_within(int model, int frame) const;
  [[noreturn]] void refuse(int frame, std::string_view cause) const;

  std::string origin_;
  std::vector<Frame> frames_;
  std::map<std::string, int> by_name_;
};

}  // namespace hadley::urdf
