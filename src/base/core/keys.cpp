#include "core/keys.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <sstream>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/document_content.hpp"
#include "core/error.hpp"
#include "core/file_guard.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"
#include "core/units.hpp"

namespace hadley::core {
namespace {

std::string span_of(Range range) { return fmt::format("from {} to {}", range.low, range.high); }

std::optional<double> number_in(const toml::node& node, Range range) {
  if (!node.is_number()) return std::nullopt;
  const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : *node.value<double>();
  return value >= range.low && value <= range.high ? std::optional(value) : std::nullopt;
}

// Fills `values` from an array of exactly that many numbers; `range_of` gives the range of each.
bool numbers_in(const toml::node& node, std::span<double> values, const std::function<Range(std::size_t)>& range_of) {
  const toml::array* array = node.as_array();
  if (array == nullptr || array->size() != values.size()) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::optional<double> value = number_in((*array)[i], range_of(i));
    if (!value) return false;
    values[i] = *value;
  }
  return true;
}

template <class Items>
toml::array array_of(const Items& items) {
  toml::array array;
  for (const auto& item : items) array.push_back(item);
  return array;
}

toml::date_time to_date_time(std::int64_t time_s) {
  const std::chrono::sys_seconds time{std::chrono::seconds(time_s)};
  const auto midnight = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day day(midnight);
  const std::chrono::hh_mm_ss clock(time - midnight);
  return {{static_cast<int>(day.year()), static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day())},
          {clock.hours().count(), clock.minutes().count(), clock.seconds().count()},
          toml::time_offset{}};
}

std::int64_t to_seconds(const toml::date_time& time) {
  const std::chrono::sys_days day(std::chrono::year(time.date.year) / time.date.month / time.date.day);
  const std::int64_t hours = day.time_since_epoch().count() * 24 + time.time.hour;
  return (hours * 60 + time.time.minute - (time.offset ? time.offset->minutes : 0)) * 60 + time.time.second;
}

// As a person would type it: the shortest form of each number.
std::string shown(const toml::node& node) {
  if (const auto* number = node.as_floating_point()) return fmt::format("{:.12g}", number->get());
  if (const auto* text = node.as_string()) return fmt::format("\"{}\"", text->get());
  if (node.is_table()) return "a table";
  if (const auto* array = node.as_array()) return fmt::format("[{}]", fmt::join(transformed(*array, shown), ", "));
  std::ostringstream text;
  text << toml::node_view(node);
  return text.str();
}

bool is_override(const toml::node& node) { return node.source().path && *node.source().path == kOverrideOrigin; }

// What one pass over a document has found. Bad values wait, because a misspelt key often explains them.
struct Reading {
  std::string origin;
  std::filesystem::path folder;
  std::vector<std::string> declared;
  std::optional<std::pair<std::string, std::string>> unknown_place_and_key;
  std::optional<std::string> problem;
  std::vector<KeyDescription>* descriptions = nullptr;
};

}  // namespace

// One table of the document being read.
struct Keys::Scope {
  Reading& reading;
  toml::table& table;
  std::string prefix;
  std::vector<std::string> names;

  // Declares a key. Returns its node, after filling in `fallback` if it has none; null if there is neither.
  template <class Value>
  toml::node* visit(Name name, const std::optional<Value>& fallback, std::string_view accepts, Help help) {
    if (fallback && !table.contains(name)) table.insert(name, *fallback);
    note(name, accepts, help);
    return table.get(name);
  }

  // Records that the key is declared.
  void note(Name name, std::string_view accepts, Help help) {
    names.emplace_back(name);
    const std::string key = prefix + std::string(name);
    if (std::ranges::find(reading.declared, key) == reading.declared.end()) reading.declared.push_back(key);
    if (reading.descriptions == nullptr || help.empty()) return;
    const toml::node* value = table.get(name);
    reading.descriptions->push_back(
        {key, std::string(accepts), value != nullptr ? shown(*value) : "", std::string(help)});
  }

  std::string place_of(const toml::node* node) const {
    if (node == nullptr || !node->source().path) return reading.origin;
    return is_override(*node) ? "--set" : fmt::format("{} line {}", reading.origin, node->source().begin.line);
  }

  void reject(Name name, std::string_view cause_and_cure) {
    if (reading.problem) return;
    const toml::node* node = table.get(name);
    if (node == nullptr || !node->source().path) node = prefix.empty() ? nullptr : &table;
    reading.problem = fmt::format("{}: {}{} {}", place_of(node), prefix, name, cause_and_cure);
  }

  void reject_value(Name name, std::string_view expected) {
    reject(name, fmt::format("is {}; it must be {}", shown(*table.get(name)).substr(0, 200), expected));
  }

  std::filesystem::path resolve(const toml::node& node, const std::string& path) const {
    std::filesystem::path file =
        std::filesystem::absolute(is_override(node) ? std::filesystem::path(path) : reading.folder / path)
            .lexically_normal();
    note_named(file);
    return file;
  }

