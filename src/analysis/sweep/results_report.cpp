#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/hash.hpp"
#include "core/ranges.hpp"
#include "report/page.hpp"
#include "scoring/statistics.hpp"
#include "sweep/results.hpp"

namespace hadley::sweep {
namespace {

using scoring::format_value;

struct SweptFigure {
  const char *key, *name, *unit;
  double scale;
  std::string heading() const { return fmt::format("{} ({})", name, unit); }
};

constexpr auto kSweptFigures = std::to_array<SweptFigure>({{"sim_s", "Time", "s", 1},
                                                           {"distance_m", "Distance", "m", 1},
                                                           {"energy_wh", "Energy", "Wh", 1},
                                                           {"energy_wh_per_km", "Energy per distance", "Wh/km", 1},
                                                           {"mean_slip", "Mean slip", "%", 100},
                                                           {"mean_sinkage_m", "Mean sinkage", "mm", 1000},
                                                           {"peak_torque_n_m", "Peak torque", "N m", 1},
                                                           {"tilt_rms_deg", "RMS tilt", "degrees", 1}});
constexpr std::size_t kMostGroups = 30, kBands = 10, kMostDots = 600, kMostFailures = 100, kMostFactors = 12;

std::string counted_outcomes(const std::vector<std::string>& outcomes) {
  std::map<std::string, std::size_t> counts;
  for (const std::string& outcome : outcomes) ++counts[outcome];
  const auto counted = [](const auto& entry) { return fmt::format("{}: {}", entry.first, entry.second); };
  return fmt::to_string(fmt::join(core::transformed(counts, counted), ", "));
}

auto picked(const auto& items, const std::vector<std::size_t>& indices) {
  return core::transformed(indices, [&](std::size_t index) { return items[index]; });
}

// How the runs of a sweep ended, and how their figures follow each key that was varied. It leaves out timings, so the
// same runs give the same page.
class SweepReport {
 public:
  explicit SweepReport(const Study& study) : study_(study), figures_(kSweptFigures.size()) {
    for (const core::Value& value : study.varied(0)) factors_.push_back({value.key});
    factors_.resize(std::min(factors_.size(), kMostFactors));
  }

  void add(std::int64_t run, const Overrides& levels, const Json& summary) {
    const auto text_of = [&](const char* key) {
      return summary.contains(key) && summary[key].is_string() ? summary[key].get<std::string>() : "";
    };
    const bool failed = outcomes_.emplace_back(text_of("outcome")) == "fault";
    if (failed && failures_.size() < kMostFailures) failures_.push_back({fmt::to_string(run), text_of("reason")});
    judged_ = judged_ || summary.contains("passed");
    passed_.push_back(summary.contains("passed") && summary["passed"] == true);
    for (std::size_t i = 0; i < kSweptFigures.size(); ++i) {
      const auto value = summary.find(kSweptFigures[i].key);
      const bool known = !failed && value != summary.end() && value->is_number();
      figures_[i].push_back(known ? kSweptFigures[i].scale * value->get<double>() : NAN);
    }
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      Factor& factor = factors_[i];
      if (factor.values.empty()) factor.numeric = levels[i].number().has_value();
      if (factor.numeric) {
        factor.values.push_back(levels[i].number().value_or(NAN));
        continue;
      }
      const std::size_t place = std::ranges::find(factor.labels, label_of(levels[i])) - factor.labels.begin();
      if (place == factor.labels.size() && place <= kMostGroups) factor.labels.push_back(label_of(levels[i]));
      factor.values.push_back(place < factor.labels.size() ? static_cast<double>(place) : NAN);
    }
  }

  report::Page page(const std::vector<std::string>& assumed) const {
    const StudyFile& file = study_.file();
    report::Page page(file.path.stem().string(), file.description.empty() ? "Hadley sweep report" : file.description);
    add_totals(page, study_.runs());
    page.list("Assumed about the rovers", assumed);
    for (const Factor& factor : factors_) add_factor(page, factor);
    if (!failures_.empty()) {
      page.heading(failures_.size() < kMostFailures ? "Runs that failed" : "The first runs that failed");
      page.table({.header = {"Run", "Reason"}, .rows = failures_, .text_columns = 2});
    }
    page.heading("Settings");
    page.listing("study", file.text);
    return page;
  }

 private:
  struct Factor {
    std::string key;
    std::vector<double> values;       // by run: its number, else its place in `labels`; NaN past the last of those
    std::vector<std::string> labels;  // of the levels that are not numbers
    bool numeric = true;
  };
  struct Group {
    std::string label;
    double middle = 0;
    std::vector<std::size_t> runs;
  };

