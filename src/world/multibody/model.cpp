#include "multibody/model.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>

#include <Eigen/Eigenvalues>
#include <fmt/format.h>
#include <mujoco/mujoco.h>

#include "core/error.hpp"
#include "multibody/broad_phase.hpp"

namespace hadley::multibody {
namespace {

// MuJoCo refuses a moving body with no mass; a linkage may well be described with none.
constexpr double kLeastMass_kg = 1e-6;
constexpr double kLeastInertia_kg_m2 = 1e-9;

std::string words(const Vec3& v) { return fmt::format("{} {} {}", v.x(), v.y(), v.z()); }

std::string placement(const core::Pose& pose) {
  const Quat& q = pose.orientation;
  return fmt::format(R"(pos="{}" quat="{} {} {} {}")", words(pose.position_m), q.w(), q.x(), q.y(), q.z());
}

std::string inertial(const Link& link) {
  // MuJoCo is faster if the principal axes are the link's own.
  Mat3 axes = Mat3::Identity();
  if (!link.inertia_kg_m2.isDiagonal()) axes = Eigen::SelfAdjointEigenSolver<Mat3>(link.inertia_kg_m2).eigenvectors();
  axes.col(2) = axes.col(0).cross(axes.col(1));
  const Vec3 moments_kg_m2 = (axes.transpose() * link.inertia_kg_m2 * axes).diagonal();
  return fmt::format(R"(<inertial {} mass="{}" diaginertia="{}"/>)", placement({link.centre_of_mass_m, Quat(axes)}),
                     std::max(link.mass_kg, kLeastMass_kg), words(moments_kg_m2.cwiseMax(kLeastInertia_kg_m2)));
}

// The world as MuJoCo's XML. Its first geoms, and its first meshes, are the obstacle slots in order.
class MjcfWriter {
 public:
  explicit MjcfWriter(const WorldPlan& plan) : plan_(plan) {}

  std::string write() {
    const int count = static_cast<int>(plan_.mechanisms.size());
    for (int slot = 0; slot < count * plan_.obstacle_slots; ++slot) add_obstacle_slot();
    for (int mechanism = 0; mechanism < count; ++mechanism) add_body(mechanism, 0);
    return fmt::format(R"(<mujoco>
<compiler angle="radian" inertiafromgeom="false" balanceinertia="true"/>
<option timestep="{}" gravity="0 0 {}" iterations="20" tolerance="1e-6"><flag multiccd="disable"/></option>
<size nconmax="{}" njmax="{}"/>
<default>
  <geom friction="{}"/>
  <pair friction="{} {}"/>
  <equality solref="0.005 1" solimp="0.999 0.9999 0.001"/>
</default>
<asset>{}</asset><worldbody>{}</worldbody><equality>{}</equality><contact>{}</contact></mujoco>)",
                       plan_.step_s, -plan_.gravity_m_s2, 16 + 16 * count, 100 + 100 * count, kObstacleFriction,
                       kObstacleFriction, kObstacleFriction, meshes_, bodies_, couplings_, spare_pairs());
  }

 private:
  // Any two geoms will do: they only reserve pairs for the broad phase.
  std::string spare_pairs() const {
    std::string pairs;
    if ((plan_.mechanisms.size() < 2 && plan_.obstacle_slots == 0) || geom_count_ < 2) return pairs;
    const std::string pair = fmt::format(R"(<pair geom1="geom0" geom2="geom{}"/>)", geom_count_ - 1);
    for (std::size_t i = 0; i < kPairsPerMechanism * plan_.mechanisms.size(); ++i) pairs += pair;
    return pairs;
  }

  std::string add_mesh(const std::vector<Vec3>& vertices_m) {
    meshes_ += fmt::format(R"(<mesh name="mesh{}" vertex=")", mesh_count_);
    for (const Vec3& vertex : vertices_m) meshes_ += words(vertex) + " ";
    meshes_ += "\"/>\n";
    return fmt::format(R"(type="mesh" mesh="mesh{}")", mesh_count_++);
  }

  // Any solid will do: it only reserves vertices.
  void add_obstacle_slot() {
    std::vector<Vec3> helix;
    helix.reserve(kMaxObstacleVertices);
    for (int i = 0; i < kMaxObstacleVertices; ++i) helix.emplace_back(std::cos(i), std::sin(i), 0.1 * i);
    bodies_ += fmt::format("<geom name=\"geom{}\" {}/>\n", geom_count_++, add_mesh(helix));
  }

  std::string solid(const Shape& shape) {
    const Vec3& half = shape.half_size_m;
    switch (shape.kind) {
      case ShapeKind::kBox:
        return fmt::format(R"(type="box" size="{}")", words(half));
      case ShapeKind::kCylinder:
        return fmt::format(R"(type="cylinder" size="{} {}")", half.x(), half.z());
      case ShapeKind::kSphere:
        return fmt::format(R"(type="sphere" size="{}")", half.x());
      case ShapeKind::kMesh:
        break;
    }
    return add_mesh(shape.vertices_m);
  }

