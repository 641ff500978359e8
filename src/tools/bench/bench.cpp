#include "bench/bench.hpp"

#include <algorithm>
#include <ctime>
#include <numeric>

#include <sys/resource.h>

#include "autonomy/grid_path.hpp"
#include "autonomy/way.hpp"
#include "bench/timing.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "core/scratch.hpp"
#include "cueing/plan.hpp"
#include "cueing/trial.hpp"
#include "dds/node.hpp"
#include "drive/simulation.hpp"
#include "publish/drive_publisher.hpp"
#include "realtime/clock.hpp"
#include "ros/player.hpp"
#include "ros/recording.hpp"
#include "scenario/setup.hpp"
#include "session/session.hpp"
#include "sweep/sweep.hpp"

namespace hadley::bench {
namespace {

Json median_by(std::vector<Json> rows, const char* key) {
  std::ranges::sort(rows, {}, [&](const Json& row) { return row.at(key).get<double>(); });
  return rows[rows.size() / 2];
}

// MuJoCo alone, stepping the same bodies in free fall.
double bare_step_us(const drive::Plan& plan) {
  constexpr int kSteps = 50'000;
  multibody::WorldPlan bodies = drive::world_plan(plan);
  bodies.obstacle_slots = 0;
  multibody::World world(bodies);
  // MuJoCo skips some arithmetic for a joint that is exactly at zero.
  for (int link = 1; link < std::ssize(bodies.mechanisms.front()); ++link) world.push_joint(world.body(0, link), 1e-3);
  const auto start = realtime::Clock::now();
  for (int step = 0; step < kSteps; ++step) world.bare_step();
  return realtime::seconds_in(realtime::Clock::now() - start) / kSteps * 1e6;
}

// The CPU time is that of the whole process: set-up, tiles, routes and recording too.
Json time_tick(const std::string& name, const std::string& dem) {
  std::optional<core::Scratch> scratch(std::in_place);
  // The recorder keeps the file open, so it can go as soon as it has been made.
  const session::Options options{.recording = scratch->folder() / "run.mcap", .on_start = [&] { scratch.reset(); }};
  std::optional<scenario::Setup> setup;
  engine::Summary summary;
  double cpu_ms = processor_ms([&] { setup = scenario::set_up(scenario::load(name, {}, dem)); });
  // On both sides of the run, since a machine's speed wanders.
  const double step_before_us = bare_step_us(setup->plan);
  cpu_ms += processor_ms([&] { summary = session::run(*setup, options); });
  if (summary.outcome == messages::Outcome::kFault) throw core::RunError("{} broke down: {}", name, summary.reason);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const double step_us = (step_before_us + bare_step_us(setup->plan)) / 2;
  return {{"scenario", dem.empty() ? name : setup->scenario.title},
          {"mean_us", summary.tick.mean_us},
          {"p50_us", summary.tick.p50_us},
          {"p99_us", summary.tick.p99_us},
          {"p999_us", summary.tick.p999_us},
          {"mujoco_step_us", step_us},
          {"cpu_ms_per_sim_s", cpu_ms / summary.sim_s},
          {"times_real_time", summary.sim_s / summary.wall_s},
          {"peak_memory_mb", static_cast<double>(usage.ru_maxrss) / 1024},
          {"mean_to_mujoco", summary.tick.mean_us / step_us}};
}

void add_tick_rows(Json& figures, const std::string& name, const std::string& dem, const BenchRequest& request) {
  constexpr double kPaperTick_us = 630;
  std::vector<Json> rounds(request.rounds);
  std::ranges::generate(rounds, [&] { return time_tick(name, dem); });
  Json tick = median_by(rounds, "mean_to_mujoco");
  const double mean_us = tick["mean_us"], p999_us = tick["p999_us"], chrono_us = request.chrono_step_us;
  Json ratios{{"scenario", tick["scenario"]},
              {"mean_to_mujoco", tick["mean_to_mujoco"]},
              {"mean_to_paper", mean_us / kPaperTick_us}};
  if (chrono_us > 0) ratios.update({{"mean_to_chrono", mean_us / chrono_us}, {"p999_to_chrono", p999_us / chrono_us}});
  tick.erase("mean_to_mujoco");
  figures["ticks"].push_back(tick);
  figures["ratios"].push_back(ratios);
}

// The time of one job off the tick, and of the plain way to do it or the time that it may take.
Json part_row(const char* part, double ms, const char* baseline, double baseline_ms) {
  return {
      {"part", part}, {"ms", ms}, {"baseline", baseline}, {"baseline_ms", baseline_ms}, {"ratio", ms / baseline_ms}};
}

Json time_search(const drive::Plan& plan) {
  const autonomy::Chart chart(*plan.terrain, plan.mobility(0));
  std::vector<Json> searches;
  for (const double bearing_deg : {0, 45, 110}) {
    const Vec2 end_m = 250 * core::direction_of(core::radians(bearing_deg));
    const autonomy::Mobility& limits = chart.mobility();
    autonomy::CostMap map = chart.cost_map(autonomy::box_of(-end_m, end_m, 100), limits.cell_m(), limits);
    const autonomy::GridPath path = autonomy::find_path_on(map, limits, -end_m, end_m);
    if (path.points_m.empty()) continue;
    const int source = map.node_at(path.points_m[path.points_m.size() / 2]);
    searches.push_back(part_row("A* across 500 m", 1e3 * path.search_s, "Dijkstra over the same map",
                                processor_ms([&] { autonomy::GridSearch(map, source).all_costs(); })));
  }
  if (searches.empty()) throw core::RunError("the benchmark found no route");
  return median_by(searches, "ms");
}

Json time_cueing(const scenario::Setup& setup, const ros::Recording& recording) {
  std::vector<double> times_s;
  std::vector<cueing::Sensation> samples;
  recording.for_each_frame([&](const messages::Frame& frame) {
    times_s.push_back(frame.time_s);
    samples.emplace_back() << frame.state.ride.specific_force_B_m_s2, frame.state.ride.angular_rate_B_rad_s;
  });
  const cueing::Trace trace(times_s, samples, setup.plan.world.gravity_m_s2);
  const cueing::Trial trial =
      cueing::try_out(trace, setup.rig.value(), cueing::Settings().resolved(cueing::AlgorithmKind::kPredictive));
  return part_row("99 % of cueing plans", trial.plan_us_p99.value() / 1e3, "the time between plans",
                  1e3 * cueing::kPlanPeriod_s);
}

Json time_seek(const ros::Recording& recording) {
  ros::Player reel(recording.path());
  core::RandomStream random(1);
  std::vector<double> seeks_ms(50);
  for (double& seek_ms : seeks_ms) {
    seek_ms = processor_ms([&] { reel.seek(random.bits() % reel.end_ns(), [](const mcap::Message&) {}); });
  }
  return part_row("a seek", median(seeks_ms), "reading the whole recording",
                  processor_ms([&] { recording.for_each_message([](const mcap::Topic&, const mcap::Message&) {}); }));
}

Json time_parts() {
  const scenario::Setup setup = scenario::set_up(scenario::load("mare"));
  const core::Scratch scratch;
  publish::run(setup, scratch.folder() / "run.mcap");
  const ros::Recording recording(scratch.folder() / "run.mcap");
  return {time_search(setup.plan), time_cueing(setup, recording), time_seek(recording)};
}

// Wall time, from reading the study to its report.
double sweep_s(int runs, double duration_s, int jobs) {
  const core::Scratch scratch;
  const std::filesystem::path file = scratch.folder() / "study.toml";
  core::write_text(file, fmt::format("scenario = 'flat'\ndraws = {}\nset.duration_s = {}\n"
                                     "draw.terrain.slope_deg.uniform = [0, 10]",
                                     runs, duration_s));
  const auto start = realtime::Clock::now();
  const sweep::Study study(file);
  sweep::Results results(study, scratch.folder());
  run_pending(study, results, {.jobs = jobs});
  const std::int64_t failed = results.finish().failed;
  if (failed > 0) throw core::RunError("{} runs of the benchmark's sweep failed", failed);
  return realtime::seconds_in(realtime::Clock::now() - start);
}

}  // namespace

Json time_sweep(int rounds) {
  constexpr int kRuns = 40;
  constexpr double kDuration_s = 10;
  std::vector<Json> rows(rounds);
  for (Json& row : rows) {
    const double one_s = sweep_s(kRuns, kDuration_s, 1), two_s = sweep_s(kRuns, kDuration_s, 2);
    row = {{"runs", kRuns}, {"one_job_s", one_s}, {"two_jobs_s", two_s}, {"speed_up", one_s / two_s}};
  }
  Json row = median_by(rows, "speed_up");
  row["set_up_ms"] = 1e3 * sweep_s(kRuns, messages::kTick_s, 1) / kRuns;
  return row;
}

Json run_benchmarks(const BenchRequest& request) {
  const std::size_t parts = 2 * request.scenarios.size() + request.dems.size() + (request.everything ? 2 : 0);
  core::Progress progress("Timing", static_cast<double>(parts), "parts");
  // First, since they fork, and the sensors leave threads behind.
  const Json sweep = request.everything ? time_sweep(request.rounds) : Json();
  const Json ros = request.everything && dds::is_available() ? time_ros(request.rounds) : Json::object();
  Json figures;
  progress.set(request.everything ? 1 : 0);
  const auto for_each = [&](const auto& items, const auto& time) {
    for (const auto& item : items) {
      time(item);
      progress.advance();
    }
  };
  for_each(request.scenarios, [&](const std::string& name) { add_tick_rows(figures, name, "", request); });
  for_each(request.dems, [&](const std::filesystem::path& dem) { add_tick_rows(figures, "mare", dem, request); });
  for_each(request.scenarios,
           [&](const std::string& name) { figures["sensors"].push_back(time_sensors(name, request.rounds)); });
  if (request.everything) figures.update({{"parts", time_parts()}, {"sweep", sweep}});
  figures.update(ros);
  if (request.everything) figures.update(time_missions());
  if (request.everything) figures.update(time_light(std::nullopt));
  return figures;
}

}  // namespace hadley::bench
