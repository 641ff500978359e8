#include "cueing/planner.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>

namespace hadley::cueing {
double knob(const char* name, double value) {
  const char* v = std::getenv(name);
  return v ? std::atof(v) : value;
}
namespace {

constexpr double kPeriod_s = SignalModel::kSample_s;
constexpr int kHorizon = 500;  // plan periods
// The periods at whose ends the limits are checked. The speeds are checked at the first few alone.
constexpr auto kCheckpoints =
    std::to_array({8, 16, 25, 35, 47, 60, 75, 92, 110, 130, 150, 175, 200, 230, 265, 305, 355, 420, 500});
constexpr Eigen::Index kChecks = kCheckpoints.size();
constexpr Eigen::Index kSpeedChecks = 8;
constexpr Eigen::Index kKnots = Plan::kKnots;
constexpr Eigen::Index kUnknowns = 6 * kKnots;

// The rows of the program: for each checkpoint the workspace and two tilts; then speeds; then each knot's rates.
constexpr Eigen::Index kRowsPerCheck = Workspace::kLimits + 2;
constexpr Eigen::Index kFirstSpeedRow = kChecks * kRowsPerCheck;
constexpr Eigen::Index kFirstRateRow = kFirstSpeedRow + kSpeedChecks * Workspace::kActuators;
constexpr Eigen::Index kRows = kFirstRateRow + 3 * kKnots;
// Angles and rates are multiplied by this in the rows, to make them about as large as the shares of the other limits.
constexpr double kPerRadian = 10;

const double kUsedStroke = knob("USED", 0.92);
const double kUsedSpeed = knob("SPEED", 0.8);
constexpr int kMostSteps = 40;

QuadraticProgram::Vector softness() {
  QuadraticProgram::Vector each = QuadraticProgram::Vector::Constant(kRows, knob("SOFT", 1e-3));
  each.tail(3 * kKnots).setConstant(1e-7);
  return each;
}

// Every product of matrices goes through here, because each kind of them takes seconds to compile.
QuadraticProgram::Matrix product(const QuadraticProgram::Matrix& left, const QuadraticProgram::Matrix& right) {
  return left * right;
}

// The integrals of a sensation: how the head moves to give it.
struct Integrator {
  rig::Pose pose, velocity;

  // Tilt is taken as small about `tilted_m_s2`, the force that the first attitude gives.
  void step(const Sensation& sensation, const Vec2& tilted_m_s2, const Vec2& first_tilt_rad) {
    const Vec2 tilt_rad = pose.segment<2>(3) + kPeriod_s / 2 * sensation.segment<2>(3) - first_tilt_rad;
    Vec3 acceleration = sensation.head<3>();
    acceleration.head<2>() -= tilted_m_s2 + core::kEarthGravity_m_s2 * Vec2(-tilt_rad.y(), tilt_rad.x());
    pose.head<3>() += kPeriod_s * (velocity.head<3>() + kPeriod_s / 2 * acceleration);
    velocity.head<3>() += kPeriod_s * acceleration;
    velocity.tail<3>() = sensation.tail<3>();
    pose.tail<3>() += kPeriod_s * velocity.tail<3>();
  }
};

// Writes the motion at each checkpoint, when `sensation_in` gives what is to be felt in each period.
template <class SensationIn, class Column>
void integrate(const Motion& from, SensationIn sensation_in, Column&& poses, Column&& velocities) {
  const Vec2 tilt_rad = from.pose.segment<2>(3);
  const Vec2 tilted_m_s2 = force_of(tilt_rad);
  Integrator head{from.pose, from.velocity};
  for (int period = 0, check = 0; check < kChecks; ++check) {
    for (; period < kCheckpoints[check]; ++period) head.step(sensation_in(period), tilted_m_s2, tilt_rad);
    poses.template segment<6>(6L * check) = head.pose;
    velocities.template segment<6>(6L * check) = head.velocity;
  }
}

double cpu_time_us() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return 1e6 * static_cast<double>(now.tv_sec) + 1e-3 * static_cast<double>(now.tv_nsec);
}

}  // namespace

