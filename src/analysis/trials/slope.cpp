#include <future>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_cell.hpp"
#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/ranges.hpp"
#include "drive/slope_trial.hpp"
#include "report/page.hpp"
#include "scenario/scenario.hpp"
#include "soil/accuracy.hpp"
#include "trials/trials.hpp"
#include "urdf/import.hpp"
#include "vehicle/assumed.hpp"

namespace hadley::trials {
namespace {

using report::Plot;

std::string_view course_name(drive::Course course) { return course == drive::Course::kUphill ? "uphill" : "across"; }

// What a rover can climb on one soil, and how far that can be trusted.
struct Climbing {
  double from_rest_deg = 0, rolling_deg = 0;
  std::optional<double> error_deg;  // hard ground has neither
  std::optional<std::array<double, 2>> range_deg;

  std::string caveat() const {
    if (!error_deg) return "on hard ground the limit follows from its friction, and has not been compared with tests";
    return fmt::format(
        "in tests on Earth, a soil of this kind gave the slope at equal slip to {} degrees (RMS). The range adds to "
        "that the soil's spread",
        *error_deg);
  }
};

// The two causes of error are independent.
std::array<double, 2> slope_range_deg(double typical_deg, double weakest_deg, double strongest_deg, double error_deg) {
  return {std::max(0.0, typical_deg - std::hypot(typical_deg - weakest_deg, error_deg)),
          typical_deg + std::hypot(strongest_deg - typical_deg, error_deg)};
}

// `ends_rad` has the limits on the weakest and the strongest soil, if they are known already.
Climbing climbing_on(const drive::TiltBed& bed, double from_rest_rad, std::optional<std::array<double, 2>> ends_rad) {
  const auto search = [&](const soil::Soil& soil, bool run_up, double shift_rad) {
    drive::TiltBed each = bed;
    each.soil = soil;
    each.run_up = run_up;
    return std::async(std::launch::async, [=] { return each.steepest_rad(from_rest_rad + shift_rad); });
  };
  std::future<double> rolling_rad = search(bed.soil, true, 0);
  Climbing climbing{.from_rest_deg = core::degrees(from_rest_rad)};
  if (!bed.soil.hard_friction) {
    if (!ends_rad) {
      std::future<double> weakest_rad = search(soil::weakest(bed.soil), false, -bed.soil.spread_rad);
      const double strongest_rad = search(soil::strongest(bed.soil), false, bed.soil.spread_rad).get();
      ends_rad = {weakest_rad.get(), strongest_rad};
    }
    climbing.error_deg = soil::slope_error_deg(bed.soil);
    climbing.range_deg = slope_range_deg(climbing.from_rest_deg, core::degrees((*ends_rad)[0]),
                                         core::degrees((*ends_rad)[1]), *climbing.error_deg);
  }
  // A rover that fails with a run-up, as by grounding at the ramp's foot, can still start on the slope.
  climbing.rolling_deg = core::degrees(std::max(from_rest_rad, rolling_rad.get()));
  return climbing;
}

Plot slope_plot(std::span<const drive::SlopeSurvey> surveys, drive::Course course, const std::string& title,
                const std::string& unit, double drive::SlopeTrial::* field, double scale = 1) {
  Plot plot{.title = fmt::format("{}, {}", title, course_name(course)), .x_label = "slope (degrees)", .y_label = unit};
  for (const drive::SlopeSurvey& survey : surveys) {
    if (survey.course != course) continue;
    report::Series& series = plot.series.emplace_back(report::Series{.label = survey.soil});
    for (const drive::SlopeTrial& trial : survey.trials) {
      series.points.emplace_back(core::degrees(trial.slope_rad), scale * trial.*field);
    }
  }
  return plot;
}

std::vector<Plot> slope_plots(std::span<const drive::SlopeSurvey> surveys) {
  using enum drive::Course;
  using Trial = drive::SlopeTrial;
  std::vector<Plot> plots;
  const auto add_pair = [&](const std::string& title, const std::string& unit, double Trial::* field) {
    for (const drive::Course course : {kUphill, kAcross})
      plots.push_back(slope_plot(surveys, course, title, unit, field));
  };
  add_pair("Slip", "slip", &Trial::slip);
  plots.push_back(slope_plot(surveys, kUphill, "Sinkage", "mm", &Trial::sinkage_m, 1000));
  plots.push_back(slope_plot(surveys, kAcross, "Drift", "degrees", &Trial::drift_rad, core::degrees(1)));
  add_pair("Peak wheel torque", "N m", &Trial::peak_torque_n_m);
  add_pair("Energy", "J/m", &Trial::energy_j_m);
  return plots;
}

void write_slope_report(const std::string& rover, const std::vector<std::string>& assumed,
                        std::span<const drive::SlopeSurvey> surveys, const Climbing& climbing,
                        const std::filesystem::path& out) {
  const std::vector<Plot> plots = slope_plots(surveys);
  if (core::extension_of(out) == ".svg") {
    std::vector<std::string> notes{"Model error: " + climbing.caveat()};
    for (const std::string& guess : assumed) notes.push_back("Assumed: " + guess);
    return core::write_text(out, to_svg(plots, 2, notes));
  }
  report::Page page(rover + " on slopes", "Steady driving on a plane, holding its heading");
  page.notice("Model error: " + climbing.caveat() + ".", report::Tone::kPlain);
  std::vector<report::Figure> headline{
      {"Steepest climb from rest", fmt::format("{:.1f}", climbing.from_rest_deg), "degrees"},
      {"With a run-up", fmt::format("{:.1f}", climbing.rolling_deg), "degrees"}};
  if (const auto range = climbing.range_deg) {
    headline.push_back({"Range from rest", fmt::format("{:.0f} to {:.0f}", (*range)[0], (*range)[1]), "degrees"});
  }
  page.figures(headline);
  std::vector<report::Figure> limits;
  for (const drive::SlopeSurvey& survey : surveys) {
    limits.push_back({fmt::format("Steepest {}, {}", course_name(survey.course), survey.soil),
                      fmt::format("{:.1f}", core::degrees(survey.max_slope_rad())), "degrees"});
  }
  page.figures(limits);
  page.list("These figures rest on what was assumed about the rover:", assumed);
  page.plots(plots);
  page.write(out);
}

Json slope_json(const std::vector<drive::SlopeSurvey>& surveys, const Climbing& climbing,
                const std::vector<std::string>& assumed) {
  Json rows = Json::array();
  Json limits;
  for (const drive::SlopeSurvey& survey : surveys) {
    const Json which{{"soil", survey.soil}, {"course", course_name(survey.course)}};
    limits.emplace_back(which)["max_slope_deg"] = core::degrees(survey.max_slope_rad());
    for (const drive::SlopeTrial& trial : survey.trials) {
      rows.emplace_back(which).update({{"slope_deg", std::round(core::degrees(trial.slope_rad) * 1e6) / 1e6},
                                       {"slip", trial.slip},
                                       {"drift_deg", std::round(core::degrees(trial.drift_rad) * 100) / 100},
                                       {"sinkage_m", trial.sinkage_m},
                                       {"peak_torque_n_m", trial.peak_torque_n_m},
                                       {"energy_j_m", trial.energy_j_m}});
    }
  }
  return {{"rows", rows},
          {"limits", limits},
          {"max_slope_deg", climbing.from_rest_deg},
          {"rolling_slope_deg", climbing.rolling_deg},
          {"range_deg", climbing.range_deg ? Json(*climbing.range_deg) : Json()},
          {"assumed", assumed},
          {"model_error_deg", climbing.error_deg ? Json(*climbing.error_deg) : Json()},
          {"model_error", climbing.caveat()}};
}

std::string as_csv(const Json& rows) {
  std::string text;
  for (const Json& row : rows) {
    std::vector<std::string> names, cells;
    for (const auto& [name, value] : row.items()) {
      names.push_back(name);
      cells.push_back(value.is_string() ? core::csv_cell(value.get<std::string>()) : value.dump());
    }
    if (text.empty()) text = fmt::format("{}\n", fmt::join(names, ","));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

}  // namespace

Json test_slopes(const SlopeRequest& request) {
  std::vector<std::string> of_rover, of_soil;
  for (const std::string& assignment : request.overrides) {
    if (scenario::changes_soil(assignment)) {
      of_soil.push_back(assignment.substr(assignment.find('.') + 1));
    } else {
      of_rover.push_back(assignment);
    }
  }
  core::Document document = urdf::open_rover({request.model, request.access, of_rover});
  const auto rover = vehicle::read_rover(document);
  core::note_named(request.soil);
  core::will_write({request.out});
  // The last two are the ends of the first one's spread.
  const std::vector<std::string> lunar{"lunar", "lunar-loose", "lunar-firm"};
  std::vector<std::string> names = request.soil.empty() ? lunar : std::vector{request.soil};
  if (!of_soil.empty()) names.resize(1);
  const auto soil_named = [&](const std::string& name) {
    core::Document changed = soil::changed_soil(name, of_soil);
    return core::read<soil::Soil>(changed);
  };
  constexpr double kUsualSurveyTrials = 13, kUsualSearchTrials = 8;
  core::Progress progress("Climbing", 2 * kUsualSurveyTrials * static_cast<double>(names.size()) +
                                          kUsualSearchTrials * (names == lunar ? 1 : 3));
  drive::TiltBed bed{rover, soil_named(names.front()), request.gravity_m_s2};
  bed.step_s = request.step_s;
  bed.on_trial = [&] { progress.advance(); };
  std::vector<std::string> assumed = rover->assumed;
  if (const auto stretch = vehicle::beyond_checks(*rover, bed.soil, request.gravity_m_s2)) assumed.push_back(*stretch);
  std::vector<std::shared_future<drive::SlopeSurvey>> pending;
  for (const std::string& name : names) {
    drive::TiltBed each = bed;
    each.soil = soil_named(name);
    for (const drive::Course course : {drive::Course::kUphill, drive::Course::kAcross}) {
      each.course = course;
      pending.emplace_back(
          std::async(std::launch::async, [=] { return drive::SlopeSurvey{name, course, each.survey()}; }));
    }
  }
  for (const auto& survey : pending) progress.await(survey);
  const auto surveys = core::transformed(pending, [](const auto& survey) { return survey.get(); });
  for (const drive::SlopeSurvey& survey : surveys) {
    if (!survey.trials.empty() || survey.course != drive::Course::kUphill) continue;
    core::warn(
        fmt::format("on {} the rover fails even on the level: it stalls, slips over 60 % or tips over; "
                    "`hadley run flat` with it shows which",
                    survey.soil));
  }
  std::optional<std::array<double, 2>> ends_rad;
  if (names == lunar) ends_rad = {surveys[2].max_slope_rad(), surveys[4].max_slope_rad()};
  auto limits = std::async(std::launch::async, climbing_on, bed, surveys.front().max_slope_rad(), ends_rad);
  progress.await(limits);
  const Climbing climbing = limits.get();
  Json result = slope_json(surveys, climbing, assumed);
  if (core::extension_of(request.out) == ".csv") {
    core::write_text(request.out, as_csv(result["rows"]));
  } else if (!request.out.empty()) {
    write_slope_report(std::filesystem::path(request.model).stem(), assumed, surveys, climbing, request.out);
  }
  return result;
}

}  // namespace hadley::trials
