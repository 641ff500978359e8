#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "soil/accuracy.hpp"
#include "trials/trials.hpp"

namespace hadley::trials {
namespace {

Json steady_slips(const WheelRequest& request, const soil::Soil& soil) {
  soil::require_bearing(soil, request.wheel);
  const double load_n = request.load_n.value_or(kApolloLoad_n);
  const soil::Site site{request.gravity_m_s2.value_or(core::kMoonGravity_m_s2)};
  Json rows = Json::array();
  for (const double slip : request.slips) {
    const auto steady =
        soil::steady_wheel(soil, request.wheel, load_n, slip, core::radians(request.slip_angle_deg), site);
    if (!steady) {
      throw core::InputError(
          "--load-n {}: at a slip of {} the wheel sinks past its hub; lighten it, or use less --slip, a larger wheel "
          "or firmer soil",
          load_n, slip);
    }
    rows.push_back({{"slip", slip},
                    {"sinkage_m", steady->sinkage_m},
                    {"drawbar_pull_n", steady->drawbar_pull_n},
                    {"side_force_n", steady->side_force_n},
                    {"torque_n_m", steady->torque_n_m}});
  }
  if (const auto stretch = soil::beyond_checks(soil, request.wheel, load_n, site.gravity_m_s2)) {
    core::warn("it is assumed that " + *stretch);
  }
  return {{"rows", rows}, {"deflection_m", soil::deflection_under_m(request.wheel, load_n)}};
}

// A table of runs, taken to have been made in one gravity, and the soil that best explains it.
struct FittedRuns {
  FittedRuns(std::vector<soil::Trial> trials, const soil::Soil& start, double gravity) : gravity_m_s2(gravity) {
    for (soil::Trial& trial : trials) trial.site.gravity_m_s2 = gravity;
    measurements = core::transformed(trials, soil::measurement_of);
    fit = soil::fit_soil(start, measurements);
  }

  double error_on(const soil::Soil& soil) const {
    return soil::rms_error(std::vector(measurements.size(), soil), measurements);
  }

  double gravity_m_s2;
  std::vector<soil::Measurement> measurements;
  soil::Fit fit;
};

// Test beds stand on Earth. Runs that fit the Moon far better came from a simulation or a parabolic flight.
FittedRuns fit_runs(const std::vector<soil::Trial>& trials, const soil::Soil& start,
                    std::optional<double> gravity_m_s2) {
  FittedRuns runs(trials, start, gravity_m_s2.value_or(core::kEarthGravity_m_s2));
  if (gravity_m_s2 || start.model != soil::Model::kGranular) return runs;
  FittedRuns lunar(trials, start, core::kMoonGravity_m_s2);
  if (2 * lunar.error_on(lunar.fit.soil) > runs.error_on(runs.fit.soil)) return runs;
  core::warn(
      "the runs fit the Moon's gravity far better than the Earth's, so that is taken; --gravity-m-s2 overrules it");
  return lunar;
}

Json fit_soil(const WheelRequest& request, const soil::Soil& start) {
  const std::vector<soil::Trial> trials = soil::read_trials(request.fit, request.wheel, request.load_n);
  const soil::Wheel& wheel = trials.front().wheel;
  soil::require_bearing(start, wheel);
  core::will_write({request.out});
  const FittedRuns runs = fit_runs(trials, start, request.gravity_m_s2);
  if (std::ranges::count(runs.fit.unsettled, "friction_deg") > 0) {
    core::warn(fmt::format(
        "{}: these runs leave the friction very unsure; give more slips, with both pull and sinkage, and check the "
        "wheel and the load",
        request.fit.string()));
  }
  soil::Soil fitted = runs.fit.soil;
  fitted.description = "Fitted to single-wheel tests";
  fitted.fitted_to = soil::conditions_of(trials);
  Json rows = Json::array();
  for (const soil::Estimate& estimate : runs.fit.estimates) {
    rows.push_back({{"key", estimate.key}, {"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}});
    if (estimate.key == "friction_deg")
      fitted.spread_rad = core::radians(std::min((estimate.high - estimate.low) / 2, 14.9));
    if (estimate.at_bound) {
      core::warn(
          fmt::format("{} stops at {:.4g}, the end of what is physical; check the wheel, the load and the gravity",
                      estimate.key, estimate.value));
    }
  }
  const std::vector<soil::Soil> held_out = soil::held_out_soils(start, runs.measurements);
  core::write_text(request.out, core::to_toml(fitted));
  return {{"rows", rows},
          {"unsettled", runs.fit.unsettled},
          {"tests", trials.size()},
          {"gravity_m_s2", runs.gravity_m_s2},
          {"fitted_to",
           {{"radius_m", wheel.radius_m},
            {"width_m", wheel.width_m},
            {"grouser_height_m", wheel.grouser_height_m},
            {"load_n", *fitted.fitted_to.load_n}}},
          {"rms_error_before", runs.error_on(start)},
          {"rms_error", runs.error_on(fitted)},
          {"rms_error_held_out", held_out.empty() ? Json() : Json(soil::rms_error(held_out, runs.measurements))}};
}

}  // namespace

Json test_wheel(const WheelRequest& request) {
  const soil::Soil soil = soil::load_soil(request.soil);
  if (soil.hard_friction) {
    throw core::InputError("--soil {} is hard ground, which a wheel does not sink in; name a soil", request.soil);
  }
  return request.fit.empty() && request.out.empty() ? steady_slips(request, soil) : fit_soil(request, soil);
}

}  // namespace hadley::trials
