#include <algorithm>
#include <map>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "urdf/evidence.hpp"
#include "urdf/solids.hpp"
#include "urdf/stages.hpp"

// glTF has y up, and COLLADA may. Some programs turn such a mesh so that z is up, and others take it as it is. Robots
// are made for both, so each reading is tried against what else is known of the link.
namespace hadley::urdf {
namespace {

constexpr double kRoundWeight = 4;
constexpr double kDecisiveWeight = 2;  // for each place where a file is used

// `sense` is 1 to bring y up to z, and -1 to undo that. The turn comes before the scale.
void turn_mesh(Part& part, const YUpMesh& mesh, double sense) {
  const double ratio = mesh.scale.y() / mesh.scale.z();
  for (multibody::Shape& shape : std::span(part.shapes).subspan(mesh.first_shape, mesh.shapes)) {
    for (Vec3& vertex_m : shape.vertices_m) {
      vertex_m = {vertex_m.x(), -sense * ratio * vertex_m.z(), sense * vertex_m.y() / ratio};
    }
  }
}

double overlap_of(const Eigen::AlignedBox3d& one, const Eigen::AlignedBox3d& other) {
  const Eigen::AlignedBox3d both = one.intersection(other);
  return both.isEmpty() ? 0 : both.volume() / (one.volume() + other.volume() - both.volume() + 1e-18);
}

class MeshFit {
 public:
  MeshFit(const Robot& robot, int part, const YUpMesh& mesh)
      : robot_(robot), index_(part), part_(robot.parts[part]), shapes_(&part_.shapes[mesh.first_shape], mesh.shapes) {
    for (const multibody::Shape& shape : shapes_) box_m_.extend(bounds_of(shape));
  }

  double weight() const { return roundness() + likeness() + reach(); }

 private:
  // What an endless hinge turns is mostly round about its axis.
  double roundness() const {
    int hinge = index_;
    core::Pose pose;
    for (; hinge > 0 && !robot_.parts[hinge].is_jointed(); hinge = robot_.parts[hinge].parent) {
      pose = robot_.parts[hinge].pose * pose;
    }
    const Part& turned = robot_.parts[hinge];
    return turned.is_hinge() && !turned.joint.range && is_round(shapes_, pose, turned.joint.axis) ? kRoundWeight : 0;
  }

  // A visual is like its collision shapes, and both are like the box that has the link's inertia.
  double likeness() const {
    Eigen::AlignedBox3d others_m;
    for (std::size_t i = 0; i < part_.shapes.size(); ++i) {
      const auto holds = [&](const YUpMesh& mesh) {
        return i >= mesh.first_shape && i < mesh.first_shape + mesh.shapes;
      };
      if (part_.shapes[i].collides == shapes_.front().collides || std::ranges::any_of(part_.y_up_meshes, holds))
        continue;
      others_m.extend(bounds_of(part_.shapes[i]));
    }
    if (!others_m.isEmpty()) return 3 * overlap_of(box_m_, others_m);
    if (part_.mass_kg == 0) return 0;
    const Vec3 half_m = box_of_inertia_m(part_) / 2;
    return 2 * overlap_of(box_m_, {part_.centre_of_mass_m - half_m, part_.centre_of_mass_m + half_m});
  }

  // A link reaches to its own joint and to those that it carries, and lies midway between a pair of wheels.
  double reach() const {
    std::vector<const Part*> carried;
    for (const Part& child : robot_.parts) {
      if (child.parent == index_ && child.is_jointed()) carried.push_back(&child);
    }
    const double size_m = box_m_.diagonal().norm() + 1e-9;
    double misses_m = part_.is_jointed() ? box_m_.exteriorDistance(Vec3::Zero()) : 0, aside_m = 0;
    for (const Part* child : carried) misses_m += box_m_.exteriorDistance(child->pose.position_m) / std::ssize(carried);
    if (carried.size() >= 2 && !part_.is_jointed()) {
      const Vec3 axle = carried.front()->pose.orientation * carried.front()->joint.axis;
      const auto [least, most] =
          std::ranges::minmax(carried, {}, [&](const Part* child) { return child->pose.position_m.dot(axle); });
      const Vec3 one_m = least->pose.position_m, other_m = most->pose.position_m;
      if ((other_m - one_m).dot(axle) > 0.3 * size_m)
        aside_m = std::abs((box_m_.center() - (one_m + other_m) / 2).dot(axle));
    }
    return -2 * std::min(1.0, (misses_m + 4 * aside_m) / size_m);
  }

  const Robot& robot_;
  int index_;
  const Part& part_;
  std::span<const multibody::Shape> shapes_;
  Eigen::AlignedBox3d box_m_;
};

struct FileEvidence {
  double weight = 0;  // for turning it
  int uses = 0;
};

class MeshAxes {
 public:
  explicit MeshAxes(Robot& robot) : robot_(robot) {}

  void weigh() {
    for (int part = 0; part < robot_.size(); ++part) {
      const std::vector<YUpMesh>& meshes = robot_.parts[part].y_up_meshes;
      for (const YUpMesh& mesh : std::span(meshes).first(std::min(meshes.size(), kMostWeighed))) {
        const double as_it_is = MeshFit(robot_, part, mesh).weight();
        turn_mesh(robot_.parts[part], mesh, 1);
        const double gain = MeshFit(robot_, part, mesh).weight() - as_it_is;
        turn_mesh(robot_.parts[part], mesh, -1);
        files_[mesh.address].weight += gain;
        ++files_[mesh.address].uses;
        formats_[mesh.up].add(gain);
      }
    }
  }

  // A file that does not speak for itself follows the others of its format, which one program is likely to have made.
  bool turns(const YUpMesh& mesh) {
    const FileEvidence& file = files_[mesh.address];
    if (std::abs(file.weight) > kDecisiveWeight * file.uses) return file.weight > 0;
    const Balance& format = formats_[mesh.up];
    if (format.is_even() && format.gross() > 2 * kDecisiveWeight) {
      throw core::InputError(
          R"({}: some meshes have y up and others the axes of their links, and {} could be either; export them alike, or set mesh_up = "+y" or "+z" in a rover file)",
          robot_.origin, mesh.address);
    }
    // RViz and Gazebo take COLLADA as it is. Gazebo does so with glTF too, against the standard.
    const double custom = mesh.up == MeshUp::kColladaY ? -1.5 : robot_.is_sdf ? -0.25 : 0.25;
    const bool turned = format.net() + custom > 0;
    if (mesh.up == MeshUp::kGltfY && std::abs(format.net()) < 0.5) {
      robot_.assume(fmt::format("little shows which way is up in these meshes, so it is taken to be {}; if not, set "
                                "mesh_up in a rover file",
                                turned ? "+y" : "+z"),
                    mesh.address);
    }
    return turned;
  }

 private:
  static constexpr std::size_t kMostWeighed = 16;  // of a link

  Robot& robot_;
  std::map<std::string, FileEvidence> files_;
  std::map<MeshUp, Balance> formats_;
};

}  // namespace

void settle_mesh_axes(Robot& robot, Direction given) {
  MeshAxes axes(robot);
  if (given == Direction::kAuto) axes.weigh();
  for (Part& part : robot.parts) {
    for (const YUpMesh& mesh : std::exchange(part.y_up_meshes, {})) {
      if (given == Direction::kAuto ? axes.turns(mesh) : given == Direction::kPlusY) turn_mesh(part, mesh, 1);
    }
  }
}

}  // namespace hadley::urdf
