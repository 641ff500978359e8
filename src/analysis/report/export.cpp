#include "ros/export.hpp"

#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "report/reports.hpp"
#include "ros/open_recording.hpp"
#include "scenario/scenario.hpp"
#include "scoring/history.hpp"

namespace hadley::report {
namespace {

using core::Json;

constexpr double kTrackSpacing_m = 0.25;
constexpr std::string_view kInMetres = "the track is in metres from the map's centre, not in longitude and latitude";

// From places on the map to latitude and east longitude.
class InverseProjection {
 public:
  // None, with a warning, if the run's map has no place on a planet.
  static std::optional<InverseProjection> of(const messages::RunInfo& info) {
    InverseProjection projection;
    projection.terrain_ = scoring::recorded_terrain(info, kInMetres);
    if (!projection.terrain_) return std::nullopt;
    const terrain::Placement placement = projection.terrain_->placement();
    const auto centre_deg = placement.centre_lat_lon_deg ? placement.centre_lat_lon_deg
                                                         : scenario::from_recording(info).sensors.sky.site_lat_lon_deg;
    if (!centre_deg) {
      core::warn(fmt::format("{}: its terrain has none, and world.site_lat_lon_deg was not set", kInMetres));
      return std::nullopt;
    }
    projection.up_east_north_ = core::rotation_of({0, -core::radians(centre_deg->x()), core::radians(centre_deg->y())});
    projection.radius_m_ = placement.radius_m;
    if (!placement.centre_lat_lon_deg) projection.terrain_.reset();
    return projection;
  }

  bool is_moon() const { return std::abs(radius_m_ / core::kMoonRadius_m - 1) < 1e-3; }

  // Newton's method inverts the DEM's projection, on the plane that touches the centre: that has no trouble at a pole.
  Vec2 lat_lon_deg(const Vec2& place_m) const {
    if (!terrain_) return tangent_to_lat_lon_deg(place_m);
    Vec2 guess_m = Vec2::Zero();
    for (int step = 0; step < 20; ++step) {
      const Vec2 here_m = on_map(guess_m);
      if ((here_m - place_m).norm() < 1e-4) return tangent_to_lat_lon_deg(guess_m);
      Eigen::Matrix2d slope;
      slope << on_map(guess_m + Vec2::UnitX()) - here_m, on_map(guess_m + Vec2::UnitY()) - here_m;
      guess_m += slope.inverse() * (place_m - here_m);
    }
    throw core::RunError("[{}, {}] has no latitude and longitude in the DEM's projection", place_m.x(), place_m.y());
  }

 private:
  Vec2 tangent_to_lat_lon_deg(const Vec2& east_north_m) const {
    const Vec2 share = east_north_m / radius_m_;
    const Vec3 up = up_east_north_ * Vec3(std::sqrt(std::max(1 - share.squaredNorm(), 0.0)), share.x(), share.y());
    return {core::degrees(std::atan2(up.z(), up.head<2>().norm())), core::degrees(std::atan2(up.y(), up.x()))};
  }
  Vec2 on_map(const Vec2& east_north_m) const {
    return terrain_->place_at(tangent_to_lat_lon_deg(east_north_m)).value_or(Vec2(NAN, NAN));
  }

  std::unique_ptr<terrain::Terrain> terrain_;  // null if only the site is known
  Eigen::Matrix3d up_east_north_;
  double radius_m_ = 0;
};

struct Fix {
  double time_s;
  Vec3 place_m;
};

double rounded_to(double value, double parts) { return std::round(value * parts) / parts; }

Json position_of(const Vec3& place_m, const std::optional<InverseProjection>& projection) {
  const Vec2 first = projection ? Vec2(projection->lat_lon_deg(place_m.head<2>()).reverse()) : place_m.head<2>();
  const double parts = projection ? 1e8 : 1e3;
  return {rounded_to(first.x(), parts), rounded_to(first.y(), parts), rounded_to(place_m.z(), 1e3)};
}

Json feature(const char* type, Json coordinates, Json properties) {
  return {{"type", "Feature"},
          {"properties", std::move(properties)},
          {"geometry", {{"type", type}, {"coordinates", std::move(coordinates)}}}};
}

Json line_of(const std::string& vehicle, const std::vector<Fix>& fixes,
             const std::optional<InverseProjection>& projection) {
  Json parts = Json::array(), times_s = Json::array();
  for (const Fix& fix : fixes) {
    const Json position = position_of(fix.place_m, projection);
    // A line is cut where it crosses 180 degrees.
    if (parts.empty() ||
        (projection && std::abs(position[0].get<double>() - parts.back().back()[0].get<double>()) > 180)) {
      parts.push_back(Json::array());
      times_s.push_back(Json::array());
    }
    parts.back().push_back(position);
    times_s.back().push_back(fix.time_s);
  }
  for (Json* lists : {&parts, &times_s}) {
    for (Json& list : *lists) {
      if (list.size() == 1) list.push_back(Json(list.front()));
    }
  }
  if (parts.size() > 1) return feature("MultiLineString", parts, {{"name", vehicle}, {"times_s", times_s}});
  return feature("LineString", parts.front(), {{"name", vehicle}, {"times_s", times_s.front()}});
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

  const std::optional<InverseProjection> projection = InverseProjection::of(info);
  Json root{{"type", "FeatureCollection"}, {"name", info.title}, {"units", projection ? "deg" : "m"}};
  root["description"] =
      projection ? "East longitude, latitude, and metres above the terrain's datum; not on the Earth"
                 : "Metres along the map's x and y from its centre, and height; this map has no longitude and latitude";
  if (projection && projection->is_moon())
    root["crs"] = {{"type", "name"}, {"properties", {{"name", "IAU_2015:30100"}}}};
  if (projection && !projection->is_moon())
    root["description"] = "East longitude, latitude and height in metres, on the DEM's own planet";
  Json& features = root["features"] = Json::array();
  std::size_t points = 0;
  for (std::size_t vehicle = 0; vehicle < tracks.size(); ++vehicle) {
    if (!tracks[vehicle].empty()) features.push_back(line_of(info.vehicles[vehicle].name, tracks[vehicle], projection));
    points += tracks[vehicle].size();
  }
  for (const ros::Event& event : recording.events()) {
    const std::vector<Fix>& fixes = tracks[event.vehicle];
    if (fixes.empty()) continue;
    const auto fix = std::ranges::lower_bound(fixes.begin(), fixes.end() - 1, event.time_s, {}, &Fix::time_s);
    features.push_back(
        feature("Point", position_of(fix->place_m, projection),
                {{"name", event.name}, {"time_s", event.time_s}, {"text", event.text}, {"source", event.source}}));
  }
  core::write_text(out, core::json_text(root) + "\n");
  return {{"rows", points}, {"units", root["units"]}};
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
