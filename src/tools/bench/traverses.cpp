#include <bit>
#include <ctime>

#include <fmt/format.h>

#include "autonomy/planner.hpp"
#include "bench/bench.hpp"
#include "core/error.hpp"
#include "core/progress.hpp"
#include "core/random.hpp"
#include "engine/engine.hpp"

namespace hadley::bench {
namespace {

constexpr int kMostDraws = 200;
constexpr double kEdgeMargin_m = 10;
constexpr double kSlowest_m_s = 0.2, kSpare_s = 100;

struct Traverse {
  std::int64_t seed = 0;
  std::string ground;
  Vec2 start_m, goal_m;
  double heading_deg = 0;
  bool low_sun = false;
  Vec2 sun_deg;         // azimuth and elevation
  int passed_over = 0;  // draws before this one that had no clear start or no route
  engine::Summary run;
  double cpu_ms = 0;
};

// To a tenth, so that the figures shown give the same run again.
Vec2 rounded(const Vec2& values) { return (10 * values).array().round() / 10; }

void draw_places(const drive::Plan& plan, double distance_m, Traverse& traverse) {
  const autonomy::Mobility mobility = plan.mobility(0);
  const autonomy::Chart truth(*plan.terrain, mobility);
  const Box2 inner_m = terrain::widened(plan.terrain->bounds(), -kEdgeMargin_m);
  core::RandomStream random(traverse.seed, "traverse");
  for (int draw = 0; draw < kMostDraws; ++draw) {
    const double east = random.uniform(), north = random.uniform();
    traverse.start_m = rounded(inner_m.min() + inner_m.sizes().cwiseProduct(Vec2(east, north)));
    traverse.goal_m = rounded(traverse.start_m + distance_m * core::direction_of(random.uniform(0, 2 * core::kPi)));
    traverse.heading_deg = std::round(random.uniform(-180, 180));
    if (!inner_m.contains(traverse.goal_m)) continue;
    const autonomy::FlatPose start{traverse.start_m, core::radians(traverse.heading_deg)};
    const autonomy::CostMap near =
        truth.cost_map(core::box_around(start.place_m, kEdgeMargin_m), mobility.cell_m(), mobility);
    const bool clear = near.room_m(start.place_m) >= mobility.berth_m &&
                       near.body_room_m(mobility, start.place_m, core::direction_of(start.heading_rad)) >= 0;
    if (clear && !autonomy::Planner(truth).plan(start, traverse.goal_m).points_m.empty()) return;
    ++traverse.passed_over;
  }
  throw core::InputError("{} has no two places {} m apart with a route between them; choose a shorter distance",
                         traverse.ground, distance_m);
}

Traverse run_traverse(const TraverseRequest& request, std::int64_t seed) {
  const bool on_dem = !request.dems.empty() && seed % 2 == 0;
  const std::filesystem::path dem = on_dem ? request.dems[seed / 2 % std::ssize(request.dems)] : "";
  std::vector<std::string> overrides = request.overrides;
  const auto set_up = [&](const std::vector<std::string>& more) {
    std::vector<std::string> all = overrides;
    all.insert(all.end(), more.begin(), more.end());
    return scenario::set_up(scenario::load(request.scenario, all, dem));
  };
  overrides.insert(overrides.begin(), fmt::format("duration_s={}", kSpare_s + request.distance_m / kSlowest_m_s));
  overrides.insert(overrides.end(), {fmt::format("seed={}", seed), "motion.algorithm=off"});

  // The default date's Sun may be below a real site's horizon, or its hills.
  if (on_dem) overrides.insert(overrides.begin(), "world.sun_azimuth_elevation_deg=[100, 20]");

  Traverse traverse{.seed = seed, .ground = on_dem ? dem.stem().string() : "generated"};
  // One of each two seeds, in an order that keeps step with no ground's turn.
  traverse.low_sun = request.low_sun_deg && std::popcount(static_cast<std::uint64_t>(seed - 1)) % 2 == 0;
  if (traverse.low_sun) {
    const double azimuth_deg = std::round(core::RandomStream(seed, "low sun").uniform(0, 360));
    overrides.push_back(fmt::format("world.sun_azimuth_elevation_deg=[{}, {}]", azimuth_deg, *request.low_sun_deg));
  }
  const drive::Plan plan = set_up({"driver.kind=script"}).plan;
  traverse.sun_deg = rounded(plan.lighting->sky().azimuth_elevation_deg(plan.lighting->sky().sun(0).direction));
  draw_places(plan, request.distance_m, traverse);

  const std::clock_t start = std::clock();
  traverse.run = engine::run(set_up({"driver.kind=autopilot", fmt::format("rover.heading_deg={}", traverse.heading_deg),
                                     fmt::format("rover.start_m=[{}, {}]", traverse.start_m.x(), traverse.start_m.y()),
                                     fmt::format("driver.goal_m=[{}, {}]", traverse.goal_m.x(), traverse.goal_m.y())}));
  traverse.cpu_ms = 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  return traverse;
}

}  // namespace

Json run_traverses(const TraverseRequest& request) {
  Json rows;
  int reached = 0, under_low_sun = 0, reached_under_low_sun = 0, rollovers = 0, passed_over = 0;
  double driven_m = 0, sim_s = 0, cpu_ms = 0;
  core::Progress progress("Driving", request.count, "traverses");
  for (int done = 1; done <= request.count; ++done) {
    const Traverse traverse = run_traverse(request, request.first_seed + done - 1);
    const engine::Summary& run = traverse.run;
    progress.advance();
    rows.push_back({{"seed", traverse.seed},
                    {"ground", traverse.ground},
                    {"start_m", core::json_array(traverse.start_m)},
                    {"heading_deg", traverse.heading_deg},
                    {"goal_m", core::json_array(traverse.goal_m)},
                    {"sun_deg", core::json_array(traverse.sun_deg)},
                    {"outcome", name_of(run.outcome)},
                    {"distance_m", run.final.totals.distance_m},
                    {"sim_s", run.sim_s}});
    reached += run.outcome == messages::Outcome::kGoal ? 1 : 0;
    under_low_sun += traverse.low_sun ? 1 : 0;
    reached_under_low_sun += traverse.low_sun && run.outcome == messages::Outcome::kGoal ? 1 : 0;
    rollovers += run.outcome == messages::Outcome::kRollover ? 1 : 0;
    passed_over += traverse.passed_over;
    driven_m += run.final.totals.distance_m;
    sim_s += run.sim_s;
    cpu_ms += traverse.cpu_ms;
  }
  return {{"traverses", rows},
          {"reached", reached},
          {"under_low_sun", under_low_sun},
          {"reached_under_low_sun", reached_under_low_sun},
          {"rollovers", rollovers},
          {"draws_passed_over", passed_over},
          {"mean_distance_m", driven_m / request.count},
          {"mean_speed_m_s", driven_m / sim_s},
          {"cpu_ms_per_sim_s", cpu_ms / sim_s}};
}

}  // namespace hadley::bench
