#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "core/error.hpp"
#include "core/ranges.hpp"
#include "messages/state.hpp"
#include "urdf/stages.hpp"
#include "urdf/way_up.hpp"

namespace hadley::urdf {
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

  Undercarriage find() {
    const std::optional<Vec3> given = vector_of(overrides_.up);
    const std::vector<Roller> all = round_;
    std::vector<Stance> stances;
    for (const Vec3& up : possible_ups(robot_, all)) {
      if (given && given->dot(up) < 0.5) continue;
      up_ = up;
      round_ = all;
      if (std::optional<Stance> stance = stand()) stances.push_back(std::move(*stance));
    }
    if (stances.empty()) {
      throw core::InputError(
          "{}: {} has no wheels to drive on: it needs two or more round links on continuous, level joints at its "
          "bottom{}. If it has some, name them in a rover file with role = \"wheel\"",
          robot_.origin, robot_.name, near_miss());
    }
    const Stance chosen = likeliest_stance(robot_, std::move(stances), given);
    up_ = chosen.up;
    round_ = chosen.rollers;
    return sort_out_casters();
  }

 private:
  bool is_given(const Roller& roller) const { return robot_.parts[roller.part].is_named_wheel(); }
  double bottom_m(const Roller& roller) const { return roller.hub_m.dot(up_) - roller.tyre.radius_m; }

  // Why the likeliest link is no wheel, as the end of a sentence.
  std::string near_miss() const {
    for (int index = 1; index < robot_.size(); ++index) {
      const Part& part = robot_.parts[index];
      const auto below = std::span(robot_.parts).subspan(index + 1, robot_.subtree_end(index) - index - 1);
      if (!part.is_hinge() || part.role_is_given || std::ranges::any_of(below, &Part::is_jointed)) continue;
      const std::optional<Tyre> tyre = fit_tyre(robot_, index);
      if (!tyre && !part.joint.range) return fmt::format(", but {} is not round about its joint's axis", part.name);
      if (tyre && !tyre->is_guess && part.joint.range) return fmt::format(", but {} has limits", part.joint.name);
    }
    return {};
  }

