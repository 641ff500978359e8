#include "cli/ros_options.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "cli/interrupts.hpp"
#include "core/document.hpp"
#include "core/error.hpp"

namespace hadley::cli {
namespace {

const std::map<std::string, dds::Tf> kTfChoices{
    {"odometry", dds::Tf::kOdometry}, {"truth", dds::Tf::kTruth}, {"none", dds::Tf::kNone}};

}  // namespace

CLI::Option* RosOptions::add_to(CLI::App& command) {
  CLI::Option* ros = command.add_flag("--ros", enabled, "Be a ROS 2 node on this computer, in ROS_DOMAIN_ID");
  command.add_option("--ros-tf", tf, "On /tf: odometry (odom to base_link), truth (map to odom too) or none")
      ->type_name("WHAT")
      ->check(CLI::IsMember(kTfChoices).description(""))
      ->capture_default_str()
      ->needs(ros);
  command.add_flag("--ros-network", network, "Let any ROS node on the network watch and drive")->needs(ros);
  return ros;
}

void RosOptions::apply(ScenarioOptions& scenario, bool attended) const {
  if (!enabled) return;
  dds::ros_domain();
  if (!scenario.recording().empty())
    throw core::InputError("--ros has no effect on a replay; play its folder with ros2 bag play");
  core::Document document = scenario::open_document(scenario.name, scenario.overrides, scenario.dem);
  const auto is_set = [&](const std::string& key) {
    return std::ranges::count(scenario.overrides, key, core::key_of) > 0;
  };
  // A built-in scenario's driver and length were chosen for a run by itself.
  const bool built_in = core::is_built_in("scenario", scenario.name);
  const auto is_chosen = [&](const std::string& key) { return built_in ? is_set(key) : document.has(key); };
  std::vector<std::string> first, unrecorded;
  if (!is_chosen("driver.kind") && !is_chosen("driver.script")) {
    first.emplace_back("driver.kind=external");
    if (attended && !is_chosen("duration_s")) first.emplace_back("duration_s=7200");
  }
  // What is not recorded is rendered only for subscribers.
  for (const auto& [key, topics] : std::map<std::string, std::vector<std::string>>{
           {"lidar.enabled", {"/points", "/scan"}}, {"stereo.enabled", {"/stereo"}}}) {
    if (document.has(key)) continue;
    first.push_back(key + "=true");
    unrecorded.insert(unrecorded.end(), topics.begin(), topics.end());
  }
  // The rover's own further cameras come on with the pair.
  if (!document.has("stereo.enabled") && !document.has("cameras")) unrecorded.emplace_back("/cameras");
  scenario.overrides.insert(scenario.overrides.begin(), first.begin(), first.end());
  const scenario::Record record = core::read<scenario::Scenario>(document).record;
  if (unrecorded.empty() || !record.only.empty()) return;
  unrecorded.insert(unrecorded.end(), record.skip.begin(), record.skip.end());
  std::erase_if(scenario.overrides, [](const std::string& each) { return core::key_of(each) == "record.skip"; });
  // A list of strings in JSON is one in TOML too.
  scenario.overrides.push_back("record.skip=" + Json(unrecorded).dump());
}

std::unique_ptr<session::Link> RosOptions::make_node(const scenario::Setup& setup, dds::NodeOptions options) const {
  if (!enabled) return nullptr;
  options.domain = dds::ros_domain();
  options.tf = kTfChoices.at(tf);
  options.network = network;
  options.quit = [] { catch_interrupts() = true; };
  return dds::make_node(setup, options);
}

std::string RosOptions::announcement() const {
  return fmt::format("ROS 2 node /hadley: domain {}, {}", dds::ros_domain(),
                     network ? "open to the network" : "this computer only");
}

}  // namespace hadley::cli
