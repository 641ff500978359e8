#include "devices/hardware.hpp"

namespace hadley::devices {

Hardware::Hardware(const rig::Rig& rig, const Address& address)
    : telemetry_(rig.device.protocol == rig::Protocol::kOutSim ? rig.device.rate_hz.value_or(outsim::kRate_hz)
                                                               : outsim::kRate_hz) {
  if (address.protocol == rig::Protocol::kOutSim) {
    socket_.emplace(address.endpoint, UdpSocket::Role::kConnect);
    return;
  }
  keeper_.emplace(rig, address);
  device_.emplace(rig, address);
  if (const auto left_s = Keeper::left_unsettled_s(address)) device_->let_settle(*left_s, steady_time_s());
}

rig::Output::Status Hardware::send(const messages::RigState& command, const rig::VehicleMotion& vehicle,
                                   bool powered) noexcept {
  mode_ = command.mode;
  if (socket_) {
    // Its reader may come and go, so a packet that does not arrive is no fault.
    if (const Packet packet = telemetry_.step(command, vehicle, powered); packet.size() > 0)
      socket_->send(packet.bytes());
    activity_ = powered ? "engaged" : telemetry_.silent() ? "parked" : "parking";
    return status_ = powered ? Status::kFollowing : telemetry_.silent() ? Status::kOff : Status::kChanging;
  }
  status_ = device_->step(command, powered, steady_time_s());
  keeper_->note(device_->trail());
  if (fault_.exchange(device_->fault()) == nullptr && device_->fault() != nullptr) ++faults_;
  // After a fault it may be at rest before the guard is, and cannot be engaged until then.
  activity_ = device_->at_rest() && command.mode == messages::RigMode::kParking ? "parking" : device_->activity();
  return status_;
}

}  // namespace hadley::devices
