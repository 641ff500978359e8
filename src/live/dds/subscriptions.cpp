#include "dds/subscriptions.hpp"

#include <algorithm>
#include <exception>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "dds/decode.hpp"
#include "dds/names.hpp"
#include "messages/command_types.hpp"
#include "ros/definition.hpp"
#include "server/control.hpp"

namespace hadley::dds {
namespace {

constexpr int kCommandDepth = 100;
constexpr std::size_t kMostRememberedWriters = 4096;

}  // namespace

Subscriptions::Subscriptions(GraphNode& node, Participant& second, const scenario::Setup& setup,
                             const NodeOptions& options, const RunView& view, messages::CommandSource::CommandSink sink,
                             Report report)
    : setup_(setup),
      options_(options),
      sink_(std::move(sink)),
      report_(std::move(report)),
      controllers_(setup.info.vehicles.size()) {
  const AddReader to_node = std::bind_front(&GraphNode::add_reader, &node);
  const AddReader to_second = std::bind_front(&Participant::add_reader, &second);
  for (int vehicle = 0; vehicle < std::ssize(controllers_); ++vehicle) {
    const std::string space = vehicle == 0 ? "" : "/" + setup.info.vehicles[vehicle].name;
    std::vector readers{
        &subscribe<ros::msg::Twist>(to_node, space + "/cmd_vel",
                                    [vehicle](const auto& twist) { return commands_for(twist, vehicle); }),
        &subscribe<msg::TwistStamped>(to_second, space + "/cmd_vel",
                                      [vehicle](const auto& stamped) { return commands_for(stamped.twist, vehicle); }),
        &subscribe<msg::JointCommand>(to_node, space + "/joint_commands", [vehicle, &setup](const auto& joints) {
          return commands_for(joints, vehicle, setup);
        })};
    subscribe<msg::PoseStamped>(to_node, space + "/goal_pose", [vehicle, &setup, &view](const auto& goal) {
      return commands_for(goal, vehicle, view.state(), setup);
    });
    const std::scoped_lock lock(mutex_);
    controllers_[vehicle] = std::move(readers);
  }
  subscribe<ros::msg::String>(to_node, "/hadley/command_json",
                              [&setup](const auto& json) { return commands_for(json, setup); });
}

// A reliable reader hears no best-effort publisher, and a best-effort one may lose a goal. So there is one of each.
// Returns the one that hears every publisher.
template <class Message>
const Endpoint& Subscriptions::subscribe(const AddReader& add_reader, const std::string& name,
                                         const std::function<Commands(const Message&)>& parse) {
  const mcap::Topic topic = ros::make_topic<Message>(name);
  const auto on_sample = [this, topic, parse](const Sample& sample) {
    try {
      const std::scoped_lock lock(mutex_);
      if (last_samples_.size() > kMostRememberedWriters) last_samples_.clear();
      std::uint64_t& last = last_samples_[sample.id.writer];
      if (sample.id.number <= last) return;
      last = sample.id.number;
      const std::optional<Message> message = decoded<Message>(sample.payload);
      if (!message) throw core::InputError("it is not a {} of up to {} bytes", topic.schema_name, kMaxSampleBytes);
      give(parse(*message));
    } catch (const std::exception& error) {
      report_(fmt::format("a message on {} is refused: {}", topic.name, error.what()));
    }
  };
  const Endpoint& reliable = add_reader(spec_of(topic, {.depth = kCommandDepth}), on_sample);
  // It leaves a reliable publisher to the other, or a sample would overtake one that is being sent again.
  return add_reader(spec_of(topic, {.depth = kCommandDepth, .reliable = false}),
                    [&reliable, on_sample](const Sample& sample) {
                      if (std::ranges::count(reliable.peers(), sample.id.writer) == 0) on_sample(sample);
                    });
}

// All or none.
void Subscriptions::give(Commands commands) {
  for (messages::Command& command : commands) {
    messages::validate(command, setup_.info.vehicles);
    if (command.has(cmd::kAutopilot) && !options_.autopilot) throw core::InputError("{}", server::kNoAutopilot);
    command.continued = true;
  }
  messages::Command& last = commands.back();
  if (options_.lockstep && last.has(cmd::kProgram)) last.continued = !ends_turn(last.vehicle);
  std::ranges::for_each(commands, std::cref(sink_));
}

// A step is made when each external driver that has a publisher has commanded, or when one commands again.
bool Subscriptions::ends_turn(int vehicle) {
  const bool again = commanded_[vehicle];
  commanded_.set(vehicle);
  for (int other = 0; other < std::ssize(controllers_) && !again; ++other) {
    const bool external = setup_.scenario.vehicles[other].driver.kind == messages::Mode::kExternal;
    const bool there = std::ranges::any_of(controllers_[other], &Endpoint::peer_count);
    if (external && there && !commanded_[other]) return false;
  }
  commanded_.reset();
  return true;
}

}  // namespace hadley::dds
