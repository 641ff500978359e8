#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"
#include "scoring/observations.hpp"
#include "scoring/participants.hpp"

namespace hadley::scoring {
namespace {

constexpr std::size_t kMostMeasures = 100;

constexpr auto kLabels =
    std::to_array<std::string_view>({"order", "recording", "notes", "id", "participant", "participantid", "subject",
                                     "subjectid", "studentid", "number", "index", "row", "unnamed0"});
// Wherever they come in a column's name.
constexpr auto kTraits = std::to_array<std::string_view>(
    {"age", "sex", "gender", "bmi", "born", "birth", "birthyear", "handedness", "year", "years", "yrs", "experience"});
// Only as the whole name, but for a unit: "low weight" and "session 2" may be conditions.
constexpr auto kLoneTraits = std::to_array<std::string_view>(
    {"height",     "weight", "mass",  "group",  "cohort",      "class",   "session", "trial",
     "sequence",   "date",   "male",  "female", "glasses",     "licence", "license", "iq",
     "difference", "diff",   "delta", "change", "improvement", "ratio"});
constexpr auto kTraitUnits = std::to_array<std::string_view>({"cm", "m", "in", "kg", "lb", "lbs", "s", "no", "id"});

// By the first letters, so that a column with a mistyped number is refused rather than left out.
bool holds_numbers(const core::Csv& table, std::size_t column) {
  std::size_t numbers = 0, words = 0;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const std::string cell = table.text(row, column);
    const std::size_t digit = cell.find_first_not_of("+-.,($ ");
    if (digit == std::string::npos || core::csv::is_missing(cell)) continue;
    ++(std::isdigit(static_cast<unsigned char>(cell[digit])) != 0 ? numbers : words);
  }
  return numbers > 0 && numbers >= words;
}

// A trait of the person, or a figure worked out from the other columns.
bool is_no_condition(const std::string& name) {
  std::vector<std::string> words = core::csv::words_in(name);
  if (std::ranges::find_first_of(words, kTraits) != words.end()) return true;
  if (words.size() == 2 && std::ranges::count(kTraitUnits, words.back()) > 0) words.pop_back();
  return words.size() == 1 && (std::ranges::count(kLoneTraits, words.front()) > 0 ||
                               core::csv::summary_word(words.front()) == core::csv::Summary::kSure);
}

struct ColumnProfile {
  Description values;
  bool whole = true;
};

ColumnProfile profile_of(const core::Csv& table, std::span<const std::size_t> rows, std::size_t column) {
  std::vector<double> values;
  for (const std::size_t row : rows) {
    if (const auto value = table.optional_number(row, column)) values.push_back(*value);
  }
  return {describe(values), std::ranges::all_of(values, [](double value) { return value == std::round(value); })};
}

// Conditions hold one measure, so their values are alike in size, and in being whole numbers.
bool are_unlike(const ColumnProfile& one, const ColumnProfile& other) {
  if (std::min(one.values.count, other.values.count) < 5) return false;
  const double a = std::abs(one.values.mean), b = std::abs(other.values.mean), ratio = std::max(a, b) / std::min(a, b);
  const bool apart = one.values.max < other.values.min || other.values.max < one.values.min;
  return (one.whole != other.whole && ratio > 1.2) || (apart && ratio > 3);
}

// The columns that hold results: the measures if there is a column `of_conditions`, and else the conditions. Those that
// describe the people, such as their age, are not conditions.
std::vector<std::size_t> measured_columns(const core::Csv& table, const std::string& file,
                                          const std::vector<std::size_t>& rows,
                                          std::optional<std::size_t> of_conditions) {
  std::vector<std::size_t> columns;
  std::vector<std::string> traits;
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    const std::string& name = table.names()[column];
    const std::string bare = core::csv::bare_name(name);
    const bool label = column == table.key_column() || column == of_conditions || name.empty() || name == "#" ||
                       std::ranges::count(kLabels, bare) > 0;
    if (label || !holds_numbers(table, column)) continue;
    if (!of_conditions && is_no_condition(name)) {
      traits.push_back(name);
    } else {
      columns.push_back(table.column(name));  // by name, which refuses two of the same
    }
  }
  if (of_conditions) return columns;
  const std::string skipped = fmt::format("{:.200}", fmt::to_string(fmt::join(traits, ", ")));
  if (!traits.empty() && columns.size() < 2) {
    throw core::InputError("{}: it has under two conditions without {}; name the conditions with --columns", file,
                           skipped);
  }
  const auto profiles = core::transformed(columns, [&](std::size_t column) { return profile_of(table, rows, column); });
  for (std::size_t i = 0; i < profiles.size() && profiles.size() > 2; ++i) {
    const auto unlike =
        std::ranges::count_if(profiles, [&](const auto& other) { return are_unlike(profiles[i], other); });
    if (unlike < 2 || 2 * unlike < std::ssize(profiles)) continue;
    throw core::InputError(
        "{}: the values of {:.40} are unlike those of other columns, so it may be no condition; name "
        "the conditions with --columns",
        file, table.names()[columns[i]]);
  }
  if (!traits.empty()) core::warn(fmt::format("{}: left out, as no condition: {}; --columns chooses", file, skipped));
  return columns;
}

