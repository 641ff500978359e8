#include "vehicle/urdf/wheels.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "messages/state.hpp"

namespace hadley::vehicle::urdf {
namespace {

constexpr double kMostCamberSine = 0.4;
constexpr double kParallelCosine = 0.95;
constexpr double kUprightCosine = 0.8;
constexpr int kFewestRollers = 6;

class WheelFinder {
 public:
  WheelFinder(Robot& robot, const Overrides& overrides)
      : robot_(robot), overrides_(overrides), poses_(robot.poses()), whole_(robot.mass_below(0)) {
    for (int part = 1; part < robot.size(); ++part) add_if_round(part);
    // A rocker may be endless too, but it carries wheels. What a wheel carries are rollers: many, and askew.
    const std::vector<Roller> all = round_;
    drop_where([&](const Roller& one, const Roller& other) {
      if (!robot.carries(one.part, other.part) || (other.hub_m - one.hub_m).norm() <= 0.5 * other.tyre.radius_m)
        return false;
      return std::abs(one.axle.dot(other.axle)) > kParallelCosine || std::ranges::count_if(all, [&](const Roller& any) {
                                                                       return robot.carries(one.part, any.part);
                                                                     }) <= kFewestRollers;
    });
  }

  // The first way up that stands on three wheels or more, else on two: any cart can be stood on its nose.
  Undercarriage find() {
    const std::vector<Roller> all = round_;
    using enum Direction;
    for (const std::size_t fewest : {3U, 2U}) {
      for (const Direction direction : {kPlusZ, kMinusZ, kPlusY, kMinusY, kPlusX, kMinusX}) {
        if (overrides_.up != kAuto && overrides_.up != direction) continue;
        up_ = *vector_of(direction);
        round_ = all;
        if (keep_grounded() && round_.size() >= fewest) return sort_out_casters();
      }
    }
    throw core::InputError(
        "{}: {} has no wheels to drive on: it needs two or more round links on continuous, level joints at its bottom. "
        "If it has some, name them in a rover file with role = \"wheel\"",
        robot_.origin, robot_.name);
  }

 private:
  bool is_given(const Roller& roller) const { return robot_.parts[roller.part].role_is_given; }
  double bottom_m(const Roller& roller) const { return roller.hub_m.dot(up_) - roller.tyre.radius_m; }

  void add_if_round(int index) {
    const Part& part = robot_.parts[index];
    if (part.role_is_given ? part.role != JointRole::kWheel : !part.is_hinge() || part.joint.range) return;
    std::optional<Tyre> tyre = fit_tyre(robot_, index);
    if (!tyre && !part.role_is_given) return;
    if (!tyre) tyre = guess_tyre(robot_, index);
    const WheelSize size = overrides_.size_of(part.joint.name);
    if (size.radius_m) tyre = {*size.radius_m, tyre->is_guess ? 0.7 * *size.radius_m : tyre->width_m, tyre->offset_m};
    round_.push_back({index, *tyre, poses_[index] * (tyre->offset_m * part.joint.axis),
                      poses_[index].orientation * part.joint.axis});
  }

  template <class Rule>
  void drop_where(Rule rule) {
    const std::vector<Roller> all = round_;
    std::erase_if(round_, [&](const Roller& one) {
      return !is_given(one) &&
             std::ranges::any_of(all, [&](const Roller& other) { return one.part != other.part && rule(one, other); });
    });
  }

  // Whether the robot would stand on wheels, this way up.
  bool keep_grounded() {
    std::erase_if(round_, [&](const Roller& roller) { return std::abs(roller.axle.dot(up_)) > kMostCamberSine; });
    drop_where([&](const Roller& one, const Roller& other) { return robot_.carries(other.part, one.part); });
    if (round_.size() < 2) return false;
    bound_guesses();
    drop_where([&](const Roller& one, const Roller& other) {
      const double larger_m = std::max(one.tyre.radius_m, other.tyre.radius_m);
      return bottom_m(one) - bottom_m(other) > (one.tyre.is_guess || other.tyre.is_guess ? 1.5 : 0.7) * larger_m;
    });
    if (round_.size() < 2) return false;
    ground_guesses();
    return overrides_.up != Direction::kAuto || whole_.mass_kg == 0 ||
           whole_.centre_of_mass_m.dot(up_) > bottom_m(round_.front());
  }

  // Inertias are often placeholders, but wheels do not overlap, and are not specks.
  void bound_guesses() {
    for (Roller& roller : round_) {
      if (!roller.tyre.is_guess) continue;
      double nearest_m = 1e9;
      for (const Roller& other : round_) {
        const double apart_m = (other.hub_m - roller.hub_m).norm();
        if (apart_m > 1e-3) nearest_m = std::min(nearest_m, apart_m);
      }
      double& radius_m = roller.tyre.radius_m;
      if (radius_m < 0.08 * nearest_m || radius_m > 0.5 * nearest_m) radius_m = 0.25 * std::min(nearest_m, 4.0);
    }
  }

