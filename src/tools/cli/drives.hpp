#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/device_option.hpp"
#include "cli/ros_options.hpp"
#include "server/lobby.hpp"

namespace hadley::cli {

struct CockpitOptions {
  std::filesystem::path out, lessons = "lessons";
  int port = 8765;
  bool no_browser = false;
  std::optional<server::Network> network;
  std::vector<std::string> origins;  // of --allow-origin
  urdf::ModelAccess access;
  RosOptions ros;
  DeviceOptions device;
  std::vector<std::string> device_keys;  // the overrides that describe that device
};

// Serves the cockpit for `first`, and then for each drive, replay and capture that a page chooses, with the home page
// between them. Without a `first` it begins there. Returns the summary of the last that was driven.
Json run_drives(CockpitOptions options, std::unique_ptr<server::Lobby::Next> first);

}  // namespace hadley::cli
