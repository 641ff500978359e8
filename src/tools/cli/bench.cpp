#include "bench/bench.hpp"

#include "cli/subcommand.hpp"
#include "core/error.hpp"

namespace hadley::cli {
namespace {

void add_bench(CLI::App& program) {
  static bench::BenchRequest request;
  static bench::TraverseRequest traverses;
  CLI::App& command = *program.add_subcommand("bench", "Time the tick and the work round it, beside their baselines");
  command.add_option("scenarios", request.scenarios, "Built-in names or files")->capture_default_str();
  add_number(command, "--rounds", request.rounds, 1, 1000, "Runs of each, of which the median is shown");
  add_number(command, "--chrono-step-us", request.chrono_step_us, 0.001, 1e9,
             "Project Chrono's step on this machine, to compare with")
      ->default_str("");
  command.add_flag("--sweep")->description("Only the speed-up of a sweep from a second job");
  command.add_flag("--ros")->description("Only the tick beside the ROS node, and the delay of its commands");
  command.add_flag("--mission")->description("Only the planning of missions, and parked days");
  command.add_flag("--light")->description(
      "Only light at a place and over a map: of one scenario, or of a generated pole");
  add_number(command, "--traverses", traverses.count, 1, 100'000,
             "Instead, send the autopilot of one scenario (lidar) on so many seeded traverses")
      ->default_str("");
  add_number(command, "--first-seed", traverses.first_seed, 0, 1e15, "Of the traverses")->needs("--traverses");
  add_number(command, "--distance-m", traverses.distance_m, 2, 100'000, "From start to goal")->needs("--traverses");
  command.add_option("--low-sun-deg", traverses.low_sun_deg, "Put the Sun this high for half of the traverses")
      ->check(within(-90, 90))
      ->needs("--traverses");
  add_value(command, "--dem FILE", request.dems,
            "Time the tick on this too; or put every second traverse on one of these")
      ->allow_extra_args(false);
  add_overrides(command, traverses.overrides, "Override a key of the traverses")->needs("--traverses");
  on_run(command, [&command] {
    if (command.count("--sweep") > 0) return Json{{"sweep", bench::time_sweep(request.rounds)}};
    if (command.count("--ros") > 0) return bench::time_ros(request.rounds);
    if (command.count("--mission") > 0) return bench::time_missions();
    const std::size_t named = command.count("scenarios");
    if (command.count("--light") > 0) {
      if (named > 1 || !request.dems.empty())
        throw core::InputError("--light takes one scenario, which names its own DEM");
      return bench::time_light(named == 0 ? std::nullopt : std::optional(scenario::load(request.scenarios.front())));
    }
    request.everything = named == 0;
    if (traverses.count == 0) return run_benchmarks(request);
    if (named > 1) throw core::InputError("--traverses takes one scenario, not {}", named);
    if (named == 1) traverses.scenario = request.scenarios.front();
    traverses.dems = request.dems;
    return run_traverses(traverses);
  });
}

const Subcommand kBench(add_bench);

}  // namespace
}  // namespace hadley::cli
