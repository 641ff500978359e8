#include "urdf/way_up.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/error.hpp"
#include "core/ranges.hpp"
#include "urdf/evidence.hpp"
#include "urdf/solids.hpp"

namespace hadley::urdf {
namespace {

constexpr double kSameCosine = 0.99996;  // half a degree
constexpr double kNearCosine = 0.996;    // 5 degrees
constexpr double kSameSine = 0.009, kNearSine = 0.09;
constexpr std::size_t kMostPlaneRollers = 12, kMostShapeFrames = 4, kMostWeighedVertices = 200'000;

// The root and each link that leads from it to all the rollers of the largest size.
std::vector<int> trunk_of(const Robot& robot, const std::vector<Roller>& rollers) {
  const double largest_m = std::ranges::max(rollers, {}, &Roller::radius_m).radius_m();
  std::vector<int> trunk;
  for (int part = 0; part < robot.size(); ++part) {
    const auto is_below = [&](const Roller& roller) {
      return roller.radius_m() < 0.75 * largest_m || (part != roller.part && robot.carries(part, roller.part));
    };
    if (std::ranges::all_of(rollers, is_below)) trunk.push_back(part);
  }
  return trunk;
}

// Of the two planes that touch three balls from one side.
std::vector<Vec3> tangent_normals(const Roller& first, const Roller& second, const Roller& third) {
  const Vec3 one_m = second.hub_m - first.hub_m, other_m = third.hub_m - first.hub_m;
  const Vec3 across = one_m.cross(other_m);
  if (across.norm() <= 0.05 * one_m.norm() * other_m.norm()) return {};
  const Vec3 lean = ((second.radius_m() - first.radius_m()) * other_m.cross(across) +
                     (third.radius_m() - first.radius_m()) * across.cross(one_m)) /
                    across.squaredNorm();
  if (lean.norm() >= 1) return {};
  const Vec3 rest = std::sqrt(1 - lean.squaredNorm()) * across.normalized();
  return {lean + rest, lean - rest};
}

// How far the axles slope to one side. Camber and toe cancel, since left and right have them in opposite senses.
double roll_sine(const std::vector<Roller>& rollers, const Vec3& up) {
  const Vec3& line = rollers.front().axle;
  double sum = 0;
  for (const Roller& roller : rollers) sum += std::copysign(1, roller.axle.dot(line)) * roller.axle.dot(up);
  return std::abs(sum) / static_cast<double>(rollers.size());
}

bool stands_level(const Stance& stance) {
  const double radius_m = stance.rollers.front().radius_m(), height_m = stance.rollers.front().hub_m.dot(stance.up);
  return stance.rollers.size() >= 4 && std::ranges::all_of(stance.rollers, [&](const Roller& roller) {
           return std::abs(roller.hub_m.dot(stance.up) - height_m) + std::abs(roller.radius_m() - radius_m) <
                  0.05 * radius_m;
         });
}

// Leaves out each stance for which a tilted one stands better on the same wheels.
void drop_rough_stances(std::vector<Stance>& stances) {
  const std::vector<Stance> all = stances;
  std::erase_if(stances, [&](const Stance& rough) {
    return roll_sine(rough.rollers, rough.up) > kNearSine || std::ranges::any_of(all, [&](const Stance& other) {
             const double cosine = other.up.dot(rough.up);
             return cosine > kAlignedCosine && cosine < kNearCosine && stands_level(other) &&
                    std::ranges::equal(other.rollers, rough.rollers, {}, &Roller::part, &Roller::part);
           });
  });
  if (stances.empty()) stances = all;
}

class StanceJudge {
 public:
  enum Sign { kWheels, kSupport, kWeight, kPivots, kClearance, kConvention, kOrigin, kNames, kSigns };
  using Weights = std::array<double, kSigns>;

  explicit StanceJudge(const Robot& robot) : robot_(robot), poses_(robot.poses()), whole_(robot.mass_below(0)) {
    std::size_t vertices = 0;
    for (const Part& part : robot.parts) {
      for (const multibody::Shape& shape : part.shapes) vertices += shape.vertices_m.size();
    }
    for (int part = 0; part < robot.size(); ++part) {
      for (const multibody::Shape& shape : robot.parts[part].shapes) add_piece(part, shape, vertices);
      // Where meshes are missing, the frames still outline the robot. Those above the wheels may lie anywhere.
      const bool leads_on = robot.subtree_end(part) == robot.size() && robot.parts[part].is_bare_frame();
      if (!leads_on) pieces_.push_back({part, {.kind = multibody::ShapeKind::kSphere, .pose = poses_[part]}});
    }
  }