  // A guessed tyre reaches the ground: that of a measured wheel, else of a bare frame such as base_footprint.
  void ground_guesses() {
    const auto measured = std::ranges::find_if(round_, [](const Roller& roller) { return !roller.tyre.is_guess; });
    const Roller largest = std::ranges::max(round_, {}, [](const Roller& roller) { return roller.tyre.radius_m; });
    std::optional<double> ground_m;
    for (int part = 0; part < robot_.size(); ++part) {
      const double height_m = poses_[part].position_m.dot(up_);
      const double radii_down = (largest.hub_m.dot(up_) - height_m) / largest.tyre.radius_m;
      if (!robot_.parts[part].is_bare_frame() || radii_down < 0.5 || radii_down > 2) continue;
      ground_m = std::min(height_m, ground_m.value_or(height_m));
    }
    if (measured != round_.end()) ground_m = bottom_m(*measured);
    for (Roller& roller : round_) {
      Tyre& tyre = roller.tyre;
      if (!tyre.is_guess) continue;
      tyre.radius_m = std::max(0.2 * tyre.radius_m, roller.hub_m.dot(up_) - ground_m.value_or(bottom_m(largest)));
      if (tyre.width_m < 0.2 * tyre.radius_m || tyre.width_m > 1.7 * tyre.radius_m) tyre.width_m = 0.7 * tyre.radius_m;
    }
  }

  int swivel_of(const Roller& roller) const {
    for (int above = robot_.parts[roller.part].parent; above > 0; above = robot_.parts[above].parent) {
      const Part& part = robot_.parts[above];
      if (part.role_is_given && part.role == JointRole::kSteering) return above;
      const Vec3 axis = poses_[above].orientation * part.joint.axis;
      if (part.role_is_given || !part.is_hinge() || std::abs(axis.dot(up_)) < kUprightCosine) continue;
      const auto is_far = [&](const Roller& other) {
        const double arm_m = axis.cross(other.hub_m - poses_[above].position_m).norm();
        return robot_.carries(above, other.part) && arm_m > 1.5 * other.tyre.radius_m + other.tyre.width_m;
      };
      const auto is_twin = [&](const Roller& other) {
        return robot_.carries(above, other.part) && (other.hub_m - roller.hub_m).norm() > 2 * roller.tyre.radius_m;
      };
      if (std::ranges::none_of(round_, is_far) && std::ranges::none_of(round_, is_twin)) return above;
    }
    return -1;
  }

  // A caster trails behind an endless swivel, or is a small idler beside one driven axle.
  bool is_caster(const Roller& roller) const {
    if (is_given(roller)) return false;
    if (roller.swivel >= 0) {
      const Part& swivel = robot_.parts[roller.swivel];
      if (swivel.joint.range || swivel.role_is_given) return false;
      const double trail_m = (roller.hub_m - poses_[roller.swivel].position_m).dot(roller.axle.cross(up_));
      if (std::abs(trail_m) > 0.1 * roller.tyre.radius_m) return true;
    }
    const auto is_larger = [&](const Roller& other) { return roller.tyre.radius_m < 0.75 * other.tyre.radius_m; };
    return std::ranges::count_if(round_, is_larger) == 2 &&
           (roller.swivel >= 0 || round_.size() != 4 || is_inboard(roller));
  }

  bool is_inboard(const Roller& roller) const {
    const auto lies_towards = [&](double side) {
      return std::ranges::any_of(round_, [&](const Roller& other) {
        return side * (other.hub_m - roller.hub_m).dot(roller.axle) > 2 * roller.tyre.radius_m;
      });
    };
    return lies_towards(1) && lies_towards(-1);
  }

  bool hangs_among(const std::vector<Roller>& wheels, const Roller& wheel) const {
    return !is_given(wheel) && std::ranges::any_of(wheels, [&](const Roller& other) {
      return bottom_m(wheel) - bottom_m(other) > 0.25 * other.tyre.radius_m;
    });
  }

  Undercarriage sort_out_casters() {
    Undercarriage found{up_};
    for (Roller& roller : round_) {
      roller.swivel = swivel_of(roller);
      const std::string& name = robot_.parts[roller.part].joint.name;
      roller.tyre.width_m = overrides_.size_of(name).width_m.value_or(std::max(roller.tyre.width_m, 0.002));
      (is_caster(roller) ? found.casters : found.wheels).push_back(roller);
    }
    // With nothing else to drive on, the casters must be powered.
    if (found.wheels.size() < 2) found = {up_, round_};
    if (found.wheels.size() > messages::kMaxWheels) {
      throw core::InputError("{}: {} has {} wheels; the limit is {}", robot_.origin, robot_.name, found.wheels.size(),
                             messages::kMaxWheels);
    }
    for (const Roller& wheel : found.wheels) {
      if (hangs_among(found.wheels, wheel)) {
        robot_.note(
            R"(wheels that start well above the others are driven too; if one is a tool, give it role = "fixed" in a rover file)",
            robot_.parts[wheel.part].joint.name);
      }
      if (!wheel.tyre.is_guess) continue;
      robot_.note("wheels have no shape, so their size is a guess; set wheels.radius_m and width_m in a rover file",
                  fmt::format("radius {:.3g} m", wheel.tyre.radius_m));
    }
    return found;
  }

  Robot& robot_;
  const Overrides& overrides_;
  std::vector<core::Pose> poses_;
  multibody::Link whole_;
  std::vector<Roller> round_;
  Vec3 up_ = Vec3::UnitZ();
};

}  // namespace

Undercarriage find_undercarriage(Robot& robot, const Overrides& overrides) {
  return WheelFinder(robot, overrides).find();
}

}  // namespace hadley::vehicle::urdf
