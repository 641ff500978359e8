#include "server/listener.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <system_error>
#include <utility>

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/socket.h>
#include <unistd.h>

#include "core/error.hpp"

namespace hadley::server {
namespace {

constexpr const char* kLoopbackAddress = "127.0.0.1";
constexpr const char* kEveryAddress = "0.0.0.0";
constexpr std::size_t kShortestToken = 16, kLongestToken = 128;

Tokens tokens_for(const std::string& drivers) {
  if (drivers.empty()) return {new_secret(), new_secret()};
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '-' || letter == '_'; };
  if (drivers.size() < kShortestToken || drivers.size() > kLongestToken || !std::ranges::all_of(drivers, plain)) {
    throw core::InputError("--token needs {} to {} letters, digits, - or _; leave it out for a random one",
                           kShortestToken, kLongestToken);
  }
  return {drivers, new_secret()};
}

}  // namespace

Listener::Sockets::~Sockets() {
  for (const int socket : open) close(socket);
}

Listener::Listener(int port, const std::optional<Network>& network, Apps apps) : port_(port), apps_(std::move(apps)) {
  if (port < 0 || port > 65535) throw core::InputError("there is no port {}; give --port from 0 to 65535", port);
  if (network) {
    address_ = network->address;
    tokens_ = tokens_for(network->token);
    listen_on(address_);
  }
  if (address_ != kEveryAddress && address_ != kLoopbackAddress) listen_on(kLoopbackAddress);
}

void Listener::listen_on(const std::string& address) {
  sockaddr_in place{.sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port_))};
  if (inet_pton(AF_INET, address.c_str(), &place.sin_addr) != 1) {
    throw core::InputError(
        "--listen {}: that is no IPv4 address; give one of this computer's, or none for all of them, "
        "and name the scenario first",
        address);
  }
  const int socket = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (socket >= 0) sockets_.open.push_back(socket);
  const int yes = 1;
  socklen_t size = sizeof place;
  auto* const general = reinterpret_cast<sockaddr*>(&place);
  if (socket >= 0 && setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) == 0 &&
      bind(socket, general, size) == 0 && listen(socket, SOMAXCONN) == 0 && getsockname(socket, general, &size) == 0) {
    port_ = ntohs(place.sin_port);
    return;
  }
  const int error = errno;
  if (error == EADDRNOTAVAIL) {
    throw core::InputError("--listen {}: this computer has no such address; leave it out for all of them", address);
  }
  throw core::InputError("port {} {}; choose another with --port N, or any free one with --port 0", port_,
                         error == EADDRINUSE
                             ? "is in use, perhaps by another drive"
                             : fmt::format("cannot be opened ({})", std::generic_category().message(error)));
}

std::string Listener::url(const std::string& host) const { return fmt::format("http://{}:{}/", host, port_); }

std::vector<std::string> Listener::network_hosts() const {
  if (!tokens_) return {};
  if (address_ != kEveryAddress) return {address_};
  std::vector<std::string> hosts;
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) == 0) {
    for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
      const bool outward = (entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP;
      if (!outward || entry->ifa_addr == nullptr || entry->ifa_addr->sa_family != AF_INET) continue;
      std::array<char, INET_ADDRSTRLEN> text{};
      const in_addr& address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
      hosts.emplace_back(inet_ntop(AF_INET, &address, text.data(), text.size()));
    }
    freeifaddrs(first);
  }
  if (hosts.empty()) hosts.emplace_back(kLoopbackAddress);
  return hosts;
}

}  // namespace hadley::server
