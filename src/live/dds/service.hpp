#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "dds/decode.hpp"
#include "dds/graph.hpp"
#include "ros/definition.hpp"

namespace hadley::dds {

// A ROS service. It answers its calls in turn, on a thread of its own, so a handler may take its time.
class Service {
 public:
  // `Type` has a Request and a Response. `handle` is given none for a request that is malformed.
  template <class Type>
  Service(GraphNode& node, const std::string& name, Type /*type*/,
          const std::function<typename Type::Response(const std::optional<typename Type::Request>&)>& handle)
      : Service(
            node, topic_of<typename Type::Request>(name + "Request"), topic_of<typename Type::Response>(name + "Reply"),
            [](Bytes request) { return decoded<typename Type::Request>(request).has_value(); },
            [handle](Bytes request) {
              ros::cdr::Writer writer;
              const Bytes response = writer.encode(handle(decoded<typename Type::Request>(request)));
              return Buffer(response.begin(), response.end());
            }) {}

  // Answers the call that is under way, and no more. The node must then go before this does.
  void stop() { thread_ = {}; }

  template <class Message>
  static mcap::Topic topic_of(std::string name) {
    return {std::move(name), std::string(Message::type_name), ros::schema_of<Message>()};
  }

 private:
  using Buffer = std::vector<std::uint8_t>;
  struct Call {
    Buffer request;
    SampleId id;
    std::optional<Guid> reply_to;
  };

  Service(GraphNode& node, const mcap::Topic& requests, const mcap::Topic& replies,
          std::function<bool(Bytes)> is_request, std::function<Buffer(Bytes)> handle);
  void serve(const std::stop_token& stop);
  void answer(Call call, const std::stop_token& stop);

  const std::function<bool(Bytes)> is_request_;
  const std::function<Buffer(Bytes)> handle_;
  Writer& replies_;
  std::mutex mutex_;
  std::condition_variable_any arrived_;
  std::deque<Call> calls_;
  std::jthread thread_;
};

}  // namespace hadley::dds
