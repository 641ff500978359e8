#pragma once

#include <sys/types.h>

#include "devices/device.hpp"

namespace hadley::devices {

// A watchdog process. If this one crashes or is killed with the rig away from rest, it connects to the device and eases
// it there. Construct it before the Device, so that the line is free by the time that it is destroyed.
class Keeper {
 public:
  Keeper(const rig::Rig& rig, const Address& address);
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;
  ~Keeper();

  void note(const Device::Handover& handover) noexcept;

  // How and when a Hadley that has ended left the device, if it then had to settle by itself.
  static std::optional<Device::Handover> last_handover(const Address& address);

 private:
  struct Shared;
  [[noreturn]] void keep(const rig::Rig& rig, const Address& address, int lifeline) const noexcept;

  Shared* shared_;
  int lifeline_ = -1;  // a pipe that the system closes, however this process ends
  pid_t process_ = -1;
};

}  // namespace hadley::devices
