#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hadley::core {

// A part of a TOML file as it was written, for tables whose keys the user chooses. Keys reads all others.
struct Value {
  enum class Kind { kText, kNumber, kOther, kList, kTable };

  Kind kind = Kind::kOther;
  std::string key;    // in its table
  std::string place;  // "FILE line N", to start a message
  std::string text;   // of text, its content; of a number, flag or date, its TOML
  std::vector<Value> items;

  static Value of(double number);
  // Throws an InputError unless `text` is TOML. Tables keep the order of the file.
  static Value parse(std::string_view text, const std::string& origin);
  static Value load(const std::filesystem::path& path);

  // The entry of a table, whatever its letter case; null if there is none.
  const Value* find(std::string_view name) const;
  std::optional<double> number() const;
  // On one line, as after the = of Document::set. Stored sweeps and experiments hold digests of this text, so
  // it is not left to a library whose layout may change.
  std::string toml() const;
};

}  // namespace hadley::core
