#include "server/client.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "ros/msg.hpp"
#include "server/commands.hpp"

namespace hadley::server {
namespace {

static_assert(std::endian::native == std::endian::little, "binary messages are little-endian");

constexpr std::uint8_t kMessageData = 1, kServiceCall = 2, kServiceResponse = 3;
constexpr std::uint8_t kTime = 2;  // from the server
constexpr int kWarningLevel = 1, kErrorLevel = 2;
constexpr std::chrono::milliseconds kLowRatePeriod{95};

// Channels and services are numbered from 1.
std::size_t id_of(std::size_t index) { return index + 1; }

template <class... Numbers>
Packet binary_packet(Numbers... numbers) {
  Packet packet;
  (packet.bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return packet;
}

// An error may quote a client's bytes, which need not be UTF-8.
Packet text_packet(const Json& operation) { return {.text = true, .bytes = text_of(operation)}; }

std::string_view take_bytes(std::string_view& bytes, std::size_t count) {
  if (bytes.size() < count) throw core::InputError("a binary message is cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

template <class Number>
Number take_number(std::string_view& bytes) {
  Number number = 0;
  take_bytes(bytes, sizeof number).copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

// Whether each message of the topic makes the one before it needless.
bool can_be_thinned(const mcap::Topic& topic) {
  constexpr std::array kEndings{"/odom", "/hadley/vehicle", "/hadley/motion", "/hadley/rig"};
  return std::ranges::any_of(kEndings, [&](const char* ending) { return topic.name.ends_with(ending); });
}

Json describe_topics(const std::vector<Channel>& offered) {
  Json channels = Json::array();
  for (std::size_t index = 0; index < offered.size(); ++index) {
    const mcap::Topic& topic = offered[index].topic;
    if (!topic.for_hadley()) continue;
    channels.push_back({{"id", id_of(index)},
                        {"topic", topic.name},
                        {"encoding", "cdr"},
                        {"schemaName", topic.schema_name},
                        {"schemaEncoding", "ros2msg"},
                        {"schema", topic.schema}});
  }
  return channels;
}

Json describe_services(const std::vector<Service>& services) {
  const auto side = [](const char* encoding, const std::string& name, const char* language, std::string_view schema) {
    return Json{{"encoding", encoding}, {"schemaName", name}, {"schemaEncoding", language}, {"schema", schema}};
  };
  Json list = Json::array();
  for (const Service& service : services) {
    const std::string& type = service.type;
    list.push_back({{"id", id_of(list.size())},
                    {"name", service.name},
                    {"type", type},
                    {"request", side("json", type + "_Request", "jsonschema", service.request_schema)},
                    {"response", service.response_schema.empty()
                                     ? side("json", type + "_Response", "jsonschema", R"({"type": "object"})")
                                     : side("cdr", type + "_Response", "ros2msg", service.response_schema)}});
  }
  return list;
}

}  // namespace

std::optional<std::string_view> choose_subprotocol(std::string_view offered) {
  for (const std::string_view known : {"foxglove.sdk.v1", "foxglove.websocket.v1"}) {
    for (const auto word : std::views::split(offered, ',')) {
      if (core::trimmed({word.begin(), word.end()}) == known) return known;
    }
  }
  return std::nullopt;
}

Publication text_publication(int topic, std::uint64_t time_ns, std::string_view text) {
  ros::msg::String message{std::string(text)};
  return {topic, time_ns, to_cdr(message)};
}

Packet ServiceCall::answer(const Service& asked, const Caller& caller) const {
  try {
    if (encoding != "json") throw core::InputError("a request must have the encoding json");
    const std::string_view language = asked.response_schema.empty() ? "json" : "cdr";
    Packet packet = binary_packet(kServiceResponse, service, id, static_cast<std::uint32_t>(language.size()));
    packet.bytes.append(language).append(asked.answer(parse_object(request), caller));
    return packet;
  } catch (const std::exception& error) {
    return failure(error.what());
  }
}

Packet ServiceCall::failure(std::string_view message) const {
  return text_packet({{"op", "serviceCallFailure"}, {"serviceId", service}, {"callId", id}, {"message", message}});
}

Client::Client(const Broadcast& broadcast, Caller caller) : broadcast_(broadcast), caller_(std::move(caller)) {
  const bool withheld = broadcast.control.withholds(cmd::AutopilotOn{});
  Json capabilities = Json::array({"clientPublish", "services"});
  // Without it an app stamps messages with the wall clock. A script need not expect the further opcode.
  if (caller_.app && broadcast.clock_topic) {
    capabilities.push_back("time");
    clock_share_ = broadcast.channels.at(*broadcast.clock_topic).subscribers;
  }
  outbox_.add_reply(text_packet(
      {{"op", "serverInfo"},
       {"name", "hadley"},
       {"capabilities", capabilities},
       {"supportedEncodings", Json::array({"json", "cdr"})},
       {"metadata", {{"autopilot", withheld ? "withheld" : "offered"}, {"state", broadcast.idle ? "idle" : "running"}}},
       {"sessionId", broadcast.session_id}}));
  outbox_.add_reply(text_packet({{"op", "advertise"}, {"channels", describe_topics(broadcast.channels)}}));
  outbox_.add_reply(text_packet({{"op", "advertiseServices"}, {"services", describe_services(broadcast.services)}}));
}

Client::Incoming Client::receive(bool text, std::string_view bytes) {
  try {
    if (text) {
      receive_operation(parse_object(bytes));
      return {};
    }
    const auto opcode = take_number<std::uint8_t>(bytes);
    if (opcode == kServiceCall) return receive_call(bytes);
    if (opcode == kMessageData) return receive_message(bytes);
    throw core::InputError("unknown binary opcode {}", opcode);
  } catch (const core::InputError& error) {
    outbox_.add_reply(text_packet({{"op", "status"}, {"level", kErrorLevel}, {"message", error.what()}}));
    return {};
  }
}

// When time goes back, an app forgets all that it has been sent.
void Client::tell_time(std::uint64_t time_ns) {
  const std::optional<std::uint64_t> before_ns = std::exchange(time_ns_, time_ns);
  if (before_ns == time_ns) return;
  if (before_ns < time_ns) return outbox_.add_frame(binary_packet(kTime, time_ns));
  outbox_.drop_frames();
  outbox_.add_reply(binary_packet(kTime, time_ns));
  for (const auto& [topic, subscription] : subscriptions_) offer_last(topic);
}

void Client::offer_last(int topic) {
  const Channel& channel = broadcast_.channels[topic];
  if (const auto& last = caller_.delayed ? channel.last_delayed : channel.last) offer(*last);
}

void Client::offer(const Publication& publication) {
  if (clock_share_ && publication.topic == broadcast_.clock_topic) tell_time(publication.time_ns);
  const auto found = subscriptions_.find(publication.topic);
  if (found == subscriptions_.end()) return;
  Subscription& subscription = found->second;
  const mcap::Topic& topic = broadcast_.channels[publication.topic].topic;
  if (caller_.low_rate && can_be_thinned(topic)) {
    const auto now = std::chrono::steady_clock::now();
    if (now < subscription.due) return;
    subscription.due = now + kLowRatePeriod;
  }
  Packet packet = binary_packet(kMessageData, subscription.id, publication.time_ns);
  packet.bytes += publication.payload;
  if (topic.latched) {
    outbox_.add_reply(std::move(packet));
  } else if (packet.bytes.size() > kMaxQueuedFrameBytes / 4) {
    outbox_.add_large_frame(publication.topic, std::move(packet));
  } else {
    outbox_.add_frame(std::move(packet));
  }
}

void Client::warn(std::string_view warning) {
  outbox_.add_reply(text_packet({{"op", "status"}, {"level", kWarningLevel}, {"message", warning}}));
}

void Client::offer_control_state() {
  const ControlState state = broadcast_.control.state_for(caller_);
  if (!control_topic_ || std::exchange(control_state_, state) == state) return;
  offer(text_publication(*control_topic_, 0, kControlStateNames.at(static_cast<std::size_t>(state))));
}

Client::Incoming Client::receive_call(std::string_view bytes) {
  ServiceCall call{.service = take_number<std::uint32_t>(bytes), .id = take_number<std::uint32_t>(bytes)};
  const auto length = take_number<std::uint32_t>(bytes);
  call.encoding = take_bytes(bytes, length);
  call.request = bytes;
  const std::string refusal(
      call.service < 1 || call.service > broadcast_.services.size()
          ? fmt::format("there is no service {}", call.service)
          : broadcast_.control.refusal_for(caller_, broadcast_.services[call.service - 1].access));
  if (refusal.empty()) return call;
  outbox_.add_reply(call.failure(refusal));
  return {};
}

void Client::receive_operation(const Json& operation) {
  const std::string op = text_at(operation, "op");
  if (op == "subscribe") {
    for (const Json& subscription : list_at(operation, "subscriptions")) subscribe(subscription);
  } else if (op == "unsubscribe") {
    for (const Json& listed : list_at(operation, "subscriptionIds")) {
      const std::uint32_t id = as_id(listed, "subscriptionIds");
      std::erase_if(subscriptions_, [&](const auto& entry) { return entry.second.id == id; });
    }
  } else if (op == "advertise") {
    for (const Json& channel : list_at(operation, "channels")) advertise(channel);
  } else if (op == "unadvertise") {
    for (const Json& id : list_at(operation, "channelIds")) inputs_.erase(as_id(id, "channelIds"));
  } else {
    throw core::InputError("unknown op '{}'; use subscribe, unsubscribe, advertise or unadvertise", op);
  }
}

Client::Incoming Client::receive_message(std::string_view bytes) {
  const auto id = take_number<std::uint32_t>(bytes);
  const auto found = inputs_.find(id);
  if (found == inputs_.end()) throw core::InputError("advertise channel {} before using it", id);
  Input& input = found->second;
  if (input.topic == kCommandTopic) return parse_command(bytes, broadcast_.vehicles);
  if (input.topic == kControlTopic) return ControlRequest{};
  if (caller_.app) note_twist(input);
  return parse_twist(input.encoding, bytes, input.vehicle);
}

// A teleoperation panel sends once a second by default, and nothing when its button is let go. A longer lapse would
// suit the first, but make the rover run on after the second.
void Client::note_twist(Input& input) {
  constexpr double kLapse_s = messages::time_at(messages::kLinkTimeoutTicks), kLongestPeriod_s = 1.5;
  const auto now = std::chrono::steady_clock::now();
  const double gap_s = std::chrono::duration<double>(now - std::exchange(input.last_twist, now)).count();
  input.late_twists = gap_s > kLapse_s && gap_s < kLongestPeriod_s ? input.late_twists + 1 : 0;
  if (input.late_twists != 2) return;
  warn(fmt::format("the rover brakes {} s after each message on {}; set the panel's publish rate to 10", kLapse_s,
                   input.topic));
}

void Client::subscribe(const Json& subscription) {
  const std::uint32_t id = id_at(subscription, "id");
  const int topic = integer_at(subscription, "channelId", {1, static_cast<double>(broadcast_.channels.size())}) - 1;
  const Channel& channel = broadcast_.channels[topic];
  if (subscriptions_.contains(topic)) throw core::InputError("already subscribed to {}", channel.topic.name);
  if (std::ranges::count(subscriptions_ | std::views::values, id, &Subscription::id) > 0) {
    throw core::InputError("subscription {} is in use; choose another id", id);
  }
  subscriptions_[topic] = {id, channel.subscribers};
  offer_last(topic);
  if (channel.topic.name != kControlTopic) return;
  control_topic_ = topic;
  control_state_.reset();
  offer_control_state();
}

void Client::advertise(const Json& channel) {
  std::vector topics{std::string(kCommandTopic), std::string(kControlTopic)};
  const auto first_twist = std::ssize(topics);
  for (std::size_t vehicle = 0; broadcast_.takes_twists && vehicle < broadcast_.vehicles.size(); ++vehicle) {
    topics.push_back((vehicle == 0 ? "" : "/" + broadcast_.vehicles[vehicle].name) + std::string(kTwistTopic));
  }
  const auto topic = std::ranges::find(topics, text_at(channel, "topic"));
  if (topic == topics.end()) throw core::InputError("a client may publish only {}", core::list_choices(topics));
  const std::string encoding = text_at(channel, "encoding");
  const auto vehicle = static_cast<int>(topic - topics.begin() - first_twist);
  const bool twist = vehicle >= 0;
  if (encoding != "json" && !(twist && encoding == "cdr")) {
    throw core::InputError("publish {} with the encoding {}", *topic, twist ? "cdr or json" : "json");
  }
  if (inputs_.size() == kMaxChannels) {
    throw core::InputError("a client may advertise at most {} channels", kMaxChannels);
  }
  inputs_[id_at(channel, "id")] = {*topic, encoding, vehicle};
}

}  // namespace hadley::server