  Weights weigh(const Stance& stance, double largest_m) const {
    const Ground ground = ground_of(stance);
    const std::vector<Span> spans = spans_of(stance, ground);
    return {wheels(stance, largest_m),     support(stance, ground, spans),
            weight(stance, ground, spans), pivots(stance, ground),
            clearance(ground, spans),      convention(stance),
            origin(stance, ground),        names(stance)};
  }

 private:
  struct Piece {
    int part = 0;
    multibody::Shape shape;  // in the root
  };
  struct Ground {
    double height_m = 1e9, radius_m = 0, track_m = 0;
    Vec3 ahead = Vec3::UnitX();
    bool is_guess = false;
  };
  // A piece that is no wheel, as seen from the side. Heights are above the ground, in wheel radii.
  struct Span {
    double bottom = 0, top = 0, ahead_m = 0;
    bool is_small = false, is_broad = false, is_held = false;
  };

  void add_piece(int part, const multibody::Shape& shape, std::size_t vertices) {
    Piece piece{part, {shape.kind, poses_[part] * shape.pose, shape.half_size_m}};
    const std::size_t stride = 1 + std::min(vertices / kMostWeighedVertices, shape.vertices_m.size() / 16);
    for (std::size_t i = 0; i < shape.vertices_m.size(); i += stride)
      piece.shape.vertices_m.push_back(shape.vertices_m[i]);
    pieces_.push_back(std::move(piece));
  }

  static Ground ground_of(const Stance& stance) {
    const Roller largest = std::ranges::max(stance.rollers, {}, &Roller::radius_m);
    Ground ground{.radius_m = largest.radius_m(),
                  .ahead = largest.axle.cross(stance.up).normalized(),
                  .is_guess = largest.tyre.is_guess};
    for (const Roller& roller : stance.rollers) {
      ground.height_m = std::min(ground.height_m, roller.hub_m.dot(stance.up) - roller.radius_m());
      ground.track_m = std::max(ground.track_m, std::abs((roller.hub_m - largest.hub_m).dot(largest.axle)));
    }
    return ground;
  }

  std::vector<Span> spans_of(const Stance& stance, const Ground& ground) const {
    enum Place { kOnFrame, kOnArm, kOnWheel };
    std::vector<Place> places;
    for (int part = 0; part < robot_.size(); ++part) {
      const auto is_carried = [&](const Roller& roller) { return robot_.carries(part, roller.part); };
      const Place own = std::ranges::count(stance.rollers, part, &Roller::part) > 0 ? kOnWheel
                        : robot_.parts[part].is_jointed() && std::ranges::none_of(stance.rollers, is_carried)
                            ? kOnArm
                            : kOnFrame;
      places.push_back(part == 0 ? own : std::max(own, places[robot_.parts[part].parent]));
    }
    std::vector<Span> spans;
    for (const auto& [part, shape] : pieces_) {
      if (places[part] == kOnWheel) continue;
      const auto extent_m = [&](const Vec3& along) {
        return Vec2(-reach_along(shape, -along), reach_along(shape, along));
      };
      const Vec2 heights = (extent_m(stance.up).array() - ground.height_m) / ground.radius_m;
      const Vec2 length_m = extent_m(ground.ahead), width_m = extent_m(stance.up.cross(ground.ahead));
      const auto [least_m, most_m] = std::minmax({length_m.y() - length_m.x(), width_m.y() - width_m.x()});
      const double broad_m = 0.35 * ground.track_m;
      const bool is_small = least_m > 0 && most_m < broad_m;
      spans.push_back({heights.x(), heights.y(), length_m.mean(), is_small, least_m > broad_m, places[part] == kOnArm});
    }
    return spans;
  }

  // The more wheels on the ground, the better. Small ones may be casters or pulleys.
  double wheels(const Stance& stance, double largest_m) const {
    double sum = 0;
    for (std::size_t i = 0; i < stance.rollers.size(); ++i) {
      const Roller& roller = stance.rollers[i];
      const Part& part = robot_.parts[roller.part];
      const double size = roller.tyre.is_guess ? 1 : std::max(0.5, roller.radius_m() / largest_m);
      const double named = part.is_named_wheel() ? 2 : name_has(part, "wheel") ? 0.5 : 0;
      sum += stance.touches[i] * (2 * size + named);
    }
    return sum;
  }