Planner::Planner(const rig::Rig& rig)
    : workspace_(rig),
      response_(respond()),
      program_(limit_rows(), softness()),
      ride_(kHorizon, 6),
      pose_weights_(6 * kChecks),
      velocity_weights_(Vector::Zero(6 * kChecks)),
      low_(kRows),
      high_(kRows),
      last_poses_(Vector::Zero(6 * kChecks)) {
  for (int axis = 0; axis < 6; ++axis) models_.emplace_back(axis < 3 ? knob("PRIOR", 0.3) : 0.02);
}

Planner::Response Planner::respond() {
  Response response{Matrix(6 * kChecks, kUnknowns), Matrix(6 * kChecks, kUnknowns), Matrix(kKnots, kUnknowns),
                    Matrix(kKnots, 6)};
  Matrix shares(kHorizon, kKnots);
  for (int period = 0; period < kHorizon; ++period) shares.row(period) = Plan::shares_at((period + 0.5) * kPeriod_s);
  for (int axis = 0; axis < 6; ++axis) {
    Matrix felt(kHorizon, kKnots);
    for (Eigen::Index knot = 0; knot < kKnots; ++knot) {
      const auto error_in = [&](int period) -> Sensation { return shares(period, knot) * Sensation::Unit(axis); };
      integrate({}, error_in, response.poses.col(axis * kKnots + knot), response.velocities.col(axis * kKnots + knot));
      Vestibular ear;
      for (int period = 0; period < kHorizon; ++period)
        felt(period, knot) = ear.step(error_in(period), kPeriod_s)[axis];
    }
    const Vector fading =
        -Vestibular::forgotten_share()[axis] *
        (Eigen::ArrayXd::LinSpaced(kHorizon, 1, kHorizon) * -kPeriod_s / Vestibular::memory_s()[axis]).exp();
    response.felt.middleCols(axis * kKnots, kKnots) = product(kPeriod_s * felt.transpose(), felt);
    response.felt_with_memory.col(axis) = product(kPeriod_s * felt.transpose(), fading);
  }
  return response;
}

Planner::Matrix Planner::limit_rows() const {
  Matrix rows = Matrix::Zero(kRows, kUnknowns);
  for (Eigen::Index check = 0; check < kChecks; ++check) {
    rows.middleRows(check * kRowsPerCheck, Workspace::kLimits) =
        product(workspace_.slopes(), response_.poses.middleRows(6 * check, 6));
    rows.middleRows(check * kRowsPerCheck + Workspace::kLimits, 2) =
        kPerRadian * response_.poses.middleRows(6 * check + 3, 2);
    if (check >= kSpeedChecks) continue;
    rows.middleRows(kFirstSpeedRow + check * Workspace::kActuators, Workspace::kActuators) =
        product(workspace_.speeds(), response_.velocities.middleRows(6 * check, 6));
  }
  rows.bottomRightCorner(3 * kKnots, 3 * kKnots).diagonal().setConstant(kPerRadian);
  return rows;
}

void Planner::observe(const PlanRequest& request) {
  for (int axis = 0; axis < 6; ++axis) models_[axis].observe(request.lately[axis]);
}

// Returns how far the forecast went.
double Planner::foresee(const PlanRequest& request, const Forecast& forecast) {
  int known = 0;
  for (const auto wanted = std::lround(request.settings.preview_s / kPeriod_s); forecast && known < wanted; ++known) {
    const messages::Ride* ride = forecast(request.moment.tick + known * messages::kTicksPerPlan);
    if (ride == nullptr) break;
    ride_.row(known) = stimulus_of(*ride, request.follow, request.moment.gain).sensation();
  }
  known -= known % SignalModel::kStride;
  for (int axis = 0; axis < 6; ++axis) models_[axis].extend({ride_.col(axis).data(), kHorizon}, known);
  return known * kPeriod_s;
}

// Where the rig would go if it got nothing wrong.
Planner::Course Planner::faithful_course(const Motion& head) const {
  Course course{Vector(6 * kChecks), Vector(6 * kChecks)};
  integrate(head, [&](int period) -> Sensation { return ride_.row(period); }, course.poses, course.velocities);
  return course;
}

