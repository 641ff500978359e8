#pragma once

#include <string>

#include "urdf/resources.hpp"
#include "urdf/robot.hpp"
#include "urdf/xml.hpp"

// Each may change the elements of its file. Meshes are left in the axes that their files have.
namespace hadley::urdf {

Robot read_urdf(XmlFile& file, const Resources& resources);
// `model` chooses among those of a world; it may be empty if there is only one that moves.
Robot read_sdf(XmlFile& file, Resources& resources, const std::string& model);

// The description that a Gazebo model's folder or its model.config stands for. Any other path is returned as it is.
std::filesystem::path description_at(const std::filesystem::path& path);

}  // namespace hadley::urdf