  // Any cart can be stood on its nose, but it would not stay there.
  double support(const Stance& stance, const Ground& ground, const std::vector<Span>& spans) const {
    Eigen::AlignedBox1d base_m;
    const auto extend = [&](double ahead_m) { base_m.extend(Eigen::Vector<double, 1>(ahead_m)); };
    for (std::size_t i = 0; i < stance.rollers.size(); ++i) {
      if (stance.touches[i] > 0) extend(stance.rollers[i].hub_m.dot(ground.ahead));
    }
    const auto is_stable = [&] {
      const double length_m = base_m.sizes()[0];
      const double off_m = whole_.mass_kg > 0 ? whole_.centre_of_mass_m.dot(ground.ahead) - base_m.center()[0] : 0;
      return length_m > 0.5 * ground.radius_m && std::abs(off_m) < 0.75 * length_m;
    };
    if (is_stable()) return 2;
    // A small shape on the ground may be a caster, or may only happen to be there.
    for (const Span& span : spans) {
      if (span.is_small && std::abs(span.bottom) < 0.3) extend(span.ahead_m);
    }
    return is_stable() ? 1 : 0;
  }

  // Weight seldom hangs below the hubs, and never below the ground. Without masses, the bulk stands in for it.
  double weight(const Stance& stance, const Ground& ground, const std::vector<Span>& spans) const {
    double height = (whole_.centre_of_mass_m.dot(stance.up) - ground.height_m) / ground.radius_m;
    if (whole_.mass_kg == 0) {
      height = 1;
      for (const Span& span : spans) height += ((span.bottom + span.top) / 2 - 1) / static_cast<double>(spans.size());
    }
    return 2 * std::clamp(height - 1, -1.0, 0.0) - (height < 0 && whole_.mass_kg > 0 ? 4 : 0);
  }

  // Wheels hang from their rockers and steering joints.
  double pivots(const Stance& stance, const Ground& ground) const {
    double sum_m = 0;
    int count = 0;
    for (const Roller& roller : stance.rollers) {
      for (int above = robot_.parts[roller.part].parent; above > 0; above = robot_.parts[above].parent) {
        if (!robot_.parts[above].is_hinge()) continue;
        sum_m += (poses_[above].position_m - roller.hub_m).dot(stance.up);
        ++count;
      }
    }
    return 1.5 * std::clamp(sum_m / std::max(count, 1) / ground.radius_m, -1.0, 0.0);
  }

  // A drill may reach a little into the ground, and an arm at its zero a long way. A mast or a body does not.
  static double clearance(const Ground& ground, const std::vector<Span>& spans) {
    double deepest = 0, broadest = 0;
    for (const Span& span : spans) {
      const double depth = std::clamp(-span.bottom - 0.02, 0.0, 4.0);
      deepest = std::max(deepest, span.is_held ? depth / 4 : depth);
      if (span.is_broad && !span.is_held) broadest = std::max(broadest, std::min(1.0, depth / 0.2));
    }
    return -deepest - (ground.is_guess ? 2 : 4) * broadest;
  }

  // z is up in ROS and Gazebo, and y in many CAD programs.
  double convention(const Stance& stance) const {
    double best = stance.up.z() > kNearCosine ? 1.7 : stance.up.y() > kNearCosine ? 0.5 : 0;
    for (const int part : trunk_of(robot_, stance.rollers)) {
      if ((poses_[part].orientation * Vec3::UnitZ()).dot(stance.up) > kNearCosine) best = std::max(best, 0.8);
    }
    return best + 0.15 * stance.up.z();
  }

  // Many robots have their origin, or a footprint frame, on the ground.
  double origin(const Stance& stance, const Ground& ground) const {
    for (int part = 0; part < robot_.size() && !ground.is_guess; ++part) {
      const double height_m = poses_[part].position_m.dot(stance.up) - ground.height_m;
      const bool is_origin = part == 0 || name_has(robot_.parts[part], "footprint");
      if (is_origin && std::abs(height_m) < 0.05 * ground.radius_m) return 0.7;
    }
    return 0;
  }

  // Up is ahead x left. It counts for little, since left and right are often swapped.
  double names(const Stance& stance) const {
    const auto [ahead_m, left_m] = directions_by_name(robot_, stance.rollers);
    return ahead_m.cross(left_m).dot(stance.up) > 0 ? 0.3 : 0;
  }