// The rig is drawn to its centre about as fast as the unforeseen part of the ride could take it to a stop.
void Planner::weigh(const PlanRequest& request, double preview_s) {
  static const double kStray = knob("STRAY", 0.5), kCentring = knob("CENTRE", 1.5), kPreviewWorth = knob("WORTH", 1.0),
                      kYaw = knob("YAW", 0.5), kSlope = knob("SLOPE", 0.05), kEnd = knob("END", 1.0),
                      kHeave = knob("HEAVE", 1.0), kYawWeight = knob("YAWW", 1.0);
  rig::Pose centring_rad_s = kYaw * rig::Pose::Unit(5);
  for (int axis = 0; axis < 3; ++axis) {
    const double stray_s = models_[axis].time_to_stray_s(kStray * workspace_.reach()[axis]);
    centring_rad_s[axis] = kCentring * request.settings.caution / (kPreviewWorth * preview_s + stray_s + 0.05);
  }
  Sensation felt_weights = Sensation::Ones();
  felt_weights[2] = kHeave;
  felt_weights.tail<3>().setConstant(core::square(request.settings.rate_weight_m_s));
  felt_weights[5] *= kYawWeight;
  const bool much_the_same = ((centring_rad_s - centring_rad_s_).array().abs() <= 0.05 * centring_rad_s.array()).all();
  if (much_the_same && felt_weights == felt_weights_) return;
  centring_rad_s_ = centring_rad_s;
  felt_weights_ = felt_weights;

  rig::Pose weights = felt_weights.cwiseProduct(centring_rad_s.cwiseAbs2());
  weights.head<3>() = weights.head<3>().cwiseProduct(centring_rad_s.head<3>().cwiseAbs2());
  for (Eigen::Index check = 0; check < kChecks; ++check) {
    pose_weights_.segment<6>(6 * check) =
        weights * kPeriod_s * (kCheckpoints[check] - (check > 0 ? kCheckpoints[check - 1] : 0));
  }
  static const double kDamping = knob("DAMP", 0);
  for (Eigen::Index check = 0; check < kChecks; ++check) {
    velocity_weights_.segment<3>(6 * check) =
        kDamping * pose_weights_.segment<3>(6 * check).cwiseQuotient(centring_rad_s.head<3>().cwiseAbs2());
  }
  // What is still moving at the horizon will have to be stopped after it.
  velocity_weights_.segment<3>(6 * (kChecks - 1)).array() += kEnd;

  Matrix hessian = product(response_.poses.transpose(), pose_weights_.asDiagonal() * response_.poses) +
                   product(response_.velocities.transpose(), velocity_weights_.asDiagonal() * response_.velocities);
  for (Eigen::Index axis = 0; axis < 6; ++axis) {
    auto block = hessian.block(axis * kKnots, axis * kKnots, kKnots, kKnots);
    block += felt_weights[axis] * response_.felt.middleCols(axis * kKnots, kKnots);
    // A rate that changes sharply is a jolt.
    for (Eigen::Index knot = 1; axis >= 3 && knot < kKnots; ++knot) {
      block.block<2, 2>(knot - 1, knot - 1) +=
          Eigen::Matrix2d{{1, -1}, {-1, 1}} * kSlope * kSlope / (Plan::kKnots_s[knot] - Plan::kKnots_s[knot - 1]);
    }
  }
  program_.set_hessian(hessian);
}

