#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/document.hpp"

namespace hadley::core {

struct Range {
  double low, high;
};

// A row of the reference page.
struct KeyDescription {
  std::string key, accepts, default_value, help;
};

// Each settings struct declares its keys once, in a function `void declare(core::Keys&, Settings&)` beside it. A key's
// default is the value that the field holds already, and its unit is in its name. Parsing, error messages, the
// resolved text and the reference page all come from that declaration.
class Keys {
 public:
  using Name = std::string_view;
  using Help = std::string_view;
  using Declare = std::function<void(Keys&)>;

  // Throws an InputError for the first unknown key, else for the first bad value.
  static void read(Document& document, const Declare& declare);
  static std::vector<KeyDescription> describe(const Declare& declare);

  // The `format` key: refuses a file from a later release.
  void format(int newest);

  void flag(Name name, bool& value, Help help);
  void integer(Name name, std::int64_t& value, Range range, Help help);
  void number(Name name, double& value, Range range, Help help);
  void number(Name name, std::optional<double>& value, Range range, Help help);
  // Degrees in the file and in `range_deg`, radians in the field.
  void angle(Name name, double& value_rad, Range range_deg, Help help);
  void text(Name name, std::string& value, Help help);
  void texts(Name name, std::vector<std::string>& values, Help help);
  // Made absolute; empty if not given.
  void path(Name name, std::filesystem::path& value, Help help);
  // The name of a built-in of that kind, or else an absolute path; for Document::open.
  void built_in_or_path(Name name, std::string_view kind, std::string& value, Help help);
  // Seconds since 1970, UTC.
  void time(Name name, std::int64_t& value_s, Help help);
  // Rows of numbers, with one range for each column.
  void rows(Name name, std::vector<std::vector<double>>& value, std::initializer_list<Range> columns, Help help);

  // A fixed count of numbers: a std::array or an Eigen vector.
  template <class Vector>
  void numbers(Name name, Vector& value, Range range, Help help) {
    read_numbers(name, {value.data(), static_cast<std::size_t>(value.size())}, true, range, help);
  }
  template <class Vector>
  void numbers(Name name, std::optional<Vector>& value, Range range, Help help) {
    Vector given;
    std::fill_n(given.data(), given.size(), 0);
    if (value) given = *value;
    if (read_numbers(name, {given.data(), static_cast<std::size_t>(given.size())}, value.has_value(), range, help)) {
      value = given;
    }
  }

  // `choices` are the enumerators' names, in order.
  template <class Enum>
  void choice(Name name, Enum& value, const std::vector<std::string>& choices, Help help) {
    value = static_cast<Enum>(read_choice(name, static_cast<std::size_t>(value), choices, help));
  }

  void table(Name name, const Declare& declare_keys);
  template <class Settings>
  void table_of(Name name, Settings& settings) {
    table(name, [&](Keys& keys) { declare(keys, settings); });
  }
  // [[name]], at most `most` times. Any `context` is passed on to each entry's `declare`.
  template <class Settings>
  void tables_of(Name name, std::vector<Settings>& list, std::size_t most, const auto&... context) {
    if (given(name)) list.clear();
    std::size_t next = 0;
    read_tables(name, list.size(), most, [&](Keys& keys) {
      list.resize(std::max(list.size(), next + 1));
      declare(keys, list[next++], context...);
    });
  }

  // Whether the file or an override gives the key. Ask before declaring it, which fills in the default.
  bool given(Name name) const;
  // For rules across keys: reports `cause_and_cure` at the place of the key unless the rule holds.
  void require(bool holds, Name name, std::string_view cause_and_cure);

 private:
  struct Scope;
  explicit Keys(Scope& scope) : scope_(scope) {}
  bool read_numbers(Name name, std::span<double> values, bool has_default, Range range, Help help);
  std::size_t read_choice(Name name, std::size_t index, const std::vector<std::string>& choices, Help help);
  void read_tables(Name name, std::size_t held, std::size_t most, const Declare& declare_keys);

  Scope& scope_;
};

template <class Settings>
Settings read(Document& document, Settings settings = {}) {
  Keys::read(document, [&](Keys& keys) { declare(keys, settings); });
  return settings;
}

template <class Settings>
std::string to_toml(const Settings& settings) {
  Document document = Document::parse("", "settings");
  read(document, settings);
  return document.text();
}

template <class Settings>
std::vector<KeyDescription> describe() {
  Settings settings;
  return Keys::describe([&](Keys& keys) { declare(keys, settings); });
}

}  // namespace hadley::core
