#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <memory>
#include <span>
#include <thread>
#include <vector>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "dds/fastdds.hpp"

namespace hadley::dds {
namespace {

using Address = std::array<std::uint8_t, 4>;

constexpr Address kLocalhost{127, 0, 0, 1};
// ROS nodes listen for multicast on a port that they share, and on every address. So this reaches them all, even those
// of Cyclone DDS, whose other ports are random.
constexpr Address kLoopbackBroadcast{127, 255, 255, 255};
// RTPS gives each domain a block of ports. The first is the shared one, and each participant has two of the others.
constexpr int kFirstPort = 7400, kPortsPerDomain = 250, kFirstOwnPort = 10, kMostPeers = 64;
// We cannot hear a new node's multicast, so it waits for our next announcement.
constexpr double kAnnounceEvery_s = 0.25;
// Linux lets a subscriber's socket hold only three of the largest datagrams, so it is given time to take each.
constexpr std::size_t kLargeDatagramBytes = 30'000;
constexpr std::chrono::microseconds kAfterLargeDatagram{150};

std::span<std::uint8_t, 4> address_in(rtps::Locator_t& locator) { return std::span(locator.address).last<4>(); }

rtps::Locator_t locator_of(const Address& address, int port) {
  rtps::Locator_t locator(LOCATOR_KIND_UDPv4, port);
  std::ranges::copy(address, address_in(locator).begin());
  return locator;
}

// To any free port for 0.
bool bind_to_localhost(int socket, int port) {
  const sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  return bind(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

// Fast DDS would look for one itself, but version 3.1 then announces the port that it was given.
int free_port_from(int port) {
  const int probe = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  while (port + 2 < UINT16_MAX && !bind_to_localhost(probe, port)) port += 2;
  close(probe);
  return port;
}

class LoopbackTransport final : public rtps::ChainingTransport {
 public:
  struct Descriptor final : rtps::ChainingTransportDescriptor {
    using ChainingTransportDescriptor::ChainingTransportDescriptor;
    rtps::TransportInterface* create_transport() const override { return new LoopbackTransport(*this); }
  };

  explicit LoopbackTransport(const Descriptor& descriptor) : ChainingTransport(descriptor), descriptor_(descriptor) {
    const int yes = 1;
    setsockopt(socket_, SOL_SOCKET, SO_BROADCAST, &yes, sizeof yes);
    bound_ = bind_to_localhost(socket_, 0);
  }
  ~LoopbackTransport() override { close(socket_); }

  rtps::TransportDescriptorInterface* get_configuration() override { return &descriptor_; }

  // Whoever has reached us is on this computer, whichever of its addresses it gives.
  bool transform_remote_locator(const rtps::Locator_t& remote, rtps::Locator_t& result) const override {
    result = remote;
    const std::uint8_t first = address_in(result).front();
    if (remote.kind != LOCATOR_KIND_UDPv4 || IN_MULTICAST(std::uint32_t{first} << 24)) return false;
    if (first != IN_LOOPBACKNET) result = locator_of(kLocalhost, static_cast<int>(remote.port));
    return true;
  }
  // NOLINTNEXTLINE(modernize-use-override): it overrides too, but only in the versions after 2.9 that have it
  bool transform_remote_locator(const rtps::Locator_t& remote, rtps::Locator_t& result, bool, bool) const {
    return transform_remote_locator(remote, result);
  }

  void receive(rtps::TransportReceiverInterface* next, const rtps::octet* bytes, std::uint32_t size,
               const rtps::Locator_t& local, const rtps::Locator_t& remote) override {
    next->OnDataReceived(bytes, size, local, remote);
  }

#ifdef HADLEY_FASTDDS_3
  bool send(rtps::SenderResource*, const std::vector<rtps::NetworkBuffer>& buffers, std::uint32_t size,
            rtps::LocatorsIterator* first, rtps::LocatorsIterator* end,
            const std::chrono::steady_clock::time_point&) override {
    std::vector<iovec> pieces;
    pieces.reserve(buffers.size());
    for (const rtps::NetworkBuffer& piece : buffers) pieces.push_back({const_cast<void*>(piece.buffer), piece.size});
    return send_to_each(pieces, size, *first, *end);
  }
#else
  bool send(rtps::SenderResource*, const rtps::octet* bytes, std::uint32_t size, rtps::LocatorsIterator* first,
            rtps::LocatorsIterator* end, const std::chrono::steady_clock::time_point&) override {
    iovec whole{const_cast<rtps::octet*>(bytes), size};
    return send_to_each({&whole, 1}, size, *first, *end);
  }
#endif

 private:
  // By a socket of our own, since Fast DDS's may not broadcast.
  bool send_to_each(std::span<iovec> pieces, std::size_t size, rtps::LocatorsIterator& next,
                    const rtps::LocatorsIterator& end) const {
    for (; bound_ && next != end; ++next) {
      rtps::Locator_t locator;
      if (!transform_remote_locator(*next, locator)) continue;
      sockaddr_in to{.sin_family = AF_INET, .sin_port = htons(locator.port)};
      std::memcpy(&to.sin_addr, address_in(locator).data(), sizeof to.sin_addr);
      const msghdr message{&to, sizeof to, pieces.data(), pieces.size()};
      sendmsg(socket_, &message, MSG_DONTWAIT);
    }
    if (size > kLargeDatagramBytes) std::this_thread::sleep_for(kAfterLargeDatagram);
    return bound_;
  }

  Descriptor descriptor_;
  const int socket_ = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  bool bound_ = false;
};

}  // namespace

void keep_to_loopback(fast::DomainParticipantQos& qos, int domain) {
  const auto udp = std::make_shared<rtps::UDPv4TransportDescriptor>();
  udp->interfaceWhiteList = {"127.0.0.1"};
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports = {std::make_shared<LoopbackTransport::Descriptor>(udp)};

  rtps::BuiltinAttributes& discovery = qos.wire_protocol().builtin;
  const int shared_port = kFirstPort + kPortsPerDomain * domain;
  // With this given, no multicast group is joined. It serves for data too, since some clients acknowledge data at the
  // port of discovery.
  const rtps::Locator_t own = locator_of(kLocalhost, free_port_from(shared_port + kFirstOwnPort));
  discovery.metatrafficUnicastLocatorList.push_back(own);
  qos.wire_protocol().default_unicast_locator_list.push_back(own);
  discovery.discovery_config.leaseDuration_announcementperiod = {kAnnounceEvery_s};
  discovery.initialPeersList.push_back(locator_of(kLoopbackBroadcast, shared_port));
  // For nodes that have multicast off.
  for (int peer = 0, port = shared_port + kFirstOwnPort; peer < kMostPeers && port < UINT16_MAX; ++peer, port += 2) {
    discovery.initialPeersList.push_back(locator_of(kLocalhost, port));
  }
}

}  // namespace hadley::dds
