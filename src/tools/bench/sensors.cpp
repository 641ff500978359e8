#include <cstdlib>
#include <numeric>

#include "bench/bench.hpp"
#include "bench/timing.hpp"
#include "core/error.hpp"
#include "drive/simulation.hpp"
#include "realtime/clock.hpp"
#include "scenario/setup.hpp"
#include "sensors/suite.hpp"

namespace hadley::bench {
namespace {

constexpr int kTurnsPerRound = 20, kPairsPerRound = 3;

double wall_ms(const std::function<void()>& work) {
  const auto start = realtime::Clock::now();
  work();
  return 1e3 * realtime::seconds_in(realtime::Clock::now() - start);
}

}  // namespace

// Embree alone casts the same rays as a scan, at the same scene. Pairs are timed as in a drive at the lidar's rate,
// with the ground that each needs anew.
Json time_sensors(const std::string& scenario, int rounds) {
  const scenario::Setup setup = scenario::set_up(scenario::load(scenario));
  sensors::Plan larger = setup.sensors;
  larger.settings.stereo.width = std::min<std::int64_t>(2 * larger.settings.stereo.width, sensors::kMostPixelsAcross);
  larger.settings.stereo.height = std::min<std::int64_t>(2 * larger.settings.stereo.height, sensors::kMostPixelsAcross);
  drive::Simulation simulation(setup.plan);
  sensors::Suite one_core(setup.sensors), all_cores(setup.sensors, sensors::Threads::kAllCores), large(larger);
  const auto observe = [&] {
    for (sensors::Suite* suite : {&one_core, &all_cores, &large}) {
      for (int vehicle = 0; vehicle < std::ssize(simulation.state()); ++vehicle) {
        suite->observe(simulation.tick(), vehicle, simulation.state()[vehicle]);
      }
      if (simulation.ruts() != nullptr) suite->observe(*simulation.ruts());
    }
  };
  observe();
  const auto rays = static_cast<int>(one_core.scan(0).rays.size());

  const messages::Command arc{cmd::Drive{2, 0.1}};
  std::vector<double> scans_ms, bare_ms, ratios, pairs_ms, speed_ups, larges_ms;
  for (int turn = 0; turn < kTurnsPerRound * rounds; ++turn) {
    for (messages::Tick tick = 0; tick < sensors::period_of(setup.sensors.lidar.rate_hz); ++tick) {
      if (!simulation.ready()) throw core::RunError("{} has no ground to drive on", scenario);
      simulation.step({&arc, 1});
      if (simulation.tick() % sensors::kTicksPerPosture == 0) observe();
    }
    scans_ms.push_back(processor_ms([&] { one_core.scan(0); }));
    bare_ms.push_back(processor_ms(one_core.bare_scan()));
    ratios.push_back(scans_ms.back() / bare_ms.back());
    // The first pair of a series makes the ground of all the turns that had none. The large ones have a series of
    // their own, since they would push the others' ground out of the cache.
    const auto [series, pair] = std::div(turn % kTurnsPerRound, kPairsPerRound + 1);
    if (series == 0) {
      const double pair_ms = processor_ms([&] { one_core.stereo(0); });
      const double shared_ms = wall_ms([&] { all_cores.stereo(0); });
      if (pair > 0) pairs_ms.push_back(pair_ms);
      if (pair > 0) speed_ups.push_back(pair_ms / shared_ms);
    } else if (series == 1) {
      const double large_ms = processor_ms([&] { large.stereo(0); });
      if (pair > 0) larges_ms.push_back(large_ms);
    }
  }
  // The mean also holds the making of new tiles.
  return {{"scenario", scenario},
          {"rays", rays},
          {"scan_ms", median(scans_ms)},
          {"embree_ms", median(bare_ms)},
          {"scan_to_embree", median(ratios)},
          {"mean_scan_ms", std::reduce(scans_ms.begin(), scans_ms.end()) / static_cast<double>(scans_ms.size())},
          {"stereo_pair_ms", median(pairs_ms)},
          {"pair_to_scan", median(pairs_ms) / median(scans_ms)},
          {"all_cores_speed_up", median(speed_ups)},
          {"four_times_the_pixels", median(larges_ms) / median(pairs_ms)}};
}

}  // namespace hadley::bench
