#include "sensors/frame_files.hpp"

#include <array>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/png.hpp"
#include "sensors/packed_bytes.hpp"

namespace hadley::sensors {
namespace {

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

}  // namespace hadley::sensors
