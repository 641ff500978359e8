#pragma once

#include <filesystem>
#include <string>

#include "urdf/vehicle_names.hpp"
#include "vehicle/link_tree.hpp"

namespace hadley::urdf {

// Writes the rover's links, joints and shapes as a URDF, with any meshes beside it as STL. Warns of what a URDF cannot
// hold. `origin` names the rover's file in messages.
void export_urdf(const RoverFile& file, const std::string& origin, const std::filesystem::path& out);

// These links of the rover as one text, for ROS tools, with a box or a cylinder in place of each mesh.
std::string robot_description(const RoverFile& file, const vehicle::LinkTree& tree, const std::string& name);

}  // namespace hadley::urdf