void Planner::bound(const PlanRequest& request, const Course& faithful, double preview_s) {
  // Beyond the preview, a growing share of each limit is kept back for the unforeseen.
  static const double kStrokeReserve = knob("SHRINK", 0), kRateReserve = knob("RESERVE", 0),
                      kReserving_s = knob("RT", 1.0), kRateReserving_s = knob("RRT", 0.5);
  const auto unreserved = [&](double time_s, double reserve, double within_s) {
    return 1 - reserve * std::clamp((time_s - preview_s) / within_s, 0.0, 1.0);
  };
  const auto keep_within = [&](Eigen::Index first, const auto& values, double limit) {
    low_.segment(first, values.size()) = -limit - values.array();
    high_.segment(first, values.size()) = limit - values.array();
  };
  for (Eigen::Index check = 0; check < kChecks; ++check) {
    // The slopes are those at neutral, but the limits are exact along the last plan, which this one will be near.
    const rig::Pose last = last_poses_.segment<6>(6 * check), pose = faithful.poses.segment<6>(6 * check);
    const Workspace::Uses uses = workspace_.uses(last) + workspace_.slopes() * (pose - last);
    keep_within(check * kRowsPerCheck, uses,
                kUsedStroke * unreserved(kCheckpoints[check] * kPeriod_s, kStrokeReserve, kReserving_s));
    keep_within(check * kRowsPerCheck + Workspace::kLimits, kPerRadian * pose.segment<2>(3),
                kPerRadian * request.settings.tilt_limit_rad);
    if (check >= kSpeedChecks) continue;
    keep_within(kFirstSpeedRow + check * Workspace::kActuators,
                (workspace_.speeds() * faithful.velocities.segment<6>(6 * check)).eval(), kUsedSpeed);
  }
  // The rig may leave out a turn of the ride, but may add to it or turn against it only too slowly to be felt.
  for (Eigen::Index axis = 0; axis < 3; ++axis) {
    const Eigen::Index first = kFirstRateRow + axis * kKnots;
    low_[first] = high_[first] = kPerRadian * request.error[3 + axis];
    for (Eigen::Index knot = 1; knot < kKnots; ++knot) {
      const double unfelt_rad_s = kShareOfThreshold * request.thresholds_rad_s[axis] *
                                  unreserved(Plan::kKnots_s[knot] - Plan::kKnots_s[1], kRateReserve, kRateReserving_s);
      const auto period = std::lround(Plan::kKnots_s[knot] / kPeriod_s);
      const auto spread = std::lround((Plan::kKnots_s[knot] - Plan::kKnots_s[knot - 1]) / 2 / kPeriod_s);
      const double rate_rad_s =
          ride_.col(3 + axis).segment(period - spread, std::min(2 * spread, kHorizon - period + spread)).mean();
      low_[first + knot] = kPerRadian * (std::min(0.0, -rate_rad_s) - unfelt_rad_s);
      high_[first + knot] = kPerRadian * (std::max(0.0, -rate_rad_s) + unfelt_rad_s);
    }
  }
}

Plan Planner::plan(const PlanRequest& request, const Forecast& forecast) {
  const double preview_s = foresee(request, forecast);
  weigh(request, preview_s);
  const Course faithful = faithful_course(request.head);
  bound(request, faithful, preview_s);

  Vector gradient = response_.poses.transpose() * Vector(pose_weights_.cwiseProduct(faithful.poses));
  gradient += response_.velocities.transpose() * Vector(velocity_weights_.cwiseProduct(faithful.velocities));
  gradient += (response_.felt_with_memory * felt_weights_.cwiseProduct(request.ear.used_to()).asDiagonal()).reshaped();
  const Vector& errors = program_.solve(gradient, low_, high_, kMostSteps);

  // Kept near the workspace, where the kinematics mean something.
  const Vector poses = faithful.poses + response_.poses * errors;
  for (Eigen::Index check = 0; check < kChecks && poses.allFinite(); ++check) {
    const rig::Pose pose = poses.segment<6>(6 * check);
    last_poses_.segment<6>(6 * check) +=
        0.5 * (pose / std::max(1.0, (workspace_.slopes() * pose).cwiseAbs().maxCoeff() / 1.5) -
               last_poses_.segment<6>(6 * check));
  }
  return {request.moment.step, errors.reshaped(kKnots, 6)};
}

void InlinePlans::request(const PlanRequest& request) noexcept {
  const double start_us = cpu_time_us();
  planner_.observe(request);
  newest_ = planner_.plan(request, forecast_);
  times_us_.push_back(static_cast<float>(cpu_time_us() - start_us));
}

}  // namespace hadley::cueing
