#include "cli/device_option.hpp"

#include <csignal>
#include <utility>

#include "cli/run_folder.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "messages/command.hpp"

namespace hadley::cli {
namespace {

constexpr std::size_t kTypedCommands = 16;

}  // namespace

CLI::Option* DeviceOptions::add_to(CLI::App& command) {
  CLI::Option* device =
      command
          .add_option("--device", address,
                      "Move a real rig: HOST:PORT or a serial port, after PROTOCOL: if the rig names none")
          ->type_name("ADDRESS")
          ->check([](const std::string& text) { return text.empty() ? "the address is empty" : ""; });
  command.add_flag("--engage", engage, "Engage the device at once, without waiting to be told")->needs(device);
  return device;
}

std::unique_ptr<devices::Hardware> connect(const std::string& address, const rig::Rig& rig,
                                           const std::string& rig_name) {
  const auto parsed = devices::Address::parse(address, rig.device.protocol);
  std::unique_ptr<devices::Hardware> hardware;
  try {
    hardware = std::make_unique<devices::Hardware>(rig, parsed);
  } catch (const core::InputError& error) {
    throw core::InputError("connecting {}: {}", rig_name, error.what());
  }
  // Ctrl-Z would leave the rig hanging in mid-move.
  std::signal(SIGTSTP, SIG_IGN);
  if (parsed.protocol == rig::Protocol::kOutSim) {
    core::warn("OutSim carries the vehicle's raw motion; Hadley's guard does not protect the rig behind it");
  } else if (rig.device.protocol == rig::Protocol::kNone) {
    core::warn(
        fmt::format("the guard keeps to the limits of {}; for real hardware, give a rig file of its own", rig_name));
  }
  return hardware;
}

AttendedDevice::AttendedDevice(const DeviceOptions& options, const rig::Rig& rig, const std::string& rig_name)
    : hardware_(connect(options.address, rig, rig_name)), commands_(kTypedCommands) {
  forget_typing();
  if (options.engage) {
    commands_.try_enqueue({.kind = messages::CommandKind::kRigEngage});
    told_activity_ = hardware_->activity();
  }
  thread_ = std::jthread([this](const std::stop_token& stop) { attend(stop); });
}

void AttendedDevice::tell_news() {
  if (const char* fault = hardware_->fault(); fault != nullptr && hardware_->faults() != told_faults_) {
    told_faults_ = hardware_->faults();
    core::warn(fmt::format("rig: {}", fault));
  }
  const std::string_view activity = hardware_->activity();
  if (activity == std::exchange(told_activity_, activity)) return;
  const bool idle = activity == "parked";
  std::string_view hint;
  if (at_terminal() && (idle || activity == "engaged")) hint = idle ? "; Enter engages it" : "; Enter parks it";
  if (!at_terminal() && idle && !has_engaged_) hint = "; it moves only once it is engaged, as by --engage";
  if (activity == "cut off") hint = "; when the link is back, it will move slowly to rest";
  if (activity == "settling") hint = " by itself; it can be engaged once device.settle_s has passed";
  has_engaged_ = has_engaged_ || !idle;
  core::inform(fmt::format("Rig: {}{}", activity, hint));
}

void AttendedDevice::attend(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    tell_news();
    if (!enter_pressed()) continue;
    // Only a rig that is wholly at rest is engaged, so pressing again and again stops one that moves.
    const bool off =
        hardware_->status() == rig::Output::Status::kOff && hardware_->mode() == messages::RigMode::kParked;
    commands_.try_enqueue({.kind = off ? messages::CommandKind::kRigEngage : messages::CommandKind::kRigPark});
  }
}

// A fault does not fail the command: the drive goes on through it, and the rig may be engaged again.
Json AttendedDevice::finish() {
  thread_ = {};
  const char* fault = hardware_->fault();
  const int faults = hardware_->faults();
  if (faults > 0) {
    core::warn(
        fmt::format("the rig had {} {}, and {}", faults, faults == 1 ? "fault" : "faults",
                    fault != nullptr ? fmt::format("one still stands: {}", fault) : std::string("was engaged again")));
  }
  const bool parked = std::string_view(hardware_->activity()) == "parked";
  if (!parked) core::warn("the rig was left away from rest; keep clear, since it may settle by itself");
  return {{"parked", parked}, {"faults", faults}, {"fault", fault != nullptr ? Json(fault) : Json()}};
}

Json run_with_device(const DeviceOptions& device_options, const std::filesystem::path& folder,
                     const scenario::Setup& setup, session::Options options) {
  if (device_options.address.empty()) return run_into(folder, setup, std::move(options));
  if (!setup.rig) throw core::InputError("--device has nothing to send while motion.algorithm is off; choose another");
  AttendedDevice device(device_options, *setup.rig, setup.scenario.rig);
  options.hardware = &device.hardware();
  options.terminal = [&](messages::Command& command) { return device.commands().try_dequeue(command); };
  return run_into(folder, setup, std::move(options), [&](Json& summary) { summary["device"] = device.finish(); });
}

}  // namespace hadley::cli
