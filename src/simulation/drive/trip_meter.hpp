#pragma once

#include <array>

#include "messages/state.hpp"
#include "vehicle/rover.hpp"

namespace hadley::drive {

// Keeps one vehicle's distance and means, and detects when it is stuck.
class TripMeter {
 public:
  // After each step. A sleeping rover takes none, so that parked days do not dilute the means.
  void update(const vehicle::Rover& rover, double step_s, messages::VehicleState& state) noexcept;
  bool stuck() const;
  // Of the wheel that had the most, while the rover was asked to move.
  double peak_torque_n_m() const { return peak_torque_n_m_; }
  double rms_torque_n_m() const;
  // For a rover that has been put down.
  void forget_stall() noexcept { stalled_s_ = 0; }
  // The whole way, as one run and rise for each band of slopes.
  auto legs_by_slope_m() const { return legs_m_.colwise(); }

 private:
  void add_to_means(messages::VehicleState& state) noexcept;
  void add_torques(const messages::VehicleState& state) noexcept;
  void check_progress(const vehicle::Rover& rover, double step_s, const messages::VehicleState& state) noexcept;

  static constexpr int kSlopeBands = 64;

  Eigen::Matrix<double, 2, kSlopeBands + 1> legs_m_ = decltype(legs_m_)::Zero();
  double steps_ = 0;
  double slip_sum_ = 0, sinkage_sum_m_ = 0, tilt_squares_ = 0;
  double driven_steps_ = 0, peak_torque_n_m_ = 0;
  std::array<double, messages::kMaxWheels> torque_squares_{};
  Vec2 progress_m_ = Vec2::Zero();  // the way that was asked for: along, and by turning
  double stalled_s_ = 0, wrong_way_m_s_ = 0;
};

}  // namespace hadley::drive
