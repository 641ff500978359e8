#include "cli/subcommand.hpp"
#include "report/reports.hpp"
#include "scoring/effectiveness.hpp"

namespace hadley::cli {
namespace {

void add_report(CLI::App& program) {
  static report::ReportRequest request;
  CLI::App& command = *program.add_subcommand("report", "Write a page about one run, several, or a folder of them");
  command
      .add_option("recording", request.inputs,
                  "A run.mcap, whole or cut off; several to compare; or the folder of a class")
      ->required();
  command.add_option("--out", request.out, "The HTML file to write")->required()->check(writes({".html"}));
  add_value(command, "--table FILE", request.table, "Also write a folder's drives as CSV")->check(writes({".csv"}));
  command.add_flag("--measures", request.measures, "Print a run's measures even if its scenario has no criteria");
  add_overrides(command, request.overrides, "Judge by another criterion, as in --set pass.max_time_s=90");
  on_run(command, [] { return report::write_report(request); });
}

void add_export(CLI::App& program) {
  static report::ExportRequest request;
  CLI::App& command =
      *program.add_subcommand("export", "Write one topic of a recording as a table, or its track as GeoJSON or TUM");
  command.add_option("recording", request.recording, "A run.mcap or a ROS 2 bag in MCAP, or its folder")->required();
  command.add_option("--topic", request.topic, "The topic to write as a table, or whose poses to write")
      ->capture_default_str();
  command.add_option("--out", request.out, "The .csv, .geojson or .tum file to write")
      ->required()
      ->check(writes({".csv", ".geojson", ".tum"}));
  on_run(command, [] { return report::export_recording(request); });
}

void add_statistics(CLI::App& program) {
  static report::StatisticsRequest request;
  CLI::App& command = *program.add_subcommand("statistics", "Means and paired tests of a table of participants");
  command
      .add_option("table", request.table,
                  "CSV with participant and a column for each condition, or participant, condition and measures")
      ->required();
  command.add_option("--columns", request.columns, "Only these, in this order")
      ->delimiter(',')
      ->allow_extra_args(false);
  add_value(command, "--out FILE", request.out, "Also write an HTML page")->check(writes({".html"}));
  on_run(command, [] { return report::table_statistics(request); });
}

void add_evaluate(CLI::App& program) {
  static std::filesystem::path file;
  CLI::App& command = *program.add_subcommand("evaluate", "A system's effectiveness, by the ADC model");
  command.add_option("file", file, "TOML with [availability], [dependability], [capability] and [human]")->required();
  on_run(command, [] { return scoring::evaluate(file).to_json(); });
}

const Subcommand kReports(add_report, add_export, add_statistics, add_evaluate);

}  // namespace
}  // namespace hadley::cli
