#include <algorithm>
#include <vector>

#include <Eigen/Cholesky>
#include <fmt/format.h>

#include "core/text.hpp"
#include "rig/rig.hpp"

namespace hadley::rig {
namespace {

// What all the actuators of one kind can do.
struct Rating {
  double low, high, speed, acceleration;
};

struct DirectAxis {
  int axis;
  double speed, acceleration;
};

void rate_jointed(Platform& platform, const Rating& rating) {
  platform.limits.low = rating.low;
  platform.limits.high = rating.high;
  platform.limits.speed = rating.speed;
  platform.limits.acceleration = rating.acceleration;
}

// Returns how many rows there are.
int declare_points(core::Keys& keys, std::string_view name, Joints& points_m, std::string_view help) {
  std::vector<std::vector<double>> rows;
  keys.rows(name, rows, {{-10, 10}, {-10, 10}, {-10, 10}}, help);
  const int count = static_cast<int>(rows.size());
  for (int leg = 0; leg < std::min(count, messages::kLegs); ++leg) points_m.col(leg) = Vec3(rows[leg].data());
  return count;
}

void require_rows(core::Keys& keys, std::string_view name, int count, const Platform& platform) {
  keys.require(count == platform.jointed, name,
               fmt::format("must have {} rows, as base_joints_m has", platform.jointed));
}

void declare_travel(core::Keys& keys, Platform& platform) {
  Vec3 travel_m = platform.travel.head<3>();
  Vec3 travel_deg = (core::degrees(1) * platform.travel.tail<3>()).array().round();
  keys.numbers("travel_m", travel_m, {0, 10}, "Limits of x, y and z, either way; 0 for an axis that is locked");
  keys.numbers("travel_deg", travel_deg, {0, 60}, "The same for roll, pitch and yaw");
  platform.travel << travel_m, core::radians(1) * travel_deg;
  keys.require(platform.free_axes() > 0, "travel_deg", "and travel_m leave no axis free; give one some travel");
}

std::vector<DirectAxis> declare_direct(core::Keys& keys, Platform& platform) {
  std::vector<std::string> names;
  Vec3 speed_m_s = Vec3::Zero(), speed_deg_s = Vec3::Zero();
  Vec3 acceleration_m_s2 = Vec3::Zero(), acceleration_deg_s2 = Vec3::Zero();
  keys.texts("axes", names, "Those that an actuator of their own moves, in the order of the controller's outputs");
  keys.numbers("speed_m_s", speed_m_s, {0, 30}, "Top speed along x, y and z");
  keys.numbers("speed_deg_s", speed_deg_s, {0, 2000}, "The same for roll, pitch and yaw");
  keys.numbers("acceleration_m_s2", acceleration_m_s2, {0, 100}, "Peak acceleration along x, y and z");
  keys.numbers("acceleration_deg_s2", acceleration_deg_s2, {0, 1e5}, "The same for roll, pitch and yaw");
  keys.flag("shared_travel", platform.shared_travel, "The travel holds for only one axis at a time");
  const Pose speed = (Pose() << speed_m_s, core::radians(1) * speed_deg_s).finished();
  const Pose acceleration = (Pose() << acceleration_m_s2, core::radians(1) * acceleration_deg_s2).finished();

  std::vector<DirectAxis> direct;
  for (const std::string& name : names) {
    const int axis = static_cast<int>(std::ranges::find(kAxisNames, core::lower_case(name)) - kAxisNames.begin());
    const bool free = axis < 6 && platform.travel[axis] > 0 && std::ranges::count(direct, axis, &DirectAxis::axis) == 0;
    keys.require(free, "axes",
                 fmt::format("has {}; name x, y, z, roll, pitch or yaw, each once, and give it travel", name));
    if (!free) continue;
    const bool rated = speed[axis] >= 0.01 && acceleration[axis] >= 0.1;
    keys.require(rated, "axes",
                 fmt::format("has {}, which needs at least {}", name,
                             axis < 3 ? "0.01 in speed_m_s and 0.1 in acceleration_m_s2"
                                      : "1 in speed_deg_s and 6 in acceleration_deg_s2"));
    if (rated) direct.push_back({axis, speed[axis], acceleration[axis]});
  }
  return direct;
}

void declare_joints(core::Keys& keys, Platform& platform, int direct) {
  const int least = platform.free_axes() - direct, most = messages::kLegs - direct;
  const int rows = declare_points(keys, "base_joints_m", platform.base_joints_m,
                                  "The lower end of each leg, or the shaft of each crank");
  keys.require(rows >= least, "base_joints_m",
               fmt::format("must have at least {} rows: one actuator for each axis that has travel", least));
  keys.require(rows <= most, "base_joints_m",
               fmt::format("may have {} rows, since a platform has up to {} actuators", most, messages::kLegs));
  platform.actuators = platform.jointed = std::min(rows, most);
  require_rows(keys, "top_joints_m",
               declare_points(keys, "top_joints_m", platform.top_joints_m,
                              "The upper end of each leg or rod, from the platform's centre"),
               platform);
}

void declare_legs(core::Keys& keys, Platform& platform) {
  Rating legs{0.531, 0.831, 0.6, 10};
  keys.number("leg_min_m", legs.low, {0.05, 20}, "Shortest length of a leg");
  keys.number("leg_max_m", legs.high, {0.05, 20}, "Longest length of a leg");
  keys.number("leg_speed_m_s", legs.speed, {0.01, 5}, "Top speed of a leg");
  keys.number("leg_acceleration_m_s2", legs.acceleration, {0.1, 100}, "Peak acceleration of a leg");
  keys.require(legs.low < legs.high, "leg_max_m", "must be more than leg_min_m");
  rate_jointed(platform, legs);
}

void declare_cranks(core::Keys& keys, Platform& platform) {
  platform.actuator = Actuator::kCrank;
  Rating arms{0, core::radians(45), core::radians(180), core::radians(3000)};
  require_rows(keys, "arms_m",
               declare_points(keys, "arms_m", platform.arms_m, "From each shaft to its arm's tip, at neutral"),
               platform);
  keys.require((platform.arms_m.topLeftCorner(2, platform.jointed).colwise().norm().array() > 0.005).all(), "arms_m",
               "must each reach at least 5 mm sideways, since an arm turns in the vertical plane that it lies in");
  keys.angle("swing_deg", arms.high, {1, 80}, "Of an arm, either way from neutral");
  keys.angle("speed_deg_s", arms.speed, {1, 2000}, "Top speed of an arm");
  keys.angle("acceleration_deg_s2", arms.acceleration, {10, 1e5}, "Peak acceleration of an arm");
  arms.low = -arms.high;
  rate_jointed(platform, arms);
}

// A sled or a shaker: the first `axes` of the pose, each with an actuator of its own.
void declare_stage(core::Keys& keys, std::string_view name, std::optional<Platform>& stage, int axes, Rating rating) {
  if (!keys.given(name)) return;
  keys.table(name, [&](core::Keys& table) {
    table.number("travel_m", rating.high, {0.001, 100}, "Either way");
    table.number("speed_m_s", rating.speed, {0.01, 30}, "Top speed");
    table.number("acceleration_m_s2", rating.acceleration, {0.1, 100}, "Peak acceleration");
  });
  stage = {.travel = Pose::Zero()};
  stage->travel.head(axes).setConstant(rating.high);
  for (int axis = 0; axis < axes; ++axis) stage->add_direct(axis, rating.speed, rating.acceleration);
}

// A lower bound on the Jacobian's least singular value, 1 / sqrt(trace((J'J)^-1)), with turns scaled by the rim's
// radius.
double least_singular_value(const Platform& platform) {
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
  std::vector<DirectAxis> direct;
  if (keys.given("direct")) keys.table("direct", [&](core::Keys& table) { direct = declare_direct(table, platform); });
  declare_joints(keys, platform, static_cast<int>(direct.size()));
  keys.number("height_m", platform.height_m, {0.05, 10}, "Of the platform's centre at neutral; a seat's pivot");
  keys.numbers("head_m", platform.head_m, {-5, 5}, "The driver's head, from the platform's centre");
  keys.number("response_s", rig.response_s, {0, 1}, "Time constant of the actuators' lag");
  if (keys.given("cranks")) {
    keys.table("cranks", [&](core::Keys& cranks) { declare_cranks(cranks, platform); });
  } else if (platform.jointed > 0 || direct.empty()) {
    declare_legs(keys, platform);
  }
  for (const auto& [axis, speed, acceleration] : direct) platform.add_direct(axis, speed, acceleration);
  declare_stage(keys, "sled", rig.sled, 2, {0, 2, 3, 8});
  declare_stage(keys, "shaker", rig.shaker, 6, {0, 0.06, 1, 1.5 * core::kEarthGravity_m_s2});
  keys.table_of("device", rig.device);

  keys.require(platform.use(Pose::Zero()) < 0.9, "height_m",
               "puts an actuator at or near a stop at neutral; check it against the joints and the actuators");
  keys.require(least_singular_value(platform) > 0.01, "top_joints_m",
               "leave the platform free to move with the legs held; check the order of the rows");
}

Rig load(const std::string& name) {
  core::Document document = core::Document::open("rig", name);
  return core::read<Rig>(document);
}

}  // namespace hadley::rig
