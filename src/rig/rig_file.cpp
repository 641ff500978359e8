#include <vector>

#include <Eigen/Cholesky>
#include <fmt/core.h>

#include "rig/rig.hpp"

namespace hadley::rig {
namespace {

void declare_points(core::Keys& keys, std::string_view name, int count, Joints& points_m, std::string_view help) {
  std::vector<std::vector<double>> rows;
  keys.rows(name, rows, {{-10, 10}, {-10, 10}, {-10, 10}}, help);
  keys.require(std::ssize(rows) == count, name,
               fmt::format("must have {} rows: one actuator for each axis that has travel", count));
  for (int leg = 0; leg < count && std::ssize(rows) == count; ++leg) points_m.col(leg) = Vec3(rows[leg].data());
}

void declare_travel(core::Keys& keys, Platform& platform) {
  Vec3 travel_m = platform.travel.head<3>();
  Vec3 travel_deg = (core::degrees(1) * platform.travel.tail<3>()).array().round();
  keys.numbers("travel_m", travel_m, {0, 10}, "Limits of x, y and z, either way; 0 for an axis that is locked");
  keys.numbers("travel_deg", travel_deg, {0, 60}, "The same for roll, pitch and yaw");
  platform.travel << travel_m, core::radians(1) * travel_deg;
  platform.actuators = static_cast<int>((platform.travel.array() > 0).count());
  keys.require(platform.actuators > 0, "travel_deg", "and travel_m leave no axis free; give one some travel");
}

void declare_legs(core::Keys& keys, Limits& limits) {
  keys.number("leg_min_m", limits.low, {0.05, 20}, "Shortest length of a leg");
  keys.number("leg_max_m", limits.high, {0.05, 20}, "Longest length of a leg");
  keys.number("leg_speed_m_s", limits.speed, {0.01, 5}, "Top speed of a leg");
  keys.number("leg_acceleration_m_s2", limits.acceleration, {0.1, 100}, "Peak acceleration of a leg");
  keys.require(limits.low < limits.high, "leg_max_m", "must be more than leg_min_m");
}

void declare_cranks(core::Keys& keys, Platform& platform) {
  platform.actuator = Actuator::kCrank;
  Limits& limits = platform.limits = {0, core::radians(45), core::radians(180), core::radians(3000)};
  declare_points(keys, "arms_m", platform.actuators, platform.arms_m, "From each shaft to its arm's tip, at neutral");
  keys.require((platform.arms_m.topLeftCorner(2, platform.actuators).colwise().norm().array() > 0.005).all(), "arms_m",
               "must each reach at least 5 mm sideways, since an arm turns in the vertical plane that it lies in");
  keys.angle("swing_deg", limits.high, {1, 80}, "Of an arm, either way from neutral");
  keys.angle("speed_deg_s", limits.speed, {1, 2000}, "Top speed of an arm");
  keys.angle("acceleration_deg_s2", limits.acceleration, {10, 1e5}, "Peak acceleration of an arm");
  limits.low = -limits.high;
}

// A sled or a shaker: the first `axes` of the pose, each with an actuator of its own.
void declare_direct(core::Keys& keys, std::string_view name, std::optional<Platform>& stage, int axes, Limits limits) {
  if (!keys.given(name)) return;
  keys.table(name, [&](core::Keys& table) {
    table.number("travel_m", limits.high, {0.001, 100}, "Either way");
    table.number("speed_m_s", limits.speed, {0.01, 30}, "Top speed");
    table.number("acceleration_m_s2", limits.acceleration, {0.1, 100}, "Peak acceleration");
  });
  limits.low = -limits.high;
  stage = {.actuator = Actuator::kDirect, .actuators = axes, .limits = limits, .travel = Pose::Zero()};
  stage->travel.head(axes).setConstant(limits.high);
}

// The least that the legs move for a unit move of the platform, a turn counting as the move of its rim.
double weakest_response(const Platform& platform) {
  const double rim_m = platform.top_joints_m.colwise().norm().maxCoeff() + 1e-6;
  auto slopes = platform.jacobian(Pose::Zero());
  slopes.rightCols<3>() /= rim_m;
  Eigen::Matrix<double, 6, 6> normal = slopes.transpose() * slopes;
  normal.diagonal() += (platform.travel.array() > 0).select(Pose::Constant(1e-12), 1e6);
  return 1 / std::sqrt(normal.llt().solve(Eigen::Matrix<double, 6, 6>::Identity()).trace());
}

}  // namespace

void declare(core::Keys& keys, Rig& rig) {
  Platform& platform = rig.platform;
  keys.format(1);
  keys.text("description", rig.description, "What the rig is");
  declare_travel(keys, platform);
  declare_points(keys, "base_joints_m", platform.actuators, platform.base_joints_m,
                 "The lower end of each leg, or the shaft of each crank");
  declare_points(keys, "top_joints_m", platform.actuators, platform.top_joints_m,
                 "The upper end of each leg or rod, from the platform's centre");
  keys.number("height_m", platform.height_m, {0.05, 10}, "Of the platform's centre at neutral; a seat's pivot");
  keys.numbers("head_m", platform.head_m, {-5, 5}, "The driver's head, from the platform's centre");
  keys.number("response_s", rig.response_s, {0, 1}, "Time constant of the actuators' lag");
  if (keys.given("cranks")) {
    keys.table("cranks", [&](core::Keys& cranks) { declare_cranks(cranks, platform); });
  } else {
    declare_legs(keys, platform.limits);
  }
  declare_direct(keys, "sled", rig.sled, 2, {0, 2, 3, 8});
  declare_direct(keys, "shaker", rig.shaker, 6, {0, 0.06, 1, 1.5 * core::kEarthGravity_m_s2});
  keys.table_of("device", rig.device);

  keys.require(platform.use(Pose::Zero()) < 0.9, "height_m",
               "puts an actuator at or near a stop at neutral; check it against the joints and the actuators");
  keys.require(weakest_response(platform) > 0.01, "top_joints_m",
               "leave the platform free to move with the legs held; check the order of the rows");
}

}  // namespace hadley::rig
