#pragma once

#include <memory>
#include <string>
#include <thread>

#include "cli/subcommand.hpp"
#include "devices/hardware.hpp"
#include "session/queue.hpp"
#include "session/session.hpp"

namespace hadley::cli {

// --device ADDRESS [--engage]
struct DeviceOptions {
  std::string address;
  bool engage = false;

  // Returns the --device option.
  CLI::Option* add_to(CLI::App& command);
};

// Connects to the device, after checking it against the rig. `rig_name` is for messages.
std::unique_ptr<devices::Hardware> connect(const std::string& address, const rig::Rig& rig,
                                           const std::string& rig_name);

// A device, and the person at the terminal: it tells them what the device does, and their Enter engages and parks it.
class AttendedDevice {
 public:
  AttendedDevice(const DeviceOptions& options, const rig::Rig& rig, const std::string& rig_name);

  devices::Hardware& hardware() { return *hardware_; }
  session::Queue<messages::Command>& commands() { return commands_; }
  // Once the rig's thread has ended: warns of what went wrong, and gives the summary's `device`.
  Json finish();

 private:
  void attend(const std::stop_token& stop);
  void tell_news();

  std::unique_ptr<devices::Hardware> hardware_;
  session::Queue<messages::Command> commands_;
  std::string_view told_activity_;
  int told_faults_ = 0;
  bool has_engaged_ = false;
  std::jthread thread_;
};

// As run_into, with the device if there is one.
Json run_with_device(const DeviceOptions& device_options, const std::filesystem::path& folder,
                     const scenario::Setup& setup, session::Options options);

}  // namespace hadley::cli
