#pragma once

#include "devices/driver.hpp"
#include "devices/framer.hpp"

// The SMC3 firmware for an Arduino and up to three motors.
namespace hadley::devices::smc3 {

inline constexpr int kBaud = 500'000;
inline constexpr int kMotors = 3;
inline constexpr int kCentre = 512, kLowestTarget = 100, kHighestTarget = 923;
inline constexpr int kLowestFeedback = 23, kHighestFeedback = 1000;  // beyond these it disables the motor

void put_frame(Packet& packet, int first, int second, int third) noexcept;
FrameLength frame_length(Bytes bytes) noexcept;

class Motors : public Driver {
 public:
  // Throws an InputError if the rig has too many actuators.
  Motors(const Layout& layout, const rig::Wiring& wiring);

  int hear(Bytes bytes) noexcept override;
  Packet speak(Wish wish, const Channels& position) noexcept override;
  void forget() noexcept override;

 private:
  struct Motor {
    bool heard = false;
    int feedback = 0, target = 0;  // as it last told them: rounded down to a multiple of 4
    int readings_astray = 0;
  };

  void sum_up() noexcept;
  double position_at(int motor, double count) const noexcept;

  Layout layout_;
  std::array<double, 2> counts_;
  int patience_;  // in readings
  std::array<Motor, kMotors> motors_;
  Framer framer_;
  int enables_sent_ = 0;
};

}  // namespace hadley::devices::smc3
