#include <algorithm>

#include "urdf/mesh_file.hpp"
#include "urdf/solids.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

using multibody::Shape;
using multibody::ShapeKind;

constexpr double kDrawnFaces = 30'000;
constexpr const char* kTyreColour = "#55565a";
constexpr const char* kStrutColour = "#8b8e93";

bool has_any(const Part& part, bool Shape::* use) { return std::ranges::any_of(part.shapes, use); }

class ShapeFinisher {
 public:
  ShapeFinisher(Robot& robot, const Undercarriage& found)
      : robot_(robot),
        found_(found),
        poses_(robot.poses()),
        stance_m_(bounds_of(found)),
        radius_m_(found.wheels.front().tyre.radius_m),
        centre_of_mass_m_(robot.mass_below(0).centre_of_mass_m) {
    for (const Roller& wheel : found.wheels) hubs_m_.extend(wheel.hub_m);
  }

  void finish() {
    for (const Roller& wheel : found_.wheels) fit_tyre_to(wheel);
    for (const Roller& caster : found_.casters) make_ball_of(caster);
    for (int part = 0; part < robot_.size(); ++part) find_casters(part);
    prop_up();
    add_body_box();
    for (int part = 0; part < robot_.size(); ++part) add_stand_ins(part);
    reduce_meshes();
  }

 private:
  Eigen::AlignedBox3d place_of(int part, const Shape& shape) const {
    Shape placed = shape;
    placed.pose = poses_[part] * shape.pose;
    return bounds_of(placed);
  }

  // Returns whether anything is left to draw.
  bool remove_collisions(int top) {
    bool drawn = false;
    for (int part = top, end = robot_.subtree_end(top); part < end; ++part) {
      std::erase_if(robot_.parts[part].shapes, [](const Shape& shape) { return shape.collides; });
      drawn = drawn || !robot_.parts[part].shapes.empty();
    }
    return drawn;
  }

  void fit_tyre_to(const Roller& wheel) {
    Part& part = robot_.parts[wheel.part];
    // Square to the robot, so that the points which stand for its rim do not depend on the link's axes.
    Shape tyre =
        cylinder_along(wheel.axle, wheel.tyre.offset_m * part.joint.axis, wheel.radius_m(), wheel.tyre.width_m);
    tyre.pose.orientation = poses_[wheel.part].orientation.conjugate() * tyre.pose.orientation;
    tyre.visible = !remove_collisions(wheel.part) || part.lacks_visual;
    tyre.colour = kTyreColour;
    part.shapes.insert(part.shapes.begin(), tyre);
  }

  void add_ball(int part, const Vec3& centre_m, double radius_m) {
    robot_.parts[part].shapes.push_back({.kind = ShapeKind::kSphere,
                                         .pose = {inverse(poses_[part]) * centre_m},
                                         .half_size_m = Vec3::Constant(radius_m),
                                         .colour = kTyreColour,
                                         .is_caster = true});
    casters_m_.extend(centre_m);
  }

  void make_ball_of(const Roller& caster) {
    remove_collisions(caster.swivel >= 0 ? caster.swivel : caster.part);
    add_ball(caster.part, caster.hub_m, caster.tyre.radius_m);
    robot_.assume("casters slide instead of rolling", robot_.parts[caster.part].name);
  }

  // A shape that reaches the ground is a caster if it is ahead of the wheels or behind them. Among them, it is a
  // marker.
  void find_casters(int index) {
    Part& part = robot_.parts[index];
    if (part.role == JointRole::kWheel) return;
    for (Shape& shape : part.shapes) {
      if (!shape.collides || shape.is_caster) continue;
      const Eigen::AlignedBox3d box_m = place_of(index, shape);
      const double gap_m = box_m.min().z() - stance_m_.min().z();
      const bool outside = std::abs(box_m.center().x() - hubs_m_.center().x()) > (hubs_m_.sizes().x() + radius_m_) / 2;
      const bool is_small = box_m.sizes().head<2>().maxCoeff() < 0.6 * hubs_m_.sizes().y();
      if (outside && is_small && gap_m < (has_one_axle() ? 0.3 : 0.05) * radius_m_ && gap_m > -0.5 * radius_m_) {
        shape.is_caster = true;
        casters_m_.extend(box_m.center());
        robot_.assume("casters slide instead of rolling", part.name);
      } else if (gap_m < 0.05 * radius_m_) {
        shape.collides = false;
        robot_.assume(
            "shapes that would drag on the ground do not collide; if the robot is upside down, set up in a rover file",
            part.name);
      }
    }
  }

  bool has_one_axle() const { return hubs_m_.sizes().x() < radius_m_; }

