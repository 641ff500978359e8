#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "mcap/message.hpp"
#include "messages/run_info.hpp"
#include "server/control.hpp"
#include "server/outbox.hpp"

// The Foxglove WebSocket protocol, apart from its sockets.
namespace hadley::server {

// The subprotocol to echo, of those that a client offers in its Sec-WebSocket-Protocol header.
std::optional<std::string_view> choose_subprotocol(std::string_view offered);

// A message that owns its bytes.
struct Publication {
  int topic = 0;
  std::uint64_t time_ns = 0;
  std::string payload;
};

// Of a std_msgs/String.
Publication text_publication(int topic, std::uint64_t time_ns, std::string_view text);

// A topic that the server offers.
struct Channel {
  mcap::Topic topic;
  // Of a latched topic: the last message, and the last that has come through the delay.
  std::shared_ptr<const Publication> last, last_delayed;
  // Each subscriber holds a share, so any thread can count them.
  std::shared_ptr<void> subscribers = std::make_shared<bool>();

  bool subscribed() const noexcept { return subscribers.use_count() > 1; }
};

// What all clients share.
struct Broadcast {
  std::string session_id;  // by which clients tell one drive from the next
  std::vector<Channel> channels;
  std::vector<Service> services;
  std::vector<messages::VehicleInfo> vehicles;
  std::optional<int> clock_topic;  // whose messages mark the passing of time
  bool takes_twists = false;
  bool idle = false;  // between drives
  Control control;
};

struct ServiceCall {
  std::uint32_t service = 0, id = 0;
  std::string encoding, request;

  // The response or the failure. This is the slow part, and may run on any thread.
  Packet answer(const Service& asked, const Caller& caller) const;
  Packet failure(std::string_view message) const;
};

struct ControlRequest {};

// The server's side of one conversation.
class Client {
 public:
  // What a message leaves for the connection to do.
  using Incoming = std::variant<std::monostate, messages::Command, ControlRequest, ServiceCall>;

  explicit Client(const Broadcast& broadcast, Caller caller = {});

  // A bad message is answered with a status.
  Incoming receive(bool text, std::string_view bytes);
  void offer(const Publication& publication);
  // On /hadley/control, if it has changed.
  void offer_control_state();
  void warn(std::string_view warning);
  const Caller& caller() const { return caller_; }
  Outbox& outbox() { return outbox_; }

 private:
  struct Subscription {
    std::uint32_t id = 0;
    std::shared_ptr<void> share;                // of Channel::subscribers
    std::chrono::steady_clock::time_point due;  // of the next message at the low rate
  };
  // A topic that the client publishes.
  struct Input {
    std::string topic, encoding;
    int vehicle = 0;  // of a twist
    std::chrono::steady_clock::time_point last_twist;
    int late_twists = 0;  // in a row
  };

  void receive_operation(const Json& operation);
  Incoming receive_message(std::string_view bytes);
  Incoming receive_call(std::string_view bytes);
  void tell_time(std::uint64_t time_ns);
  void offer_last(int topic);
  void note_twist(Input& input);
  void subscribe(const Json& subscription);
  void advertise(const Json& channel);

  const Broadcast& broadcast_;
  Caller caller_;
  std::optional<int> control_topic_;  // once it has subscribed
  std::optional<ControlState> control_state_;
  std::shared_ptr<void> clock_share_;     // an app's, of the clock topic's subscribers
  std::optional<std::uint64_t> time_ns_;  // as last told
  Outbox outbox_;
  std::map<int, Subscription> subscriptions_;  // by topic
  std::map<std::uint32_t, Input> inputs_;      // by the client's channel number
};

}  // namespace hadley::server
