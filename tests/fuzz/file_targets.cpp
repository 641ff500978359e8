#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>

#include "autonomy/waypoints.hpp"
#include "core/bytes.hpp"
#include "core/csv.hpp"
#include "core/error.hpp"
#include "fuzz/targets.hpp"
#include "input/sound.hpp"
#include "ros/export.hpp"
#include "scoring/observations.hpp"
#include "sensors/frame_files.hpp"
#include "sensors/pcap_reader.hpp"
#include "soil/trials.hpp"
#include "support/bags.hpp"
#include "support/zips.hpp"
#include "terrain/features.hpp"
#include "terrain_io/drawings.hpp"
#include "terrain_io/load.hpp"
#include "traces/read.hpp"

namespace hadley::fuzz {
namespace {

using namespace std::string_literals;

Seeds csv_seeds() {
  return {"key,a,b\n1,20%,NA\n2,\"1,234.5\",\"say \"\"hi\"\"\nagain\"\n",
          "# note\nTitle\n\nKey;a\r\n1,5;-\r\n2;3e2\r\n", "key  a\n1  2\n", "| key | a |\n| 1 | 2 |\n",
          "\xef\xbb\xbfkey\ta\n1\t2\n"s};
}

void parse_csv(std::string_view bytes) {
  const core::Csv table(file_of("table.csv", bytes), {"key"}, {});
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < table.names().size(); ++column) {
      try {
        require(std::isfinite(table.optional_number(row, column).value_or(0)), "a cell's number is finite");
      } catch (const core::InputError&) {
        table.text(row, column);
      }
    }
  }
}

Seeds trace_seeds() {
  return {"time_s,ax,ay,az,wx,wy,wz\n0,0,0,9.8,0,0,0\n0.1,1,0,9.8,0,0.1,0\n0.2,1,0.5,9.8,0,0,0\n",
          "\xEF\xBB\xBFRide\r\n\r\n\"Time (ms)\";ax (g);ay (g);az (g)\r\n0;0,1;0;1\r\n100;0,2;0;1\r\n# end\r\n",
          "time,AccX,AccY,AccZ\n,g,g,g\n23:59:59.9,0,1,0\n23:59:59.95,,1,0\n00:00:00.0,0.1,1,0\n",
          "__time,/i/header/stamp/sec,/i/header/stamp/nanosec,/i/acc/x,/i/acc/y,/i/acc/"
          "z\n1,5,0,0,0,9\n2,,,,,\n3,5,9e7,0,1,9\n"};
}

void use_trace(const std::filesystem::path& path) {
  const cueing::Trace trace = traces::read_trace({path});
  require(trace.ride(trace.ticks() / 2).specific_force_B_m_s2.allFinite(), "a ride is finite");
}

void parse_trace(std::string_view bytes) { use_trace(file_of("trace.csv", bytes)); }

// The files of an app's export, with a zero byte after each.
Seeds export_seeds() {
  const auto table = [](const char* z) {
    return fmt::format("time,seconds_elapsed,z,y,x\n1,0,{0},0,0\n2,0.1,{0},0,1\n", z) + '\0';
  };
  return {table("0") + table("-9.8") + table("0.1") + "platform,appVersion,standardisation\nios,1,false\n"};
}

std::filesystem::path zipped_export(std::string_view bytes) {
  std::map<std::string, std::string> files;
  for (const char* name : {"Accelerometer.csv", "Gravity.csv", "Gyroscope.csv", "Metadata.csv"})
    files[name] = take_until(bytes, '\0');
  return test::write_zip(fresh_path("export.zip"), files);
}

void parse_export(std::string_view bytes) { use_trace(zipped_export(bytes)); }

Seeds zip_seeds() { return {core::read_bytes(zipped_export(export_seeds().front()), 1 << 20)}; }

Seeds bag_seeds() {
  Seeds seeds;
  for (const char* packing : test::kBagPackings) {
    test::OtherBag bag(packing);
    bag.add("/tf_static", 0, ros::msg::TfMessage{{{{{}, "base_link"}, "imu"}}});
    for (const std::uint64_t time_ns : {0, 10'000'000, 20'000'000}) {
      bag.add("/imu", time_ns,
              ros::msg::Imu{.header = {ros::msg::time_of(time_ns), "imu"}, .linear_acceleration = {0, 1, 9.8}});
    }
    seeds.push_back(bag.bytes());
  }
  return seeds;
}

