#include "dds/probe.hpp"

#include <chrono>
#include <set>
#include <string>
#include <thread>

#include "dds/names.hpp"
#include "ros/cdr.hpp"
#include "ros/topics.hpp"

namespace hadley::dds {

void run_probe(int domain, const messages::RunInfo& info,
               const std::function<std::optional<ros::msg::Twist>()>& twist) {
  Participant participant({domain});
  const mcap::Topic& commands = ros::topic_of(ros::Stream::kCmdVel);
  std::set<std::string> names{commands.name};
  for (const mcap::Topic& topic : ros::topics_of(info)) {
    if (topic.for_node() && names.insert(topic.name).second)
      participant.add_reader(spec_of(topic, {}), [](const Sample&) {});
  }
  Writer& writer = participant.add_writer(spec_of(commands, {}));
  for (ros::cdr::Writer encoder;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    if (auto command = twist()) writer.write(encoder.encode(*command));
  }
}

}  // namespace hadley::dds
