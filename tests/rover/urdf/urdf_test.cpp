#include <algorithm>

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "drive/simulation.hpp"
#include "scenario/setup.hpp"
#include "support/files.hpp"
#include "urdf/import.hpp"
#include "urdf/mesh_file.hpp"
#include "urdf/robot.hpp"
#include "urdf/solids.hpp"
#include "vehicle/link_tree.hpp"
#include "vehicle/steering.hpp"

namespace hadley::urdf {
namespace {

std::shared_ptr<const Rover> opened(const std::string& model) {
  core::Document document = open_rover(model);
  return read_rover(document);
}

std::string urdf_part(const std::string& name, const std::string& parent, const std::string& type,
                      const std::string& link, const std::string& joint) {
  return fmt::format(R"(<link name="{0}">{3}</link>
      <joint name="{0}" type="{2}"><parent link="{1}"/><child link="{0}"/><axis xyz="0 1 0"/>{4}</joint>)",
                     name, parent, type, link, joint);
}

std::string urdf_mass(double mass_kg, double inertia_kg_m2) {
  return fmt::format(R"(<inertial><mass value="{0}"/>
      <inertia ixx="{1}" iyy="{1}" izz="{1}" ixy="0" ixz="0" iyz="0"/></inertial>)",
                     mass_kg, inertia_kg_m2);
}

// Two rockers, of which the right mimics the left. Its only meshes are missing.
std::string rocker_urdf(const std::string& more = "") {
  std::string parts = R"(<link name="body">)" + urdf_mass(100, 10) +
                      R"(<visual><geometry><mesh filename="absent.stl"/></geometry></visual></link>)";
  for (const std::string side : {"left", "right"}) {
    const bool is_left = side == "left";
    parts += urdf_part(side, "body", "continuous", urdf_mass(5, 0.5),
                       fmt::format(R"(<origin xyz="0 {} 0"/>{})", is_left ? 0.915 : -0.915,
                                   is_left ? "" : R"(<mimic joint="left" multiplier="-1"/>)"));
    for (const double x_m : {1.145, -1.145}) {
      parts += urdf_part(fmt::format("{}{}", side, x_m), side, "continuous",
                         urdf_mass(5, 0.3) + R"(<collision><origin rpy="1.5708 0 0"/>
                             <geometry><cylinder radius="0.41" length="0.2"/></geometry></collision>)",
                         fmt::format(R"(<origin xyz="{} 0 -0.2"/>)", x_m));
    }
  }
  return R"(<robot name="sample">)" + parts + more + "</robot>";
}

// A rover on a bare plane, with a rock 0.25 m high where its left wheels go.
class OnARock {
 public:
  OnARock(const std::string& model, const Vec2& rock_m)
      : setup_(set_up(model, rock_m)), rover_(*setup_.plan.vehicles.front().rover), simulation_(setup_.plan) {}

  const messages::VehicleState& step(double speed_m_s) {
    const messages::Command command{cmd::Drive{speed_m_s, 0}, messages::Source::kScript, 0};
    simulation_.ready();
    simulation_.step({&command, 1});
    return simulation_.state().front();
  }

  double angle_deg(const std::string& link) const {
    return core::degrees(simulation_.state().front().joints[multibody::find_link(rover_.mechanism, link) - 1].position);
  }

  // As a share of an even load.
  double lightest_load() const {
    const auto wheels = std::span(simulation_.state().front().wheels).first(rover_.wheels.size());
    return std::ranges::min(wheels, {}, &messages::WheelState::load_n).load_n * std::ssize(wheels) /
           (rover_.mass_kg * core::kMoonGravity_m_s2);
  }

 private:
  scenario::Setup set_up(const std::string& model, const Vec2& rock_m) const {
    const auto features = scratch_.write("rock.xml", fmt::format(R"(<terrain format="1"><rocks>
        <rock x_m="{}" y_m="{}" diameter_m="1.2" height_m="0.25"/></rocks></terrain>)",
                                                                 rock_m.x(), rock_m.y()));
    return scenario::set_up(scenario::load("flat", {"rover.model=" + model, "terrain.features=" + features.string()}));
  }

  test::Scratch scratch_;
  scenario::Setup setup_;
  const Rover& rover_;
  drive::Simulation simulation_;
};

TEST(Rocker, KeepsFourWheelsDownWithOneOnARock) {
  OnARock rocker("rocker", {1.145, 0.915});
  const messages::VehicleState& state = rocker.step(0);
  EXPECT_GT(rocker.lightest_load(), 0.7);
  // The left rocker pitches by the rock's height over the wheelbase and the right stays level; the body takes the mean.
  const double half_deg = core::degrees(std::asin(0.25 / 2.29)) / 2;
  EXPECT_NEAR(core::degrees(core::roll_pitch_yaw(state.pose.orientation).y()), -half_deg, 0.4);
  EXPECT_NEAR(rocker.angle_deg("left_rocker"), -half_deg, 0.4);
  EXPECT_NEAR(rocker.angle_deg("left_rocker") + rocker.angle_deg("right_rocker"), 0, 0.01);
}

TEST(RockerBogie, KeepsSixWheelsDownWithOneOnARock) {
  OnARock rover("rocker-bogie", {0, 0.8});
  rover.step(0);
  EXPECT_GT(rover.lightest_load(), 0.5);
  EXPECT_NEAR(rover.angle_deg("left_bogie") + rover.angle_deg("left_rocker") - rover.angle_deg("right_rocker"),
              -core::degrees(std::asin(0.25 / 0.95)), 2.5);
}

