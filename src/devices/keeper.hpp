#pragma once

#include <sys/types.h>

#include "devices/device.hpp"

namespace hadley::devices {

// The clock of devices, which is the same in every process.
double steady_time_s() noexcept;

// A second process that only waits. If this one crashes or is killed with the rig away from rest, it connects to the
// device and eases it there. Make it before the Device, so that the line is free by the time that it goes.
class Keeper {
 public:
  Keeper(const rig::Rig& rig, const Address& address);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  void note(const Device::Trail& trail) noexcept;

  // When the device was last left unsettled, by a Hadley that has ended.
  static std::optional<double> left_unsettled_s(const Address& address);

 private:
  struct Shared;
  [[noreturn]] void keep(const rig::Rig& rig, const Address& address, int lifeline) const noexcept;

  Shared* shared_;
  int lifeline_ = -1;  // a pipe that the system closes, however this process ends
  pid_t process_ = -1;
};

}  // namespace hadley::devices
