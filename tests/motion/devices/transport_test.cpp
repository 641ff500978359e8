#include <numeric>

#include "devices/serial.hpp"
#include "devices/support.hpp"
#include "devices/udp.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace hadley::devices {
namespace {

using test::eventually;
using test::from_hex;
using test::hex_of;
using test::refuses;

std::string next_bytes(Transport& transport, std::size_t count) {
  std::string heard;
  eventually([&] { return (heard += hex_of(transport.receive())).size() >= 2 * count; });
  return heard;
}

TEST(Endpoint, ReadsEachForm) {
  const Endpoint usual{"127.0.0.1", 991};
  EXPECT_EQ(Endpoint::parse("base:12", usual).text(), "base:12");
  EXPECT_EQ(Endpoint::parse("base", usual).text(), "base:991");
  EXPECT_EQ(Endpoint::parse("12", usual).text(), "127.0.0.1:12");
  EXPECT_EQ(Endpoint::parse("[::1]:12", usual).host, "::1");
  EXPECT_EQ(Endpoint::parse("[::1]", usual).text(), "[::1]:991");
  EXPECT_THAT([&] { Endpoint::parse("base:65536", usual); }, refuses("65536", "HOST:PORT"));
  EXPECT_THAT([&] { Endpoint::parse("base:9x", usual); }, refuses("9x", "HOST:PORT"));
}

TEST(Endpoint, ANameThatStartsLikeLoopbackIsNotLoopback) {
  for (const char* host : {"127.0.0.1", "127.8.9.10", "127.1", "localhost", "LocalHost", "::1"}) {
    EXPECT_TRUE(Endpoint{host}.is_loopback()) << host;
  }
  for (const char* host : {"127.rig.invalid", "127.0.0.1.invalid", "192.0.2.127", "localhost.invalid"}) {
    EXPECT_FALSE(Endpoint{host}.is_loopback()) << host;
  }
}

TEST(Udp, AListenerAnswersWhoeverSpokeLast) {
  UdpSocket far({}, UdpSocket::Role::kListen);
  const Endpoint endpoint{.port = far.local_port()};
  UdpSocket near(endpoint, UdpSocket::Role::kConnect);
  EXPECT_TRUE(far.receive().empty());
  ASSERT_TRUE(near.send(from_hex("0102")));
  EXPECT_EQ(next_bytes(far, 2), "0102");
  ASSERT_TRUE(far.send(from_hex("03")));
  EXPECT_EQ(next_bytes(near, 1), "03");
  EXPECT_THAT([&] { UdpSocket(endpoint, UdpSocket::Role::kListen); }, refuses(endpoint.text(), "another port"));
}

TEST(Udp, ACallerHearsNoAddressButItsPeers) {
  UdpSocket far({.host = "127.0.0.2"}, UdpSocket::Role::kListen);
  UdpSocket near({"127.0.0.2", far.local_port()}, UdpSocket::Role::kAnyPort);
  UdpSocket stranger({.port = near.local_port()}, UdpSocket::Role::kConnect);
  ASSERT_TRUE(stranger.send(from_hex("ff")));
  ASSERT_TRUE(near.send(from_hex("01")));
  EXPECT_EQ(next_bytes(far, 1), "01");
  ASSERT_TRUE(far.send(from_hex("02")));
  EXPECT_EQ(next_bytes(near, 1), "02");
}

TEST(Serial, CarriesEveryByteAtARateThatIsNotStandard) {
  PseudoTerminal far;
  SerialPort near(far.path(), 250'000);
  EXPECT_EQ(far.baud(), 250'000);
  std::vector<std::uint8_t> all(256);
  std::iota(all.begin(), all.end(), 0);
  ASSERT_TRUE(near.send(all));
  EXPECT_EQ(next_bytes(far, all.size()), hex_of(all));
  ASSERT_TRUE(far.send(all));
  EXPECT_EQ(next_bytes(near, all.size()), hex_of(all));
}

TEST(Serial, ComesBackAfterTheCableIsPulled) {
  PseudoTerminal far;
  SerialPort near(far.path(), 500'000);
  far.unplug();
  EXPECT_TRUE(eventually([&] { return !near.send(from_hex("01")); }));
  far.plug_in();
  EXPECT_TRUE(eventually([&] { return near.send(from_hex("02")); }));
  EXPECT_EQ(next_bytes(far, 1), "02");
  EXPECT_EQ(far.baud(), 500'000);
}

TEST(Serial, AStalledLineDropsWholePacketsAndNeverWaits) {
  PseudoTerminal far;
  SerialPort near(far.path(), 250'000);
  const std::string packet = "01020304050607";
  std::string sent;
  while (near.send(from_hex(packet))) sent += packet;
  std::string heard;
  ASSERT_TRUE(eventually([&] {
    heard += hex_of(far.receive());
    return near.send(from_hex("ff"));
  }));
  heard += next_bytes(far, (sent.size() + 2 - heard.size()) / 2);
  EXPECT_TRUE(heard == sent + "ff");
}

TEST(Serial, SaysWhyItCannotOpen) {
  const test::Scratch scratch;
  EXPECT_THAT([&] { SerialPort(scratch / "none", 9600); }, refuses("none", "no such port"));
  EXPECT_THAT([&] { SerialPort(scratch.write("notes", "text"), 9600); }, refuses("notes", "not a serial port"));
  const PseudoTerminal far;
  const SerialPort first(far.path(), 9600);
  EXPECT_THAT([&] { SerialPort(far.path(), 9600); }, refuses("another program"));
}

}  // namespace
}  // namespace hadley::devices