void parse_bag(std::string_view bytes) {
  const std::filesystem::path path = file_of("bag.mcap", bytes);
  use_trace(path);
  ros::export_topic(ros::Bag(path), "/tf_static", fresh_path("table.csv"));
}

Seeds trial_seeds() {
  return {"slip,sinkage_m,drawbar_pull_n,side_force_n,torque_n_m,load_n,slip_angle_deg\n0.2,0.01,50,5,30,280,10\n"};
}

void parse_trials(std::string_view bytes) {
  for (const soil::Trial& trial : soil::read_trials(file_of("trials.csv", bytes), {}, 280)) {
    require(std::abs(trial.slip) <= 1 && trial.load_n > 0, "a trial is in range");
  }
}

Seeds observation_seeds() {
  return {"participant,vision,force\n1,37.2,39.2\n2,35,31\n3,41,33.5\nMean,37.7,34.6\n",
          "participant,condition,time_s\n1,keys,9.8\n1,voice,6\n2,keys,8\n2,voice,7\n3,keys,9\n3,voice,5\n"};
}

void parse_observations(std::string_view bytes) { scoring::Observations::read(file_of("people.csv", bytes)).to_json(); }

Seeds waypoint_seeds() {
  return {
      "x_m\ty_m\n1\t2\n30\t-4.5\n", "lat,lon,dwell_s\n26.1301,3.6302,5\n",
      R"(<gpx><rte><rtept lat="26.13" lon="3.63"><extensions><dwell_s>5</dwell_s></extensions></rtept></rte></gpx>)",
      "<kml><Placemark><LineString><coordinates>3.63,26.13,0 3.631,26.131</coordinates></LineString></Placemark></kml>",
      R"({"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[3.63, 26.13], [3.631, 26.131]]}})"};
}

void use_route(const std::filesystem::path& path) {
  static const terrain::Terrain ground(bare_plane(), 1);
  for (const autonomy::Waypoint& waypoint : autonomy::read_waypoints(path, ground, Vec2(26.13, 3.63))) {
    require(ground.bounds().contains(waypoint.place_m), "a waypoint is on the map");
  }
}

void parse_waypoints(std::string_view bytes) { use_route(file_of("way.csv", bytes)); }

std::string drawn(const char* name, const char* part) {
  const terrain_io::TestLayer layer{
      .positions = {{3.63, 26.13}, {3.631, 26.131}}, .system = "IAU_2015:30100", .last_dwell_s = 5};
  return core::read_bytes(terrain_io::write_drawing(fresh_path(name), {layer}).replace_extension(part), 1 << 20);
}

void parse_geopackage(std::string_view bytes) { use_route(file_of("way.gpkg", bytes)); }

constexpr std::array kShapefileParts{".shp", ".shx", ".dbf", ".prj"};

// The number of a part, then that part.
Seeds shapefile_seeds() {
  Seeds seeds;
  for (const char* part : kShapefileParts) seeds.push_back(static_cast<char>(seeds.size()) + drawn("seed.shp", part));
  return seeds;
}

void parse_shapefile(std::string_view bytes) {
  static const Seeds whole = shapefile_seeds();
  const std::size_t changed = take_choice(bytes, kShapefileParts.size());
  std::filesystem::path path;
  for (std::size_t i = 0; i < kShapefileParts.size(); ++i) {
    path = file_of(("way"s + kShapefileParts[i]).c_str(), i == changed ? bytes : std::string_view(whole[i]).substr(1));
  }
  use_route(path.replace_extension(".shp"));
}

// Integers, floats, and an extensible file of mu-law with a chunk to skip and a burst long enough to count as speech.
Seeds wav_seeds() {
  const std::string samples = "data\x40\0\0\0"s + std::string(32, '\x11') + std::string(32, '\x3e');
  std::string burst(200, '\xff');
  for (int i = 0; i < 400; ++i) burst += i % 4 < 2 ? '\x20' : '\xa0';
  return {"RIFF\x64\0\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\x3e\0\0\0\x7d\0\0\2\0\x10\0"s + samples,
          "RIFF\x64\0\0\0WAVEfmt \x10\0\0\0\3\0\2\0\x44\xac\0\0\x20\x62\5\0\x08\0\x20\0"s + samples,
          "RIFF\x08\0\0\0WAVEfmt \x10\0\0\0\7\0\1\0\xa0\x0f\0\0\xa0\x0f\0\0\1\0\x08\0data\0\0\0\0"s + burst};
}

