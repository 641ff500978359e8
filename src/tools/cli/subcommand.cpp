#include "cli/subcommand.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/file_guard.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/progress.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"

namespace hadley::cli {
namespace {

using Table = std::vector<std::vector<std::string>>;

std::string cell_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_null()) return "-";
  if (value.is_number_float()) {
    const auto number = value.get<double>();
    return std::abs(number) >= 1e3 ? fmt::format("{:.2f}", number) : fmt::format("{:.5g}", number);
  }
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, item] : value.items()) parts.push_back((value.is_object() ? key + " " : "") + cell_of(item));
  return fmt::to_string(fmt::join(parts, ", "));
}

void print_table(const Table& table, std::string_view indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size() + 2);
  }
  for (const auto& row : table) {
    fmt::print("{}", indent);
    for (std::size_t i = 0; i < row.size(); ++i) fmt::print("{:<{}}", core::printable(row[i]), widths[i]);
    fmt::print("\n");
  }
}

Table table_of(const Json& rows) {
  Table table(1);
  for (const auto& [column, value] : rows.front().items()) table.front().push_back(column);
  for (const Json& row : rows) {
    table.push_back(core::transformed(table.front(), [&](const auto& key) { return cell_of(row.value(key, Json())); }));
  }
  return table;
}

// A list of objects is a table under its name; any other entry is a line.
void print_as_text(const Json& result) {
  Table lines;
  for (const auto& [key, value] : result.items()) {
    if (key == "warnings") continue;  // stderr has had them
    if (key == "assumed") {
      for (const Json& item : value) lines.push_back({item == value.front() ? key : "", cell_of(item)});
    } else if (value.is_array() && !value.empty() && value.front().is_object()) {
      print_table(std::exchange(lines, {}), "");
      fmt::print("{}\n", key);
      print_table(table_of(value), "  ");
    } else {
      lines.push_back({key, cell_of(value)});
    }
  }
  print_table(lines, "");
}

// Such a result is still printed: a run that broke down, a rig's fault, a file not written, a replay that differs.
bool reports_failure(const Json& result) {
  return result.value("outcome", "") == "fault" || result.value("/device/faults"_json_pointer, 0) > 0 ||
         result.contains("/device/earlier_faults"_json_pointer) || result.contains("unwritten") ||
         !result.value("matches", true);
}

}  // namespace

std::vector<Subcommand::Add>& Subcommand::all() {
  static std::vector<Add> subcommands;
  return subcommands;
}

void add_warnings(Json& result) {
  Json& listed = result.emplace("warnings", Json::array()).first.value();
  for (const std::string& text : core::warnings()->texts()) {
    if (std::find(listed.begin(), listed.end(), text) == listed.end()) listed.push_back(text);
  }
}

void on_run(CLI::App& command, std::function<Json()> work) {
  const CLI::Option* json = command.add_flag("--json")->description("Print one JSON object instead of a table");
  const CLI::Option* force = nullptr;
  if (command.get_option_no_throw("--out") != nullptr) {
    force = command.add_flag("--force")->description("Replace a file that Hadley did not write; never an input");
  }
  command.callback([json, force, work = std::move(work)] {
    const core::FileGuard guard(force != nullptr && force->count() > 0);
    const core::ProgressDisplay progress;
    Json result = work();
    add_warnings(result);
    if (json->count() > 0) {
      fmt::print("{}\n", core::json_text(result));
    } else {
      print_as_text(result);
    }
    if (reports_failure(result)) throw CLI::RuntimeError(1);
  });
}

CLI::Option* add_overrides(CLI::App& command, std::vector<std::string>& overrides, const std::string& help) {
  return command.add_option("--set", overrides, help)->type_name("KEY=VALUE")->allow_extra_args(false);
}

CLI::Option* add_port(CLI::App& command, int& port, const std::string& whose) {
  return add_number(command, "--port", port, 0, 65'535, (whose + "; 0 for any free one").c_str());
}

CLI::Option* add_origins(CLI::App& command, std::vector<std::string>& origins) {
  return command
      .add_option("--allow-origin", origins, "Let a page from there use the live link, as in http://localhost:8080")
      ->type_name("ORIGIN")
      ->allow_extra_args(false);
}

CLI::Validator writes(std::vector<std::string> formats) {
  static constexpr auto kWellKnown = std::to_array<std::string_view>(
      {".csv", ".docx", ".geojson", ".gpkg", ".gpx",  ".h5",      ".html", ".jpeg", ".jpg",
       ".kml", ".kmz",  ".mat",     ".npy",  ".ods",  ".parquet", ".pdf",  ".png",  ".shp",
       ".svg", ".tif",  ".tiff",    ".xls",  ".xlsx", ".xml",     ".yaml", ".zip"});
  const auto check = [formats = std::move(formats)](const std::string& name) {
    const std::string format = core::extension_of(name);
    if (std::ranges::count(formats, format) > 0 || std::ranges::count(kWellKnown, format) == 0) return std::string();
    return fmt::format("this cannot be written as {}; name a {} file", format, core::list_choices(formats));
  };
  return {check, ""};
}

CLI::Validator within(double low, double high) {
  const auto check = [=](const std::string& text) {
    double value = 0;
    const bool valid = CLI::detail::lexical_cast(text, value) && value >= low && value <= high;
    return valid ? "" : fmt::format("{} must be a number from {} to {}", text, low, high);
  };
  return {check, fmt::format("{} to {}", low, high)};
}

}  // namespace hadley::cli
