#include "server/server.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <fcntl.h>
#include <fmt/format.h>

#include "core/log.hpp"
#include "server/hub.hpp"
#include "server/terrain_services.hpp"
#include "server/track_service.hpp"

namespace hadley::server {

struct Acceptor {
  asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type> socket;
  asio::steady_timer retry;
};

namespace {

constexpr std::chrono::milliseconds kGoodbyeTime{500};
constexpr std::chrono::milliseconds kAcceptRetryTime{100};
constexpr std::chrono::seconds kReloadTime{5};
// Frames on their way to the I/O thread, should it ever be starved.
constexpr int kMaxPostedFrames = 4096;

void accept_clients(Hub& hub, Acceptor& acceptor) {
  acceptor.socket.async_accept([&hub, &acceptor](ErrorCode error, Socket socket) {
    if (hub.closing) return;
    if (!error) {
      accept_clients(hub, acceptor);
      return serve_request(hub, std::move(socket));
    }
    // Out of file descriptors, most likely: asking again at once would spin.
    acceptor.retry.expires_after(kAcceptRetryTime);
    acceptor.retry.async_wait([&hub, &acceptor](ErrorCode) { accept_clients(hub, acceptor); });
  });
}

// A failure with one client must not end the drive and its recording.
void warn_on_exception(const std::function<void()>& step) {
  try {
    step();
  } catch (const std::exception& error) {
    core::warn(fmt::format("live link: {}", error.what()));
  }
}

void run_until_closed(Hub& hub, std::vector<Acceptor>& acceptors) {
  while (!hub.closing) warn_on_exception([&] { hub.io.run_one(); });
  ErrorCode ignored;
  for (Acceptor& acceptor : acceptors) acceptor.socket.close(ignored);
  for (Connection* connection : hub.connections) connection->finish();
  const auto deadline = std::chrono::steady_clock::now() + kGoodbyeTime;
  while (!hub.connections.empty() && std::chrono::steady_clock::now() < deadline) {
    warn_on_exception([&] { hub.io.run_one_until(deadline); });
  }
}

}  // namespace

std::string_view name_of(Activity activity) {
  constexpr std::array kActivityNames{"none", "drive", "replay", "capture"};
  return kActivityNames.at(static_cast<std::size_t>(activity));
}

struct Server::Parts : Hub {
  std::vector<Acceptor> acceptors;
  std::atomic<int> posted_frames = 0;
  std::atomic<std::uint64_t> time_ns = 0;  // of the latest message
  std::thread thread;
};

Server::Server(std::shared_ptr<const Listener> listener, const messages::RunInfo& run, std::vector<mcap::Topic> topics,
               const terrain::Terrain* terrain)
    : parts_(std::make_unique<Parts>()) {
  Hub& hub = *parts_;
  hub.listener = std::move(listener);
  for (const int socket : hub.listener->sockets()) {
    parts_->acceptors.push_back(
        {{hub.io, asio::ip::tcp::v4(), fcntl(socket, F_DUPFD_CLOEXEC, 0)}, asio::steady_timer(hub.io)});
  }
  hub.home = terrain != nullptr || topics.empty() ? "index.html" : "capture.html";
  hub.broadcast = {.session_id = std::to_string(std::chrono::system_clock::now().time_since_epoch().count()),
                   .services = terrain_services(terrain),
                   .vehicles = run.vehicles,
                   .takes_twists = terrain != nullptr,
                   .idle = topics.empty()};
  // A capture has only the slower clock.
  for (const char* clock : {"/hadley/clock", "/clock"}) {
    const auto found = std::ranges::find(topics, clock, &mcap::Topic::name);
    if (found != topics.end()) hub.broadcast.clock_topic = static_cast<int>(found - topics.begin());
  }
  for (mcap::Topic& topic : topics) hub.broadcast.channels.push_back({std::move(topic)});
  add_text_topic(std::string(kControlTopic), true);
  if (terrain == nullptr) return;
  ruts_ = std::make_unique<session::RutMirror>();
  add(rut_service(*ruts_));
  add(track_service(tracks_, static_cast<int>(run.vehicles.size())));
}

// NOLINTNEXTLINE(bugprone-exception-escape): only Boost's own bad_alloc
Server::~Server() { Server::close(); }

std::string Server::url() const { return parts_->listener->url(); }
bool Server::watched() const noexcept { return parts_->watched; }
bool Server::wants(int topic) const noexcept { return parts_->broadcast.channels[topic].subscribed(); }
void Server::withhold_autopilot() { parts_->broadcast.control.withhold_autopilot(); }
void Server::add(Service service) { parts_->broadcast.services.push_back(std::move(service)); }

void Server::set_home(std::string page) { parts_->home = std::move(page); }
void Server::serve_reports(ReportSource source) { parts_->reports = std::move(source); }
void Server::serve_light(const terrain::Terrain& terrain, const light::Lighting& lighting) {
  for (Service& service : light_services(terrain, lighting)) add(std::move(service));
}

void Server::set_delay(double delay_s) {
  if (delay_s > 0) parts_->uplink_topic = add_text_topic("/hadley/uplink", false);
  parts_->delay.set(std::chrono::round<std::chrono::nanoseconds>(std::chrono::duration<double>(delay_s)));
}

int Server::add_text_topic(std::string name, bool latched) {
  std::vector<Channel>& channels = parts_->broadcast.channels;
  channels.push_back({{std::move(name), "std_msgs/msg/String", "string data\n", latched}});
  return static_cast<int>(channels.size()) - 1;
}

void Server::publish_text(int topic, std::string_view text) {
  const std::string bytes = text_publication(topic, 0, text).payload;
  publish({topic, parts_->time_ns, bytes_of(bytes)});
}

void Server::command(const messages::Command& command) {
  asio::post(parts_->io, [&hub = *parts_, command] { hub.forward_from_host(command); });
}

void Server::refuse(const messages::Command& command, std::string_view reason) {
  asio::post(parts_->io,
             [&hub = *parts_, command, reason = std::string(reason)] { hub.tell_refusal(command, reason); });
}

void Server::open(CommandSink sink) {
  parts_->sink = std::move(sink);
  for (Acceptor& acceptor : parts_->acceptors) accept_clients(*parts_, acceptor);
  parts_->thread = std::thread([&parts = *parts_] { run_until_closed(parts, parts.acceptors); });
}

void Server::publish(const mcap::Message& message) {
  Parts& parts = *parts_;
  parts.time_ns = message.time_ns;
  const Channel& channel = parts.broadcast.channels.at(message.topic);
  if (!channel.topic.latched && (!channel.subscribed() || parts.posted_frames >= kMaxPostedFrames)) return;
  ++parts.posted_frames;
  const auto copy = std::make_shared<const Publication>(
      Publication{message.topic, message.time_ns, {message.payload.begin(), message.payload.end()}});
  asio::post(parts.io, [&parts, copy] {
    --parts.posted_frames;
    parts.distribute(copy);
  });
}

void Server::close() {
  if (!parts_->thread.joinable()) return;
  const auto now = std::chrono::steady_clock::now();
  // The workers first, so that the call that ended the drive still gets its answer.
  for (asio::thread_pool* worker : {&parts_->terrain_worker, &parts_->service_worker, &parts_->report_worker}) {
    worker->stop();
    worker->join();
  }
  asio::post(parts_->io, [&hub = *parts_] { hub.closing = true; });
  parts_->thread.join();
  attended_ = parts_->pages > 0 || (parts_->page_left && now - *parts_->page_left < kReloadTime);
  parts_->watched = false;
}

}  // namespace hadley::server
