#include "sensors/pcap.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/error.hpp"
#include "sensors/packed_bytes.hpp"

namespace hadley::sensors {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

constexpr std::size_t kBlocks = 12, kPayloadBytes = 1206;
constexpr uint16_t kBlockFlag = 0xeeff, kPort = 2368;
constexpr uint8_t kStrongestReturn = 0x37, kProduct = 0x28;
constexpr int kAzimuthUnits = 36'000;
constexpr double kRangeUnit_m = 0.004, kPackets_hz = 1507;
constexpr std::int64_t kSecond_us = 1'000'000, kHour_us = 3600 * kSecond_us;

constexpr uint32_t kMicrosecondMagic = 0xa1b2c3d4;
constexpr std::size_t kUdpHeaderBytes = 8;
constexpr uint32_t kMaxRecordBytes = 262'144, kEthernet = 1;

uint16_t swapped(std::size_t value) { return __builtin_bswap16(static_cast<uint16_t>(value)); }

// Ethernet, IPv4 and UDP, from loopback to loopback: played back by mistake, it reaches nobody.
std::string network_headers() {
  constexpr uint32_t kLoopback = 0x0100007f;
  constexpr uint8_t kVersionAndLength = 0x45, kHops = 1, kUdp = 17;
  constexpr std::size_t kIpHeaderBytes = 20, kIpv4 = 0x0800, kDoNotFragment = 0x4000;
  std::string ip;
  append_bytes(ip, kVersionAndLength, uint8_t{0}, swapped(kIpHeaderBytes + kUdpHeaderBytes + kPayloadBytes),
               uint16_t{0}, swapped(kDoNotFragment), kHops, kUdp, uint16_t{0}, kLoopback, kLoopback);
  uint32_t sum = 0;
  for (std::size_t at = 0; at < ip.size(); at += 2)
    sum += static_cast<uint8_t>(ip[at]) + 256U * static_cast<uint8_t>(ip[at + 1]);
  const auto checksum = static_cast<uint16_t>(~(1 + (sum - 1) % 0xffff));
  std::memcpy(&ip[10], &checksum, sizeof checksum);

  std::string headers(12, '\0');
  append_bytes(headers, swapped(kIpv4));
  headers += ip;
  append_bytes(headers, swapped(kPort), swapped(kPort), swapped(kUdpHeaderBytes + kPayloadBytes), uint16_t{0});
  return headers;
}

void append_block(std::string& bytes, const Scan& scan, int firing) {
  const auto azimuth = std::lround(static_cast<double>(kAzimuthUnits) * firing / scan.firings());
  append_bytes(bytes, kBlockFlag, static_cast<uint16_t>(azimuth));
  for (int beam = 0; beam < scan.beams; ++beam) {
    const Ray& ray = scan.ray(firing, beam);
    append_bytes(bytes, static_cast<uint16_t>(std::min(std::round(ray.range_m / kRangeUnit_m), 65'535.0)),
                 ray.intensity);
  }
}

}  // namespace

std::string pcap_of(const Scan& scan, const LidarModel& model, std::int64_t start_utc_s) {
  if (model.packets != PacketKind::kVlp32c) {
    throw core::InputError("this lidar has no packets for a pcap file; write csv or pcd, or use the model vlp-32c");
  }
  const std::string headers = network_headers();
  const auto record_bytes = static_cast<uint32_t>(headers.size() + kPayloadBytes);
  // The format has no dates before 1970.
  const std::int64_t start_us = std::max<std::int64_t>(start_utc_s, 0) * kSecond_us;
  std::string bytes;
  append_bytes(bytes, kMicrosecondMagic, uint16_t{2}, uint16_t{4}, uint32_t{0}, uint32_t{0}, kMaxRecordBytes,
               kEthernet);
  // ROS's driver ends a scan after its own count of packets, or with the first that starts in the next turn. That turn
  // is the same again.
  const double packets =
      std::max(std::ceil(kPackets_hz * scan.duration_s - 1e-9), std::ceil(1.0 * scan.firings() / kBlocks) + 1);
  for (int first = 0; first < packets * kBlocks; first += kBlocks) {
    const std::int64_t time_us = start_us + std::llround(scan.duration_s * kSecond_us * first / scan.firings());
    append_bytes(bytes, static_cast<uint32_t>(time_us / kSecond_us), static_cast<uint32_t>(time_us % kSecond_us),
                 record_bytes, record_bytes);
    bytes += headers;
    for (int block = 0; block < static_cast<int>(kBlocks); ++block)
      append_block(bytes, scan, (first + block) % scan.firings());
    append_bytes(bytes, static_cast<uint32_t>(time_us % kHour_us), kStrongestReturn, kProduct);
  }
  return bytes;
}

}  // namespace hadley::sensors