  // A group for each value; if they are many, bands with as many runs in each.
  static std::vector<Group> groups_of(const Factor& factor) {
    std::vector<std::size_t> order;
    for (std::size_t run = 0; run < factor.values.size(); ++run) {
      if (std::isfinite(factor.values[run])) order.push_back(run);
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t run) { return factor.values[run]; });
    std::vector<Group> groups;
    for (std::size_t i = 0; i < order.size() && groups.size() <= kMostGroups; ++i) {
      const double value = factor.values[order[i]];
      if (groups.empty() || groups.back().middle != value) {
        groups.push_back(
            {factor.numeric ? fmt::format("{:.10g}", value) : factor.labels[static_cast<std::size_t>(value)], value});
      }
      groups.back().runs.push_back(order[i]);
    }
    if (groups.size() <= kMostGroups) return groups;
    groups.assign(factor.numeric ? kBands : 0, {});
    for (std::size_t i = 0; i < order.size() && factor.numeric; ++i)
      groups[i * kBands / order.size()].runs.push_back(order[i]);
    for (Group& group : groups) {
      const scoring::Description values = scoring::describe(picked(factor.values, group.runs));
      group.label = fmt::format("{} to {}", format_value(values.min), format_value(values.max));
      group.middle = values.mean;
    }
    return groups;
  }

  void add_totals(report::Page& page, std::int64_t planned) const {
    const auto done = std::ssize(outcomes_), failed = std::ranges::count(outcomes_, "fault");
    if (done < planned) {
      page.notice(fmt::format("{} of the study's {} runs are not here yet: run or merge the other shards.",
                              planned - done, planned),
                  report::Tone::kPlain);
    }
    std::vector<report::Figure> totals{{"Runs", fmt::to_string(done)}, {"Failed", fmt::to_string(failed)}};
    for (const auto& [outcome, label] : {std::pair("goal", "Reached the goal"),
                                         {"time", "Ran their full time"},
                                         {"stuck", "Stuck"},
                                         {"no_route", "No route"},
                                         {"rollover", "Rolled over"},
                                         {"off_map", "Left the map"},
                                         {"home", "Went back to base"}}) {
      if (const auto count = std::ranges::count(outcomes_, outcome); count > 0)
        totals.push_back({label, fmt::to_string(count)});
    }
    if (judged_) totals.push_back({"Met the pass criteria", fmt::to_string(std::ranges::count(passed_, true))});
    page.figures(totals);
    if (done == failed) return;
    report::Table table{{"Of the runs that did not fail", "Mean", "SD", "Least", "Median", "Most"}};
    for (std::size_t i = 0; i < kSweptFigures.size(); ++i) {
      const scoring::Description all = scoring::describe(figures_[i]);
      table.rows.push_back({kSweptFigures[i].heading(), format_value(all.mean), format_value(all.deviation),
                            format_value(all.min), format_value(all.median), format_value(all.max)});
    }
    page.table(table);
  }

  void add_factor(report::Page& page, const Factor& factor) const {
    const std::vector<Group> groups = groups_of(factor);
    if (groups.size() < 2) return;
    report::Table table{.header = {factor.key, "Outcomes"}, .text_columns = 2};
    if (judged_) table.header.emplace_back("Passed");
    for (const Group& group : groups) {
      table.rows.push_back({group.label, counted_outcomes(picked(outcomes_, group.runs))});
      if (judged_)
        table.rows.back().emplace_back(fmt::to_string(std::ranges::count(picked(passed_, group.runs), true)));
    }
    std::vector<report::Plot> plots;
    for (std::size_t i = 0; i < kSweptFigures.size(); ++i) {
      table.header.push_back(kSweptFigures[i].heading());
      report::Series dots{"runs", {}, report::Mark::kRings, 5}, means{"mean", {}, report::Mark::kLine, 1};
      for (std::size_t row = 0; row < groups.size(); ++row) {
        const double mean = scoring::describe(picked(figures_[i], groups[row].runs)).mean;
        table.rows[row].emplace_back(format_value(mean));
        means.points.emplace_back(groups[row].middle, mean);
      }
      // Sampled at random, since a stride could keep step with the grid.
      const std::size_t runs = factor.values.size();
      for (std::size_t dot = 0; dot < std::min(runs, kMostDots); ++dot) {
        const std::size_t run = runs <= kMostDots ? dot : core::scramble(dot) % runs;
        dots.points.emplace_back(factor.values[run], figures_[i][run]);
      }
      if (runs > kMostDots) dots.label = "a sample of the runs";
      const scoring::Description all = scoring::describe(figures_[i]);
      if (factor.numeric && all.min < all.max) {
        plots.push_back({kSweptFigures[i].name, factor.key, kSweptFigures[i].unit, {dots, means}});
      }
    }
    page.heading("Means by " + factor.key);
    page.table(table);
    page.plots(plots);
  }

  const Study& study_;
  std::vector<Factor> factors_;
  std::vector<std::vector<double>> figures_;  // by figure and run; NaN for a run that failed
  std::vector<std::string> outcomes_;
  std::vector<bool> passed_;
  bool judged_ = false;  // the scenario has pass criteria
  report::Table::Rows failures_;
};

}  // namespace

void write_results(const Study& study, const std::filesystem::path& folder, const ForEachRun& for_each_run) {
  const std::vector<std::string> assumed = write_table(study, folder, for_each_run);
  SweepReport report(study);
  for_each_run([&](std::int64_t run, const Json& summary) { report.add(run, study.varied(run), summary); });
  report.page(assumed).write(folder / "report.html");
}

}  // namespace hadley::sweep
