#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_cell.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "report/page.hpp"
#include "sweep/search.hpp"

namespace hadley::sweep {
namespace {

using report::Mark;

constexpr int kFrontColour = 0, kBestColour = 1, kFeasibleColour = 5, kInfeasibleColour = 7;

std::string with_five_digits(double value) { return fmt::format("{:.5g}", value); }

std::string shell_word(const std::string& word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.=-") == std::string::npos ? word : quoted + "'";
}

class SearchOutput {
 public:
  explicit SearchOutput(const Findings& findings)
      : findings_(findings),
        designs_(findings.designs),
        criteria_(findings.criteria.all()),
        front_(findings.front(findings.criteria.traded())),
        best_(findings.best()) {}

  Json to_json() const {
    return {{"designs", designs_.size()},
            {"runs", std::ssize(designs_) * findings_.study.cases()},
            {"feasible", std::ranges::count_if(designs_, &Design::feasible)},
            {"best", best_ ? row_of(*best_) : Json()},
            {"pareto", core::transformed(front_, [&](std::size_t design) { return row_of(design); })},
            {"assumed", best_ ? designs_[*best_].assumed : std::vector<std::string>()}};
  }

  std::string csv() const {
    std::vector<std::string> cells{"design", "feasible", "pareto"};
    for (const core::Value& key : designs_.front().keys) cells.push_back(core::csv_heading(key.key));
    for (const std::size_t i : shown_criteria()) cells.push_back(core::csv_heading(heading_of(i)));
    std::string text = fmt::format("{},reason\n", fmt::join(cells, ","));
    for (std::size_t design = 0; design < designs_.size(); ++design) {
      const auto& [keys, verdict, assumed] = designs_[design];
      cells = core::transformed(keys, [](const core::Value& key) { return as_cell(key); });
      for (const std::size_t i : shown_criteria()) {
        cells.push_back(verdict.values.empty() ? "" : fmt::to_string(verdict.values[i]));
      }
      text +=
          fmt::format("{},{},{},{},{}\n", design, designs_[design].feasible(), std::ranges::count(front_, design) > 0,
                      fmt::join(cells, ","), verdict.reason.empty() ? "" : core::csv_cell(verdict.reason));
    }
    return text;
  }

  report::Page page() const {
    const StudyFile& file = findings_.study.file();
    report::Page page(file.path.stem().string(), file.description.empty() ? "Hadley design search" : file.description);
    page.notice(fmt::format("Wanted: {}. {} of {} designs are feasible.",
                            fmt::join(core::transformed(criteria_, &Criterion::in_words), "; "),
                            std::ranges::count_if(designs_, &Design::feasible), designs_.size()),
                best_ ? report::Tone::kPlain : report::Tone::kBad);
    if (best_) add_best(page);
    if (const std::vector<report::Plot> plots = trade_off_plots(); !plots.empty()) {
      page.heading("Trade-offs",
                   "No design that was tried beats one on the front in both measures. The front goes on "
                   "past a limit, to show what easing it would gain.");
      page.plots(plots);
    }
    if (front_.size() > 1) page.table(front_table());
    page.heading("By key");
    page.plots(key_plots());
    add_failures(page);
    page.heading("Settings");
    if (best_) page.listing("the best design's first run", command_for(*best_));
    page.listing("search", file.text);
    return page;
  }

 private:
  // A constraint's figure is that of the worst run, where there are several.
  std::string heading_of(std::size_t index) const {
    const Criterion& criterion = criteria_[index];
    if (!criterion.limit || findings_.study.cases() == 1) return criterion.measure;
    return (criterion.sign > 0 ? "highest." : "lowest.") + criterion.measure;
  }

  // Each figure once.
  std::vector<std::size_t> shown_criteria() const {
    std::vector<std::string> headings = core::transformed(designs_.front().keys, &core::Value::key);
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < criteria_.size(); ++i) {
      if (std::ranges::count(headings, heading_of(i)) == 0) shown.push_back(i);
      headings.push_back(heading_of(i));
    }
    return shown;
  }

  Json row_of(std::size_t design) const {
    Json row{{"design", design}};
    for (const core::Value& key : designs_[design].keys) {
      row[key.key] = key.number() ? Json(*key.number()) : Json(label_of(key));
    }
    for (const std::size_t i : shown_criteria()) row[heading_of(i)] = designs_[design].verdict.values[i];
    return row;
  }

  static std::string text_of(const Json& value) {
    return value.is_string() ? value.get<std::string>() : with_five_digits(value.get<double>());
  }

  void add_best(report::Page& page) const {
    const Json row = row_of(*best_);
    std::vector<report::Figure> figures;
    for (const auto& [name, value] : row.items()) {
      if (name != "design") figures.push_back({name.substr(name.starts_with("rover.") ? 6 : 0), text_of(value)});
    }
    page.heading(fmt::format("The best design, number {}", *best_));
    page.figures(figures);
    page.list("Assumed about it", designs_[*best_].assumed);
  }

