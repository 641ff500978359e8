#include <algorithm>
#include <chrono>
#include <set>
#include <utility>
#include <variant>

#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <fmt/format.h>

#include "server/hub.hpp"
#include "server/rate_limit.hpp"

namespace hadley::server {
namespace {

namespace websocket = boost::beast::websocket;

// The client that a cruising rover depends on is pinged this often, and is silent once so many answers are missing.
constexpr std::chrono::milliseconds kPingEvery{80};
constexpr int kMissedPings = 5;

// It lives for as long as a read or a write is under way.
class WebSocket final : public Connection, public std::enable_shared_from_this<WebSocket> {
 public:
  WebSocket(Hub& hub, Socket socket, Caller caller)
      : Connection(hub.broadcast, std::move(caller)),
        hub_(hub),
        stream_(std::move(socket)),
        rate_(kMaxMessagesPerSecond * std::max<std::size_t>(hub.broadcast.vehicles.size(), 1)),
        ping_timer_(hub.io) {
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
    stream_.control_callback([this](websocket::frame_type, std::string_view) { missed_pings_ = 0; });
    stream_.async_accept(upgrade, [self = shared_from_this()](ErrorCode error) {
      if (error) return;
      self->busy_ = false;
      self->on_open();
      self->read();
      self->flush();
    });
  }

  void flush() override {
    if (outbox().overflowed()) return close_socket();
    if (busy_) return;
    sending_ = outbox().take();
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

  void start_pings() override {
    if (open_ && !std::exchange(ping_timer_set_, true)) ping();
  }
  bool responsive() const override { return open_ && missed_pings_ <= kMissedPings; }
  void finish() override { close_with({websocket::close_code::going_away, "the drive has ended"}); }

 private:
  bool attends() const { return caller().page && !caller().watcher; }

  void on_open() {
    open_ = true;
    if (!hub_.host_cruising.empty()) start_pings();
    hub_.broadcast.control.add(caller());
    if (attends()) ++hub_.pages;
  }

  void on_close() {
    close_socket();
    open_ = false;
    if (hub_.closing) return;
    end_cruise();
    if (attends()) {
      hub_.page_left = std::chrono::steady_clock::now();
      --hub_.pages;
    }
    hub_.broadcast.control.remove(caller());
    hub_.publish_control();
  }

  void end_cruise() {
    hub_.end_cruise(cruising_, caller().delayed);
    hub_.end_unwatched_host_cruise();
  }

  // Counting pings, not time, does not blame the client for a stall of our own.
  void ping() {
    if (!goodbye_ && !std::exchange(pinging_, true)) {
      stream_.async_ping({}, [self = shared_from_this()](ErrorCode) { self->pinging_ = false; });
    }
    if (++missed_pings_ > kMissedPings) end_cruise();
    ping_timer_.expires_after(kPingEvery);
    ping_timer_.async_wait([weak = weak_from_this()](ErrorCode error) {
      const auto self = weak.lock();
      if (error || !self) return;
      self->ping_timer_set_ = false;
      if (!self->cruising_.empty() || !self->hub_.host_cruising.empty()) self->start_pings();
    });
  }

  void read() {
    stream_.async_read(received_, [self = shared_from_this()](ErrorCode error, std::size_t) {
      if (error) return self->on_close();
      if (!self->goodbye_) self->on_message();
      self->received_.clear();
      self->read();
    });
  }

  void on_message() {
    if (!rate_.admit(RateLimit::Clock::now())) {
      return close_with(
          {websocket::close_code::policy_error, fmt::format("over {} messages a second", rate_.per_second())});
    }
    missed_pings_ = 0;
    const std::string_view bytes(static_cast<const char*>(received_.data().data()), received_.size());
    Incoming incoming = receive(stream_.got_text(), bytes);
    if (const auto* command = std::get_if<messages::Command>(&incoming)) on_command(*command);
    if (auto* call = std::get_if<ServiceCall>(&incoming)) on_call(std::move(*call));
    if (std::holds_alternative<ControlRequest>(incoming)) {
      hub_.broadcast.control.take(caller());
      hub_.publish_control();
    }
    flush();
  }

  void on_command(const messages::Command& command) {
    const std::string_view refusal = hub_.broadcast.control.refusal_for(caller(), command);
    if (!refusal.empty()) return warn(refusal);
    hub_.senders.at(command.action.index()) = caller().id;
    hub_.forward(command, caller().delayed);
    if (command.is<cmd::SpeedUp>()) {
      cruising_.insert(command.vehicle);
      start_pings();
    }
    hub_.publish_control();
  }

  void on_call(ServiceCall call) {
    if (pending_calls_ == kMaxPendingCalls) {
      return outbox().add_reply(call.failure(fmt::format("at most {} calls may wait", kMaxPendingCalls)));
    }
    ++pending_calls_;
    // The worker never owns the connection, which must end on the I/O thread.
    const Service& service = hub_.broadcast.services[call.service - 1];
    auto& worker = service.name.starts_with("/hadley/terrain/") ? hub_.terrain_worker
                   : service.slow                               ? hub_.report_worker
                                                                : hub_.service_worker;
    asio::post(worker, [&hub = hub_, &service, weak = weak_from_this(), who = caller(), call = std::move(call)] {
      if (weak.expired()) return;
      asio::post(hub.io, [weak, answer = call.answer(service, who)]() mutable {
        const auto self = weak.lock();
        if (!self) return;
        --self->pending_calls_;
        self->outbox().add_reply(std::move(answer));
        self->flush();
      });
    });
  }

  void close_with(const websocket::close_reason& reason) {
    if (!goodbye_) goodbye_ = reason;
    flush();
  }

  void close_socket() {
    ErrorCode ignored;
    stream_.next_layer().close(ignored);
  }

  Hub& hub_;
  websocket::stream<Socket, false> stream_;
  boost::beast::flat_buffer received_;
  std::optional<Packet> sending_;
  std::optional<websocket::close_reason> goodbye_;
  RateLimit rate_;
  int pending_calls_ = 0;
  asio::steady_timer ping_timer_;
  std::set<int> cruising_;  // the vehicles that it has told to speed up
  int missed_pings_ = 0;
  bool open_ = false, ping_timer_set_ = false, pinging_ = false;
  bool busy_ = true;  // the handshake, a write or the goodbye is under way
};

}  // namespace

void serve_client(Hub& hub, Socket socket, const Request& upgrade, std::string_view subprotocol, Caller caller) {
  caller.id = ++hub.last_caller_id;
  std::make_shared<WebSocket>(hub, std::move(socket), std::move(caller))->start(upgrade, subprotocol);
}

}  // namespace hadley::server
