#include "soil/trials.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace hadley::soil {
namespace {

// What a column may be called: any of the names, with any of the units.
struct Quantity {
  std::vector<std::string_view> names;
  std::vector<std::pair<std::string_view, double>> units;
};

const decltype(Quantity::units) kLengthUnits{{"m", 1}, {"cm", 100}, {"mm", 1000}}, kForceUnits{{"n", 1}, {"kn", 0.001}};
const Quantity kLoad{{"load", "vertical_load", "normal_load", "wheel_load", "vertical_force", "normal_force"},
                     kForceUnits};
const Quantity kSlipAngle{{"slip_angle"}, {{"deg", 1}, {"\u00b0", 1}}};
const Quantity kSinkage{{"sinkage", "wheel_sinkage", "total_sinkage"}, kLengthUnits};
const Quantity kPull{{"drawbar_pull", "drawbar_force", "pull", "dp", "net_traction"}, kForceUnits};
const Quantity kSideForce{{"side_force", "lateral_force"}, kForceUnits};
const Quantity kTorque{{"torque", "wheel_torque", "drive_torque", "driving_torque"}, {{"n_m", 1}, {"n_mm", 1000}}};
const Quantity kRadius{{"radius", "wheel_radius"}, kLengthUnits};
const Quantity kWidth{{"width", "wheel_width"}, kLengthUnits};
const Quantity kGrouserHeight{{"grouser_height"}, kLengthUnits};
const Quantity kGrouserCount{{"grouser_count", "grousers", "number_of_grousers"}, {{"", 1}}};

class TrialTable {
 public:
  struct Column {
    std::size_t index;
    double per_si_unit;
  };

  explicit TrialTable(const std::filesystem::path& path)
      : csv_(path, {"slip", "slip_ratio", "slip %", "slip_ratio %"}, {.bytes = 4 << 20, .rows = 1000}) {}

  const core::Csv& csv() const { return csv_; }

  // The column then counts as used.
  std::optional<Column> find(const Quantity& quantity) {
    for (const std::string_view name : quantity.names) {
      for (const auto& [unit, per_si_unit] : quantity.units) {
        if (const auto index = csv_.find(fmt::format("{}_{}", name, unit)))
          return Column{*used_.insert(*index).first, per_si_unit};
      }
    }
    return std::nullopt;
  }

  std::optional<double> read(std::size_t row, const std::optional<Column>& column, double low, double high,
                             std::string_view cure) const {
    const std::optional<double> value = column ? csv_.optional_number(row, column->index) : std::nullopt;
    if (!value) return std::nullopt;
    const auto [index, per_si_unit] = *column;
    return checked(row, index, *value, low * per_si_unit, high * per_si_unit, cure) / per_si_unit;
  }

  // The percent sign may stand in the header, in the cell, or in both.
  double slip(std::size_t row) const {
    const std::size_t column = csv_.key_column();
    const bool percent = csv_.names()[column].find('%') != std::string::npos && !csv_.text(row, column).ends_with('%');
    return checked(row, column, csv_.number(row, column) / (percent ? 100 : 1), -1, 1, "write 20 % as 0.2");
  }

  // A fit that ignored a load, wheel or slip angle that changes from row to row would take different tests for repeats.
  void require_all_conditions_read() {
    const bool has_load = find(kLoad).has_value(), has_angle = find(kSlipAngle).has_value();
    for (std::size_t column = 0; column < csv_.names().size(); ++column) {
      if (used_.contains(column)) continue;
      const std::string name = core::lower_case(csv_.names()[column]);
      const auto says = [&](std::string_view word) { return name.find(word) != std::string::npos; };
      if ((says("load") || says("weight")) && !has_load) require_same(column, "give newtons in a column load_n");
      if (says("slip") && says("angle") && !has_angle) require_same(column, "give degrees in a column slip_angle_deg");
      if (says("radius") || says("diameter") || says("width") || says("grouser") || name == "wheel")
        require_same(column, kOneWheel);
    }
  }

  // One of the wheel's sizes: the table's if it has it, which `given` may only repeat.
  double size_of(const Quantity& quantity, double given, double low, double high) {
    const std::optional<Column> column = find(quantity);
    if (!column || csv_.rows() == 0) return given;
    require_same(column->index, kOneWheel);
    const double size = read(0, column, low, high, "check its unit").value_or(given);
    if (given > 0 && std::abs(size - given) > 0.01 * given) {
      throw core::InputError("{}: {} is {}, and the command gives {:g}; leave the option out, or correct the table",
                             csv_.place(0), csv_.names()[column->index], csv_.text(0, column->index), given);
    }
    return size;
  }