// A participant and the conditions that they have rows for, or the other way round.
struct Coverage {
  std::string name;  // as it was first written
  std::set<std::string> with;
};
using Coverages = std::map<std::string, Coverage>;  // by identity

// Signs tell conditions apart, as in "slope -5" and "slope 5".
std::string identity_of_condition(const std::string& name) {
  std::string identity = core::lower_case(name);
  for (std::size_t at = 0; at + 1 < identity.size(); ++at) {
    if (identity[at] == '-' && std::isdigit(static_cast<unsigned char>(identity[at + 1])) != 0) identity[at] = '~';
  }
  return identity_of(identity);
}

// Two names that are nearly the same, and each have what the other lacks, are likely one.
void refuse_misspellings(const Coverages& all, std::size_t complete, const std::string& file, std::string_view kind) {
  constexpr std::size_t kMostCompared = 500;
  std::vector<const Coverages::value_type*> partial;
  for (const auto& each : all) {
    if (each.second.with.size() < complete && partial.size() < kMostCompared) partial.push_back(&each);
  }
  for (std::size_t i = 0; i < partial.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Coverage &one = partial[j]->second, &other = partial[i]->second;
      if (std::ranges::any_of(one.with, [&](const std::string& each) { return other.with.contains(each); }) ||
          !are_easily_confused(partial[i]->first, partial[j]->first)) {
        continue;
      }
      throw core::InputError(
          R"({}: "{:.40}" and "{:.40}" may be one {}; spell them alike, or less alike if they are two)", file, one.name,
          other.name, kind);
    }
  }
}

// One person's lone condition, in place of one that all the others have.
void refuse_lone_conditions(const Coverages& conditions, std::size_t people, const std::string& file) {
  for (const auto& [identity, lone] : conditions) {
    if (lone.with.size() > 1 || people < 4) continue;
    for (const auto& [other_identity, usual] : conditions) {
      if (usual.with.size() + 1 < people || usual.with.contains(*lone.with.begin())) continue;
      throw core::InputError(
          R"({}: only one participant has "{:.40}", and lacks "{:.40}"; spell it so, or remove the row)", file,
          lone.name, usual.name);
    }
  }
}

// With no column `condition`, a person's rows are repeats, unless some word tells them apart.
void refuse_unnamed_conditions(const core::Csv& table, std::span<const std::size_t> rows, std::size_t of_people,
                               const std::string& file) {
  for (std::size_t column = 0; column < table.names().size(); ++column) {
    const std::string& name = table.names()[column];
    if (column == of_people || std::ranges::count(kLabels, core::csv::bare_name(name)) > 0) continue;
    if (is_no_condition(name) || holds_numbers(table, column)) continue;
    std::map<std::string, std::set<std::string>> words;
    for (const std::size_t row : rows) words[identity_of(table.text(row, of_people))].insert(table.text(row, column));
    if (2 * std::ranges::count_if(words, [](const auto& person) { return person.second.size() > 1; }) >
        std::ssize(words)) {
      throw core::InputError(
          "{}: each participant has several rows, which differ in {:.40}; name that column condition, or remove it if "
          "they are repeats",
          file, name);
    }
  }
}