void parse_wav(std::string_view bytes) {
  const input::Sound sound = input::read_wav(file_of("sound.wav", bytes));
  require(std::ranges::all_of(sound.samples, [](float sample) { return std::isfinite(sample); }), "samples are finite");
  input::utterance_in(sound);
}

// One packet of a VLP-32C, with nothing before its UDP header.
Seeds pcap_seeds() {
  std::string bytes =
      "\xd4\xc3\xb2\xa1"s + std::string(28, '\0') + "\xbe\4\0\0\xbe\4\0\0"s + "\x09\x40\x09\x40\4\xbe\0\0"s;
  for (char block = 0; block < 12; ++block) bytes += "\xff\xee"s + block + std::string(97, '\x10');
  return {bytes + "\0\0\0\0\x37\x28"s, bytes + "\0\0\0\0\x39\x28"s};
}

void parse_pcap(std::string_view bytes) {
  static const sensors::LidarModel model{.packets = sensors::PacketKind::kVlp32c,
                                         .beams = std::vector<sensors::LidarModel::Beam>(32)};
  for (const sensors::velodyne::Point& point : sensors::velodyne::read_pcap(file_of("scan.pcap", bytes), model)) {
    require(point.in_lidar_m.allFinite(), "a point is finite");
  }
}

Seeds feature_seeds() {
  return {R"(<terrain format="1"><relief><hill x_m="3" y_m="2" diameter_m="40" height_m="6"/>
<valley width_m="10" depth_m="2"><point x_m="-4" y_m="-4"/><point x_m="-4" y_m="9"/></valley></relief>
<craters><crater x_m="0" y_m="-3" diameter_m="10"/></craters>
<rocks><rock x_m="3" y_m="2" diameter_m="0.8" height_m="0.25" shape="blocky" variant="2" yaw_deg="90"/></rocks>
<soils><patch soil="lunar"><point x_m="0" y_m="0"/><point x_m="2" y_m="0"/><point x_m="0" y_m="2"/></patch></soils></terrain>)"};
}

void parse_features(std::string_view bytes) {
  const terrain::Terrain ground = terrain_io::load_terrain(
      {.source = terrain::Source::kPlane, .detail = false, .rock_scale = 0, .features = file_of("site.xml", bytes)}, 1);
  const terrain::Grid grid{{-8, -8}, 2, 9, 9};
  require(std::ranges::all_of(ground.heights(grid).heights_m, [](double z_m) { return std::isfinite(z_m); }),
          "heights are finite");
  ground.soils(grid);
  ground.rocks(core::box_around({0, 0}, 8));
}

Seeds grid_seeds() {
  return {"ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 2\nNODATA_value -9999\n1 2 3\n4 -9999 6\n7 8,5 null\n"};
}

void parse_grid(std::string_view bytes) {
  terrain_io::inspect_dem({.source = terrain::Source::kDem, .path = file_of("dem.asc", bytes)});
}

}  // namespace

std::vector<Target> file_targets() {
  return {{"csv", csv_seeds, parse_csv},
          {"trace", trace_seeds, parse_trace},
          {"export", export_seeds, parse_export},
          {"zip", zip_seeds, parse_trace},
          {"bag", bag_seeds, parse_bag},
          {"trials", trial_seeds, parse_trials},
          {"observations", observation_seeds, parse_observations},
          {"waypoints", waypoint_seeds, parse_waypoints},
          {"geopackage", [] { return Seeds{drawn("seed.gpkg", ".gpkg")}; }, parse_geopackage},
          {"shapefile", shapefile_seeds, parse_shapefile},
          {"wav", wav_seeds, parse_wav},
          {"pcap", pcap_seeds, parse_pcap},
          {"features", feature_seeds, parse_features},
          {"grid", grid_seeds, parse_grid}};
}

}  // namespace hadley::fuzz
