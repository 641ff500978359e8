#include "server/server.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "core/error.hpp"
#include "core/log.hpp"
#include "recording/cdr.hpp"
#include "recording/ros_messages.hpp"
#include "server/commands.hpp"
#include "server/rut_service.hpp"
#include "server/services.hpp"
#include "server/sockets.hpp"

namespace hadley::server {
namespace {

constexpr std::chrono::milliseconds kGoodbyeTime{500};
constexpr std::chrono::milliseconds kAcceptRetryTime{100};
// Frames on their way to the I/O thread, should it ever be starved.
constexpr int kMaxPostedFrames = 4096;

// Clients tell one drive from the next by this.
std::string new_session_id() { return std::to_string(std::chrono::system_clock::now().time_since_epoch().count()); }

int add_topic(Broadcast& broadcast, recording::Topic topic) {
  broadcast.topics.push_back(std::move(topic));
  broadcast.latched.emplace_back();
  broadcast.audiences.push_back(std::make_shared<bool>());
  return static_cast<int>(broadcast.topics.size()) - 1;
}

}  // namespace

class Server::Listener {
 public:
  Listener(int port, Broadcast broadcast, const terrain::Terrain* terrain)
      : hub_{terrain, std::move(broadcast)}, acceptor_(hub_.io), retry_(hub_.io) {
    if (port < 0 || port > 65535) throw core::InputError("there is no port {}; give --port from 0 to 65535", port);
    try {
      acceptor_ = Acceptor(hub_.io, {asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)});
    } catch (const boost::system::system_error& error) {
      const bool in_use = error.code() == asio::error::address_in_use;
      throw core::InputError("port {} {}; choose another with --port N, or any free one with --port 0", port,
                             in_use ? "is in use, perhaps by another drive"
                                    : fmt::format("cannot be opened ({})", error.code().message()));
    }
    port_ = acceptor_.local_endpoint().port();
  }

  int port() const { return port_; }
  Broadcast& broadcast() { return hub_.broadcast; }
  std::uint64_t time_ns() const { return time_ns_; }
  bool watched() const noexcept { return hub_.watched; }
  bool wants(int topic) const noexcept { return hub_.broadcast.audiences[topic].use_count() > 1; }

  void open(CommandSink sink) {
    hub_.sink = std::move(sink);
    accept();
    thread_ = std::thread([this] { run(); });
  }

  void command(const messages::Command& command) {
    asio::post(hub_.io, [this, command] { hub_.sink(command); });
  }

  void publish(const recording::Message& message) {
    time_ns_ = message.time_ns;
    const bool latched = hub_.broadcast.topics.at(message.topic).latched;
    if (!latched && (!wants(message.topic) || posted_ >= kMaxPostedFrames)) return;
    ++posted_;
    Publication copy{message.topic, message.time_ns, {message.payload.begin(), message.payload.end()}};
    asio::post(hub_.io, [this, latched, publication = std::move(copy)] {
      --posted_;
      if (latched) hub_.broadcast.latched[publication.topic] = publication;
      for (Connection* connection : hub_.connections) connection->offer(publication);
    });
  }

  void close() {
    if (!thread_.joinable()) return;
    asio::post(hub_.io, [this] { hub_.closing = true; });
    thread_.join();
    for (asio::thread_pool* worker : {&hub_.terrain_worker, &hub_.service_worker}) {
      worker->stop();
      worker->join();
    }
    hub_.watched = false;
  }

 private:
  using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, asio::io_context::executor_type>;

  void accept() {
    acceptor_.async_accept([this](ErrorCode error, Socket socket) {
      if (hub_.closing) return;
      if (!error) {
        accept();
        return serve_request(hub_, std::move(socket));
      }
      // Out of file descriptors, most likely: asking again at once would spin.
      retry_.expires_after(kAcceptRetryTime);
      retry_.async_wait([this](ErrorCode) { accept(); });
    });
  }

  // A failure with one client must not end the drive and its recording.
  template <class Step>
  static void shielded(const Step& step) {
    try {
      step();
    } catch (const std::exception& error) {
      core::warn(fmt::format("live link: {}", error.what()));
    }
  }

  void run() {
    while (!hub_.closing) shielded([this] { hub_.io.run_one(); });

    ErrorCode ignored;
    acceptor_.close(ignored);
    for (Connection* connection : hub_.connections) connection->finish();
    const auto deadline = std::chrono::steady_clock::now() + kGoodbyeTime;
    while (!hub_.connections.empty() && std::chrono::steady_clock::now() < deadline) {
      shielded([&] { hub_.io.run_one_until(deadline); });
    }
  }

  Hub hub_;
  Acceptor acceptor_;
  asio::steady_timer retry_;
  int port_ = 0;
  std::atomic<int> posted_ = 0;
  std::atomic<std::uint64_t> time_ns_ = 0;  // of the latest message
  std::thread thread_;
};

Server::Server(int port, const messages::RunInfo& run, std::vector<recording::Topic> topics,
               const terrain::Terrain* terrain) {
  Broadcast broadcast{.session_id = new_session_id(), .services = terrain_services(terrain)};
  for (recording::Topic& topic : topics) add_topic(broadcast, std::move(topic));
  listener_ = std::make_unique<Listener>(port, std::move(broadcast), terrain);
  if (terrain != nullptr) {
    ruts_ = std::make_unique<session::RutMirror>();
    add(rut_service(*ruts_));
  }

  const auto vehicles = static_cast<int>(run.vehicles.size());
  add(Inlet{std::string(kCommandTopic), {"json"}, Access::kAnyone,
            [vehicles](std::string_view, std::string_view json, const Caller& caller) {
              caller.command(parse_command(json, vehicles));
            }});
  for (int vehicle = 0; vehicle < vehicles && terrain != nullptr; ++vehicle) {
    add(Inlet{(vehicle == 0 ? "" : "/" + run.vehicles[vehicle].name) + std::string(kTwistTopic), {"cdr", "json"},
              Access::kAnyone, [vehicle](std::string_view encoding, std::string_view twist, const Caller& caller) {
                caller.command(parse_twist(encoding, twist, vehicle));
              }});
  }
}

Server::~Server() { listener_->close(); }

std::string Server::url() const { return fmt::format("http://127.0.0.1:{}/", listener_->port()); }
void Server::add(Service service) { listener_->broadcast().services.push_back(std::move(service)); }
void Server::add(Inlet inlet) { listener_->broadcast().inlets.push_back(std::move(inlet)); }

int Server::add_text_topic(std::string name, bool latched) {
  return add_topic(listener_->broadcast(), {std::move(name), "std_msgs/msg/String", "string data\n", latched});
}

void Server::publish_text(int topic, std::string text) {
  recording::ros::String message{std::move(text)};
  recording::cdr::Writer writer;
  publish({topic, listener_->time_ns(), writer.encode(message)});
}

void Server::command(const messages::Command& command) { listener_->command(command); }
void Server::open(CommandSink sink) { listener_->open(std::move(sink)); }
void Server::publish(const recording::Message& message) { listener_->publish(message); }
bool Server::watched() const noexcept { return listener_->watched(); }
bool Server::wants(int topic) const noexcept { return listener_->wants(topic); }
void Server::close() { listener_->close(); }

}  // namespace hadley::server
