#pragma once

#include <atomic>
#include <optional>

#include "devices/keeper.hpp"
#include "devices/outsim.hpp"

namespace hadley::devices {

// What --device connects: a controller with its keeper, or a reader of telemetry, on the wall clock.
class Hardware : public rig::Output {
 public:
  // Throws an InputError.
  Hardware(const rig::Rig& rig, const Address& address);

  Status send(const messages::RigState& command, const rig::VehicleMotion& vehicle, bool powered) noexcept override;

  // From any thread, as Device gives them.
  Status status() const { return status_; }
  messages::RigMode mode() const { return mode_; }  // the guard's
  const char* activity() const { return activity_; }
  const char* fault() const { return fault_; }
  int faults() const { return faults_; }

  // From the thread that sends.
  std::optional<Channels> measured() const { return device_ ? device_->measured() : std::nullopt; }

 private:
  std::optional<Keeper> keeper_;
  std::optional<Device> device_;
  std::optional<UdpSocket> socket_;
  outsim::Telemetry telemetry_;
  std::atomic<Status> status_ = Status::kOff;
  std::atomic<messages::RigMode> mode_ = messages::RigMode::kParked;
  std::atomic<const char*> activity_ = "parked", fault_ = nullptr;
  std::atomic<int> faults_ = 0;
};

}  // namespace hadley::devices