TEST(Urdf, MimickingRockersCancelWhileCrossingARock) {
  const test::Scratch scratch;
  OnARock rover(scratch.write("a.urdf", rocker_urdf()), {2.5, 0.915});
  double widest_deg = 0, worst_deg = 0, reached_m = 0;
  for (int tick = 0; tick < 12'000; ++tick) {
    reached_m = rover.step(0.5).pose.position_m.x();
    widest_deg = std::max(widest_deg, std::abs(rover.angle_deg("left")));
    worst_deg = std::max(worst_deg, std::abs(rover.angle_deg("left") + rover.angle_deg("right")));
  }
  EXPECT_GT(reached_m, 4.5);
  EXPECT_GT(widest_deg, 2.5);
  EXPECT_LT(worst_deg, 0.1);
}

TEST(Urdf, BodyIsDrawnAndSolidWithoutItsMesh) {
  const test::Scratch scratch;
  const auto rover = opened(scratch.write("a.urdf", rocker_urdf()));
  EXPECT_TRUE(std::ranges::any_of(rover->mechanism.front().shapes, [](const multibody::Shape& shape) {
    return shape.visible && shape.collides && shape.half_size_m.x() > 0.5;
  }));
}

RC_GTEST_PROP(Urdf, FixedFramesKeepTheirNamePoseAndMass, ()) {
  // Eighths of a turn, which include the pitches at which roll and yaw cannot be told apart.
  const Vec3 angles_rad =
      core::kPi / 4 * Vec3(*rc::gen::inRange(-4, 5), *rc::gen::inRange(-4, 5), *rc::gen::inRange(-4, 5));
  const double mass_kg = *rc::gen::inRange(1, 50);
  const test::Scratch scratch;
  const std::string origin =
      fmt::format(R"(<origin xyz="0.1 0.2 0.3" rpy="{} {} {}"/>)", angles_rad.x(), angles_rad.y(), angles_rad.z());
  const auto rover =
      opened(scratch.write("a.urdf", rocker_urdf(urdf_part("imu", "body", "fixed", urdf_mass(mass_kg, 1), origin))));
  const multibody::Mechanism links = build_link_tree(rover->file, "").mechanism;
  const core::Pose pose = multibody::rest_poses(links).at(multibody::find_link(links, "imu"));
  RC_ASSERT(pose.position_m.isApprox(Vec3(0.1, 0.2, 0.3)));
  RC_ASSERT(pose.orientation.toRotationMatrix().isApprox(core::rotation_of(angles_rad), 1e-9));
  RC_ASSERT(std::abs(rover->mass_kg - 130 - mass_kg) < 1e-9);
}

multibody::Shape fine_ellipsoid(const Vec3& half_m) {
  constexpr int kSide = 150;
  multibody::Shape mesh{multibody::ShapeKind::kMesh};
  for (int i = 0; i < kSide * (kSide + 1); ++i) {
    const int ring = i / kSide, next = ring * kSide + (i + 1) % kSide;
    const Vec2 around = std::sin(core::kPi * ring / kSide) * core::direction_of(2 * core::kPi * i / kSide);
    mesh.vertices_m.emplace_back(half_m.cwiseProduct(Vec3(around.x(), around.y(), std::cos(core::kPi * ring / kSide))));
    if (ring < kSide) mesh.faces.insert(mesh.faces.end(), {{i, i + kSide, next}, {next, i + kSide, next + kSide}});
  }
  return mesh;
}

TEST(UrdfMesh, HullOfAFewDozenVerticesIsCloseAllRound) {
  const Vec3 half_m(1, 0.2, 0.1);
  multibody::Shape hull = fine_ellipsoid(half_m);
  const std::vector<Vec3> probes = hull.vertices_m;
  reduce_to_hull(hull);
  EXPECT_LE(hull.vertices_m.size(), 48);
  for (std::size_t i = 0; i < probes.size(); i += 37) {
    const Vec3 direction = probes[i].cwiseQuotient(half_m.cwiseAbs2()).normalized();
    EXPECT_NEAR(reach_along(hull, direction) / half_m.cwiseProduct(direction).norm(), 0.96, 0.041);
  }
}

TEST(UrdfMesh, ReducedVisualKeepsItsVolume) {
  multibody::Shape mesh = fine_ellipsoid({1, 0.5, 0.4});
  reduce_faces(mesh, 2000);
  EXPECT_LE(mesh.faces.size(), 2000);
  double volume_m3 = 0;
  for (const auto& [a, b, c] : mesh.faces)
    volume_m3 += mesh.vertices_m[a].dot(mesh.vertices_m[b].cross(mesh.vertices_m[c])) / 6;
  EXPECT_NEAR(volume_m3 / (4 * core::kPi / 3 * 0.5 * 0.4), 1, 0.03);
}

RC_GTEST_PROP(SteeringAngles, MeetAckermannsCondition, ()) {
  static const auto rover = opened("rocker");
  const double steer = (*rc::gen::inRange(-100, 100) + 0.5) / 100;
  const bool both_axles = *rc::gen::arbitrary<bool>();
  const Manoeuvre turn =
      manoeuvre_of(*rover, both_axles ? SteeringMode::kDoubleAckermann : SteeringMode::kAckermann, steer);
  const double left_rad = steering_angle_rad(turn, {1.145, 0.915}),
               right_rad = steering_angle_rad(turn, {1.145, -0.915});
  RC_ASSERT(std::abs(1 / std::tan(right_rad) - 1 / std::tan(left_rad) - 1.83 / (both_axles ? 1.145 : 2.29)) < 1e-9);
  RC_ASSERT(std::abs(steering_angle_rad(turn, {-1.145, 0.915}) + (both_axles ? left_rad : 0)) < 1e-9);
}

}  // namespace
}  // namespace hadley::urdf