  // Reads a table within this one, or this one itself, and looks for keys that were not declared.
  void enter(toml::table& inner, std::string inner_prefix, const Declare& declare) const {
    Scope scope{reading, inner, std::move(inner_prefix)};
    Keys keys(scope);
    declare(keys);
    for (auto&& [key, value] : inner) {
      if (reading.unknown_place_and_key || std::ranges::find(scope.names, key.str()) != scope.names.end()) continue;
      // A misspelt table is named with its first key, so that the suggestion is a whole key.
      std::string unknown = scope.prefix + std::string(key.str());
      const toml::node* leaf = &value;
      for (const toml::table* nested = leaf->as_table(); nested != nullptr && !nested->empty();
           nested = leaf->as_table()) {
        unknown += "." + std::string(nested->cbegin()->first.str());
        leaf = &nested->cbegin()->second;
      }
      reading.unknown_place_and_key.emplace(place_of(value.source().path ? &value : leaf), unknown);
    }
  }
};

void Keys::read(Document& document, const Declare& declare) {
  Reading reading{document.content_->origin, document.content_->folder};
  toml::table& root = document.content_->table;
  Scope{reading, root}.enter(root, "", declare);
  if (reading.unknown_place_and_key) {
    const auto& [place, key] = *reading.unknown_place_and_key;
    throw InputError("{}: unknown key {}; did you mean {}?", place, key.substr(0, 200),
                     nearest_word(key, reading.declared).value_or("to leave it out"));
  }
  if (reading.problem) throw InputError("{}", *reading.problem);
}

std::vector<KeyDescription> Keys::describe(const Declare& declare) {
  std::vector<KeyDescription> descriptions;
  Reading reading{.descriptions = &descriptions};
  toml::table root;
  Scope{reading, root}.enter(root, "", declare);
  return descriptions;
}

bool Keys::given(Name name) const { return scope_.table.contains(name); }

void Keys::require(bool holds, Name name, std::string_view cause_and_cure) {
  if (!holds) scope_.reject(name, cause_and_cure);
}

void Keys::table(Name name, const Declare& declare_keys) {
  toml::table* inner = scope_.visit(name, std::optional(toml::table{}), "", "")->as_table();
  toml::table stand_in;
  if (inner == nullptr) scope_.reject_value(name, fmt::format("a table, as in [{}{}]", scope_.prefix, name));
  scope_.enter(inner != nullptr ? *inner : stand_in, fmt::format("{}{}.", scope_.prefix, name), declare_keys);
}

void Keys::read_tables(Name name, std::size_t held, std::size_t most, const Declare& declare_keys) {
  const std::string prefix = fmt::format("{}{}.", scope_.prefix, name);
  toml::array defaults;
  defaults.resize(scope_.reading.descriptions != nullptr ? 1 : held, toml::table{});
  toml::node* node = scope_.visit(name, defaults.empty() ? std::nullopt : std::optional(defaults), "", "");
  if (node == nullptr) return;
  toml::array* list = node->as_array();
  if (list == nullptr || (!list->empty() && !list->is_array_of_tables())) {
    scope_.reject_value(name, fmt::format("a list of tables, each headed [[{}{}]]", scope_.prefix, name));
  } else if (list->size() > most) {
    scope_.reject(name, fmt::format("has {} entries; the limit is {}", list->size(), most));
  } else {
    for (toml::node& item : *list) scope_.enter(*item.as_table(), prefix, declare_keys);
  }
}

void Keys::format(int newest) {
  std::int64_t version = scope_.table["format"].value_or(std::int64_t{newest});
  // At once: the keys of a later format would otherwise be reported as misspelt.
  if (version > newest) {
    throw InputError("{}: format {} is newer than this Hadley reads ({}); update Hadley",
                     scope_.place_of(scope_.table.get("format")), version, newest);
  }
  integer("format", version, {1, static_cast<double>(newest)}, "Version of the file format");
}

void Keys::flag(Name name, bool& value, Help help) {
  const toml::node& node = *scope_.visit(name, std::optional(value), "true or false", help);
  const std::string word = lower_case(node.value_or(std::string()));
  if (!node.is_boolean() && word != "true" && word != "false") return scope_.reject_value(name, "true or false");
  value = node.value_or(word == "true");
}

void Keys::integer(Name name, std::int64_t& value, Range range, Help help) {
  const std::string accepts = "a whole number " + span_of(range);
  const toml::node& node = *scope_.visit(name, std::optional(value), accepts, help);
  const std::optional<std::int64_t> whole = number_in(node, range) ? node.value<std::int64_t>() : std::nullopt;
  if (!whole) return scope_.reject_value(name, accepts);
  value = *whole;
}

void Keys::number(Name name, std::optional<double>& value, Range range, Help help) {
  const std::string accepts = "a number " + span_of(range);
  const toml::node* node = scope_.visit(name, value, accepts, help);
  if (node == nullptr) return;
  const std::optional<double> read = number_in(*node, range);
  if (!read) return scope_.reject_value(name, accepts);
  value = read;
}

