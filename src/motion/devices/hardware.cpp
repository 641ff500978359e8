#include "devices/hardware.hpp"

#include <chrono>
#include <csignal>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/log.hpp"
#include "realtime/clock.hpp"

namespace hadley::devices {
namespace {

constexpr double kLimitsTimeout_s = 3;  // an Arduino takes 2 s to start
constexpr std::chrono::milliseconds kHoldEvery(2);
constexpr double kUnattended_s = 0.02;

}  // namespace

Hardware::Hardware(const rig::Rig& rig, const Address& address)
    : rig_(rig),
      telemetry_(rig.device.protocol == rig::Protocol::kOutSim ? rig.device.rate_hz.value_or(outsim::kRate_hz)
                                                               : outsim::kRate_hz) {
  if (address.protocol == rig::Protocol::kOutSim) {
    socket_.emplace(address.endpoint, UdpSocket::Role::kConnect);
    return;
  }
  keeper_.emplace(rig, address);
  device_.emplace(rig, address);
  if (const auto handover = Keeper::last_handover(address)) device_->inherit(*handover, realtime::steady_time_s());
  activity_ = device_->activity();
  read_limits();
  if (device_->traits().leaves_rest())
    holder_ = std::jthread([this](const std::stop_token& stop) { hold_at_rest(stop); });
}

void Hardware::read_limits() {
  const double give_up_s = realtime::steady_time_s() + kLimitsTimeout_s;
  for (; device_->awaits_limits() && realtime::steady_time_s() < give_up_s; std::this_thread::sleep_for(kHoldEvery))
    step_device({}, false);
  rig::Platform& platform = rig_.platform;
  device_->impose_limits(platform);
  if ((platform.limits.low >= platform.limits.high).any() || platform.use(rig::Pose::Zero()) >= 0.9) {
    throw core::InputError("the controller's own limits leave no room round neutral; check them, and device.counts");
  }
}

void Hardware::hold_at_rest(const std::stop_token& stop) noexcept {
  for (; !stop.stop_requested(); std::this_thread::sleep_for(kHoldEvery)) {
    if (!at_rest_ || realtime::steady_time_s() - sent_s_ < kUnattended_s || stepping_.test_and_set()) continue;
    if (at_rest_) step_device({}, false);
    stepping_.clear();
  }
}

void Hardware::set_fault(const char* fault) noexcept {
  if (fault != nullptr) last_fault_ = fault;
  if (fault_.exchange(fault) == nullptr && fault != nullptr) ++faults_;
}

void Hardware::step_device(const messages::RigState& command, bool powered) noexcept {
  status_ = device_->step(command, powered, realtime::steady_time_s());
  keeper_->note(device_->handover());
  set_fault(device_->fault());
  never_replied_ = device_->never_replied();
  // The holder must keep off while power is asked for: its step would withdraw that, and the next would engage again.
  at_rest_ = device_->at_rest() && !powered;
  // After a fault it may be at rest before the guard is, and cannot be engaged until then.
  activity_ = device_->at_rest() && command.mode == messages::RigMode::kParking ? "parking" : device_->activity();
}

rig::Output::Status Hardware::send(const messages::RigState& command, const rig::VehicleMotion& vehicle,
                                   bool powered) noexcept {
  mode_ = command.mode;
  if (socket_) {
    // A closed port is a fault, but the packets go on, since only they can show that the reader is back.
    const Packet packet = telemetry_.step(command, vehicle, powered);
    if (packet.size() > 0 && !socket_->send(packet.bytes())) telemetry_.note_refusal();
    set_fault(telemetry_.refused() ? "nothing is listening for OutSim; start the motion software, and check its port"
                                   : nullptr);
    activity_ = powered ? "engaged" : telemetry_.silent() ? "parked" : "parking";
    return status_ = powered ? Status::kFollowing : telemetry_.silent() ? Status::kOff : Status::kChanging;
  }
  sent_s_ = realtime::steady_time_s();
  // The holder has the device only at rest, where a skipped step does no harm.
  if (stepping_.test_and_set()) return status_;
  step_device(command, powered);
  measured_ = device_->measured();
  stepping_.clear();
  return status_;
}

Condition Hardware::condition() const {
  const bool parked = std::string_view(activity_) == "parked";
  if (const char* never_replied = never_replied_; never_replied != nullptr && faults_ == 0)
    return {parked, 1, never_replied, never_replied};
  return {parked, faults_, fault_, last_fault_};
}

std::string Hardware::briefing() const {
  if (!device_) return "Once engaged, the vehicle's motion fades in over 2 s, and the other program moves the rig.";
  constexpr std::array kMotions = {"surge", "sway", "heave", "roll", "pitch", "yaw"};
  std::vector<std::string> travels;
  for (int axis = 0; axis < 6; ++axis) {
    const double travel = rig_.platform.travel[axis] + (rig_.sled ? rig_.sled->travel[axis] : 0);
    if (travel > 0) travels.push_back(describe_amount(axis, travel, 0) + " of " + kMotions.at(axis));
  }
  return fmt::format("Once engaged, the rig {}. It will then move by up to {}, either way. When parked, it {}.",
                     device_->traits().on_engage, fmt::join(travels, ", "), device_->traits().on_park);
}

std::string Hardware::aftermath() const {
  if (!device_ || !device_->traits().leaves_rest()) return "";
  return fmt::format(
      "{} s after Hadley ends, the controller may make the rig rise to standby, at {:.0f} % of its stroke, before it "
      "parks it again; get off while Hadley runs, and then keep clear",
      device_->traits().hold_s, 100 * *device_->traits().standby_share);
}

std::unique_ptr<Hardware> connect(const std::string& address, const rig::Rig& rig, const std::string& rig_name) {
  const auto parsed = Address::parse(address, rig.device.protocol);
  require_own_rig(parsed, rig, rig_name);
  std::unique_ptr<Hardware> hardware;
  try {
    hardware = std::make_unique<Hardware>(rig, parsed);
  } catch (const core::InputError& error) {
    throw core::InputError("connecting {}: {}", rig_name, error.what());
  }
  // Ctrl-Z would leave the rig hanging in mid-move.
  std::signal(SIGTSTP, SIG_IGN);
  if (parsed.protocol == rig::Protocol::kOutSim)
    core::warn("OutSim carries the vehicle's raw motion; Hadley's guard does not protect the rig behind it");
  if (parsed.protocol == rig::Protocol::kSmc3 && !rig.device.counts)
    core::warn(rig_name + " has no device.counts, so they are assumed for the stand-in; real hardware needs them");
  const rig::Limits &own = hardware->rig().platform.limits, &filed = rig.platform.limits;
  if (const double share = ((own.high - own.low) / (filed.high - filed.low)).minCoeff(); share < 1) {
    core::warn(
        fmt::format("the controller's own limits allow {:.0f} % of the stroke that device.counts gives, and the guard "
                    "keeps to them",
                    100 * share));
  }
  core::inform(hardware->briefing());
  if (const std::string aftermath = hardware->aftermath(); !aftermath.empty()) core::warn(aftermath);
  return hardware;
}

}  // namespace hadley::devices