void check_coverage(const Coverages& people, const Coverages& conditions, const std::string& file) {
  refuse_misspellings(conditions, people.size(), file, "condition");
  refuse_lone_conditions(conditions, people.size(), file);
  refuse_misspellings(people, conditions.size(), file, "participant");
  for (const auto& [identity, condition] : conditions) {
    if (condition.with.size() == people.size()) continue;
    core::warn(fmt::format("{}: \"{:.40}\" has rows for only {} of {} participants, and its tests are of those", file,
                           condition.name, condition.with.size(), people.size()));
  }
}

}  // namespace

Observations Observations::read(const std::filesystem::path& file, const std::vector<std::string>& columns) {
  const core::Csv table(file,
                        {"participant", "subject", "number", "id", "name", "person", "volunteer", "student", "driver",
                         "participant_id", "subject_id"},
                        {.bytes = 16 << 20, .rows = 10'000});
  const std::optional<std::size_t> of_conditions = table.find("condition");
  // Beside such a column, an `id` or a `number` may count the rows.
  const std::size_t of_people = table.find("participant").value_or(table.key_column());
  const std::vector<std::size_t> rows = rows_of_people(table, of_people);
  if (!of_conditions) refuse_unnamed_conditions(table, rows, of_people, file.string());
  auto measured = core::transformed(columns, [&](const std::string& name) { return table.column(name); });
  if (columns.empty()) measured = measured_columns(table, file.string(), rows, of_conditions);
  if (measured.size() < (of_conditions ? 1U : 2U) ||
      measured.size() > (of_conditions ? kMostMeasures : kMostConditions)) {
    throw core::InputError(
        "{} has {} columns of numbers; give one for each of 2 to {} conditions, or a column `condition` "
        "and one for each of up to {} measures",
        file.string(), measured.size(), kMostConditions, kMostMeasures);
  }
  Observations observations;
  Coverages people, conditions;
  for (const std::size_t row : rows) {
    const std::string who = table.text(row, of_people);
    const std::string when = of_conditions ? table.text(row, *of_conditions) : "";
    // Such as a row of units.
    if (std::ranges::none_of(measured,
                             [&](std::size_t column) { return table.optional_number(row, column).has_value(); }))
      continue;
    if (who.empty() || (of_conditions && when.empty())) {
      throw core::InputError("{}: the row names no {}; fill it in, or remove the row", table.place(row),
                             who.empty() ? "participant" : "condition");
    }
    auto& [person_identity, person] = *people.try_emplace(identity_of(who), Coverage{who}).first;
    auto& [condition_identity, condition] = *conditions.try_emplace(identity_of_condition(when), Coverage{when}).first;
    condition.with.insert(person_identity);
    if (!person.with.insert(condition_identity).second) {
      if (core::lower_case(who) != core::lower_case(person.name)) {
        throw core::InputError(R"({}: "{:.40}" and "{:.40}" may be two people, or one who drove twice; rename one)",
                               table.place(row), person.name, who);
      }
      core::warn(fmt::format("{}: {:.40} has an earlier row too; the values are averaged", table.place(row), who));
    }
    for (const std::size_t column : measured) {
      const std::string& name = table.names()[column];
      const std::string measure = of_conditions ? name : "value";
      observations.add(person.name, of_conditions ? condition.name : name, measure, measure,
                       table.optional_number(row, column).value_or(NAN));
    }
    if (observations.conditions().size() > kMostConditions) {
      throw core::InputError("{}: there are over {} conditions, the limit; check their spelling", table.place(row),
                             kMostConditions);
    }
  }
  check_coverage(people, conditions, file.string());
  return observations;
}

}  // namespace hadley::scoring
