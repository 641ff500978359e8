#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cueing/algorithm.hpp"
#include "cueing/vestibular.hpp"

namespace hadley::cueing {

inline constexpr double kPlanPeriod_s = messages::kTicksPerPlan * messages::kTick_s;

// Cut off beyond any ride that a rig could show, so that a spike does not swamp the model of the ride.
inline Sensation plausible(const Sensation& ride) noexcept {
  const Sensation greatest = (Sensation() << Vec3::Constant(50), Vec3::Constant(5)).finished();
  return ride.cwiseMin(greatest).cwiseMax(-greatest);
}

// The least and the most rate of the rig, for one of the ride. The rig may leave out a turn, but may add to it or turn
// against it only too slowly to be felt.
inline core::Range allowed_rates_rad_s(double ride_rad_s, double threshold_rad_s) noexcept {
  const double unfelt_rad_s = kShareOfThreshold * threshold_rad_s;
  return {std::min(0.0, ride_rad_s) - unfelt_rad_s, std::max(0.0, ride_rad_s) + unfelt_rad_s};
}

// What the algorithms share at each step.
struct StepContext {
  std::int64_t step = 0;    // in ticks, by the rig's clock
  messages::Tick tick = 0;  // by the simulation's, which may stall
  double gain = 1;
  messages::Tick stride = 1;  // the ticks in a step; it divides kTicksPerPlan

  double step_s() const { return messages::time_at(stride); }
};

// The planned cueing error, the rig's sensation less the ride's, as a linear spline. It is smooth where the ride is
// not, so a few knots describe it, and the ride's vibration passes straight through.
struct Plan {
  static constexpr auto kKnots_s =
      std::to_array({0.0, 0.08, 0.18, 0.3, 0.45, 0.65, 0.9, 1.2, 1.55, 1.95, 2.5, 3.2, 4.0, 5.0});
  static constexpr Eigen::Index kKnots = kKnots_s.size();

  std::int64_t step = 0;  // of its start
  Eigen::Matrix<double, kKnots, 6> errors = decltype(errors)::Zero();
  // Of the ride's roll and pitch rates. The errors are from this much of them, and no more passes through unplanned.
  double turn_share = 1;

  // The share of each knot in the value at a time.
  static Eigen::Matrix<double, 1, kKnots> shares_at(double time_s) noexcept {
    int next = 1;
    while (next < kKnots - 1 && kKnots_s[next] < time_s) ++next;
    Eigen::Matrix<double, 1, kKnots> shares = decltype(shares)::Zero();
    shares[next] = std::min(1.0, (time_s - kKnots_s[next - 1]) / (kKnots_s[next] - kKnots_s[next - 1]));
    shares[next - 1] = 1 - shares[next];
    return shares;
  }
};

struct PlanRequest {
  StepContext context;
  Follow follow = Follow::kForce;
  PredictiveSettings settings;
  Vec3 thresholds_rad_s = Vec3::Ones();
  Sensation mean_ride = Sensation::Zero();  // the ride's mean since the request before
  Motion head;
  Sensation error = Sensation::Zero();  // at present
  Vestibular vestibular;                // driven by the errors so far
};

// Makes plans, at once or on another thread.
class PlanService {
 public:
  virtual ~PlanService() = default;
  virtual void request(const PlanRequest& request) noexcept = 0;
  // Replaces `plan` if there is a newer one.
  virtual void take_plan(Plan& plan) noexcept = 0;
};

// `plans` and `context` must outlive it.
std::unique_ptr<Algorithm> make_predictive(const Tuning& tuning, const rig::Rig& rig, PlanService& plans,
                                           const StepContext& context);

}  // namespace hadley::cueing