  void add_if_round(int index) {
    const Part& part = robot_.parts[index];
    if (!part.is_named_wheel() && (part.role_is_given || !part.is_hinge() || part.joint.range)) return;
    std::optional<Tyre> tyre = fit_tyre(robot_, index);
    if (!tyre && !part.is_named_wheel()) return;
    if (!tyre) tyre = guess_tyre(robot_, index);
    WheelSize size = overrides_.size_of(part.joint.name);
    if (!size.radius_m && tyre->is_guess && part.control == Control::kWheel && robot_.drive.wheel_radius_m > 0) {
      size.radius_m = robot_.drive.wheel_radius_m;
      robot_.assume("wheels have no round shape, so they get the drive plugin's radius, and a guess for a width",
                    part.name);
    }
    if (!size.radius_m && overrides_.has_grousers && !tyre->is_guess)
      tyre->radius_m = rim_inside_grousers_m(robot_, index, *tyre).value_or(tyre->radius_m);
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

  // How the robot would stand on wheels, this way up; none if it would not.
  std::optional<Stance> stand() {
    std::erase_if(round_, [&](const Roller& roller) { return std::abs(roller.axle.dot(up_)) > kMostCamberSine; });
    drop_where([&](const Roller& one, const Roller& other) { return robot_.carries(other.part, one.part); });
    if (round_.size() < 2) return std::nullopt;
    bound_guesses();
    const auto is_above = [&](const Roller& one, const Roller& other) {
      return bottom_m(one) - bottom_m(other) > most_gap_m(one, other);
    };
    // One that hangs alone below the rest is on an arm.
    const Roller lowest = std::ranges::min(round_, {}, [&](const Roller& roller) { return bottom_m(roller); });
    const auto is_with_lowest = [&](const Roller& roller) { return !is_above(roller, lowest); };
    if (!is_given(lowest) && std::ranges::count_if(round_, is_with_lowest) == 1) std::erase_if(round_, is_with_lowest);
    drop_where(is_above);
    if (round_.size() < 2) return std::nullopt;
    std::vector<double> touches = touches_of(round_);
    ground_guesses();
    return Stance{up_, round_, std::move(touches)};
  }

  static double most_gap_m(const Roller& one, const Roller& other) {
    return (one.tyre.is_guess || other.tyre.is_guess ? 1.5 : 0.7) * std::max(one.radius_m(), other.radius_m());
  }

  // A wheel may well start above the ground if it is on a rocker, or if its size is a guess.
  std::vector<double> touches_of(const std::vector<Roller>& rollers) const {
    const Roller lowest = std::ranges::min(rollers, {}, [&](const Roller& roller) { return bottom_m(roller); });
    std::vector<Roller> grounded = rollers;
    std::erase_if(grounded,
                  [&](const Roller& roller) { return bottom_m(roller) - bottom_m(lowest) > 0.1 * lowest.radius_m(); });
    return core::transformed(rollers, [&](const Roller& roller) {
      const double gap_m = bottom_m(roller) - bottom_m(lowest);
      const bool is_loose = roller.tyre.is_guess || lowest.tyre.is_guess || can_be_lowered(roller, grounded);
      return std::max(0.0, 1 - gap_m / (is_loose ? 4 * most_gap_m(roller, lowest) : 0.25 * roller.radius_m()));
    });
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
      if (part.role_is_given ? part.role == JointRole::kSteering : part.control == Control::kSteering) return above;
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
    if (is_given(roller) || robot_.parts[roller.part].control != Control::kNone) return false;
    if (roller.swivel >= 0) {
      const Part& swivel = robot_.parts[roller.swivel];
      if (swivel.joint.range || swivel.role_is_given || swivel.control != Control::kNone) return false;
      if (robot_.has_drive_plugin()) return true;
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

  // On a strut, or on a rocker with some of the `grounded` wheels.
  bool can_be_lowered(const Roller& wheel, const std::vector<Roller>& grounded) const {
    for (int above = robot_.parts[wheel.part].parent; above > 0; above = robot_.parts[above].parent) {
      const auto carried =
          std::ranges::count_if(grounded, [&](const Roller& other) { return robot_.carries(above, other.part); });
      if (!robot_.parts[above].is_jointed() || carried == std::ssize(grounded)) continue;
      if (carried > 0 || !robot_.parts[above].is_hinge()) return true;
    }
    return false;
  }

  // Whether the weight comes down among the wheels, as seen from the side of `raised`.
  bool stands_without(const Roller& raised, const std::vector<Roller>& grounded) const {
    const Vec3 offset_m = raised.hub_m - whole_.centre_of_mass_m;
    const Vec3 towards_m = offset_m - offset_m.dot(up_) * up_;
    const auto props = std::ranges::count_if(
        grounded, [&](const Roller& other) { return (other.hub_m - whole_.centre_of_mass_m).dot(towards_m) >= 0; });
    return grounded.size() > 2 && props >= 2;
  }

  // A drum or a flywheel that can never reach level ground is no wheel.
  void drop_tools(std::vector<Roller>& wheels) {
    std::vector<Roller> grounded;
    std::ranges::copy_if(wheels, std::back_inserter(grounded),
                         [&](const Roller& wheel) { return !hangs_among(wheels, wheel); });
    std::erase_if(wheels, [&](const Roller& wheel) {
      if (std::ranges::count(grounded, wheel.part, &Roller::part) > 0) return false;
      const std::string& name = robot_.parts[wheel.part].joint.name;
      if (can_be_lowered(wheel, grounded) || !stands_without(wheel, grounded)) {
        robot_.assume(
            R"(wheels that start above the others come down; if one is a tool, give it role = "fixed" in a rover file)",
            name);
        return false;
      }
      robot_.assume(
          R"(round links clear of the ground are not wheels; if one is, give it role = "wheel" in a rover file)", name);
      return true;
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
    drop_tools(found.wheels);
    for (const Roller& wheel : found.wheels) {
      if (robot_.has_drive_plugin() && !is_given(wheel)) {
        robot_.assume("wheels that the drive plugin leaves free are driven too", robot_.parts[wheel.part].name);
      }
      if (!wheel.tyre.is_guess) continue;
      robot_.assume(kGuessedWheelSize, fmt::format("radius {:.3g} m", wheel.tyre.radius_m));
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

}  // namespace hadley::urdf
