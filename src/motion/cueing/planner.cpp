#include "cueing/planner.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

namespace hadley::cueing {
namespace {

// The rows of the program: for each checkpoint the workspace and two tilts; then speeds; then each knot's rates.
constexpr Eigen::Index kSpeedChecks = 8;
constexpr Eigen::Index kRowsPerCheck = Workspace::kLimits + 2;
constexpr Eigen::Index kFirstSpeedRow = Horizon::kChecks * kRowsPerCheck;
constexpr Eigen::Index kFirstRateRow = kFirstSpeedRow + kSpeedChecks * Workspace::kActuators;
constexpr Eigen::Index kRows = kFirstRateRow + 3 * Plan::kKnots;
// Angles and rates are multiplied by this in the rows, to make them about as large as the shares of the other limits.
constexpr double kPerRadian = 10;

QuadraticProgram program_for(const Workspace& workspace, const Horizon& horizon) {
  // The unknowns give the poses, the first velocities and the rates, and those give the rows.
  constexpr Eigen::Index kPoses = 6 * Horizon::kChecks, kVelocities = 6 * kSpeedChecks, kRates = 3 * Plan::kKnots;
  Eigen::MatrixXd motion = Eigen::MatrixXd::Zero(kPoses + kVelocities + kRates, Horizon::kUnknowns);
  motion.topRows(kPoses) = horizon.poses.toDense();
  motion.middleRows(kPoses, kVelocities) = horizon.velocities.toDense().topRows(kVelocities);
  motion.bottomRightCorner(kRates, kRates).setIdentity();
  Eigen::MatrixXd rows = Eigen::MatrixXd::Zero(kRows, motion.rows());
  for (Eigen::Index check = 0; check < Horizon::kChecks; ++check) {
    rows.block<Workspace::kLimits, 6>(check * kRowsPerCheck, 6 * check) = workspace.jacobian();
    rows.block<2, 2>(check * kRowsPerCheck + Workspace::kLimits, 6 * check + 3).diagonal().setConstant(kPerRadian);
    if (check >= kSpeedChecks) continue;
    rows.block<Workspace::kActuators, 6>(kFirstSpeedRow + check * Workspace::kActuators, kPoses + 6 * check) =
        workspace.speeds();
  }
  rows.bottomRightCorner(kRates, kRates).diagonal().setConstant(kPerRadian);
  // Stroke and speed are soft constraints, since the guard stands behind them. The thresholds are all but hard.
  Eigen::VectorXd softness = Eigen::VectorXd::Constant(kRows, 1e-3);
  softness.tail(kRates).setConstant(1e-7);
  return {rows, motion, softness};
}

// It is the same for every rig.
const Horizon& shared_horizon() {
  static const Horizon horizon;
  return horizon;
}

double cpu_time_us() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

}  // namespace

Planner::Planner(const rig::Rig& rig)
    : workspace_(rig),
      horizon_(shared_horizon()),
      program_(program_for(workspace_, horizon_)),
      ride_(Horizon::kPeriods, 6),
      low_(kRows),
      high_(kRows),
      last_poses_(Eigen::VectorXd::Zero(6 * Horizon::kChecks)) {
  for (int axis = 0; axis < 6; ++axis) models_.emplace_back(axis < 3 ? 0.3 : 0.001);
}

bool Planner::Foreseen::is_of(const messages::Ride& other, const PlanRequest& request) const {
  return gain == request.context.gain && follow == request.follow &&
         ride.specific_force_B_m_s2 == other.specific_force_B_m_s2 &&
         ride.angular_rate_B_rad_s == other.angular_rate_B_rad_s && ride.gravity_B_m_s2 == other.gravity_B_m_s2;
}

void Planner::observe(const PlanRequest& request) {
  for (int axis = 0; axis < 6; ++axis) models_[axis].observe(request.mean_ride[axis]);
  blind_turns_.observe(request.mean_ride);
}

// Returns how far the forecast went.
double Planner::predict_ride(const PlanRequest& request, const Forecast& forecast) {
  int known = 0;
  for (const auto wanted = std::lround(request.settings.preview_s / kPlanPeriod_s); forecast && known < wanted;
       ++known) {
    const messages::Ride* ride = forecast(request.context.tick + known * messages::kTicksPerPlan);
    if (ride == nullptr) break;
    // Most of the forecast was there for the last plan too.
    Foreseen& held = foreseen_[(request.context.tick / messages::kTicksPerPlan + known) % foreseen_.size()];
    if (!held.is_of(*ride, request)) {
      held = {*ride, request.follow, request.context.gain,
              plausible(stimulus_of(*ride, request.follow, request.context.gain).sensation())};
    }
    ride_.row(known) = held.sensation;
  }
  known -= known % AutoregressiveModel::kStride;
  for (int axis = 0; axis < 6; ++axis) models_[axis].extend({ride_.col(axis).data(), Horizon::kPeriods}, known);
  return known * kPlanPeriod_s;
}

// Gradually, since a preview comes and goes with the driver's commands.
void Planner::update_foresight(const PlanRequest& request, double preview_s) {
  constexpr double kAmplePreview_s = 2, kChange_per_s = 1;
  const double wanted = request.follow == Follow::kPosture ? 1 : std::min(1.0, preview_s / kAmplePreview_s);
  const double since_s = planned_at_ ? messages::time_at(request.context.step - *planned_at_) : HUGE_VAL;
  foresight_ = core::move_towards(foresight_, wanted, kChange_per_s * since_s);
  planned_at_ = request.context.step;
}

void Planner::update_weights(const PredictiveSettings& settings, double preview_s) {
  // The rig is drawn to its centre about as fast as the unforeseen part of the ride could take it halfway to a stop.
  Horizon::Weights weights;
  for (int axis = 0; axis < 3; ++axis) {
    const double drift_s = models_[axis].time_to_drift_s(workspace_.reach()[axis] / 2);
    weights.centring_rad_s[axis] = 0.8 * settings.caution / (preview_s + drift_s + 0.25);
  }
  // Errors of rate and of force count by their share of the ride's own. But where the ride has no turns to spoil, a
  // tilt below the threshold costs little.
  constexpr double kLeastRateWeight_m_s = 0.2, kMostRateWeight_m_s = 8, kSlightRate_rad_s = 0.025, kBlindShare = 0.1;
  const double force_m_s2 = std::hypot(models_[0].size(), models_[1].size());
  const double rate_rad_s = std::hypot(models_[3].size(), models_[4].size());
  const double balance_m_s = force_m_s2 * rate_rad_s / (core::square(rate_rad_s) + core::square(kSlightRate_rad_s));
  weights.rate_m_s = std::clamp(std::lerp(kBlindShare, 1.0, foresight_) * settings.rate_weight * balance_m_s,
                                kLeastRateWeight_m_s, kMostRateWeight_m_s);

  // Factoring is the dearest step, so small changes wait.
  const auto near = [](double value, double held) { return std::abs(value - held) <= 0.05 * value; };
  if (near(weights.rate_m_s, weights_.rate_m_s) &&
      std::ranges::equal(weights.centring_rad_s, weights_.centring_rad_s, near))
    return;
  weights_ = weights;
  program_.set_hessian(horizon_.hessian(weights));
}

void Planner::bound_motion(const PredictiveSettings& settings, const Horizon::Trajectory& nominal, double preview_s) {
  constexpr double kUsedStroke = 0.9, kUsedSpeed = 0.8;
  // Of the stroke, well beyond the preview, for what cannot be foreseen.
  constexpr double kReserve = 0.5, kFullReserve_s = 1.8;
  const auto keep_within = [&](Eigen::Index first, const auto& values, const auto& limit) {
    low_.segment(first, values.size()) = -limit - values.array();
    high_.segment(first, values.size()) = limit - values.array();
  };
  for (Eigen::Index check = 0; check < Horizon::kChecks; ++check) {
    // use = use(last plan) + J (pose - last plan), with the Jacobian J taken at neutral.
    const rig::Pose last = last_poses_.segment<6>(6 * check), pose = nominal.poses.segment<6>(6 * check);
    const Workspace::Uses uses = workspace_.uses(last) + workspace_.jacobian().lazyProduct(pose - last);
    const double unseen =
        std::clamp((Horizon::kCheckpoints[check] * kPlanPeriod_s - preview_s) / kFullReserve_s, 0.0, 1.0);
    keep_within(check * kRowsPerCheck, uses, workspace_.bounds(last, kUsedStroke * (1 - kReserve * unseen)).array());
    keep_within(check * kRowsPerCheck + Workspace::kLimits, kPerRadian * pose.segment<2>(3),
                kPerRadian * settings.tilt_limit_rad);
    if (check >= kSpeedChecks) continue;
    keep_within(kFirstSpeedRow + check * Workspace::kActuators,
                workspace_.speeds().lazyProduct(nominal.velocities.segment<6>(6 * check)).eval(), kUsedSpeed);
  }
}

void Planner::bound_rates(const PlanRequest& request, double turn_share) {
  for (Eigen::Index axis = 0; axis < 3; ++axis) {
    const Eigen::Index first = kFirstRateRow + axis * Plan::kKnots;
    low_[first] = high_[first] = kPerRadian * request.error[3 + axis];
    for (Eigen::Index knot = 1; knot < Plan::kKnots; ++knot) {
      const auto period = std::lround(Plan::kKnots_s[knot] / kPlanPeriod_s);
      const auto spread = std::lround((Plan::kKnots_s[knot] - Plan::kKnots_s[knot - 1]) / 2 / kPlanPeriod_s);
      const double rate_rad_s = ride_.col(3 + axis)
                                    .segment(period - spread, std::min(2 * spread, Horizon::kPeriods - period + spread))
                                    .mean();
      const double aim_rad_s = axis < 2 ? turn_share * rate_rad_s : rate_rad_s;
      const core::Range allowed_rad_s = allowed_rates_rad_s(rate_rad_s, request.thresholds_rad_s[axis]);
      low_[first + knot] = kPerRadian * (allowed_rad_s.low - aim_rad_s);
      high_[first + knot] = kPerRadian * (allowed_rad_s.high - aim_rad_s);
    }
  }
}

// Moves the points of linearisation halfway to this plan, which stops them oscillating, and keeps them near the
// workspace.
void Planner::relinearise(const Eigen::VectorXd& poses) {
  for (Eigen::Index check = 0; check < Horizon::kChecks && poses.allFinite(); ++check) {
    const rig::Pose pose = poses.segment<6>(6 * check);
    const double use = workspace_.jacobian().lazyProduct(pose).cwiseAbs().maxCoeff();
    last_poses_.segment<6>(6 * check) = (last_poses_.segment<6>(6 * check) + pose / std::max(1.0, use / 1.5)) / 2;
  }
}

Plan Planner::plan(const PlanRequest& request, const Forecast& forecast) {
  constexpr int kMostSteps = 30;
  const double preview_s = predict_ride(request, forecast);
  update_foresight(request, preview_s);
  update_weights(request.settings, preview_s);
  const double turn_share = std::lerp(blind_turns_.share(), 1.0, foresight_);
  bound_rates(request, turn_share);
  ride_.middleCols<2>(3) *= turn_share;
  // Where the rig would go with no error.
  const Horizon::Trajectory nominal = Horizon::trajectory(request.head, ride_);
  bound_motion(request.settings, nominal, preview_s);
  const Eigen::VectorXd& errors =
      program_.solve(horizon_.gradient(weights_, ride_, nominal, request.vestibular), low_, high_, kMostSteps);
  relinearise(nominal.poses + horizon_.poses * errors);
  return {request.context.step, decltype(Plan::errors)::Map(errors.data()), turn_share};
}

void InlinePlans::request(const PlanRequest& request) noexcept {
  if (requests_++ % every_ != 0) return planner_.observe(request);
  const double start_us = cpu_time_us();
  planner_.observe(request);
  newest_ = planner_.plan(request, forecast_);
  times_us_.push_back(static_cast<float>(cpu_time_us() - start_us));
}

}  // namespace hadley::cueing
