#pragma once

#include <vector>

#include "cueing/forecast.hpp"
#include "cueing/plan.hpp"
#include "cueing/quadratic_program.hpp"
#include "cueing/signal_model.hpp"
#include "cueing/workspace.hpp"

namespace hadley::cueing {

// Model-predictive control: the errors over the next five seconds that are felt least, while every actuator keeps
// within its stroke and speed, and no turn that the ride lacks is fast enough to be felt.
class Planner {
 public:
  explicit Planner(const rig::Rig& rig);

  // Every request, in order, even those that come too late to be planned for.
  void observe(const PlanRequest& request);
  // The ride ahead comes from `forecast` as far as that goes, and then from a model of the ride so far.
  Plan plan(const PlanRequest& request, const Forecast& forecast);

 private:
  using Matrix = QuadraticProgram::Matrix;
  using Vector = QuadraticProgram::Vector;
  // What the rig does at each checkpoint: six rows for each, as functions of a plan's errors, column by column.
  struct Response {
    Matrix poses, velocities;
    Matrix felt;  // the integral of the product of what two knots of one axis make felt, for each axis side by side
    Matrix felt_with_memory;  // and of what a knot and the ear's memory do
  };
  struct Course {
    Vector poses, velocities;
  };

  static Response respond();
  Matrix limit_rows() const;
  double foresee(const PlanRequest& request, const Forecast& forecast);
  Course faithful_course(const Motion& head) const;
  void weigh(const PlanRequest& request, double preview_s);
  void bound(const PlanRequest& request, const Course& faithful, double preview_s);

  Workspace workspace_;
  Response response_;
  QuadraticProgram program_;
  std::vector<SignalModel> models_;
  Eigen::Matrix<double, Eigen::Dynamic, 6> ride_;  // ahead, one row for each plan period
  rig::Pose centring_rad_s_ = rig::Pose::Zero();
  Sensation felt_weights_ = Sensation::Zero();
  Vector pose_weights_, velocity_weights_;
  Vector low_, high_;
  Vector last_poses_;
};

// Plans on the spot, for a trace.
class InlinePlans final : public PlanService {
 public:
  InlinePlans(const rig::Rig& rig, Forecast forecast) : planner_(rig), forecast_(std::move(forecast)) {}

  void request(const PlanRequest& request) noexcept override;
  void take_plan(Plan& plan) noexcept override {
    if (newest_.step > plan.step) plan = newest_;
  }
  // Of this thread's processor time, for each plan.
  const std::vector<float>& times_us() const { return times_us_; }

 private:
  Planner planner_;
  Forecast forecast_;
  Plan newest_;
  std::vector<float> times_us_;
};

}  // namespace hadley::cueing