void Keys::number(Name name, double& value, Range range, Help help) {
  std::optional<double> read = value;
  number(name, read, range, help);
  value = *read;
}

void Keys::angle(Name name, double& value_rad, Range range_deg, Help help) {
  // Rounded, so that a default of 35 degrees is not written as 35.000000000000007.
  double value_deg = std::round(degrees(value_rad) * 1e9) / 1e9;
  number(name, value_deg, range_deg, help);
  value_rad = radians(value_deg);
}

void Keys::text(Name name, std::string& value, Help help) {
  const toml::node* node = scope_.visit(name, value.empty() ? std::nullopt : std::optional(value), "text", help);
  if (node == nullptr) return;
  if (!node->is_string()) return scope_.reject_value(name, "text in quotes");
  value = node->as_string()->get();
}

void Keys::texts(Name name, std::vector<std::string>& values, Help help) {
  const toml::array* list = scope_.visit(name, std::optional(array_of(values)), "a list of texts", help)->as_array();
  if (list == nullptr || (!list->empty() && !list->is_homogeneous<std::string>())) {
    return scope_.reject_value(name, R"(a list of texts, as in ["a", "b"])");
  }
  values = transformed(*list, [](const toml::node& item) { return item.as_string()->get(); });
}

void Keys::path(Name name, std::filesystem::path& value, Help help) {
  std::string read = value;
  text(name, read, help);
  toml::node* node = scope_.table.get(name);
  value = read.empty() ? std::filesystem::path() : scope_.resolve(*node, read);
  if (!read.empty() && node->is_string()) node->as_string()->get() = value;
}

void Keys::built_in_or_path(Name name, std::string_view kind, std::string& value, Help help) {
  text(name, value, help);
  toml::node* node = scope_.table.get(name);
  if (node == nullptr || !node->is_string()) return;
  if (is_built_in(kind, value)) {
    value = lower_case(value);
  } else {
    const std::filesystem::path file = scope_.resolve(*node, value.empty() ? "." : value);
    std::error_code ignored;
    if (value.find_first_of("./") == std::string::npos && (value.empty() || !std::filesystem::exists(file, ignored))) {
      return scope_.reject_value(name, "a file, or " + list_choices(built_in_names(kind)));
    }
    value = file;
  }
  node->as_string()->get() = value;
}

void Keys::time(Name name, std::int64_t& value_s, Help help) {
  const toml::node& node = *scope_.visit(name, std::optional(to_date_time(value_s)), "a date and time", help);
  if (const auto* date = node.as_date()) {
    value_s = to_seconds(toml::date_time(date->get()));
  } else if (const auto* date_time = node.as_date_time()) {
    value_s = to_seconds(date_time->get());
  } else {
    scope_.reject_value(name, "a date and time without quotes, as in 1971-07-31T13:00:00Z");
  }
}

void Keys::rows(Name name, std::vector<std::vector<double>>& value, std::initializer_list<Range> columns, Help help) {
  const std::string accepts =
      fmt::format("{} numbers: {}", columns.size(), fmt::join(transformed(columns, span_of), ", "));
  toml::array fallback;
  for (const std::vector<double>& row : value) fallback.push_back(array_of(row));
  const toml::array* list = scope_.visit(name, std::optional(fallback), "rows of " + accepts, help)->as_array();
  if (list == nullptr) return scope_.reject_value(name, "a list of rows, each [" + accepts + "]");
  value.assign(list->size(), std::vector<double>(columns.size()));
  for (std::size_t i = 0; i < value.size(); ++i) {
    if (!numbers_in((*list)[i], value[i], [&](std::size_t column) { return std::data(columns)[column]; })) {
      return scope_.reject(name, fmt::format("row {} must be [{}]", i + 1, accepts));
    }
  }
}

bool Keys::read_numbers(Name name, std::span<double> values, bool has_default, Range range, Help help) {
  const std::string accepts = fmt::format("[{} numbers {}]", values.size(), span_of(range));
  const toml::node* node =
      scope_.visit(name, has_default ? std::optional(array_of(values)) : std::nullopt, accepts, help);
  if (node == nullptr) return false;
  const bool valid = numbers_in(*node, values, [&](std::size_t) { return range; });
  if (!valid) scope_.reject_value(name, accepts);
  return valid;
}

std::size_t Keys::read_choice(Name name, std::size_t index, const std::vector<std::string>& choices, Help help) {
  const std::string accepts = list_choices(choices);
  const toml::node& node = *scope_.visit(name, std::optional(choices.at(index)), accepts, help);
  const auto found = std::ranges::find(choices, lower_case(trimmed(node.value_or(std::string()))));
  if (found != choices.end()) return found - choices.begin();
  scope_.reject_value(name, accepts);
  return index;
}

}  // namespace hadley::core
