// The real-time half of predictive cueing. It gives the ride with the errors that the newest plan has chosen, and asks
// for a plan 100 times a second. While plans are late it goes on with the last one, and then fades to a plain washout.
#include <algorithm>

#include "cueing/plan.hpp"
#include "cueing/workspace.hpp"

namespace hadley::cueing {
namespace {

class Predictive final : public Algorithm {
 public:
  Predictive(const Tuning& tuning, const rig::Rig& rig, PlanService& plans, const StepContext& context)
      : workspace_(rig),
        plans_(plans),
        context_(context),
        state_{.follow = tuning.follow, .settings = tuning.predictive, .thresholds_rad_s = tuning.thresholds_rad_s} {}

  rig::Cue step(const Stimulus& stimulus) noexcept override {
    constexpr double kLatePlan_s = 0.15, kFade_s = 0.3;
    const Sensation ride = plausible(stimulus.sensation());

    plans_.take_plan(plan_);
    Sensation aim = ride;
    aim.segment<2>(3) *= plan_.turn_share;
    const double step_s = context_.step_s(),
                 age_s = messages::kTick_s * static_cast<double>(context_.step - plan_.step);
    const bool valid = plan_.errors.allFinite() && (plan_.step > first_step_ || first_step_ == 0);
    plan_weight_ = core::move_towards(plan_weight_, valid && age_s < kLatePlan_s ? 1 : 0, step_s / kFade_s);
    Sensation error = valid ? Sensation(Plan::shares_at(age_s) * plan_.errors) : Sensation::Zero();
    if (plan_weight_ < 1) error = plan_weight_ * error + (1 - plan_weight_) * fallback_error(aim);
    // A plan counts on the turns that it expects. Where one does not come, the rig's own must stay unfelt.
    for (int axis = 3; axis < 6; ++axis) {
      const auto [least_rad_s, most_rad_s] = allowed_rates_rad_s(ride[axis], state_.thresholds_rad_s[axis - 3]);
      error[axis] = std::clamp(aim[axis] + error[axis], least_rad_s, most_rad_s) - aim[axis];
    }

    auto& [pose, velocity] = state_.head;
    rig::Pose acceleration = aim + error;
    acceleration.head<2>() -= force_of(pose.segment<2>(3));
    acceleration.tail<3>() = (acceleration.tail<3>() - velocity.tail<3>()) / step_s;
    velocity += step_s * limit_acceleration(acceleration);
    pose += step_s * velocity;

    state_.error = error;
    state_.vestibular.step(error, step_s);
    request_plan(ride);
    return {.head = pose};
  }

  bool restart(const Motion& present) noexcept override {
    state_ = {.follow = state_.follow,
              .settings = state_.settings,
              .thresholds_rad_s = state_.thresholds_rad_s,
              .head = present};
    summed_ = 0;
    first_step_ = context_.step;
    plan_ = {.step = first_step_};
    plan_weight_ = 0;
    return true;
  }

 private:
  void request_plan(const Sensation& ride) noexcept {
    const messages::Tick steps = messages::kTicksPerPlan / context_.stride;
    state_.mean_ride += ride / static_cast<double>(steps);
    if (++summed_ < steps) return;
    state_.context = context_;
    state_.context.tick += context_.stride;
    plans_.request(state_);
    state_.mean_ride.setZero();
    summed_ = 0;
  }

  // A critically damped spring on the translation, and tilt coordination below the threshold.
  Sensation fallback_error(const Sensation& ride) const noexcept {
    constexpr double kPullAtStop_m_s2 = 1.5, kTilt_rad_s = 1;
    const Vec3 stiffness_per_s2 = kPullAtStop_m_s2 * workspace_.reach().head<3>().cwiseInverse();
    const auto& [pose, velocity] = state_.head;
    const Vec2 tilt_rad =
        tilt_for(ride.head<2>()).cwiseMin(state_.settings.tilt_limit_rad).cwiseMax(-state_.settings.tilt_limit_rad);
    const Vec3 rates_rad_s = kTilt_rad_s * (Vec3(tilt_rad.x(), tilt_rad.y(), 0) - pose.tail<3>());
    const Vec3 unfelt_rad_s = kShareOfThreshold * state_.thresholds_rad_s;
    Sensation error;
    error << -stiffness_per_s2.cwiseProduct(pose.head<3>()) -
                 2 * stiffness_per_s2.cwiseSqrt().cwiseProduct(velocity.head<3>()),
        rates_rad_s.cwiseMin(unfelt_rad_s).cwiseMax(-unfelt_rad_s) - ride.tail<3>();
    return error;
  }

  // The plan cannot see vibration, so what would exceed an actuator's acceleration is clipped here. Rotation goes
  // first.
  rig::Pose limit_acceleration(rig::Pose acceleration) const noexcept {
    constexpr double kRotationShare = 0.6, kTotalShare = 0.9;
    const auto& efforts = workspace_.accelerations();
    using Efforts = Eigen::Array<double, Workspace::kActuators, 1>;
    Efforts turning = efforts.rightCols<3>() * acceleration.tail<3>();
    const double scale = std::min(1.0, kRotationShare / turning.abs().maxCoeff());
    acceleration.tail<3>() *= scale;
    turning *= scale;
    const Efforts moving = efforts.leftCols<3>() * acceleration.head<3>();
    acceleration.head<3>() *= std::min(1.0, ((kTotalShare - moving.sign() * turning) / moving.abs()).minCoeff());
    return acceleration;
  }

  Workspace workspace_;
  PlanService& plans_;
  const StepContext& context_;
  PlanRequest state_;
  int summed_ = 0;  // steps since the last request
  Plan plan_;
  std::int64_t first_step_ = 0;  // a plan from before this is for another motion
  double plan_weight_ = 1;       // against the fallback
};

}  // namespace

std::unique_ptr<Algorithm> make_predictive(const Tuning& tuning, const rig::Rig& rig, PlanService& plans,
                                           const StepContext& context) {
  return std::make_unique<Predictive>(tuning, rig, plans, context);
}

}  // namespace hadley::cueing