  std::vector<std::string> unused() const {
    std::vector<std::string> names;
    for (std::size_t column = 0; column < csv_.names().size(); ++column) {
      if (!used_.contains(column) && !csv_.names()[column].empty()) names.push_back(csv_.names()[column]);
    }
    return names;
  }

 private:
  static constexpr std::string_view kOneWheel = "fit one wheel's rows at a time";

  double checked(std::size_t row, std::size_t column, double value, double low, double high,
                 std::string_view cure) const {
    if (value >= low && value <= high) return value;
    throw core::InputError("{}: {} is {}, outside {:.6g} to {:.6g}; {}", csv_.place(row), csv_.names()[column], value,
                           low, high, cure);
  }

  void require_same(std::size_t column, std::string_view cure) const {
    for (std::size_t row = 1; row < csv_.rows(); ++row) {
      if (csv_.text(row, column) == csv_.text(0, column)) continue;
      throw core::InputError("{}: {} changes, and the fit cannot read it; {}", csv_.place(row), csv_.names()[column],
                             cure);
    }
  }

  core::Csv csv_;
  std::set<std::size_t> used_{csv_.key_column()};
};

Wheel wheel_in(TrialTable& table, Wheel wheel) {
  wheel.radius_m = table.size_of(kRadius, wheel.radius_m, 0.005, 5);
  wheel.width_m = table.size_of(kWidth, wheel.width_m, 0.002, 5);
  wheel.grouser_height_m = table.size_of(kGrouserHeight, wheel.grouser_height_m, 0, 0.5);
  wheel.grouser_count = static_cast<int>(table.size_of(kGrouserCount, wheel.grouser_count, 0, 500));
  if (wheel.radius_m == 0 || wheel.width_m == 0) {
    throw core::InputError(
        "--fit needs the wheel that was tested; give --radius-m and --width-m, or the columns radius_m and width_m");
  }
  return wheel;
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
  TrialTable table(path);
  const Wheel tested = wheel_in(table, wheel);
  const auto load = table.find(kLoad), angle = table.find(kSlipAngle), sinkage = table.find(kSinkage),
             pull = table.find(kPull), side_force = table.find(kSideForce), torque = table.find(kTorque);
  table.require_all_conditions_read();
  std::vector<Trial> trials;
  for (std::size_t row = 0; row < table.csv().rows(); ++row) {
    const std::optional<double> own_n = table.read(row, load, 0.01, 1e6, "give the load in newtons");
    if (!own_n && !load_n) {
      throw core::InputError("{}: the load of this run is not known; give --load-n, or a column load_n",
                             table.csv().place(row));
    }
    Trial trial{tested, own_n ? *own_n : *load_n, table.slip(row)};
    const double angle_deg = table.read(row, angle, -89, 89, "leave out runs that are fully sideways").value_or(0);
    trial.travel = travel_at(trial.slip, core::radians(angle_deg));

    const double most_n = 5 * trial.load_n, most_n_m = most_n * tested.radius_m;
    trial.sinkage_m =
        table.read(row, sinkage, 0, 2 * tested.radius_m, "give metres or mm, positive downwards, and check the radius");
    trial.drawbar_pull_n = table.read(row, pull, -most_n, most_n, "give newtons, and check the load");
    trial.side_force_n = table.read(row, side_force, -most_n, most_n, "give newtons, and check the load");
    if (trial.side_force_n) trial.side_force_n = std::abs(*trial.side_force_n);
    trial.torque_n_m = table.read(row, torque, -most_n_m, most_n_m, "give N m, and check load and radius");
    if (trial.sinkage_m || trial.drawbar_pull_n || trial.side_force_n || trial.torque_n_m) trials.push_back(trial);
  }
  if (trials.empty()) {
    throw core::InputError(
        "{} has nothing to fit to; add a column sinkage_m, drawbar_pull_n, side_force_n or torque_n_m", path.string());
  }
  if (const std::vector<std::string> unused = table.unused(); !unused.empty())
    core::warn(fmt::format("{}: the fit does not use {}", path.string(), fmt::join(unused, ", ")));
  return trials;
}

FittedTo conditions_of(std::span<const Trial> trials) {
  const Wheel& wheel = trials.front().wheel;
  const auto [lightest, heaviest] = std::ranges::minmax_element(trials, {}, &Trial::load_n);
  return {wheel.radius_m, wheel.width_m, wheel.grouser_height_m, wheel.grouser_count,
          std::array{lightest->load_n, heaviest->load_n}};
}

}  // namespace hadley::soil
