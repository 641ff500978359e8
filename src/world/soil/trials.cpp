#include "soil/trials.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace hadley::soil {
namespace {

// The percent sign may stand in the header, in the cell, or in both.
double slip_in(const core::Csv& table, std::size_t row) {
  const std::size_t column = table.key_column();
  const bool percent = table.names()[column].find('%') != std::string::npos && !table.text(row, column).ends_with('%');
  return table.number(row, column) / (percent ? 100 : 1);
}

// A fit that ignored a load, wheel or slip angle that changes from row to row would take different tests for repeats.
void require_same_conditions(const core::Csv& table, std::size_t column) {
  const std::string name = core::lower_case(table.names()[column]);
  const auto says = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  const bool is_load = (says("load") || says("weight")) && !table.find("load_n");
  const bool is_angle = says("slip") && says("angle") && !table.find("slip_angle_deg");
  if (!is_load && !is_angle && !says("radius") && !says("width") && !says("grouser") && name != "wheel") return;
  for (std::size_t row = 1; row < table.rows(); ++row) {
    if (table.text(row, column) == table.text(0, column)) continue;
    throw core::InputError("{}: {} changes, and the fit cannot read it; {}", table.place(row), table.names()[column],
                           is_load    ? "give newtons in a column load_n"
                           : is_angle ? "give degrees in a column slip_angle_deg"
                                      : "fit one wheel's rows at a time");
  }
}

}  // namespace

Measurement measurement_of(const Trial& trial) {
  return {trial.wheel, trial.slip, [trial](const Soil& soil) {
            const SteadyWheel model = trial.on(soil);
            const double load_n = trial.load_n, radius_m = trial.wheel.radius_m;
            std::vector<double> errors;
            const auto compare = [&](double value, std::optional<double> measured, double scale) {
              if (!measured) return;
              // A soil that cannot bear the wheel is wrong, whatever its forces.
              const double error = (value - *measured) / scale;
              errors.push_back(error + std::copysign(model.unborne_n / load_n, error));
            };
            compare(model.sinkage_m, trial.sinkage_m, radius_m);
            compare(model.drawbar_pull_n, trial.drawbar_pull_n, load_n);
            compare(model.side_force_n, trial.side_force_n, load_n);
            compare(model.torque_n_m, trial.torque_n_m, load_n * radius_m);
            return errors;
          }};
}

std::vector<Trial> read_trials(const std::filesystem::path& path, const Wheel& wheel, std::optional<double> load_n) {
  const core::Csv table(path, {"slip", "slip_ratio", "slip %", "slip_ratio %"}, {.bytes = 4 << 20, .rows = 1000});
  std::set<std::size_t> used = {table.key_column()};
  std::vector<Trial> trials;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const auto checked = [&](std::size_t column, double value, double low, double high, std::string_view cure) {
      if (value >= low && value <= high) return value;
      throw core::InputError("{}: {} is {}, outside {:.6g} to {:.6g}; {}", table.place(row), table.names()[column],
                             value, low, high, cure);
    };
    const auto read = [&](std::string_view name, double low, double high, std::string_view cure) {
      const std::optional<std::size_t> column = table.find(name);
      if (column) used.insert(*column);
      const std::optional<double> value = column ? table.optional_number(row, *column) : std::nullopt;
      return value ? std::optional(checked(*column, *value, low, high, cure)) : std::nullopt;
    };
    const std::optional<double> own_n = read("load_n", 0.01, 1e6, "give the load in newtons");
    if (!own_n && !load_n) {
      throw core::InputError("{}: the load of this run is not known; give --load-n, or a column load_n",
                             table.place(row));
    }
    Trial trial{wheel, own_n ? *own_n : *load_n};
    trial.slip = checked(table.key_column(), slip_in(table, row), -1, 1, "write 20 % as 0.2");
    const double angle_deg = read("slip_angle_deg", -89, 89, "leave out runs that are fully sideways").value_or(0);
    trial.travel = travel_at(trial.slip, core::radians(angle_deg));

    const double most_n = 5 * trial.load_n, radius_m = wheel.radius_m;
    trial.sinkage_m = read("sinkage_m", 0, 2 * radius_m, "give metres, positive downwards, and check the radius");
    if (const auto sinkage_mm = read("sinkage_mm", 0, 2000 * radius_m, "count downwards, and check the radius"))
      trial.sinkage_m = *sinkage_mm / 1000;
    trial.drawbar_pull_n = read("drawbar_pull_n", -most_n, most_n, "give newtons, and check the load");
    trial.side_force_n = read("side_force_n", -most_n, most_n, "give newtons, and check the load");
    if (trial.side_force_n) trial.side_force_n = std::abs(*trial.side_force_n);
    trial.torque_n_m = read("torque_n_m", -most_n * radius_m, most_n * radius_m, "give N m, and check load and radius");
    if (trial.sinkage_m || trial.drawbar_pull_n || trial.side_force_n || trial.torque_n_m) trials.push_back(trial);
  }
  if (trials.empty()) {
    throw core::InputError(
        "{} has nothing to fit to; add a column sinkage_m, drawbar_pull_n, side_force_n or torque_n_m", path.string());
  }
  std::vector<std::string> unused;
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    if (used.contains(column) || table.names()[column].empty()) continue;
    require_same_conditions(table, column);
    unused.push_back(table.names()[column]);
  }
  if (!unused.empty()) core::warn(fmt::format("{}: the fit does not use {}", path.string(), fmt::join(unused, ", ")));
  return trials;
}

FittedTo conditions_of(std::span<const Trial> trials) {
  const Wheel& wheel = trials.front().wheel;
  const auto [lightest, heaviest] = std::ranges::minmax_element(trials, {}, &Trial::load_n);
  return {wheel.radius_m, wheel.width_m, wheel.grouser_height_m, wheel.grouser_count,
          std::array{lightest->load_n, heaviest->load_n}};
}

}  // namespace hadley::soil
