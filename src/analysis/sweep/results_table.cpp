#include <algorithm>
#include <map>
#include <ostream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_cell.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "engine/summary.hpp"
#include "sweep/results.hpp"

namespace hadley::sweep {
namespace {

std::string figure_cell(const Json& value) {
  if (value.empty()) return "";
  if (value.is_string()) return core::csv_cell(value.get<std::string>());
  return value.is_array() ? core::csv_cell(value.dump()) : value.dump();
}

// What the table's reader should know without reading every row. Warnings join those of this thread.
class Remarks {
 public:
  void add(Json summary) {
    gather(summary["warnings"], *core::warnings());
    gather(summary["assumed"], assumed_);
    if (summary["outcome"] == "fault") return;
    for (const char* key : {"wall_s", "tick_us", "warnings", "design_hash"}) summary.erase(key);
    if (runs_++ == 0) first_ = summary;
    alike_ = alike_ && summary == first_;
  }
  bool all_alike() const { return runs_ > 1 && alike_; }
  std::vector<std::string> assumed() const { return assumed_.texts(); }

 private:
  static void gather(const Json& texts, core::Warnings& list) {
    for (const Json& text : texts) {
      if (text.is_string()) list.add(text);
    }
  }

  core::Warnings assumed_;
  Json first_;
  std::int64_t runs_ = 0;
  bool alike_ = true;
};

}  // namespace

void for_each_leaf(const Json& json, const std::string& name,
                   const std::function<void(const std::string&, const Json&)>& visit) {
  // A spreadsheet needs a number in each cell.
  if (name == "energy_range_wh" && !json.is_object()) {
    const bool known = json.is_array() && json.size() == 2;
    return for_each_leaf({{"low", known ? json[0] : Json()}, {"high", known ? json[1] : Json()}}, name, visit);
  }
  if (!json.is_object()) return visit(name, json);
  for (const auto& [key, item] : json.items())
    for_each_leaf(item, name.empty() ? key : fmt::format("{}.{}", name, key), visit);
}

std::string label_of(const core::Value& value) {
  return value.kind == core::Value::Kind::kText ? value.text : value.toml();
}

std::string as_cell(const core::Value& value) {
  const bool bare = value.kind == core::Value::Kind::kNumber || value.kind == core::Value::Kind::kOther;
  return bare ? value.text : core::csv_cell(label_of(value));
}

std::vector<std::string> write_table(const Study& study, const std::filesystem::path& folder,
                                     const ForEachRun& for_each_run) {
  std::vector<std::string> headings;
  std::map<std::string, std::size_t> columns;
  const auto add_column = [&](const std::string& name) {
    if (columns.emplace(name, headings.size()).second) headings.push_back(core::csv_heading(name));
  };
  const auto add_columns = [&](std::int64_t, const Json& summary) {
    for_each_leaf(summary, "", [&](const std::string& name, const Json&) {
      if (name != "reason") add_column(name);
    });
  };
  const std::vector<std::string> factors = core::transformed(study.varied(0), &core::Value::key);
  add_column("run");
  std::ranges::for_each(factors, add_column);
  for (const core::Value& value : study.fixed()) add_column(value.key);
  add_columns(0, engine::to_json(engine::Summary()));
  for_each_run(add_columns);
  add_column("reason");

  Remarks remarks;
  core::write_stream(folder / "results.csv", [&](std::ostream& file) {
    file << fmt::format("{}\n", fmt::join(headings, ","));
    for_each_run([&](std::int64_t run, const Json& summary) {
      std::vector<std::string> cells(headings.size());
      for_each_leaf(summary, "",
                    [&](const std::string& name, const Json& value) { cells[columns.at(name)] = figure_cell(value); });
      cells.front() = fmt::to_string(run);
      for (const core::Value& value : study.fixed()) cells[columns.at(value.key)] = as_cell(value);
      const Overrides levels = study.varied(run);
      for (const core::Value& value : levels) cells[columns.at(value.key)] = as_cell(value);
      file << fmt::format("{}\n", fmt::join(cells, ","));
      remarks.add(summary);
    });
  });
  if (!factors.empty() && remarks.all_alike()) {
    core::warn(fmt::format("every run gave the same result, whatever its {}", fmt::join(factors, " and ")));
  }
  return remarks.assumed();
}

}  // namespace hadley::sweep
