#include "ros/export.hpp"

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/ranges.hpp"
#include "report/geojson.hpp"
#include "report/reports.hpp"
#include "ros/open_recording.hpp"
#include "scenario/scenario.hpp"
#include "scoring/history.hpp"

namespace hadley::report {
namespace {

using core::Json;

constexpr double kTrackSpacing_m = 0.25;
constexpr std::string_view kInMetres = "the track is in metres from the map's centre, not in longitude and latitude";

struct Fix {
  double time_s;
  Vec3 place_m;
};

// None, with a warning, if the run's map has no place on a planet.
std::optional<InverseProjection> projection_of(const messages::RunInfo& info, const terrain::Terrain& terrain) {
  auto projection = InverseProjection::of(terrain, std::nullopt);
  if (!projection)
    projection = InverseProjection::of(terrain, scenario::from_recording(info).sensors.sky.site_lat_lon_deg);
  if (!projection)
    core::warn(fmt::format("{}: its terrain has none, and world.site_lat_lon_deg was not set", kInMetres));
  return projection;
}

// A line for each vehicle, and a point for each event.
Json export_track(const ros::Recording& recording, const std::filesystem::path& out) {
  const messages::RunInfo& info = recording.info();
  std::vector<std::vector<Fix>> tracks(info.vehicles.size());
  recording.for_each_frame([&](const messages::Frame& frame) {
    std::vector<Fix>& fixes = tracks[frame.vehicle];
    const Vec3& place_m = frame.state.pose.position_m;
    if (!place_m.allFinite() || !scoring::is_plausible(place_m.head<2>())) return;
    // The last fix moves on with the vehicle until it is far enough from the one before.
    if (fixes.size() > 1 && (fixes.back().place_m - fixes[fixes.size() - 2].place_m).norm() < kTrackSpacing_m)
      fixes.pop_back();
    fixes.push_back({frame.time_s, place_m});
  });
  if (tracks.front().empty() && recording.complete())
    throw core::InputError("{} holds no track; name the recording of a drive", recording.path().string());

  const auto terrain = scoring::recorded_terrain(info, kInMetres);
  GeoJson drawing(info.title, terrain ? projection_of(info, *terrain) : std::nullopt);
  std::size_t points = 0;
  for (std::size_t vehicle = 0; vehicle < tracks.size(); ++vehicle) {
    const std::vector<Fix>& fixes = tracks[vehicle];
    if (fixes.empty()) continue;
    drawing.add_line(core::transformed(fixes, &Fix::place_m), {{"name", info.vehicles[vehicle].name}},
                     core::transformed(fixes, &Fix::time_s));
    points += fixes.size();
  }
  for (const ros::Event& event : recording.events()) {
    const std::vector<Fix>& fixes = tracks[event.vehicle];
    if (fixes.empty()) continue;
    const auto fix = std::ranges::lower_bound(fixes.begin(), fixes.end() - 1, event.time_s, {}, &Fix::time_s);
    drawing.add_point(fix->place_m,
                      {{"name", event.name}, {"time_s", event.time_s}, {"text", event.text}, {"source", event.source}});
  }
  core::write_text(out, drawing.text());
  return {{"rows", points}, {"units", drawing.units()}};
}

}  // namespace

Json export_recording(const ExportRequest& request) {
  const std::string format = core::extension_of(request.out);
  const bool as_track = format.ends_with("json");
  if (as_track && request.topic != "/odom" && request.topic != "odom") {
    throw core::InputError("GeoJSON holds the track, not {:.80}; leave out --topic, or name a .csv file",
                           request.topic);
  }
  const ros::Bag bag(request.recording);
  core::will_write({request.out});
  if (as_track) return export_track(ros::open_recording(request.recording), request.out);
  return {{"rows", (format == ".tum" ? ros::export_trajectory : ros::export_topic)(bag, request.topic, request.out)}};
}

}  // namespace hadley::report
