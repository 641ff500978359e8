#include "dds/node.hpp"

#include <array>
#include <atomic>
#include <charconv>
#include <chrono>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"
#include "dds/publications.hpp"
#include "dds/rosout.hpp"
#include "dds/simulator.hpp"
#include "dds/subscriptions.hpp"
#include "ros/topics.hpp"

namespace hadley::dds {
namespace {

constexpr const char* kNodeName = "hadley";
constexpr int kLastDomain = 232;  // whose ports are below 65536
constexpr std::chrono::milliseconds kTendEvery{20};

class Node final : public session::Link {
 public:
  Node(const scenario::Setup& setup, NodeOptions options, const Domain& domain)
      : setup_(setup),
        options_(std::move(options)),
        topics_(ros::topics_of(setup.info)),
        view_(setup.info.vehicles.size()),
        graph_(std::in_place, domain, kNodeName),
        second_(std::in_place, domain),
        rosout_(*graph_, kNodeName),
        publications_(*graph_, topics_, options_) {}
  ~Node() override { Node::close(); }

  void open(CommandSink sink) override {
    const auto give = [this, sink](const messages::Command& command) {
      if (command.is<cmd::Reset>() && !view_.state().replaying) resetting_ = true;
      // What was meant for the run before must not move the next.
      if (resetting_ && command.has(cmd::kProgram)) return;
      given_.at(command.action.index()) = true;
      sink(command);
    };
    subscriptions_.emplace(*graph_, *second_, setup_, options_, view_, give,
                           [this](const std::string& text) { rosout_.warn(text); });
    simulator_.emplace(*graph_, setup_, options_, view_, give);
    tender_ = std::jthread([this](const std::stop_token& stop) {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(kTendEvery)) {
        graph_->announce();
        if (const RunView::State run = view_.state(); run.standing()) publications_.greet_subscribers(run.time_ns);
      }
    });
  }

  void close() override {
    if (!graph_) return;
    tender_ = {};
    view_.close();
    if (simulator_) simulator_->stop();
    publications_.flush();
    second_.reset();
    graph_.reset();
  }

  // A stack may join at any time, and a run must not end because a command-line tool has left.
  bool watched() const noexcept override { return true; }

  bool maps_for_itself() const noexcept override { return true; }

  // A run that begins with a standstill keeps all of its first moment for whoever subscribes.
  bool wants(int topic) const noexcept override {
    const bool for_goals = ros::place_of(topic).stream == ros::Stream::kCorrectionTf;
    return publications_.subscribed(topic) || for_goals || (!options_.paced && !has_stood_);
  }

  // The view last, so that a service answers after what it has caused.
  void publish(const mcap::Message& message) override {
    if (!resetting_ || topics_[message.topic].latched) publications_.publish(message);
    view_.follow(message);
    if (ros::place_of(message.topic).stream != ros::Stream::kTimeline) return;
    const RunView::State run = view_.state();
    has_stood_ = has_stood_ || run.stood_at_ns.has_value();
    if (std::exchange(jumps_, run.jumps) == run.jumps) return;
    publications_.forget();
    resetting_ = false;
  }

  void refuse(const messages::Command& command, std::string_view reason) override {
    if (given_.at(command.action.index())) rosout_.warn(fmt::format("{} is refused: {}", command.name(), reason));
  }

 private:
  const scenario::Setup& setup_;
  const NodeOptions options_;
  const std::vector<mcap::Topic> topics_;
  RunView view_;
  std::atomic<bool> has_stood_ = false, resetting_ = false;
  std::uint32_t jumps_ = 0;
  std::array<std::atomic<bool>, messages::kCommandSpecs.size()> given_{};  // each kind of command
  // `close` ends these two first, since their threads call all the rest.
  std::optional<GraphNode> graph_;
  std::optional<Participant> second_;
  Rosout rosout_;
  Publications publications_;
  std::optional<Subscriptions> subscriptions_;
  std::optional<Simulator> simulator_;
  std::jthread tender_;
};

}  // namespace

bool is_available() { return true; }

int ros_domain() {
  const char* given = std::getenv("ROS_DOMAIN_ID");
  const std::string_view text = core::trimmed(given != nullptr ? given : "");
  int domain = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), domain);
  if (text.empty() || (error == std::errc() && end == text.end() && domain >= 0 && domain <= kLastDomain))
    return domain;
  throw core::InputError("ROS_DOMAIN_ID is '{}'; make it a whole number from 0 to {}", excerpt(text), kLastDomain);
}

std::unique_ptr<session::Link> make_node(const scenario::Setup& setup, const NodeOptions& options) {
  return std::make_unique<Node>(setup, options, Domain{options.domain, options.network});
}

}  // namespace hadley::dds
