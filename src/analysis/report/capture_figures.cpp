#include "report/capture_figures.hpp"

#include <fmt/format.h>

#include "capture/trials.hpp"
#include "report/plot.hpp"

namespace hadley::report {
namespace {

using capture::Compensation;

constexpr double kPaperStiffness_n_m = 12'500;

double restitution_at(capture::BounceSettings settings, double frequency_hz, const capture::LoopSettings& loop) {
  settings.set_frequency(frequency_hz);
  settings.loop = loop;
  return capture::bounce(settings).restitution;
}

Plot restitution_plot(const capture::BounceSettings& settings) {
  const double delay_ms = settings.loop.delay_ms;
  Plot plot{fmt::format("Restitution with {} ms of delay", delay_ms), "contact frequency (Hz)", "restitution"};
  const auto add = [&](const char* label, Mark mark, const capture::LoopSettings& loop) {
    Series& series = plot.series.emplace_back(Series{.label = label, .mark = mark});
    for (int i = 1; i <= 40; ++i) series.points.emplace_back(i / 10.0, restitution_at(settings, i / 10.0, loop));
  };
  add("auto", Mark::kLine, {.delay_ms = delay_ms});
  add("none", Mark::kLine, {.compensation = Compensation::kNone, .delay_ms = delay_ms});
  add("auto, told a fifth too much", Mark::kDashes, {.delay_ms = delay_ms, .assumed_delay_ms = 1.2 * delay_ms});
  add("no delay", Mark::kDashes, {.compensation = Compensation::kNone});
  plot.limits = {{"gains energy above", 1}};
  return plot;
}

Plot limit_plot(capture::BounceSettings settings) {
  Plot plot{"Where an uncompensated bounce begins to gain energy", "delay (ms)", "contact frequency (Hz)"};
  plot.series = {{.label = "simulated", .mark = Mark::kDots}, {.label = "damping ratio / (π × delay)"}};
  plot.log_x = plot.log_y = true;
  for (const double delay_ms : {2, 3, 5, 7, 10, 15, 24, 35, 50, 70, 100}) {
    settings.loop = {.compensation = Compensation::kNone, .delay_ms = delay_ms};
    plot.series[0].points.emplace_back(delay_ms, capture::stability_limit_hz(settings, 50).value_or(NAN));
    plot.series[1].points.emplace_back(delay_ms, settings.damping_ratio / (core::kPi * delay_ms / 1000));
  }
  return plot;
}

Plot stability_map(capture::BounceSettings settings, const capture::LoopSettings& loop) {
  Plot plot{
      fmt::format("{} ms, compensation {}", loop.delay_ms, loop.compensation == Compensation::kAuto ? "auto" : "none"),
      "mass (kg)", "stiffness (kN/m)"};
  plot.series = {{"within 3 % of no delay", {}, Mark::kDots, 2},
                 {"passive", {}, Mark::kDots, 4},
                 {"gains energy", {}, Mark::kRings, 1}};
  plot.log_x = plot.log_y = true;
  for (int mass_step = 3; mass_step <= 13; ++mass_step) {
    for (int stiffness_step = 6; stiffness_step <= 18; ++stiffness_step) {
      settings.mass_kg = std::pow(10, mass_step / 3.0);
      settings.stiffness_n_m = std::pow(10, stiffness_step / 3.0);
      const double found = restitution_at(settings, settings.frequency_hz(), loop);
      const double ideal = restitution_at(settings, settings.frequency_hz(), {.compensation = Compensation::kNone});
      const int kind = found > 1 ? 2 : (std::abs(found / ideal - 1) > 0.03 ? 1 : 0);
      plot.series[kind].points.emplace_back(settings.mass_kg, settings.stiffness_n_m / 1000);
    }
  }
  return plot;
}

}  // namespace

void ContactHistory::add(double time_s, const capture::State& state) {
  const Vec3 attitude_rad = core::roll_pitch_yaw(state.fixture_E.orientation);
  for (int axis = 0; axis < 3; ++axis) {
    // The paper's Z grows as the HTV leaves.
    position_mm[axis].add(time_s, (axis == 2 ? -1000 : 1000) * state.fixture_E.position_m[axis]);
    attitude_deg[axis].add(time_s, core::degrees(attitude_rad[axis]));
    force_n[axis].add(time_s, state.reading.wrench[axis]);
    torque_n_m[axis].add(time_s, state.reading.wrench[3 + axis]);
  }
}

void add_cases(Page& page, const capture::Settings& settings) {
  std::array<ContactHistory, capture::kCases> histories;
  Table::Rows rows;
  for (int number = 1; number <= capture::kCases; ++number) {
    capture::Settings listed = settings;
    listed.case_number = number;
    listed.pilot = capture::Pilot::kAuto;
    listed.duration_s = capture::kLongestRun_s;
    listed.start = {};
    listed.loop = {};
    messages::Tick snaring = 0;
    const capture::State end = capture::run_to_end(listed, [&](const capture::State& state) {
      if (state.phase != capture::Phase::kClosing && state.phase != capture::Phase::kSnared) return;
      histories[number - 1].add(messages::time_at(snaring++), state);
    });
    const capture::Totals& totals = end.totals;
    rows.push_back({fmt::format("Case {}", number), std::string(name_of(end.outcome)),
                    fmt::format("{:.3g}", totals.peak_force_n), fmt::format("{:.3g}", totals.peak_torque_n_m),
                    fmt::format("{:.1f}", core::degrees(totals.peak_tilt_rad)), std::to_string(totals.wire_hits)});
  }
  page.heading(
      "The paper's four cases",
      "Simulated for this report with this run's arm, HTV, snare and scale, and no delay. The plots run from the "
      "trigger to the start of the pull-in, which is the part that the paper covers.");
  page.cards({to_html({{"", "", "Force, N", "Torque, N m", "Tilt, °", "Hits"}, rows})});

  std::vector<Plot> plots;
  const auto add = [&](const char* figure, const std::array<const char*, 3>& names, const char* unit, auto signal) {
    for (int axis = 0; axis < 3; ++axis) {
      Plot& plot =
          plots.emplace_back(Plot{fmt::format("{}: {}", figure, names[axis]), "time from the trigger (s)", unit});
      for (int i = 0; i < capture::kCases; ++i) {
        plot.series.push_back({fmt::format("case {}", i + 1), (histories[i].*signal)[axis].points()});
      }
    }
  };
  add("Figure 12", {"relative position X", "relative position Y", "relative position Z, the gap"}, "mm",
      &ContactHistory::position_mm);
  add("Figure 13", {"relative roll", "relative pitch", "relative yaw"}, "degrees", &ContactHistory::attitude_deg);
  add("Figure 14", {"force Fx", "force Fy", "force Fz"}, "N", &ContactHistory::force_n);
  add("Figure 15", {"torque Tx", "torque Ty", "torque Tz"}, "N m", &ContactHistory::torque_n_m);
  page.plots(plots);
}

void add_similarity(Page& page, const capture::Settings& settings) {
  capture::Settings real = settings, model = settings;
  real.scale = 1;
  if (model.scale == 1) model.scale = 0.5;
  const std::vector<capture::Joints> real_rad = capture::pulse_response(real),
                                     model_rad = capture::pulse_response(model);
  Plot plot{"Figure 6: joints after a pulse of torque at joint 3", "time (s)", "degrees"};
  for (const int joint : {2, 3, 4}) {
    Series line{fmt::format("joint {}, full size", joint + 1), {}, Mark::kLine, joint - 2};
    Series rings{fmt::format("scale {}", model.scale), {}, Mark::kRings, joint - 2};
    for (messages::Tick tick = 0; tick < std::ssize(real_rad); tick += 25) {
      line.points.emplace_back(messages::time_at(tick), core::degrees(real_rad[tick][joint]));
      if (tick % 250 == 0) rings.points.emplace_back(messages::time_at(tick), core::degrees(model_rad[tick][joint]));
    }
    plot.series.insert(plot.series.end(), {line, rings});
  }
  page.heading("The law of similarity");
  page.plots({plot});
}

void add_wire_test(Page& page, const capture::Settings& settings) {
  capture::Settings half = settings;
  half.scale = 0.5;
  const capture::SnareSettings snare = capture::scaled(half).snare;
  const double delay_ms = capture::BounceSettings().loop.delay_ms;
  Plot stiffness{"Figure 8: wire stiffness", "from the middle of the span (mm)", "N/m"};
  Plot restitution{"Figure 9: restitution", stiffness.x_label, "restitution"};
  stiffness.log_y = true;
  stiffness.limits = {{"the paper's limit of stability", kPaperStiffness_n_m}};
  restitution.limits = {{"gains energy above", 1}};
  for (const Compensation compensation : {Compensation::kNone, Compensation::kAuto}) {
    const bool compensated = compensation == Compensation::kAuto;
    const std::vector<capture::WireTrial> trials = capture::wire_test(snare, {compensation, delay_ms});
    for (const bool slack : {false, true}) {
      const std::string label = slack ? "10 mm of slack" : "no slack";
      Series stiff{label, {}, Mark::kDots};
      Series bouncy{label + (compensated ? ", auto" : ""), {}, compensated ? Mark::kRings : Mark::kDots, slack ? 1 : 0};
      for (const capture::WireTrial& trial : trials) {
        if ((trial.slack_m > 0) != slack) continue;
        stiff.points.emplace_back(1000 * trial.place_m, trial.stiffness_n_m);
        bouncy.points.emplace_back(1000 * trial.place_m, trial.restitution);
      }
      if (!compensated) stiffness.series.push_back(stiff);
      restitution.series.push_back(bouncy);
    }
  }
  page.heading("The wire test", fmt::format("A 2,000 kg mass meets one 180 mm wire at 1 mm/s, through a table with {} "
                                            "ms of delay. Dots are uncompensated. "
                                            "The stiffness is that of a linear spring whose bounce would last as long.",
                                            delay_ms));
  page.plots({stiffness, restitution});
}

void add_stability(Page& page, const capture::BounceSettings& settings) {
  std::vector<Plot> plots = {restitution_plot(settings), limit_plot(settings)};
  for (const double delay_ms : {2, 10, 24, 50}) {
    for (const Compensation compensation : {Compensation::kNone, Compensation::kAuto}) {
      plots.push_back(stability_map(settings, {compensation, delay_ms}));
    }
  }
  page.heading("Stability over stiffness, mass and delay",
               fmt::format("Each point is one simulated bounce on a spring with a damping ratio of {}.",
                           settings.damping_ratio));
  page.plots(plots);
}

}  // namespace hadley::report
