#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/admission.hpp"

namespace hadley::server {

// What --listen asks for.
struct Network {
  std::string address;  // IPv4; 0.0.0.0 for each of this computer's
  std::string token;    // the driver's; a random one if empty
};

// The listening sockets and their tokens. It may outlast a server, and clients then wait for the next.
class Listener {
 public:
  // On loopback, and on a network only if one is given. Port 0 is any free one.
  explicit Listener(int port, const std::optional<Network>& network = {}, Apps apps = Apps());

  int port() const { return port_; }
  std::span<const int> sockets() const { return sockets_.open; }
  const std::optional<Tokens>& tokens() const { return tokens_; }
  const Apps& apps() const { return apps_; }
  std::string url(const std::string& host = "127.0.0.1") const;
  // By which other computers reach it.
  std::vector<std::string> network_hosts() const;

 private:
  struct Sockets {
    Sockets() = default;
    Sockets(const Sockets&) = delete;
    Sockets& operator=(const Sockets&) = delete;
    ~Sockets();
    std::vector<int> open;
  };

  void listen_on(const std::string& address);

  int port_;
  std::string address_;
  std::optional<Tokens> tokens_;
  Apps apps_;
  Sockets sockets_;
};

}  // namespace hadley::server