  const Robot& robot_;
  std::vector<core::Pose> poses_;
  multibody::Link whole_;
  std::vector<Piece> pieces_;
};

}  // namespace

std::array<Vec3, 2> directions_by_name(const Robot& robot, const std::vector<Roller>& wheels) {
  std::array<Vec3, 2> directions_m{Vec3::Zero(), Vec3::Zero()};
  const std::vector<Vec2> places = core::transformed(wheels, [&](const Roller& wheel) {
    const Part& part = robot.parts[wheel.part];
    const Vec2 named = place_by_name(part);
    return Vec2(named.x(), named.y() != 0 ? named.y() : part.side);
  });
  for (int axis = 0; axis < 2; ++axis) {
    int pairs = 0;
    for (std::size_t one = 0; one < wheels.size(); ++one) {
      for (std::size_t other = 0; other < wheels.size(); ++other) {
        if (places[one][axis] <= 0 || places[other][axis] >= 0) continue;
        directions_m[axis] += wheels[one].hub_m - wheels[other].hub_m;
        ++pairs;
      }
    }
    directions_m[axis] /= std::max(pairs, 1);
  }
  return directions_m;
}

std::vector<Vec3> possible_ups(const Robot& robot, const std::vector<Roller>& rollers) {
  if (rollers.size() < 2) return {};
  std::vector<Vec3> ups;
  const auto add = [&](const Vec3& up) {
    if (std::ranges::none_of(ups, [&](const Vec3& known) { return known.dot(up) > kSameCosine; })) ups.push_back(up);
  };
  const auto add_axes = [&](const Quat& frame) {
    for (int axis = 2; axis >= 0; --axis) {
      for (const double sense : {1, -1}) add(frame * (sense * Vec3::Unit(axis)));
    }
  };
  const std::vector<core::Pose> poses = robot.poses();
  const std::vector<int> trunk = trunk_of(robot, rollers);
  add_axes(Quat::Identity());
  for (const int part : trunk) add_axes(poses[part].orientation);
  const std::vector<Vec3> axes = ups;

  std::vector<Roller> largest = rollers;
  std::ranges::stable_sort(largest, std::greater(), &Roller::radius_m);
  largest.resize(std::min(largest.size(), kMostPlaneRollers));
  for (std::size_t i = 0; i < largest.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) {
        for (const Vec3& normal : tangent_normals(largest[i], largest[j], largest[k])) {
          // A robot that only pitches a little on its wheels keeps its own frame.
          const auto will_do = [&](const Vec3& axis) {
            return axis.dot(normal) > kNearCosine &&
                   roll_sine({largest[i], largest[j], largest[k]}, axis - normal) < kSameSine;
          };
          if (std::ranges::none_of(axes, will_do)) add(normal);
        }
      }
    }
  }
  // One axle spans no plane. If it lies askew, the body's boxes may still be square to it.
  if (largest.front().axle.cwiseAbs().maxCoeff() > kSameCosine || trunk.empty()) return ups;
  for (const multibody::Shape& shape : robot.parts[trunk.back()].shapes) {
    if (ups.size() < axes.size() + 6 * kMostShapeFrames)
      add_axes(poses[trunk.back()].orientation * shape.pose.orientation);
  }
  return ups;
}

Stance likeliest_stance(Robot& robot, std::vector<Stance> stances, const std::optional<Vec3>& given) {
  drop_rough_stances(stances);
  double largest_m = 0;
  for (const Stance& stance : stances) {
    for (const Roller& roller : stance.rollers) {
      if (!roller.tyre.is_guess) largest_m = std::max(largest_m, roller.radius_m());
    }
  }
  const StanceJudge judge(robot);
  const std::vector<StanceJudge::Weights> weights = core::transformed(stances, [&](const Stance& stance) {
    StanceJudge::Weights signs = judge.weigh(stance, largest_m);
    if (given) signs[StanceJudge::kConvention] = given->dot(stance.up) > kSameCosine ? 3 : 0;
    return signs;
  });
  const auto sum_of = [](const StanceJudge::Weights& signs) {
    return std::accumulate(signs.begin(), signs.end(), 0.0);
  };
  const std::size_t best = std::ranges::max_element(weights, {}, sum_of) - weights.begin();
  if (given) return stances[best];

  const Vec3& up = stances[best].up;
  for (std::size_t rival = 0; rival < stances.size(); ++rival) {
    Balance balance;
    for (int sign = 0; sign < StanceJudge::kSigns; ++sign) balance.add(weights[best][sign] - weights[rival][sign]);
    if (!balance.is_even() || stances[rival].up.dot(up) > kAlignedCosine) continue;
    throw core::InputError(R"({}: {} could stand either way up; set up = "{}" or "{}" in a rover file)", robot.origin,
                           robot.name, nearest_axis(up), nearest_axis(stances[rival].up));
  }
  if (weights[best][StanceJudge::kWeight] < -0.5) {
    robot.assume("the weight hangs below the hubs; if the robot is upside down, set up in a rover file",
                 "up is " + nearest_axis(up));
  }
  return stances[best];
}

}  // namespace hadley::urdf