  // One axle needs a caster on each side that it may tip to. Where the weight leans the other way, it stands clear.
  void prop_up() {
    if (!has_one_axle()) return;
    for (const double side : {1.0, -1.0}) {
      const double axle_m = hubs_m_.center().x();
      const double furthest_m = side > 0 ? casters_m_.max().x() - axle_m : axle_m - casters_m_.min().x();
      const double lean_m = side * (centre_of_mass_m_.x() - axle_m);
      if (furthest_m > 0 || lean_m < -0.25 * (centre_of_mass_m_.z() - stance_m_.min().z())) continue;
      const double ball_m = 0.4 * radius_m_;
      const double height_m = stance_m_.min().z() + ball_m + (lean_m < 0 ? 0.1 * radius_m_ : 0);
      const double arm_m = std::max(hubs_m_.sizes().y() / 2, 2 * lean_m);
      add_ball(0, {axle_m + side * arm_m, hubs_m_.center().y(), height_m}, ball_m);
      robot_.assume("the rover would tip over its one axle, so a caster is added", side > 0 ? "in front" : "behind");
    }
  }

  // A body with no shape gets the box that has its inertia, as far as that fits between and above the wheels.
  void add_body_box() {
    const int trunk = main_body(robot_, found_);
    bool drawn = false, solid = false;
    for (int part = 0; part < robot_.size(); ++part) {
      if (robot_.wheels_on(part).size() % found_.wheels.size() != 0) continue;
      for (const Shape& shape : robot_.parts[part].shapes) {
        if (shape.is_caster || bounds_of(shape).diagonal().norm() < 0.3 * stance_m_.diagonal().norm()) continue;
        drawn = true;
        solid = solid || shape.collides;
      }
    }
    if (solid) return;
    Part& body = robot_.parts[trunk];
    multibody::Link level;
    multibody::add_mass(level, body, poses_[trunk]);
    const double track_m = hubs_m_.sizes().y();
    const Vec3 most_m(std::max(stance_m_.sizes().x(), track_m), 0.75 * track_m, 0.6 * track_m);
    const Vec3 sizes_m = box_of_inertia_m(level).cwiseMax(most_m / 2).cwiseMin(most_m);
    Vec3 centre_m = level.centre_of_mass_m;
    centre_m.y() = hubs_m_.center().y();
    centre_m.z() = std::max(centre_m.z(), hubs_m_.center().z() + sizes_m.z() / 2);
    body.shapes.push_back({.pose = inverse(poses_[trunk]) * core::Pose{centre_m},
                           .half_size_m = sizes_m / 2,
                           .visible = !drawn,
                           .colour = "#d8d6cf"});
  }

  // With nothing to draw, a link shows its collision shapes; with none of those, struts to the joints that it carries.
  void add_stand_ins(int index) {
    Part& part = robot_.parts[index];
    if (part.role == JointRole::kWheel) return;
    const bool is_blank = part.shapes.empty();
    if (!has_any(part, &Shape::visible)) {
      for (Shape& shape : part.shapes) shape.visible = true;
    }
    if (!is_blank || !(part.lacks_visual || part.lacks_collision)) return;
    for (const Part& child : robot_.parts) {
      const Vec3& end_m = child.pose.position_m;
      if (child.parent != index || end_m.norm() < 1e-3 || (child.is_bare_frame() && !child.is_jointed())) continue;
      part.shapes.push_back(
          cylinder_along(end_m.normalized(), end_m / 2, 0.012 * stance_m_.diagonal().norm(), end_m.norm()));
      part.shapes.back().collides = false;
      part.shapes.back().colour = kStrutColour;
    }
  }

  // Faces are shared out by size. What a simple mesh leaves over goes to the next.
  void reduce_meshes() {
    std::vector<Shape*> drawn;
    double sizes_m = 0;
    const auto size_of = [](const Shape& mesh) { return bounds_of(mesh).diagonal().norm() + 1e-6; };
    for (Part& part : robot_.parts) {
      for (std::size_t i = 0, count = part.shapes.size(); i < count; ++i) {
        if (part.shapes[i].kind != ShapeKind::kMesh || !part.shapes[i].collides) continue;
        Shape solid = part.shapes[i];
        reduce_to_hull(solid);
        solid.visible = part.shapes[i].collides = part.shapes[i].is_caster = false;
        part.shapes.push_back(std::move(solid));
      }
      for (Shape& shape : part.shapes) {
        if (shape.kind != ShapeKind::kMesh || !shape.visible) continue;
        drawn.push_back(&shape);
        sizes_m += size_of(shape);
      }
    }
    std::ranges::stable_sort(drawn, {}, [](const Shape* mesh) { return mesh->faces.size(); });
    double faces_left = kDrawnFaces;
    for (Shape* mesh : drawn) {
      const double size_m = size_of(*mesh);
      reduce_faces(*mesh, static_cast<std::size_t>(faces_left * size_m / std::max(sizes_m, size_m)));
      mesh->visible = !mesh->faces.empty();
      faces_left -= std::ssize(mesh->faces);
      sizes_m -= size_m;
    }
    for (Part& part : robot_.parts) {
      std::erase_if(part.shapes, [](const Shape& shape) { return !shape.visible && !shape.collides; });
    }
  }

  Robot& robot_;
  const Undercarriage& found_;
  std::vector<core::Pose> poses_;
  Eigen::AlignedBox3d stance_m_, hubs_m_, casters_m_;
  double radius_m_;
  Vec3 centre_of_mass_m_;
};

}  // namespace

void finish_shapes(Robot& robot, const Undercarriage& found) { ShapeFinisher(robot, found).finish(); }

}  // namespace hadley::urdf
