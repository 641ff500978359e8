#include "sensors/frame_files.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/png.hpp"

namespace hadley::sensors {
namespace {

static_assert(std::endian::native == std::endian::little);

// Packed, and little-endian.
template <class... Value>
void append_bytes(std::string& bytes, Value... values) {
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
}

// With a palette, the pixels are its indices.
template <class Pixels>
std::string png_of(const Pixels& pixels, const Intrinsics& lens, std::span<const std::uint8_t> palette = {}) {
  return core::encode_png(std::as_bytes(std::span(pixels)), lens.width, lens.height, palette);
}

// `own` is a field that only this kind of camera has.
std::string json_of(const View& view, const std::string& own) {
  const Intrinsics& lens = view.intrinsics;
  return fmt::format(
      "{{\"format\": 1, \"width\": {}, \"height\": {}, \"focal_px\": {}, \"centre_px\": [{}], {},\n"
      " \"exposure_s\": {}, \"gain\": {},\n \"position_m\": [{}],\n \"orientation\": [{}]}}\n",
      lens.width, lens.height, lens.focal_px, fmt::join(lens.centre_px(), ", "), own, view.exposure_s, view.gain,
      fmt::join(view.pose.position_m, ", "), fmt::join(view.pose.orientation.coeffs(), ", "));
}

void write_view(const std::filesystem::path& folder, const View& view, const std::string& own) {
  // In the order of Label: black, grey, orange and blue.
  constexpr std::array<std::uint8_t, 12> kPalette{0, 0, 0, 128, 128, 128, 230, 140, 30, 60, 130, 230};
  core::write_text(folder / "camera.json", json_of(view, own));
  core::write_text(folder / "labels.png", png_of(view.labels, view.intrinsics, kPalette));
  core::write_text(folder / "depth.pfm", pfm_of(view.depth_m, view.intrinsics));
}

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

std::vector<CloudPoint> cloud_of(const Scan& scan) {
  std::vector<CloudPoint> cloud;
  for (int firing = 0; firing < scan.firings(); ++firing) {
    for (int beam = 0; beam < scan.beams; ++beam) {
      const Ray& ray = scan.ray(firing, beam);
      if (ray.returned()) cloud.push_back({scan.point_W_m(firing, beam), beam, ray.intensity, ray.label});
    }
  }
  return cloud;
}

std::string csv_of(std::span<const CloudPoint> cloud) {
  std::string text = "x,y,z,beam\n";
  for (const CloudPoint& point : cloud) {
    const Vec3& at_m = point.position_m;
    fmt::format_to(std::back_inserter(text), "{:.4f},{:.4f},{:.4f},{}\n", at_m.x(), at_m.y(), at_m.z(), point.beam);
  }
  return text;
}

std::string pcd_of(std::span<const CloudPoint> cloud, const core::Pose& viewpoint) {
  const Quat& turn = viewpoint.orientation;
  std::string bytes = fmt::format(
      "# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z intensity beam label\nSIZE 4 4 4 4 4 4\n"
      "TYPE F F F F U U\nCOUNT 1 1 1 1 1 1\nWIDTH {0}\nHEIGHT 1\nVIEWPOINT {1} {2} {3} {4} {5}\nPOINTS {0}\n"
      "DATA binary\n",
      cloud.size(), fmt::join(viewpoint.position_m, " "), turn.w(), turn.x(), turn.y(), turn.z());
  for (const CloudPoint& point : cloud) {
    const Eigen::Vector3f at_m = point.position_m.cast<float>();
    append_bytes(bytes, at_m.x(), at_m.y(), at_m.z(), static_cast<float>(point.intensity),
                 static_cast<std::uint32_t>(point.beam), static_cast<std::uint32_t>(point.label));
  }
  return bytes;
}

// The format's rows run from the bottom up.
std::string pfm_of(std::span<const float> pixels, const Intrinsics& lens) {
  std::string bytes = fmt::format("Pf\n{} {}\n-1.0\n", lens.width, lens.height);
  for (std::size_t end = pixels.size(); end > 0; end -= lens.width) {
    for (const float pixel : pixels.subspan(end - lens.width, lens.width)) append_bytes(bytes, pixel);
  }
  return bytes;
}

void write_images(const std::filesystem::path& folder, const StereoFrame& frame) {
  write_view(folder, frame, fmt::format("\"baseline_m\": {}", frame.baseline_m));
  core::write_text(folder / "left.png", png_of(frame.left, frame.intrinsics));
  core::write_text(folder / "right.png", png_of(frame.right, frame.intrinsics));
}

void write_images(const std::filesystem::path& folder, const Picture& picture) {
  write_view(folder, picture, fmt::format("\"distortion\": [{}]", fmt::join(picture.intrinsics.distortion, ", ")));
  core::write_text(folder / "image.png", png_of(picture.pixels, picture.intrinsics));
}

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
