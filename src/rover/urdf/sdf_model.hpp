#pragma once

#include <string>

#include "urdf/resources.hpp"
#include "urdf/robot.hpp"
#include "urdf/xml.hpp"

namespace hadley::urdf {

// Rewrites one <model> of an SDF file in place, and returns it. Each <include> has become a <model>, which may have
// merge="true"; older versions are in today's form; its numbers are checked; and what a rover does not need is gone.
// Sensors and plugins are as they were.
pugi::xml_node prepare_sdf_model(XmlFile& file, Resources& resources, const std::string& model, Robot& robot);

}  // namespace hadley::urdf
