#include "core/error.hpp"
#include "core/files.hpp"
#include "urdf/readers.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {

Robot read_robot(const Overrides& overrides, const ModelAccess& access) {
  const std::filesystem::path path = description_at(overrides.urdf);
  const bool is_xacro = core::extension_of(path) == ".xacro";
  XmlFile file(path, is_xacro ? expand_xacro(path, access) : core::read_text(path, kMaxDescriptionBytes));
  Resources resources(path, access.package_paths);
  const std::string kind = file.root().name();
  if (kind != "robot" && kind != "sdf") {
    file.refuse(
        file.root(),
        fmt::format("a URDF starts with <robot>, and an SDF file with <sdf>, not <{}>; convert the file", kind));
  }
  Robot robot = kind == "sdf" ? read_sdf(file, resources, overrides.model) : read_urdf(file, resources);
  if (!overrides.model.empty() && overrides.model != robot.name) {
    throw core::InputError("{}: its model is {}, not {}; correct the key model", robot.origin, robot.name,
                           overrides.model);
  }
  settle_mesh_axes(robot, overrides.mesh_up);
  return robot;
}

}  // namespace hadley::urdf
