#include <algorithm>

#include "core/error.hpp"
#include "urdf/evidence.hpp"
#include "urdf/stages.hpp"

namespace hadley::urdf {
namespace {

constexpr double kAligned_rad = core::radians(0.5);
constexpr double kMostToe_rad = core::radians(20);
constexpr double kAlongCosine = 0.99;

Vec3 level_axle(const Roller& wheel, const Vec3& up) { return (wheel.axle - wheel.axle.dot(up) * up).normalized(); }

// Left or right: along the axles that cannot swivel, else along most of them, else across the x of `body`.
Vec3 axle_line(const Undercarriage& found, const Quat& body) {
  const auto support = [&](const Vec3& line) {
    double votes = 0.1 * std::abs(line.y());
    for (const Roller& wheel : found.wheels) {
      if (std::abs(level_axle(wheel, found.up).dot(line)) > std::cos(kMostToe_rad)) votes += wheel.swivel < 0 ? 100 : 1;
    }
    return votes;
  };
  const Roller& best =
      *std::ranges::max_element(found.wheels, {}, [&](const Roller& w) { return support(level_axle(w, found.up)); });
  const Vec3 line = level_axle(best, found.up);
  if (best.swivel >= 0 && support(line) < 0.75 * std::ssize(found.wheels)) {
    const Vec3 x_ahead = found.up.cross(body * Vec3::UnitX());
    if (x_ahead.norm() > kAlongCosine) return x_ahead.normalized();
  }
  Vec3 sum = Vec3::Zero();
  for (const Roller& wheel : found.wheels) {
    const double cosine = level_axle(wheel, found.up).dot(line);
    if (std::abs(cosine) > std::cos(kMostToe_rad)) sum += std::copysign(1, cosine) * level_axle(wheel, found.up);
  }
  return sum.normalized();
}

Vec3 middle_of(const std::vector<Roller>& wheels) {
  Vec3 middle_m = Vec3::Zero();
  for (const Roller& wheel : wheels) middle_m += wheel.hub_m / std::ssize(wheels);
  return middle_m;
}

// Whether the robot rolls the way of `ahead`, or against it.
Balance weigh_forward(const Robot& robot, const Undercarriage& found, const Vec3& ahead) {
  const std::vector<core::Pose> poses = robot.poses();
  const Vec3 middle_m = middle_of(found.wheels);
  const double radius_m = found.wheels.front().radius_m();
  Balance balance;
  const auto add = [&](double weight, double lead) {
    balance.add(std::abs(lead) > 0.5 ? std::copysign(weight, lead) : 0);
  };

  // x is forward in ROS and Gazebo: the root's, or that of the body if the root lies askew.
  const double body_x = (poses[main_body(robot, found)].orientation * Vec3::UnitX()).dot(ahead);
  const bool root_is_along = std::abs(ahead.x()) > kAlongCosine;
  add(root_is_along ? 3 : 2, root_is_along ? ahead.x() : std::abs(body_x) > kAlongCosine ? body_x : 0);
  balance.add(root_is_along ? 0 : 0.15 * ahead.x());
  const auto [named_ahead_m, named_left_m] = directions_by_name(robot, found.wheels);
  add(4.5, named_ahead_m.dot(ahead) / radius_m);
  add(1, named_left_m.cross(found.up).dot(ahead) / radius_m);

  // Steered wheels lead, casters trail, cameras look ahead, and a wheel that turns positively rolls forwards.
  double steered_m = 0, casters_m = 0, looks = 0, spin = 0;
  for (const Roller& wheel : found.wheels) {
    if (wheel.swivel >= 0) steered_m += (wheel.hub_m - middle_m).dot(ahead);
    spin += wheel.axle.cross(found.up).dot(ahead);
  }
  for (const Roller& caster : found.casters) casters_m += (caster.hub_m - middle_m).dot(ahead);
  for (const SensorSite& sensor : robot.sensors) {
    const Quat turn = poses[robot.find_link(sensor.link)].orientation * sensor.pose.orientation;
    if (sensor.kind == SensorKind::kCamera) looks += (turn * Vec3::UnitX()).dot(ahead);
  }
  add(2, steered_m / (4 * radius_m));
  add(0.4, -casters_m / radius_m);
  add(1, looks);
  add(robot.has_drive_plugin() ? 1 : 0.7, spin);
  return balance;
}

// Whether it has the same wheels and balance either way round, so that either will do.
bool is_reversible(const Robot& robot, const Undercarriage& found, const Vec3& ahead) {
  const Vec3 middle_m = middle_of(found.wheels);
  double size_m = 0;
  for (const Roller& wheel : found.wheels) size_m = std::max(size_m, 2 * (wheel.hub_m - middle_m).norm());
  const auto has_twin = [&](const Roller& wheel) {
    const Vec3 twin_m = wheel.hub_m - 2 * (wheel.hub_m - middle_m).dot(ahead) * ahead;
    return std::ranges::any_of(found.wheels, [&](const Roller& other) {
      return (other.hub_m - twin_m).norm() + std::abs(other.radius_m() - wheel.radius_m()) < 0.02 * size_m &&
             (other.swivel < 0) == (wheel.swivel < 0);
    });
  };
  const multibody::Link whole = robot.mass_below(0);
  const double lean_m = whole.mass_kg > 0 ? (whole.centre_of_mass_m - middle_m).dot(ahead) : 0;
  return std::abs(lean_m) < 0.05 * size_m && std::ranges::all_of(found.wheels, has_twin);
}

Vec3 choose_forward(const Robot& robot, const Undercarriage& found, const Vec3& rolling, Direction forward) {
  if (const std::optional<Vec3> given = vector_of(forward)) {
    const bool all_steer = std::ranges::all_of(found.wheels, [](const Roller& wheel) { return wheel.swivel >= 0; });
    const bool is_level = std::abs(given->dot(found.up)) < 0.01;
    if (all_steer && is_level) return found.up.cross(*given).cross(found.up).normalized();
    if (std::abs(given->dot(rolling)) > 0.5) return std::copysign(1, given->dot(rolling)) * rolling;
    throw core::InputError("{}: the wheels do not roll along the axis given as forward; choose another", robot.origin);
  }
  const Balance balance = weigh_forward(robot, found, rolling);
  if (balance.is_even() && !is_reversible(robot, found, rolling)) {
    throw core::InputError(R"({}: either end of {} could be its front; set forward = "{}" or "{}" in a rover file)",
                           robot.origin, robot.name, nearest_axis(rolling), nearest_axis(-rolling));
  }
  return std::copysign(1, std::abs(balance.net()) > 1e-6 ? balance.net() : rolling.sum()) * rolling;
}

double toe_of(const Roller& wheel, const Vec3& left, const Vec3& up) {
  return std::atan(left.cross(wheel.axle).dot(up) / left.dot(wheel.axle));
}

void require_parallel(const Robot& robot, const Undercarriage& found, const Vec3& rolling) {
  for (const Roller& wheel : found.wheels) {
    const double toe_rad = std::abs(toe_of(wheel, found.up.cross(rolling), found.up));
    if (wheel.swivel >= 0 || toe_rad < kMostToe_rad) continue;
    throw core::InputError(
        "{}: wheel {} cannot steer, and points {:.0f} degrees away from the others; omnidirectional wheels are not "
        "modelled",
        robot.origin, robot.parts[wheel.part].name, core::degrees(toe_rad));
  }
}

void straighten(Robot& robot, const Undercarriage& found, const Vec3& left) {
  for (Roller wheel : found.wheels) {
    wheel.axle = robot.poses()[wheel.part].orientation * robot.parts[wheel.part].joint.axis;
    const double toe_rad = toe_of(wheel, left, found.up);
    if (wheel.swivel < 0 || std::abs(toe_rad) < kAligned_rad) continue;
    Part& swivel = robot.parts[wheel.swivel];
    const double upwards = (robot.poses()[wheel.swivel].orientation * swivel.joint.axis).dot(found.up);
    shift_zero(swivel, -toe_rad * std::copysign(1, upwards));
    robot.note("steering joints count from straight ahead, not from the URDF's zero", swivel.joint.name);
  }
}

void add_root(Robot& robot, Undercarriage& found, const core::Pose& base) {
  std::string name = "base_link";
  while (std::ranges::count(robot.parts, name, &Part::name) > 0) name.insert(0, "hadley_");
  for (Part& part : robot.parts) ++part.parent;
  robot.parts.front().pose = inverse(base);
  robot.parts.insert(robot.parts.begin(), Part{{.name = name}});
  for (std::vector<Roller>* rollers : {&found.wheels, &found.casters}) {
    for (Roller& roller : *rollers) {
      ++roller.part;
      if (roller.swivel >= 0) ++roller.swivel;
    }
  }
  const auto words = [](const Vec3& v) {
    const Vec3 rounded = (v * 100).array().round() / 100 + 0.0;
    return fmt::format("[{}, {}, {}]", rounded.x(), rounded.y(), rounded.z());
  };
  robot.assume(
      "a new root link lies between the wheels; if it faces wrongly, set forward or up in a rover file",
      fmt::format("{} has forward {} and up {}", name, words(base.orientation * Vec3::UnitX()), words(found.up)));
}

}  // namespace

void face_forward(Robot& robot, Undercarriage& found, Direction forward) {
  const bool root_is_level = found.up.cwiseAbs().maxCoeff() > kAlongCosine;
  const Quat body = root_is_level ? Quat::Identity() : robot.poses()[main_body(robot, found)].orientation;
  const Vec3 rolling = axle_line(found, body).cross(found.up);
  require_parallel(robot, found, rolling);
  const Vec3 ahead = choose_forward(robot, found, rolling, forward);
  Mat3 axes;
  axes << ahead, found.up.cross(ahead), found.up;
  straighten(robot, found, axes.col(1));

  Eigen::AlignedBox3d hubs_m;
  for (const Roller& wheel : found.wheels) hubs_m.extend(axes.transpose() * wheel.hub_m);
  const double radius_m = found.wheels.front().tyre.radius_m;
  if (hubs_m.sizes().y() < found.wheels.front().tyre.width_m) {
    throw core::InputError("{}: the wheels are all in one line, so the robot cannot stand", robot.origin);
  }
  const Vec3 leeway_m(hubs_m.sizes().x() / 2 + 2 * radius_m, 0.1 * hubs_m.sizes().y(), hubs_m.diagonal().norm());
  if (!axes.isIdentity(kAligned_rad) || (hubs_m.center().cwiseAbs() - leeway_m).maxCoeff() > 0) {
    add_root(robot, found, {axes * hubs_m.center(), Quat(axes)});
  }

  found.up = Vec3::UnitZ();
  const std::vector<core::Pose> poses = robot.poses();
  for (std::vector<Roller>* rollers : {&found.wheels, &found.casters}) {
    for (Roller& roller : *rollers) {
      const Vec3& axis = robot.parts[roller.part].joint.axis;
      roller.hub_m = poses[roller.part] * (roller.tyre.offset_m * axis);
      roller.axle = poses[roller.part].orientation * axis;
    }
  }
}

}  // namespace hadley::urdf
