#pragma once

#include <memory>
#include <string>

#include <CLI/CLI.hpp>

#include "cli/scenario_options.hpp"
#include "dds/node.hpp"

namespace hadley::cli {

// [--ros [--ros-tf WHAT] [--ros-network]]
struct RosOptions {
  bool enabled = false;
  std::string tf = "odometry";
  bool network = false;

  CLI::Option* add_to(CLI::App& command);
  // Adds the overrides that a ROS stack needs, for what the user has left open.
  void apply(ScenarioOptions& scenario, bool attended) const;
  // Null without --ros.
  std::unique_ptr<session::Link> make_node(const scenario::Setup& setup, dds::NodeOptions options) const;
  // For the terminal.
  std::string announcement() const;
};

}  // namespace hadley::cli
