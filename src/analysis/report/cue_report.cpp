#include "report/cue_report.hpp"

#include <array>
#include <ostream>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/files.hpp"
#include "core/ranges.hpp"
#include "report/page.hpp"
#include "rig/actuators.hpp"
#include "scoring/thinning.hpp"

namespace hadley::report {
namespace {

constexpr messages::Tick kTicksPerCueRow = 4;
constexpr std::array<std::string_view, 6> kSenses{"Surge", "Sway", "Heave", "Roll rate", "Pitch rate", "Yaw rate"};

struct CueHistory {
  std::array<scoring::Envelope, 6> wanted, given;
  std::array<scoring::Envelope, 3> attitude;
  std::array<std::array<scoring::Envelope, 6>, 3> strokes;  // by stage

  void add(double time_s, const cueing::Scorer::Felt& felt, const rig::Rig& rig, const rig::Actuators& actuators,
           const rig::Pose& head) {
    for (int axis = 0; axis < 6; ++axis) {
      const double unit = axis < 3 ? 1 : core::degrees(1);
      wanted[axis].add(time_s, unit * felt.wanted[axis]);
      given[axis].add(time_s, unit * felt.given[axis]);
      if (axis >= 3) attitude[axis - 3].add(time_s, unit * head[axis]);
    }
    for (const rig::Stage index : {rig::kPlatform, rig::kSled, rig::kShaker}) {
      const rig::Platform* stage = rig.stage(index);
      if (stage == nullptr) continue;
      const rig::Legs shares = stage->strokes(actuators.positions().col(index));
      for (int leg = 0; leg < stage->actuators; ++leg) strokes[index][leg].add(time_s, 100 * shares[leg]);
    }
  }
};

std::vector<Plot> felt_plots(const CueHistory& history) {
  return core::transformed(std::views::iota(0, 6), [&](int axis) {
    return over_time(std::string(kSenses[axis]), axis < 3 ? "m/s2" : "degrees/s", axis < 3 ? 0.5 : 8,
                     {{"in the vehicle", history.wanted[axis].points()}, {"on the rig", history.given[axis].points()}});
  });
}

std::vector<Plot> use_plots(const CueHistory& history, const rig::Rig& rig) {
  constexpr std::array kStages{"Platform", "Sled", "Shaker"};
  const std::vector<std::string> names = rig.actuator_names();
  auto name = names.begin();
  std::vector<Plot> plots;
  for (const rig::Stage index : {rig::kPlatform, rig::kSled, rig::kShaker}) {
    if (rig.stage(index) == nullptr) continue;
    Plot plot{kStages[index], "time (s)", "% of half the stroke", {}, {{"lower stop", -100}, {"upper stop", 100}}};
    for (int leg = 0; leg < rig.stage(index)->actuators; ++leg, ++name) {
      plot.series.push_back({name->substr(0, name->rfind('_')), history.strokes[index][leg].points()});
    }
    plots.push_back(plot);
  }
  const auto& [roll, pitch, yaw] = history.attitude;
  plots.push_back(over_time("Attitude of the head", "degrees", 2,
                            {{"roll", roll.points()}, {"pitch", pitch.points()}, {"yaw", yaw.points()}}));
  return plots;
}

Page cue_page(const CueHistory& history, const CueResult& result, const rig::Rig& rig, const cueing::Settings& settings,
              const std::string& title) {
  const auto shown = [](const std::optional<double>& value) { return value ? fmt::format("{:.3f}", *value) : "none"; };
  const auto percent = [](double share) { return fmt::format("{:.1f}", 100 * share); };
  const cueing::Score& score = result.trial.score;
  Page page("Cueing of " + title,
            fmt::format("{}, at gain {}. {}", cueing::name_of(settings.algorithm), settings.gain, rig.description));
  page.figures({{"Error", shown(score.error), ""},
                {"Fidelity", shown(score.fidelity), ""},
                {"Error after lag", shown(result.lagged.error), ""},
                {"Heave error", shown(score.heave_error), ""},
                {"Rate error", shown(score.rate_error), ""},
                {"Most leg use", percent(result.trial.max_leg_use), "%"},
                {"Changed by the guard", percent(result.trial.limited_share), "% of the time"}});
  page.heading("Felt against true motion",
               "Both as the inner ear senses them, after the actuators' lag and a sliding mean over 0.1 s.");
  page.plots(felt_plots(history));
  page.heading(
      "False and missing cues",
      "A false cue is above the threshold of perception, and either against the ride or beyond it. A missing cue is "
      "one of the ride's that is above the threshold, and that the rig gives less than half of.");
  Table cues{{"", "False (% of the time)", "Missing (% of the time)"}};
  for (int axis = 0; axis < 6; ++axis) {
    cues.rows.push_back({std::string(kSenses[axis]), percent(result.lagged.false_cues[axis]),
                         percent(result.lagged.missing_cues[axis])});
  }
  page.cards({to_html(cues)});
  page.heading("Use of the rig");
  page.plots(use_plots(history, rig));
  return page;
}

}  // namespace

void write_motion_table(const std::filesystem::path& path, const rig::Rig& rig,
                        const std::function<void(const MotionRow&)>& play) {
  if (path.empty()) return play([](double, const messages::RigState&) {});
  core::write_stream(path, [&](std::ostream& table) {
    table << fmt::format("time_s,x_m,y_m,z_m,roll_rad,pitch_rad,yaw_rad,{}\n", fmt::join(rig.actuator_names(), ","));
    play([&](double time_s, const messages::RigState& state) {
      const rig::Pose head = rig::head_pose(state);
      table << fmt::format("{:.9f},{:.9f},{:.9f}\n", time_s, fmt::join(head, ","),
                           fmt::join(rig.actuators_in(state), ","));
    });
  });
}

CueResult write_cues(const cueing::Trace& trace, const rig::Rig& rig, const cueing::Settings& settings,
                     const CueFiles& files) {
  rig::Actuators actuators(rig, messages::kTick_s);
  cueing::Scorer lagged(settings.thresholds_rad_s);
  CueHistory history;
  CueResult result;
  write_motion_table(files.table, rig, [&](const MotionRow& add_row) {
    result.trial =
        cueing::try_out(trace, rig, settings,
                        [&](messages::Tick tick, const cueing::Sensation& wanted, const messages::RigState& state) {
                          const double time_s = trace.start_s() + messages::time_at(tick);
                          actuators.step(state);
                          const rig::Pose head = actuators.head_pose();
                          lagged.add(wanted, head);
                          if (tick % messages::kTicksPerFrame == 0)
                            history.add(messages::time_at(tick), lagged.felt(), rig, actuators, head);
                          if (tick % kTicksPerCueRow == 0) add_row(time_s, state);
                        });
  });
  result.lagged = lagged.score();
  if (!files.page.empty()) cue_page(history, result, rig, settings, files.title).write(files.page);
  return result;
}

}  // namespace hadley::report
