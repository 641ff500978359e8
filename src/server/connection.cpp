#include <algorithm>
#include <chrono>
#include <utility>

#include <boost/asio/dispatch.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/core.h>

#include "server/sockets.hpp"

namespace hadley::server {
namespace {

namespace websocket = boost::beast::websocket;

// Allows a second's worth of messages at once, and the stated rate after that.
class RateLimit {
 public:
  bool admit() {
    const auto now = std::chrono::steady_clock::now();
    const double passed_s = std::chrono::duration<double>(now - std::exchange(last_, now)).count();
    allowance_ = std::min(allowance_ + passed_s * kMaxMessagesPerSecond, kMaxMessagesPerSecond) - 1;
    return allowance_ >= 0;
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
  double allowance_ = kMaxMessagesPerSecond;
};

Caller new_caller(Hub& hub) {
  return {++hub.last_client, [&hub](const messages::Command& command) {
            asio::dispatch(hub.io, [&hub, command] { hub.sink(command); });
          }};
}

// Carries one Client's messages. It lives for as long as a read or a write is under way.
class WebSocket : public Connection, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Hub& hub, Socket socket) : hub_(hub), stream_(std::move(socket)), client_(hub.broadcast, new_caller(hub)) {
    hub_.connections.insert(this);
    hub_.watched = true;
  }
  ~WebSocket() override {
    hub_.connections.erase(this);
    hub_.watched = !hub_.connections.empty();
  }

  void start(const Request& upgrade, std::string_view subprotocol) {
    ErrorCode ignored;
    stream_.next_layer().set_option(asio::ip::tcp::no_delay(true), ignored);
    // Left to itself, the kernel would hold megabytes of stale frames for a slow client.
    stream_.next_layer().set_option(Socket::send_buffer_size(kMaxQueuedFrameBytes), ignored);
    stream_.set_option(websocket::stream_base::timeout{std::chrono::seconds(5), websocket::stream_base::none(), false});
    stream_.set_option(websocket::stream_base::decorator([subprotocol](websocket::response_type& response) {
      response.set(http::field::sec_websocket_protocol, subprotocol);
      response.set(http::field::server, "hadley");
    }));
    stream_.read_message_max(kMaxMessageBytes);
    stream_.auto_fragment(false);
    stream_.async_accept(upgrade, [self = shared_from_this()](ErrorCode error) {
      if (error) return;
      self->busy_ = false;
      self->read();
      self->flush();
    });
  }

  void offer(const Publication& publication) override {
    client_.offer(publication);
    flush();
  }

  void finish() override { say_goodbye({websocket::close_code::going_away, "the drive has ended"}); }

 private:
  void say_goodbye(const websocket::close_reason& reason) {
    if (!goodbye_) goodbye_ = reason;
    flush();
  }

  void read() {
    stream_.async_read(heard_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      if (error) return self->hang_up();
      if (!self->goodbye_) self->hear();
      self->heard_.clear();
      self->read();
    });
  }

  void hear() {
    if (!rate_.admit()) {
      return say_goodbye(
          {websocket::close_code::policy_error, fmt::format("over {} messages a second", kMaxMessagesPerSecond)});
    }
    const std::string_view bytes(static_cast<const char*>(heard_.data().data()), heard_.size());
    if (std::optional<ServiceCall> call = client_.hear(stream_.got_text(), bytes)) defer(std::move(*call));
    flush();
  }

  void defer(ServiceCall call) {
    if (pending_calls_ == kMaxPendingCalls) {
      return client_.outbox().add_reply(call.failure(fmt::format("at most {} calls may wait", kMaxPendingCalls)));
    }
    ++pending_calls_;
    // The worker never owns the connection, which must end on the I/O thread.
    const Service& service = hub_.broadcast.services[call.service - 1];
    auto& worker = service.name.starts_with("/hadley/terrain/") ? hub_.terrain_worker : hub_.service_worker;
    asio::post(worker, [&hub = hub_, &service, weak = weak_from_this(), caller = client_.caller(), call = std::move(call)] {
      if (weak.expired()) return;
      asio::post(hub.io, [weak, answer = call.answer(service, caller)]() mutable {
        if (const auto self = weak.lock()) self->deliver(std::move(answer));
      });
    });
  }

  void deliver(Packet answer) {
    --pending_calls_;
    client_.outbox().add_reply(std::move(answer));
    flush();
  }

  void flush() {
    if (client_.outbox().overflowed()) return hang_up();
    if (busy_) return;
    sending_ = client_.outbox().take();
    busy_ = sending_ || goodbye_;
    if (sending_) {
      stream_.text(sending_->text);
      stream_.async_write(asio::buffer(sending_->bytes), [self = shared_from_this()](ErrorCode error, std::size_t) {
        if (error) return;
        self->busy_ = false;
        self->flush();
      });
    } else if (goodbye_) {
      stream_.async_close(*goodbye_, [self = shared_from_this()](ErrorCode) {});
    }
  }

  void hang_up() {
    ErrorCode ignored;
    stream_.next_layer().close(ignored);
  }

  Hub& hub_;
  websocket::stream<Socket, false> stream_;
  Client client_;
  boost::beast::flat_buffer heard_;
  std::optional<Packet> sending_;
  std::optional<websocket::close_reason> goodbye_;
  RateLimit rate_;
  int pending_calls_ = 0;
  bool busy_ = true;  // the handshake, a write or the goodbye is under way
};

}  // namespace

void serve_client(Hub& hub, Socket socket, const Request& upgrade, std::string_view subprotocol) {
  std::make_shared<WebSocket>(hub, std::move(socket))->start(upgrade, subprotocol);
}

}  // namespace hadley::server
