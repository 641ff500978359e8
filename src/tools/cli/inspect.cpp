#include "inspect/inspect.hpp"

#include "cli/scenario_options.hpp"
#include "cli/watch_options.hpp"
#include "inspect/layers.hpp"
#include "terrain_io/export.hpp"
#include "terrain_io/fetch.hpp"

namespace hadley::cli {
namespace {

void add_terrain(CLI::App& program) {
  CLI::App& group = *program.add_subcommand("terrain", "Inspect, export or download terrain")->require_subcommand(1);
  const auto [finest_m, coarsest_m] = terrain::kCellSizes_m;

  static terrain::Settings dem;
  CLI::App& info = *group.add_subcommand("info", "Describe a DEM as it is read, before any detail is added");
  info.add_option("FILE", dem.path, "A DEM, its label, or a grey picture")->required();
  add_number(info, "--cell-m", dem.cell_m, finest_m, coarsest_m, "Cell size, if the file has none");
  add_value(info, "--height-range-m A,B", dem.height_range_m, "Heights of a picture's black and white")
      ->delimiter(',')
      ->check(within(terrain::kPictureHeights_m.low, terrain::kPictureHeights_m.high));
  on_run(info, [] { return inspect::terrain_info(dem); });

  static ScenarioOptions scenario;
  static inspect::ExportRequest request;
  static inspect::Watch watch;
  CLI::App& write = *group.add_subcommand("export", "Write a scenario's ground for other tools, or a layer for a GIS");
  scenario.add_to(write);
  write.add_option("--out", request.out, "A .tif, .png, .stl, .glb or .xml file")->required();
  write.add_option("--layer", request.layer, core::list_choices(inspect::layer_names()))->capture_default_str();
  add_number(write, "--cell-m", request.cell_m, terrain_io::kExportCells_m.low, terrain_io::kExportCells_m.high,
             "Spacing of the nodes; by default at most 1025 a side");
  add_watch(write, watch);
  on_run(write, [&write] {
    if (has_watch(write)) request.watch = watch;
    return inspect::export_terrain(scenario.load(), request);
  });

  static std::string site;
  static terrain_io::FetchOptions download;
  CLI::App& fetch = *group.add_subcommand("fetch", "Download a published lunar DEM and its surround into a cache");
  fetch.add_option("SITE", site, core::list_choices(terrain_io::site_names()))->required();
  fetch.add_option("--cache", download.cache, "The folder to keep it in; ~/.cache/hadley by default");
  fetch.add_option("--mirror", download.mirror, "The address of a folder that holds copies of the files");
  on_run(fetch, [] {
    const terrain_io::FetchedSite fetched = terrain_io::fetch_site(site, download);
    return Json{{"path", fetched.path.string()},
                {"surround", fetched.surround.empty() ? Json() : Json(fetched.surround.string())}};
  });
}

void add_rover(CLI::App& program) {
  static inspect::RoverRequest request;
  static std::filesystem::path out;
  static bool links = false;
  CLI::App& rover = *program.add_subcommand("rover", "Look at a rover model, or export it")->require_subcommand(1);
  CLI::App& write = *rover.add_subcommand("export", "Write its links, joints and shapes as a URDF");
  CLI::App& info = *rover.add_subcommand("info", "Show what was loaded: masses, wheels, joints and motors");
  for (CLI::App* command : {&write, &info}) {
    command
        ->add_option("model", request.model,
                     "A built-in name, a rover file, a URDF, xacro or SDF file, or a Gazebo model's folder")
        ->required();
    add_package_path(*command, request.access);
    add_overrides(*command, request.overrides, "Change the rover, as in --set rover.wheels.radius_m=0.3");
  }
  add_value(write, "--out FILE", out, "The .urdf file; meshes go in a folder beside it")->required();
  on_run(write, [] { return inspect::export_rover(request, out); });
  info.add_flag("--links", links, "Also list every link, with its mass and place");
  add_value(info, "--out FILE.png", out, "Draw it, with its axes, wheels and centre of mass");
  on_run(info, [] { return inspect::rover_info(request, links, out); });
}

void add_plan(CLI::App& program) {
  static ScenarioOptions scenario;
  static inspect::PlanRequest request;
  CLI::App& command = *program.add_subcommand("plan", "Find the cheapest path over the true terrain, by A*");
  scenario.add_to(command);
  for (CLI::Option* place :
       {add_value(command, "--from X,Y", request.from_m, "The start, as x and y in metres from the map's centre"),
        add_value(command, "--to X,Y", request.to_m, "The goal")}) {
    place->delimiter(',')->required()->check(within(-1e7, 1e7).description(""));
  }
  add_number(command, "--cell-m", request.cell_m, 0.05, 1000,
             "The grid's spacing; by default 0.5, or 0.25 for a small rover");
  add_value(command, "--out FILE.svg", request.map, "Draw the path on a shaded map");
  add_value(command, "--obstacles FILE.xml", request.obstacles, "List the rocks, holes and slopes near the path")
      ->check(writes({".xml"}));
  on_run(command, [&command] {
    request.with_points = command.count("--json") > 0;
    return inspect::plan_path(scenario.load(), request);
  });
}

void add_scan(CLI::App& program) {
  static ScenarioOptions scenario;
  static inspect::ScanRequest request;
  CLI::App& command = *program.add_subcommand("scan", "Take a lidar turn and a stereo pair from the rover's start");
  scenario.add_to(command);
  add_value(command, "--out FILE", request.out, "Write the turn here: .csv, .pcd or .pcap");
  add_value(command, "--images DIR", request.images, "Write the pair here, with its true depth and labels");
  on_run(command, [] { return inspect::scan_from_start(scenario.load(), request); });
}

void add_check(CLI::App& program) {
  static ScenarioOptions scenario;
  CLI::App& command = *program.add_subcommand("check", "Find what is wrong with a scenario, without running it");
  scenario.add_to(command);
  on_run(command, [] { return inspect::check_scenario(scenario.load()); });
}

void add_list(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("list", "List the built-in scenarios, rovers, rigs, soils and lidars");
  on_run(command, inspect::list_built_ins);
}

void add_doctor(CLI::App& program) {
  static double duration_s = 2;
  CLI::App& command = *program.add_subcommand("doctor", "Check this computer's devices, permissions and timer");
  add_number(command, "--duration-s", duration_s, 0.1, 86'400, "For how long to time an empty 1 kHz loop");
  on_run(command, [] { return inspect::examine_computer(duration_s); });
}

const Subcommand kInspect(add_terrain, add_rover, add_plan, add_scan, add_check, add_list, add_doctor);

}  // namespace
}  // namespace hadley::cli
