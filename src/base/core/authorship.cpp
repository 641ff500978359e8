#include "core/authorship.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <string>
#include <string_view>

#include <sys/xattr.h>

#include "core/hash.hpp"

namespace hadley::core {
namespace {

using namespace std::string_view_literals;

constexpr const char* kMarkName = "user.hadley.digest";

// Of a whole file; * stands for any bytes.
struct Form {
  std::string_view pattern;
  std::array<std::string_view, 3> never{};  // what a person would write, and Hadley does not
};

constexpr auto kForms = std::to_array<Form>({
    {"<!doctype html>\n*content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n<style>\n*"
     "<body><main>\n<header><h1>*</main></body></html>\n"},
    {"<svg xmlns=*role=\"img\" aria-label=\"Map of the track\" font-size=\"12\" fill=\"none\"*"},
    {"<svg xmlns=*role=\"img\" aria-label=*font-family=\"system-ui,sans-serif\" font-size=\"12\" fill=*</svg>\n"},
    {"{\n  \"outcome\": *\n  \"sim_s\": *\n  \"state_hash\": *}\n"},
    {"{\n  \"captured\": *\n  \"snare_peak_force_n\": *}\n"},
    {"{\n  \"runs\": *\n  \"failed\": *\"offset_m\": *\"peak_tilt_deg\": *}\n"},
    {"{\"format\": 1, \"width\": *\"focal_px\": *\"baseline_m\": *}\n"},
    {"{\"info\":{\"description\":\"Lunar ground, simulated by Hadley\"*]}\n"},
    {"{\n \"hadley_dataset\": *}\n"},
    {"{\"hadley_frame\":*]}\n"},
    {"{\"type\":\"FeatureCollection\",\"name\":*,\"units\":*,\"description\":*\"features\":[*]}\n"},
    {"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<obstacles format=\"1\">\n*</obstacles>\n", {"<!--"}},
    {"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<terrain format=\"1\">\n  <base *  <relief>\n*  </relief>\n"
     "  <craters by_law=*  </rocks>\n  <soils>\n*  </soils>\n</terrain>\n",
     {"<!--"}},
    {"<?xml version=\"1.0\"?>\n<robot name=\"*\">\n  <link name=\"*\">\n    <inertial>\n      <origin xyz=\"*\" rpy=\"*"
     "\" />\n      <mass value=\"*\" />\n      <inertia ixx=*  </joint>\n</robot>\n",
     {"<!--", "\"/>", "\n\n"}},
    {"*\ndescription = \"Fitted to single-wheel tests*\nformat = 1\n*", {"#"}},
    {"format = 1\n\n[motion]\nalgorithm = *\nthresholds_deg_s = [ *[motion.predictive]*[motion.washout]*", {"#"}},
    {"solid mesh\nfacet normal *\nouter loop\nvertex *endsolid mesh\n"},
    {"Hadley terrain: *"},
    {"Hadley rover: *"},
    {"glTF*\"generator\":\"Hadley\"*"},
    {"II*Metres from the terrain's centre|*"},
    {"II*\0Hadley\0*"sv},
    {"\x89PNG*tEXtDescription\0cell_m = *, height_range_m = [*"sv},
    {"\x89PNG*tEXtSoftware\0Hadley*"sv},
    {"# .PCD v0.7 - Point Cloud Data file format\nVERSION 0.7\nFIELDS x y z intensity beam label\n*"},
    // From and to the loopback address, with one hop to live.
    {"\xd4\xc3\xb2\xa1*\x45\0\x04\xd2\0\0\x40\0\x01\x11\x77\x19\x7f\0\0\x01\x7f\0\0\x01\x09\x40\x09\x40*"sv},
    {"x,y,z,beam\n*"},
    {"# Written by hadley mission.\n*"},
    {"# Written by Hadley, for ros2 bag.\n*"},
    {"what,name,start_utc,start_h,duration_h,x_m,y_m,*,battery_share\n*"},
    {"soil,course,slope_deg,slip,drift_deg,*,energy_j_m\n*"},
    {"draw,rock_seed,friction_deg,*,failure\n*"},
    {"run,*outcome,sim_s,wall_s,distance_m,final.x_m,*"},
    {"design,feasible,pareto,*,reason\n*"},
    {"participant,condition,order,outcome,verdict*,recording\n*"},
    {"utc,time_h,sun_azimuth_deg,*,earth_in_view\n*"},
    {"time_s,*,stroke_m,heading_rad,heading_rate_rad_s,weak_side\n*"},
    {"time_s,x_m,y_m,z_m,roll_rad,pitch_rad,yaw_rad,*\n0.000000000,*"},
});

// How the table of a topic goes on after its first column. Left out are those that a person's own table might share,
// such as that of /imu, which is a trace.
constexpr auto kTopicHeadings = std::to_array<std::string_view>({
    ",angle_min,angle_max,",
    ",child_frame_id,pose.",
    ",clock.sec,",
    ",failed_motors.0",
    ",from_us.0,",
    ",goal_m.0,",
    ",height,width,",
    ",length_m,energy_wh,battery_wh,",
    ",linear.x,linear.y,linear.z,angular.x,",
    ",locked_wheels.0",
    ",mode,device,",
    ",mode,outcome,",
    ",name,source,vehicle,text\n",
    ",name.0,",
    ",offset_m.0,",
    ",origin_m.0,",
    ",pose,yaw_rad.0,",
    ",power,cruise_m_s,",
    ",sensors.0",
    ",sun_set,",
    ",tick,name,source,",
    ",tick,phase,",
    ",tick,state_hash,",
    ",transforms.0.",
    ",wheel_angle_rad,torque_n_m\n",
    ",wrench.force.x,",
    ",x_m.0,",
});

// The whole of a small file, or both ends of a large one.
std::string sample_of(const std::filesystem::path& path) {
  constexpr std::streamsize kEndBytes = 1 << 18;
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  const std::streamsize size = std::max<std::streamsize>(file.tellg(), 0);
  const std::streamsize head = std::min(size, kEndBytes), tail = std::min(size - head, kEndBytes);
  std::string sample(head + tail, '\0');
  file.seekg(0).read(sample.data(), head);
  file.seekg(size - tail).read(sample.data() + head, tail);
  return sample;
}

std::string mark_of(const std::filesystem::path& file, std::string_view sample) {
  std::error_code ignored;
  return to_hex(Hash().add(std::filesystem::file_size(file, ignored)).add(sample).digest());
}

bool has_form(std::string_view text, const Form& form) {
  const auto holds = [&](std::string_view part) { return !part.empty() && text.find(part) != std::string_view::npos; };
  if (std::ranges::any_of(form.never, holds)) return false;
  std::string_view pattern = form.pattern;
  if (!text.starts_with(pattern.substr(0, pattern.find('*')))) return false;
  for (std::size_t star = 0; (star = pattern.find('*')) != std::string_view::npos; pattern.remove_prefix(star + 1)) {
    const std::size_t found = text.find(pattern.substr(0, star));
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + star);
  }
  return text.ends_with(pattern);
}

bool is_topic_table(std::string_view text) {
  constexpr std::string_view kFirstColumn = "time_s";
  if (!text.starts_with(kFirstColumn)) return false;
  text.remove_prefix(kFirstColumn.size());
  return std::ranges::any_of(kTopicHeadings, [&](std::string_view start) { return text.starts_with(start); });
}

// These formats have no room for a name, so they are known by the file that describes a scan or a data set.
bool is_described_picture(const std::filesystem::path& file, std::string_view sample) {
  const auto described_by = [&](const char* name) {
    const std::filesystem::path description = file.parent_path() / name;
    std::error_code ignored;
    return file.extension() != ".json" && std::filesystem::is_regular_file(description, ignored) &&
           authorship_of(description) == Authorship::kOutput;
  };
  if (has_form(sample, {"Pf\n*\n-1.0\n*"})) return described_by("camera.json") || described_by("../dataset.json");
  return has_form(sample, {"\x89PNG*\x01sRGB*"}) && described_by("camera.json");
}

}  // namespace

Authorship authorship_of(const std::filesystem::path& file) {
  const std::string sample = sample_of(file);
  if (sample.starts_with("\x89MCAP")) return Authorship::kRecording;
  const std::string mark = mark_of(file, sample);
  if (std::string found(mark.size(), '\0'); getxattr(file.c_str(), kMarkName, found.data(), found.size()) > 0) {
    return found == mark ? Authorship::kOutput : Authorship::kEdited;
  }
  const bool known = std::ranges::any_of(kForms, [&](const Form& form) { return has_form(sample, form); }) ||
                     is_topic_table(sample) || is_described_picture(file, sample);
  return known ? Authorship::kOutput : Authorship::kForeign;
}

void mark_as_output(const std::filesystem::path& file) {
  const std::string mark = mark_of(file, sample_of(file));
  setxattr(file.c_str(), kMarkName, mark.data(), mark.size(), 0);
}

}  // namespace hadley::core