  report::Table front_table() const {
    report::Table table;
    for (const std::size_t design : front_) {
      const Json row = row_of(design);
      table.rows.emplace_back();
      for (const auto& [name, value] : row.items()) {
        if (design == front_.front()) table.header.push_back(name == "design" ? "Feasible designs on the front" : name);
        table.rows.back().emplace_back(text_of(value));
      }
    }
    return table;
  }

  // The first objective of every design that has one. A `line` of designs is drawn through them.
  report::Plot scatter(const std::string& title, const std::string& x_label,
                       const std::function<double(std::size_t design)>& x_of, const report::Series& line = {}) const {
    report::Series feasible{"feasible", {}, Mark::kDots, kFeasibleColour};
    report::Series beyond{"beyond a limit", {}, Mark::kRings, kInfeasibleColour};
    report::Series best{"best", {}, Mark::kDots, kBestColour};
    for (std::size_t design = 0; design < designs_.size(); ++design) {
      const std::vector<double>& values = designs_[design].verdict.values;
      report::Series& series = design == best_ ? best : designs_[design].feasible() ? feasible : beyond;
      if (!values.empty()) series.points.emplace_back(x_of(design), values.front());
    }
    report::Plot plot{title, x_label, criteria_.front().measure, {beyond, feasible, line, best}};
    std::erase_if(plot.series, [](const report::Series& series) { return series.points.empty(); });
    return plot;
  }

  std::vector<report::Plot> trade_off_plots() const {
    std::vector<report::Plot> plots;
    std::vector<std::string> plotted{criteria_.front().measure};
    for (std::size_t i = 1; i < criteria_.size(); ++i) {
      const std::string& measure = criteria_[i].measure;
      if (std::ranges::count(plotted, measure) > 0) continue;
      plotted.push_back(measure);
      const auto x_of = [&](std::size_t design) { return designs_[design].verdict.values[i]; };
      report::Series front{"Pareto front", {}, Mark::kLine, kFrontColour};
      for (const std::size_t design : findings_.front({0, i}, measure)) {
        front.points.emplace_back(x_of(design), designs_[design].verdict.values.front());
      }
      if (front.points.size() == 1) front.points.clear();
      report::Plot& plot =
          plots.emplace_back(scatter(plotted.front() + " against " + measure, heading_of(i), x_of, front));
      plot.height_px = 360;
      for (const Criterion& each : criteria_) {
        if (each.limit && each.measure == measure) plot.markers.push_back({"limit", *each.limit});
      }
    }
    return plots;
  }

  std::vector<report::Plot> key_plots() const {
    std::vector<report::Plot> plots;
    for (std::size_t i = 0; i < designs_.front().keys.size(); ++i) {
      const bool numeric =
          std::ranges::all_of(designs_, [&](const Design& each) { return each.keys[i].number().has_value(); });
      std::vector<std::string> names;
      const auto x_of = [&](std::size_t design) -> double {
        const core::Value& key = designs_[design].keys[i];
        if (numeric) return *key.number();
        if (std::ranges::count(names, label_of(key)) == 0) names.push_back(label_of(key));
        return static_cast<double>(std::ranges::find(names, label_of(key)) - names.begin());
      };
      const std::string& key = designs_.front().keys[i].key;
      plots.push_back(scatter(key, key, x_of));
      plots.back().x_names = names;
    }
    plots.push_back(
        scatter("The course of the search", "design", [](std::size_t design) { return static_cast<double>(design); }));
    return plots;
  }

  void add_failures(report::Page& page) const {
    constexpr std::size_t kMostListed = 100;
    report::Table table{.header = {"Design", "Keys", "Reason"}, .text_columns = 3};
    for (std::size_t design = 0; design < designs_.size() && table.rows.size() < kMostListed; ++design) {
      const auto& [keys, verdict, assumed] = designs_[design];
      if (!verdict.values.empty()) continue;
      table.rows.push_back(
          {fmt::to_string(design), fmt::to_string(fmt::join(core::transformed(keys, label_of), ", ")), verdict.reason});
    }
    if (table.rows.empty()) return;
    page.heading("Designs that failed");
    page.table(table);
  }

  std::string command_for(std::size_t design) const {
    const Study& study = findings_.study;
    std::string command = "hadley run " + shell_word(study.file().scenario);
    for (const core::Value& key : study.overrides_of(static_cast<std::int64_t>(design) * study.cases())) {
      command += " --set " + shell_word(key.key + "=" + key.toml());
    }
    return command;
  }

  const Findings& findings_;
  const std::vector<Design>& designs_;
  const std::vector<Criterion>& criteria_;
  const std::vector<std::size_t> front_;
  const std::optional<std::size_t> best_;
};

}  // namespace

Json write_findings(const Findings& findings, const std::filesystem::path& folder) {
  if (!findings.best()) {
    core::warn(fmt::format("no design is feasible; in the last, {}. Ease a limit, widen a range or raise `designs`",
                           findings.designs.back().verdict.reason));
  }
  const SearchOutput output(findings);
  core::write_text(folder / "designs.csv", output.csv());
  output.page().write(folder / "report.html");
  return output.to_json();
}

}  // namespace hadley::sweep
