#include "devices/udp.hpp"

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstring>
#include <memory>
#include <utility>

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/un.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hadley::devices {
namespace {

// A flood from other hosts must not hold up the caller.
constexpr int kMaxForeignPackets = 32;

// The port is in the same place in both families.
in_port_t& port_in(sockaddr_storage& address) { return reinterpret_cast<sockaddr_in6&>(address).sin6_port; }

bool is_same_host(const sockaddr_storage& one, const sockaddr_storage& other) {
  if (one.ss_family == AF_INET) {
    return reinterpret_cast<const sockaddr_in&>(one).sin_addr.s_addr ==
           reinterpret_cast<const sockaddr_in&>(other).sin_addr.s_addr;
  }
  return std::ranges::equal(reinterpret_cast<const sockaddr_in6&>(one).sin6_addr.s6_addr,
                            reinterpret_cast<const sockaddr_in6&>(other).sin6_addr.s6_addr);
}

}  // namespace

Endpoint Endpoint::parse(std::string_view text, const Endpoint& fallback) {
  std::string_view host = text, port;
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos && !text.ends_with(']')) {
    host = text.substr(0, colon);
    port = text.substr(colon + 1);
  } else if (text.find_first_not_of("0123456789") == std::string_view::npos) {
    std::swap(host, port);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);

  Endpoint endpoint = fallback;
  if (!host.empty()) endpoint.host = host;
  if (port.empty()) return endpoint;
  const auto [end, error] = std::from_chars(port.begin(), port.end(), endpoint.port);
  if (error != std::errc() || end != port.end() || endpoint.port < 0 || endpoint.port > 65'535) {
    throw core::InputError("{}: '{}' is not a port; write HOST:PORT, with a number up to 65535", text, port);
  }
  return endpoint;
}

std::string Endpoint::text() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

bool Endpoint::is_loopback() const {
  if (in_addr address{}; inet_aton(host.c_str(), &address) != 0) {
    return ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  return core::lower_case(host) == "localhost" || host == "::1";
}

UdpSocket::UdpSocket(const Endpoint& endpoint, Role role, int local_port) : role_(role) {
  // Controllers speak IPv4, so a name that has both kinds of address means that one.
  const addrinfo wanted{.ai_flags = AI_NUMERICSERV,
                        .ai_family = endpoint.host.find(':') == std::string::npos ? AF_INET : AF_INET6,
                        .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(endpoint.host.c_str(), std::to_string(endpoint.port).c_str(), &wanted, &found)) {
    throw core::InputError("{}: {}; check the host's name or address", endpoint.text(), gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  socket_ = core::Descriptor(socket(found->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  const bool listens = role == Role::kListen;
  if (!listens) {
    peer_size_ = found->ai_addrlen;
    std::memcpy(&peer_, found->ai_addr, peer_size_);
  }
  if (listens ? bind(socket_.number(), found->ai_addr, found->ai_addrlen) == 0 : open_towards_peer(local_port)) return;
  const int error = errno;
  const char* cure = local_port != 0 ? "check the network and device.local_port" : "check the network";
  throw core::InputError("cannot {} {}: {}; {}", listens ? "listen on" : "reach", endpoint.text(), std::strerror(error),
                         listens ? "choose another port, on an address of this computer" : cure);
}

// It is bound only to the address that leads to the peer, which connecting another socket finds.
bool UdpSocket::open_towards_peer(int local_port) {
  const auto* peer = reinterpret_cast<const sockaddr*>(&peer_);
  sockaddr_storage own{};
  socklen_t size = sizeof own;
  const core::Descriptor probe(socket(peer_.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  const bool routed = ::connect(probe.number(), peer, peer_size_) == 0 &&
                      getsockname(probe.number(), reinterpret_cast<sockaddr*>(&own), &size) == 0;
  port_in(own) = htons(local_port);
  return routed && bind(socket_.number(), reinterpret_cast<sockaddr*>(&own), size) == 0 &&
         (role_ == Role::kAnyPort || ::connect(socket_.number(), peer, peer_size_) == 0);
}

// The lock is the name of an abstract socket, which goes with the process that holds it.
bool UdpSocket::reserve_peer() {
  std::array<char, NI_MAXHOST> host{}, port{};
  getnameinfo(reinterpret_cast<sockaddr*>(&peer_), peer_size_, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  sockaddr_un name{.sun_family = AF_UNIX};
  fmt::format_to_n(&name.sun_path[1], sizeof name.sun_path - 1, "hadley device {} {}", host.data(), port.data());
  reservation_ = core::Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return bind(reservation_.number(), reinterpret_cast<sockaddr*>(&name), sizeof name) == 0 || errno != EADDRINUSE;
}

bool UdpSocket::send(Bytes packet) noexcept {
  const auto* peer = reinterpret_cast<const sockaddr*>(&peer_);
  const bool left = sendto(socket_.number(), packet.data(), packet.size(), MSG_NOSIGNAL, peer, peer_size_) >= 0;
  return !std::exchange(refused_, false) && left;
}

Bytes UdpSocket::receive() noexcept {
  for (int foreign = 0; foreign < kMaxForeignPackets; ++foreign) {
    sockaddr_storage sender{};
    socklen_t sender_size = sizeof sender;
    const ssize_t count = recvfrom(socket_.number(), received_.data(), received_.size(), 0,
                                   reinterpret_cast<sockaddr*>(&sender), &sender_size);
    // The system reports a refusal once, to whichever call comes next.
    if (count < 0 && errno != EAGAIN && errno != EINTR) refused_ = true;
    if (count <= 0) return {};
    if (role_ == Role::kAnyPort && !is_same_host(sender, peer_)) continue;
    if (role_ == Role::kListen) {
      peer_ = sender;
      peer_size_ = sender_size;
    }
    return {received_.data(), static_cast<std::size_t>(count)};
  }
  return {};
}

int UdpSocket::local_port() const {
  sockaddr_storage address{};
  socklen_t size = sizeof address;
  getsockname(socket_.number(), reinterpret_cast<sockaddr*>(&address), &size);
  return ntohs(port_in(address));
}

}  // namespace hadley::devices