  void add_joint(int mechanism, int index) {
    const Joint& joint = plan_.mechanisms[mechanism][index].joint;
    const std::string name = mjcf_name(mechanism, index);
    const std::string limits =
        joint.range ? fmt::format(R"(limited="true" range="{} {}")", (*joint.range)[0], (*joint.range)[1]) : "";
    bodies_ +=
        fmt::format(R"(<joint name="{}" type="{}" axis="{}" armature="{}" {}/>)", name,
                    joint.kind == JointKind::kHinge ? "hinge" : "slide", words(joint.axis), joint.armature, limits);
    if (!joint.follows) return;
    couplings_ += fmt::format(R"(<joint joint1="{}" joint2="{}" polycoef="{} {} 0 0 0"/>)", name,
                              mjcf_name(mechanism, find_link(plan_.mechanisms[mechanism], joint.follows->link)),
                              joint.follows->offset, joint.follows->ratio);
  }

  void add_body(int mechanism, int index) {
    const Mechanism& links = plan_.mechanisms[mechanism];
    const Link& link = links[index];
    const std::string name = mjcf_name(mechanism, index);
    bodies_ += fmt::format(R"(<body name="{}" {}>{})", name, placement(link.pose), inertial(link));
    if (index == 0) {
      bodies_ += fmt::format(R"(<freejoint name="{}"/>)", name);
    } else if (link.joint.kind != JointKind::kFixed) {
      add_joint(mechanism, index);
    }
    for (const Shape& shape : link.shapes) {
      if (!shape.collides) continue;
      const std::string form = solid(shape);
      bodies_ += fmt::format(R"(<geom name="geom{}" {} {} solref="{} 1"/>)", geom_count_++, form, placement(shape.pose),
                             shape.give_s);
    }
    for (int child = index + 1; child < std::ssize(links); ++child) {
      if (links[child].parent == index) add_body(mechanism, child);
    }
    bodies_ += "</body>\n";
  }

  const WorldPlan& plan_;
  std::string meshes_, bodies_, couplings_;
  int mesh_count_ = 0, geom_count_ = 0;
};

constexpr const char* kFileName = "world.xml";
constexpr double kContactTolerance_m = 1e-5;
constexpr std::size_t kMostKeptModels = 16;

void add_file(mjVFS& files, const std::string& text) {
#if mjVERSION_HEADER >= 320
  mj_addBufferVFS(&files, kFileName, text.data(), static_cast<int>(text.size()));
#else
  mj_makeEmptyFileVFS(&files, kFileName, static_cast<int>(text.size()));
  std::ranges::copy(text, static_cast<char*>(files.filedata[0]));
#endif
}

mjModel* compile_mjcf(const std::string& mjcf) {
  // By default an error exits the process, and a warning writes a log file.
  mju_user_error = [](const char* message) { throw core::RunError("MuJoCo: {}", message); };
  mju_user_warning = [](const char*) {};

  const auto files = std::make_unique<mjVFS>();
  mj_defaultVFS(files.get());
  add_file(*files, mjcf);
  std::array<char, 500> error{};
  mjModel* model = mj_loadXML(kFileName, files.get(), error.data(), error.size());
  mj_deleteVFS(files.get());
  if (model == nullptr) {
    const std::string_view message(error.data());
    throw core::InputError("the rover cannot be simulated ({}); check its shapes, masses and joints",
                           message.substr(0, message.find('\n')));
  }
  return model;
}

// A copy costs far less than compiling, and a batch needs the same few models again and again.
mjModel* load(const std::string& mjcf) {
  // MuJoCo's error handlers are global too, and its compiler swaps them while it works.
  static std::mutex compiling;
  static std::map<std::string, std::shared_ptr<mjModel>> compiled;
  const std::scoped_lock lock(compiling);
  if (!compiled.contains(mjcf)) {
    if (compiled.size() == kMostKeptModels) compiled.clear();
    compiled.emplace(mjcf, std::shared_ptr<mjModel>(compile_mjcf(mjcf), mj_deleteModel));
  }
  return mj_copyModel(nullptr, compiled.at(mjcf).get());
}

}  // namespace

std::string mjcf_name(int mechanism, int link) { return fmt::format("m{}_{}", mechanism, link); }

mjModel* compile_model(const WorldPlan& plan) {
  mjModel* model = load(MjcfWriter(plan).write());
  model->opt.disableflags |= mjDSBL_SENSOR | mjDSBL_ACTUATION | mjDSBL_FRICTIONLOSS;
#if mjVERSION_HEADER >= 300
  std::fill_n(model->body_contype, model->nbody, 0);
  std::fill_n(model->body_conaffinity, model->nbody, 0);
#else
  model->opt.collision = mjCOL_PAIR;
  model->opt.disableflags |= mjDSBL_PASSIVE;
#endif
#if mjVERSION_HEADER >= 323
  model->opt.ccd_tolerance = kContactTolerance_m;
#else
  model->opt.mpr_tolerance = kContactTolerance_m;
#endif
  for (std::ptrdiff_t slot = 0; slot < std::ssize(plan.mechanisms) * plan.obstacle_slots; ++slot) {
    // With no hull graph, MuJoCo searches all the vertices, so they may change.
    model->mesh_graphadr[slot] = -1;
    mju_unit4(model->geom_quat + 4 * slot);
  }
  return model;
}

}  // namespace hadley::multibody
