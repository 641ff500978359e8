#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include "core/json.hpp"

namespace hadley::cli {

using core::Json;
using core::or_null;

// A file of this folder defines one of these, whose functions each add a subcommand to the program. Each is called
// once, so it may keep what its options fill in a static variable.
struct Subcommand {
  using Add = void (*)(CLI::App& program);
  explicit Subcommand(auto... adds) noexcept { (all().push_back(adds), ...); }
  static std::vector<Add>& all();
};

// Brings the result's `warnings` up to date.
void add_warnings(Json& result);

// Gives `command` its work, under a core::FileGuard, with --json and, if it has --out, --force. The result is printed
// as JSON or as a table for people.
void on_run(CLI::App& command, std::function<Json()> work);

// [--set KEY=VALUE]...
CLI::Option* add_overrides(CLI::App& command, std::vector<std::string>& overrides, const std::string& help);
// [--port N], of a server. `whose` starts its help.
CLI::Option* add_port(CLI::App& command, int& port, const std::string& whose);
// [--allow-origin ORIGIN]...
CLI::Option* add_origins(CLI::App& command, std::vector<std::string>& origins);

// Accepts a finite number from `low` to `high`; CLI::Range lets NaN through.
CLI::Validator within(double low, double high);

// Refuses an output whose name promises some other well-known format than these, such as ".csv".
CLI::Validator writes(std::vector<std::string> formats);

// A number in that range, whose default is shown.
CLI::Option* add_number(CLI::App& command, const char* name, auto& value, double low, double high, const char* help) {
  return command.add_option(name, value, help)->capture_default_str()->check(within(low, high));
}

// An option that is given by its usage, such as "--out DIR".
CLI::Option* add_value(CLI::App& command, const std::string& usage, auto& value, const char* help) {
  const std::size_t space = usage.find(' ');
  return command.add_option(usage.substr(0, space), value, help)->type_name(usage.substr(space + 1));
}

}  // namespace hadley::cli
