#include <algorithm>
#include <array>
#include <set>

#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/text.hpp"
#include "report/observations.hpp"

namespace hadley::report {
namespace {

constexpr std::size_t kMostMeasures = 100;
constexpr auto kLabels = std::to_array<std::string_view>(
    {"order", "recording", "notes", "id", "participant", "participantid", "subject", "subjectid", "studentid"});

// By the first letters, so that a column with a mistyped number is refused rather than left out.
bool holds_numbers(const core::Csv& table, std::size_t column) {
  std::size_t numbers = 0, words = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string cell = core::lower_case(table.text(row, column));
    const std::size_t digit = cell.find_first_not_of("+-.,($ ");
    if (digit == std::string::npos || cell == "na" || cell == "n/a" || cell == "nan") continue;
    ++(std::isdigit(static_cast<unsigned char>(cell[digit])) != 0 ? numbers : words);
  }
  return numbers > 0 && numbers >= words;
}

std::vector<std::size_t> measured_columns(const core::Csv& table, std::optional<std::size_t> of_conditions,
                                          const std::vector<std::string>& wanted) {
  std::vector<std::size_t> columns;
  columns.reserve(wanted.size());
  for (const std::string& name : wanted) columns.push_back(table.column(name));
  for (std::size_t column = 0; column < table.names().size() && wanted.empty(); ++column) {
    const std::string& name = table.names()[column];
    const bool label = column == table.key_column() || column == of_conditions || name.empty() ||
                       std::ranges::count(kLabels, core::csv::bare_name(name)) > 0;
    // By name, which refuses two of the same.
    if (!label && holds_numbers(table, column)) columns.push_back(table.column(name));
  }
  return columns;
}

bool is_footing(const std::string& label) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"mean", "means", "average", "avg", "median", "sd", "std", "stdev", "sum", "total", "totals"});
  const std::string lower = core::lower_case(label);
  return std::ranges::count(kWords, lower.substr(0, lower.find_first_of(" :("))) > 0;
}

}  // namespace

std::vector<std::size_t> rows_of_people(const core::Csv& table, std::size_t name_column) {
  std::vector<std::size_t> rows;
  bool after_footing = false;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string name = table.text(row, name_column);
    const bool footing = is_footing(name);
    if (footing) {
      core::warn(fmt::format("{}: {:.40} is not taken for a participant", table.place(row), name));
    } else {
      if (after_footing)
        core::warn(fmt::format("{}: {:.40} follows a summary, but is taken for a participant", table.place(row), name));
      rows.push_back(row);
    }
    after_footing = footing;
  }
  return rows;
}

Observations Observations::read(const std::filesystem::path& file, const std::vector<std::string>& columns) {
  const core::Csv table(file,
                        {"participant", "subject", "number", "id", "name", "person", "volunteer", "student", "driver",
                         "participant_id", "subject_id"},
                        {.bytes = 16 << 20, .rows = 10'000});
  const std::optional<std::size_t> of_conditions = table.find("condition");
  const std::vector<std::size_t> measured = measured_columns(table, of_conditions, columns);
  if (measured.size() < (of_conditions ? 1U : 2U) ||
      measured.size() > (of_conditions ? kMostMeasures : kMostConditions)) {
    throw core::InputError(
        "{} has {} columns of numbers; give one for each of 2 to {} conditions, or a column `condition` "
        "and one for each of up to {} measures",
        file.string(), measured.size(), kMostConditions, kMostMeasures);
  }
  Observations observations;
  std::set<std::pair<std::string, std::string>> seen;
  for (const std::size_t row : rows_of_people(table, table.key_column())) {
    const std::string participant = table.text(row, table.key_column());
    const std::string condition = of_conditions ? table.text(row, *of_conditions) : "";
    // Such as a row of units.
    if (std::ranges::none_of(measured,
                             [&](std::size_t column) { return table.optional_number(row, column).has_value(); }))
      continue;
    if (participant.empty() || (of_conditions && condition.empty())) {
      throw core::InputError("{}: the row names no {}; fill it in, or remove the row", table.place(row),
                             participant.empty() ? "participant" : "condition");
    }
    if (!seen.emplace(core::lower_case(participant), core::lower_case(condition)).second) {
      core::warn(
          fmt::format("{}: {:.40} has an earlier row too; the values are averaged", table.place(row), participant));
    }
    for (const std::size_t column : measured) {
      const std::string& name = table.names()[column];
      const std::string measure = of_conditions ? name : "value";
      observations.add(participant, of_conditions ? condition : name, measure, measure,
                       table.optional_number(row, column).value_or(NAN));
    }
    if (observations.conditions().size() > kMostConditions) {
      throw core::InputError("{}: there are over {} conditions, the limit; check their spelling", table.place(row),
                             kMostConditions);
    }
  }
  for (const std::string& condition : of_conditions ? observations.conditions() : std::vector<std::string>()) {
    const std::size_t count =
        std::ranges::count(seen, core::lower_case(condition), &decltype(seen)::value_type::second);
    if (count == observations.participants()) continue;
    core::warn(fmt::format(
        "{}: \"{:.40}\" has rows for only {} of {} participants; check the spelling of names and conditions",
        file.string(), condition, count, observations.participants()));
  }
  return observations;
}

}  // namespace hadley::report
