#include "dataset/record.hpp"

#include <array>
#include <utility>

#include "core/files.hpp"
#include "core/png.hpp"
#include "dataset/labels.hpp"
#include "sensors/frame_files.hpp"

namespace hadley::dataset {
namespace {

using core::Json;

// Black sky, grey ground, orange rocks, a blue rover and green craters. With all 256 entries, each pixel is a byte.
constexpr std::array<std::uint8_t, 768> kClassPalette{0, 0, 0, 128, 128, 128, 230, 140, 30, 60, 130, 230, 60, 180, 90};

void write_png(const std::filesystem::path& file, std::span<const std::uint8_t> pixels, const sensors::View& view,
               std::span<const std::uint8_t> palette = {}) {
  const sensors::Intrinsics& lens = view.intrinsics;
  core::write_text(file, core::signed_png(core::encode_png(std::as_bytes(pixels), lens.width, lens.height, palette)));
}

Json camera_of(const sensors::View& view) {
  const sensors::Intrinsics& lens = view.intrinsics;
  return {{"width", lens.width},
          {"height", lens.height},
          {"focal_px", lens.focal_px},
          {"centre_px", core::json_array(lens.centre_px())},
          {"distortion", lens.distortion},
          {"position_m", core::json_array(view.pose.position_m)},
          {"orientation", core::json_array(view.pose.orientation.coeffs())},
          {"exposure_s", view.exposure_s},
          {"gain", view.gain}};
}

}  // namespace

void record_frame(Place& place, int frame, const Folder& folder) {
  const Json staging = place.stage(frame);
  const double sun_elevation_rad = core::radians(staging["sun_elevation_deg"].get<double>());
  Json views = Json::array();
  const auto add_view = [&](const sensors::View& view, std::span<const std::uint8_t> pixels, const PictureFiles& files,
                            const Json& own) {
    Labels labels = labels_of(view, pixels, sun_elevation_rad, *place.plan().terrain, place.settings().least_area_px);
    write_png(folder.path() / files.picture, pixels, view);
    write_png(folder.path() / files.labels, labels.classes, view, kClassPalette);
    write_png(folder.path() / files.shadow, labels.shadow, view);
    core::write_text(folder.path() / files.depth, sensors::pfm_of(view.depth_m, view.intrinsics));
    Json image{{"file_name", files.picture},
               {"depth_file", files.depth},
               {"labels_file", files.labels},
               {"shadow_file", files.shadow}};
    for (const Json& part : {own, camera_of(view), staging}) image.update(part);
    views.push_back({{"image", std::move(image)}, {"instances", std::move(labels.instances)}});
  };

  const std::vector<sensors::CameraSettings>& cameras = place.plan().settings.cameras;
  for (int camera = 0; camera < std::ssize(cameras); ++camera) {
    const sensors::Picture& picture = place.cameras().picture(0, camera);
    add_view(picture, picture.pixels, folder.files_of(frame, camera), {{"camera", cameras[camera].name}});
  }
  if (cameras.empty()) {
    const sensors::StereoFrame& pair = place.cameras().stereo(0);
    const PictureFiles files = folder.files_of(frame, 0);
    write_png(folder.path() / files.right, pair.right, pair);
    add_view(pair, pair.left, files,
             {{"camera", "stereo"}, {"right_file", files.right}, {"baseline_m", pair.baseline_m}});
  }
  folder.write_record(frame, std::move(views));
}

}  // namespace hadley::dataset
