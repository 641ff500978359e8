#include "traces/sensor_table.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "ros/bag.hpp"
#include "traces/timing.hpp"

namespace hadley::traces {
namespace {

constexpr double kDay_s = 86'400;

// NEW=OLD
std::pair<std::string, std::string> sides_of(const std::string& assignment) {
  const std::size_t equals = std::min(assignment.find('='), assignment.size());
  return {assignment.substr(0, equals),
          std::string(core::trimmed(assignment.substr(std::min(equals + 1, assignment.size()))))};
}

core::Csv::Key header_key(const Request& request) {
  const auto matches = [&request](const std::string& name) {
    const auto names_it = [&](const std::string& assignment) { return sides_of(assignment).second == name; };
    // Not a row of units that says "seconds", nor several headings that were split at the wrong separator.
    const bool is_heading = parse_heading(name) && !unit_in_si(Quantity::kTime, core::csv::bare_name(name)) &&
                            name.find_first_of(";\t|") == std::string::npos;
    return is_heading || std::ranges::any_of(request.columns, names_it);
  };
  return {matches, "time_s or ax, or one that --columns names,"};
}

// The time of day in a cell such as 2025-03-01T14:05:09.25Z, or WitMotion's 14:5:9:250. None if it holds no such thing.
std::optional<double> clock_time_s(std::string_view cell) {
  const std::size_t colon = cell.find(':');
  if (colon == std::string_view::npos || colon == 0) return {};
  cell.remove_prefix(cell.find_last_not_of("0123456789", colon - 1) + 1);
  cell = cell.substr(0, cell.find_first_not_of("0123456789:.,"));
  if (std::ranges::count(cell, ':') < 2) return {};
  double time_s = 0;
  for (const double unit_s : {3600.0, 60.0, 1.0, 1e-3}) {
    const std::size_t end = cell.find(':');
    const auto number = core::csv::parse_number(cell.substr(0, end));
    if (!number) return {};
    time_s += unit_s * *number;
    if (end == std::string_view::npos) return time_s;
    cell.remove_prefix(end + 1);
  }
  return {};
}

std::vector<double> known_only(std::vector<double> times) {
  std::erase_if(times, [](double time) { return std::isnan(time); });
  return times;
}

}  // namespace

SensorTable::SensorTable(const std::filesystem::path& file, std::string text, const Request& request)
    : file_(file.string()), table_(file_, std::move(text), header_key(request), kMostSamples) {
  name_columns(file);
  rename_columns(request.columns);
  take_row_of_units();
  keep_topic(request.topic);
  std::ranges::stable_sort(columns_, {}, &Column::name);
  read_times(request.rate_hz);
}

void SensorTable::name_columns(const std::filesystem::path& file) {
  const std::vector<std::string>& names = table_.names();
  is_sensor_logger_ = table_.find("seconds_elapsed").has_value();
  for (std::size_t index = 0; index < names.size(); ++index) {
    std::optional<Heading> heading = parse_heading(names[index]);
    if (heading && heading->is("?")) {
      // Apps write a file for each sensor, with the columns x, y and z.
      const std::string stem = file.stem().string(), unit = heading->unit;
      const std::vector<std::string> words = core::csv::words_in(stem);
      std::optional<Heading> named = parse_heading(stem + " " + names[index]);
      if (!named && !words.empty()) named = parse_heading(words.front() + " " + names[index]);
      // Not a name so short as w.csv.
      if (named && named->name->quantity != Quantity::kTime && named->unit == unit && named->name->pattern.size() > 3) {
        heading = named;
      } else if (unit_in_si(Quantity::kRate, unit)) {
        heading = parse_heading("gyroscope " + names[index]);
      } else if (!unit_in_si(Quantity::kForce, unit) && (!is_sensor_logger_ || stem.starts_with("Magnet"))) {
        continue;
      }
    }
    if (heading) columns_.push_back({*heading, index});
  }
}

void SensorTable::rename_columns(const std::vector<std::string>& assignments) {
  std::vector<Column> renamed;
  for (const std::string& assignment : assignments) {
    const auto [role, old_name] = sides_of(assignment);
    const std::optional<Heading> heading = parse_heading(role);
    if (!heading || old_name.empty()) {
      throw core::InputError("--columns {:.60}: write time=NAME, ax=NAME or wx=NAME, or with a unit, ax_g=NAME",
                             assignment);
    }
    const auto exact = std::ranges::find(table_.names(), old_name);
    const std::size_t index = exact != table_.names().end() ? exact - table_.names().begin() : table_.column(old_name);
    Column& column = renamed.emplace_back(Column{*heading, index});
    // The column's own unit holds, since time_s may be meant only as the usual name.
    const Quantity quantity = heading->name->quantity;
    const std::string own_unit = unit_in(table_.names()[index], quantity);
    if (column.unit.empty() || unit_in_si(quantity, own_unit)) column.unit = own_unit;
  }
  std::erase_if(columns_, [&](const Column& column) {
    return std::ranges::any_of(renamed, [&](const Column& other) {
      const bool same_quantity = other.name->quantity == column.name->quantity;
      return other.index == column.index || (same_quantity && (other.name != column.name || other.axis == column.axis));
    });
  });
  std::ranges::copy(renamed, std::back_inserter(columns_));
}

void SensorTable::take_row_of_units() {
  const auto cell = [&](const Column& column) { return table_.text(0, column.index); };
  const auto is_number = [&](const Column& column) { return core::csv::parse_number(cell(column)).has_value(); };
  const auto is_unit = [&](const Column& column) {
    return unit_in_si(column.name->quantity, core::csv::bare_name(cell(column))).has_value();
  };
  if (std::ranges::any_of(columns_, is_number) || std::ranges::none_of(columns_, is_unit)) return;
  core::warn(fmt::format("{}: the row is read as the columns' units", table_.place(0)));
  first_row_ = 1;
  for (Column& column : columns_) {
    const std::string unit = core::csv::bare_name(cell(column));
    if (column.unit.empty() && !core::csv::is_missing(cell(column))) column.unit = unit;
    const Quantity quantity = column.name->quantity;
    if (!is_unit(column) || unit_in_si(quantity, unit) == unit_in_si(quantity, column.unit)) continue;
    throw core::InputError("{}: {:.20} is not the unit in the heading {:.60}; correct one of them", table_.place(0),
                           cell(column), table_.names()[column.index]);
  }
}

void SensorTable::keep_topic(const std::string& asked) {
  std::set<std::string> topics;
  for (const Column& column : columns_) {
    if (column.name->quantity == Quantity::kForce) topics.insert(column.topic);
  }
  if (topics.contains("") && !asked.empty() && topics.size() == 1) {
    throw core::InputError("{}: its columns have no topics; leave out --topic", file_);
  }
  const bool plain = topics.empty() || (topics.contains("") && asked.empty());
  const std::string topic = plain ? "" : choose_topic(topics, asked.empty() ? "" : ros::full_name(asked), file_);
  has_topics_ = std::ranges::any_of(columns_, [](const Column& column) { return !column.topic.empty(); });
  std::erase_if(columns_, [&](const Column& column) { return !column.topic.empty() && column.topic != topic; });
}

double SensorTable::in_si(const Column& column) const {
  if (column.unit.empty()) return column.name->usual_in_si > 0 ? column.name->usual_in_si : 1;
  if (const auto factor = unit_in_si(column.name->quantity, column.unit)) return *factor;
  throw core::InputError("{}: the unit of column '{:.60}' is not known; use {}", file_, table_.names()[column.index],
                         list_units(column.name->quantity));
}

// Seconds, unless the rows would be too far apart for a ride. Then the size of a date tells the unit.
double SensorTable::unstated_time_unit_s(const std::vector<double>& times, const std::string& name) const {
  const double step = usual_step(times);
  if (step < 1) return 1;
  for (const double unit_s : {1e-3, 1e-6, 1e-9}) {
    const double since_1970_s = unit_s * times[times.size() / 2];
    if (since_1970_s > 1e9 && since_1970_s < 4e9 && unit_s * step <= 1) return unit_s;
  }
  if (times.size() <= 20) return 1;
  throw core::InputError(
      "{0}: the unit of time is unclear, since the rows are {1:.6g} apart; give --columns 'time_ms={2:.60}', or "
      "time_s, time_us or time_ns",
      file_, step, name);
}

std::vector<double> SensorTable::times_in(const Column& column) const {
  std::vector<double> times(table_.rows(), NAN);
  double days_s = 0, last_clock_s = NAN;
  for (std::size_t row = first_row_; row < table_.rows(); ++row) {
    if (const std::optional<double> clock_s = clock_time_s(table_.text(row, column.index))) {
      if (*clock_s < std::exchange(last_clock_s, *clock_s) - kDay_s / 2) days_s += kDay_s;
      times[row] = days_s + *clock_s;
    } else {
      times[row] = table_.optional_number(row, column.index).value_or(NAN);
    }
  }
  if (!std::isnan(last_clock_s)) return times;
  const bool unstated = column.unit.empty() && column.name->usual_in_si == 0;
  const double unit_s =
      unstated ? unstated_time_unit_s(known_only(times), table_.names()[column.index]) : in_si(column);
  // So that no step between two of them overflows.
  constexpr double kLatest = 1e30;
  for (double& time : times) time = unit_s * core::clamp_size(time, kLatest);
  return times;
}

void SensorTable::read_times(std::optional<double> rate_hz) {
  if (rate_hz) {
    for (std::size_t row = 0; row < table_.rows(); ++row) times_s_.push_back((1.0 * row - first_row_) / *rate_hz);
    return;
  }
  std::vector<const Column*> clocks;
  for (const Column& column : columns_) {
    if (column.name->quantity == Quantity::kTime) clocks.push_back(&column);
  }
  // A name with an unknown ending, such as time_zone, is most likely no clock.
  std::ranges::stable_partition(
      clocks, [](const Column* column) { return column->unit.empty() || unit_in_si(Quantity::kTime, column->unit); });
  for (auto clock = clocks.begin(); clock != clocks.end(); ++clock) {
    if (clock + 1 != clocks.end() && clock[1]->name == clock[0]->name && clock[1]->unit == clock[0]->unit) {
      throw core::InputError(
          "{} has two columns of time, {:.60} and {:.60}; remove one, or save each sensor in a file of its own", file_,
          table_.names()[clock[0]->index], table_.names()[clock[1]->index]);
    }
    times_s_ = times_in(**clock);
    if (!(*clock)->name->pattern.ends_with("headerstamp")) return;
    // When it was measured is better than when it arrived, if the driver says.
    if (clock + 1 != clocks.end() && clock[1]->name == clock[0]->name) {
      std::ranges::transform(times_s_, times_in(**++clock), times_s_.begin(), std::plus());
    }
    if (is_clock(known_only(times_s_))) return;
  }
  if (!times_s_.empty()) return;
  throw core::InputError("{} has no column time_s, only {:.200}; give --columns time=NAME, or --rate-hz if it has none",
                         file_, fmt::to_string(fmt::join(table_.names(), ", ")));
}

std::vector<SensorTable::Triad> SensorTable::triads_of(Quantity quantity) const {
  const auto has_unit = [&](const Column* column) {
    return column->unit.empty() || unit_in_si(quantity, column->unit);
  };
  std::map<const ColumnName*, Triad> by_name;
  for (const Column& column : columns_) {
    if (column.name->quantity != quantity) continue;
    const Column*& place = by_name[column.name][column.axis];
    if (place != nullptr && has_unit(place) && has_unit(&column)) {
      throw core::InputError("{} has two columns for one axis: {:.60} and {:.60}; choose with --columns", file_,
                             table_.names()[place->index], table_.names()[column.index]);
    }
    if (place == nullptr || has_unit(&column)) place = &column;
  }
  std::vector<Triad> triads;
  for (const auto& [name, triad] : by_name) {
    if (std::ranges::count(triad, nullptr) == 0) triads.push_back(triad);
  }
  // One in an unknown unit is kept only to be refused.
  const auto unknown =
      std::ranges::stable_partition(triads, [&](const Triad& triad) { return std::ranges::all_of(triad, has_unit); });
  if (unknown.begin() != triads.begin()) triads.erase(unknown.begin(), unknown.end());
  return triads;
}

Series SensorTable::read(const Triad& triad) const {
  const Column& x = *triad[0];
  Series series{.file = file_, .in_vehicle_axes = x.is("a?")};
  const Vec3 units(in_si(x), in_si(*triad[1]), in_si(*triad[2]));
  const auto bare = std::ranges::find_if(triad, [](const Column* column) { return column->unit.empty(); });
  if (bare != triad.end() && units != Vec3::Constant(units.x())) {
    throw core::InputError("{}: the unit of {} is unclear, since a column like it is not in SI units; give it too",
                           file_, table_.names()[(*bare)->index]);
  }
  const bool by_convention = x.name->usual_in_si > 0 || is_sensor_logger_;
  series.unit = !triad[2]->unit.empty() ? UnitSource::kFile
                : by_convention         ? UnitSource::kConvention
                                        : UnitSource::kNone;
  // ROS spells the name with an underscore.
  series.is_linear =
      (x.name->pattern.starts_with("linear") && table_.names()[x.index].find('_') == std::string::npos) ||
      (is_sensor_logger_ && (x.is("accelerometer?") || x.is("?")));
  for (int axis = 0; axis < 3; ++axis) series.names[axis] = table_.names()[triad[axis]->index];

  std::vector<std::size_t> rows, incomplete;
  for (std::size_t row = first_row_; row < table_.rows(); ++row) {
    Vec3 value;
    for (int axis = 0; axis < 3; ++axis) value[axis] = table_.optional_number(row, triad[axis]->index).value_or(NAN);
    if (has_topics_ && value.array().isNaN().all()) continue;
    const bool whole = !value.hasNaN() && !std::isnan(times_s_[row]);
    (whole ? rows : incomplete).push_back(row);
    if (whole) series.add(times_s_[row], value.cwiseProduct(units));
  }
  if (!incomplete.empty()) {
    series.repairs.push_back(
        fmt::format("{}: a cell is empty; {} of {} rows lack the time or part of {}, and are bridged",
                    table_.place(incomplete.front()), incomplete.size(), incomplete.size() + rows.size(),
                    fmt::join(series.names, ", ")));
  }
  finish(series, [&](std::size_t sample) { return table_.place(rows[sample]); });
  return series;
}

std::optional<Series> SensorTable::read_first(Quantity quantity) const {
  const std::vector<Triad> triads = triads_of(quantity);
  return triads.empty() ? std::nullopt : std::optional(read(triads.front()));
}

std::optional<Series> SensorTable::rates() const { return read_first(Quantity::kRate); }
std::optional<Series> SensorTable::gravity() const { return read_first(Quantity::kGravity); }

ImuLog SensorTable::log() const {
  ImuLog log{force(), rates()};
  if (!log.rates) require_no_rates();
  if (has_weight(log.force)) return log;
  if (const std::optional<Series> weight = gravity()) add_gravity(log.force, *weight);
  return log;
}

// Of several, one that has gravity in it.
Series SensorTable::force() const {
  std::optional<Series> first;
  for (const Triad& triad : triads_of(Quantity::kForce)) {
    Series series = read(triad);
    if (has_weight(series)) return series;
    if (!first) first = std::move(series);
  }
  if (first) return std::move(*first);
  int axis = 0;
  const auto has_axis = [&](const Column& column) {
    return column.name->quantity == Quantity::kForce && column.axis == axis;
  };
  while (axis < 2 && std::ranges::any_of(columns_, has_axis)) ++axis;
  throw core::InputError("{} has no column a{}, only {:.200}; give --columns ax=NAME,ay=NAME,az=NAME", file_,
                         "xyz"[axis], fmt::to_string(fmt::join(table_.names(), ", ")));
}

void SensorTable::require_no_rates() const {
  constexpr auto kHints = std::to_array<std::string_view>(
      {"gyr", "omega", "angularvel", "angularrate", "rollrate", "pitchrate", "yawrate", "rotationrate"});
  const auto has_unit = [](const std::string& name) {
    return unit_in_si(Quantity::kRate, unit_in(name, Quantity::kRate)).has_value();
  };
  const bool three_have_unit = std::ranges::count_if(table_.names(), has_unit) == 3;
  for (const std::string& name : table_.names()) {
    const std::optional<Heading> heading = parse_heading(name);
    const std::string bare = core::csv::bare_name(name);
    const bool is_rate = (heading && heading->name->quantity == Quantity::kRate) || (three_have_unit && has_unit(name));
    if (!is_rate && std::ranges::none_of(kHints, [&](std::string_view hint) { return bare.starts_with(hint); }))
      continue;
    throw core::InputError(
        "{}: column '{:.60}' seems to be a body rate, but wx, wy and wz are not all known; give --columns "
        "wx=NAME,wy=NAME,wz=NAME, or remove it",
        file_, name);
  }
}

}  // namespace hadley::traces
