#include "capture/use.hpp"
#include "core/document.hpp"
#include "core/files.hpp"
#include "fuzz/targets.hpp"
#include "input/calibration.hpp"
#include "rig/rig.hpp"
#include "scenario/setup.hpp"
#include "soil/soil.hpp"
#include "sweep/study.hpp"
#include "training/experiment.hpp"

namespace hadley::fuzz {
namespace {

std::string example(const std::string& name) {
  return core::read_text(std::filesystem::path(HADLEY_SOURCE_DIR) / "examples" / (name + ".toml"), 1 << 20);
}

Seeds scenario_seeds() {
  Seeds seeds{R"(world = { site_lat_lon_deg = [-88, 30], time_utc = 2027-10-09T00:00:00Z, step_s = 0.01 }
link.to = "earth"
driver = { waypoints_m = [[-12, 42], [-70, 60]], dwells_s = [[1, 43200]] }
[rover]
model = "rocker-bogie"
battery = { capacity_wh = 3000, idle_power_w = 40 }
wheels.radius_m = 0.3
panels = [{ area_m2 = 1.2, tracking = "azimuth", position_m = [-0.5, 0, 1.6] }])",
              R"(lidar = { enabled = true, record_hz = 5 }
stereo = { enabled = true, width = 64, height = 48 }
record.skip = ["/stereo"]
others = [{ name = "b", rover = { model = "car", start_m = [0, 9] }, driver.script = [[0, 1, 0.1]] }]
[[cameras]]
name = "wide"
fov_deg = 110
roll_pitch_yaw_deg = [0, 25, 180]
distortion = [-0.25, 0.06, 0, 0, 0])"};
  for (const char* name : {"course-5-failed-motor", "lane-change", "inchworm"})
    seeds.push_back(core::Document::open("scenario", name).text());
  return seeds;
}

void parse_scenario(std::string_view bytes) {
  scenario::Scenario read = scenario::load(file_of("scenario.toml", bytes));
  // Other ground takes far longer to make than the file does to read.
  read.terrain = bare_plane();
  scenario::set_up(std::move(read));
}

void parse_rig(std::string_view bytes) { rig::load(file_of("rig.toml", bytes)); }
void parse_soil(std::string_view bytes) { soil::load_soil(file_of("soil.toml", bytes)); }

Seeds capture_seeds() { return {"[stand_in]\nlag_ms = 12\n"}; }

void parse_capture(std::string_view bytes) {
  core::Document document = core::Document::parse(bytes, "capture");
  capture::read_settings(document, {.loopback = true}, {});
}

Seeds calibration_seeds() {
  const std::filesystem::path path = fresh_path("controls.toml");
  input::save_calibration(path, {{{.name = "Wheel", .buttons = {{2, input::action_names().back()}}}}});
  return {core::read_text(path, 1 << 20)};
}

void parse_calibration(std::string_view bytes) { input::load_calibration(file_of("controls.toml", bytes)); }

Seeds study_seeds() {
  return {R"(scenario = "flat"
draws = 2
set.duration_s = 1
[vary]
"terrain.slope_deg" = { from = 0, to = 5, step = 5 }
rover.model = ["lrv"]
[draw]
soil.friction_deg = { uniform = [30, 45] }
"soil.cohesion_pa" = { log_uniform = [100, 1000] }
seed = { choice = [4, 5] })"};
}

void parse_study(std::string_view bytes) {
  const sweep::Study study(file_of("study.toml", bytes));
  study.scenario(study.runs() - 1);
}

Seeds experiment_seeds() {
  return {R"(scenario = "flat"
participants = 4
set = { duration_s = 3, driver.kind = "human", events = [{ quantity = "distance_m", above = 1, text = "Now" }] }
practice = [{ set.seed = 2 }]
draw.seed = { choice = [4, 5] }
conditions = { a.set.rover.levelling = false, b = { instructions = "Go", set.rover.levelling = true } }
questions = [{ name = "ease", text = "Easy?", scale = [1, 10], ends = ["no", "yes"] }])"};
}

void parse_experiment(std::string_view bytes) {
  const training::Experiment experiment(file_of("experiment.toml", bytes), false);
  for (const training::PlannedTrial& trial : experiment.trials_of(1)) experiment.effective_assignments(trial);
}

Seeds rig_seeds() {
  Seeds seeds = built_ins("rig");
  for (const char* name : {"rigs/smc3-seat", "rigs/template-seat", "rigs/thanos-hexapod"})
    seeds.push_back(example(name));
  return seeds;
}

}  // namespace

std::vector<Target> settings_targets() {
  return {{"scenario", scenario_seeds, parse_scenario},           {"rig", rig_seeds, parse_rig},
          {"soil", [] { return built_ins("soil"); }, parse_soil}, {"capture_settings", capture_seeds, parse_capture},
          {"calibration", calibration_seeds, parse_calibration},  {"study", study_seeds, parse_study},
          {"experiment", experiment_seeds, parse_experiment}};
}

}  // namespace hadley::fuzz
