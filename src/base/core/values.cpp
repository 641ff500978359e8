#include "core/values.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/document.hpp"
#include "core/files.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"
#include "core/toml.hpp"
#include "core/toml_limits.hpp"

namespace hadley::core {
namespace {

std::string basic_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    const bool plain = code >= 0x20 && code != 0x7f && letter != '"' && letter != '\\';
    quoted += plain ? std::string(1, letter) : fmt::format("\\u{:04x}", code);
  }
  return quoted + '"';
}

Value value_of(const toml::node& node, std::string_view key, const std::string& origin) {
  Value value;
  if (const auto* text = node.as_string()) {
    value = {.kind = Value::Kind::kText, .text = text->get()};
  } else if (const auto* whole = node.as_integer()) {
    value = {.kind = Value::Kind::kNumber, .text = fmt::to_string(whole->get())};
  } else if (const auto* number = node.as_floating_point()) {
    value = Value::of(number->get());
  } else if (const auto* list = node.as_array()) {
    value.kind = Value::Kind::kList;
    for (const toml::node& item : *list) value.items.push_back(value_of(item, "", origin));
  } else if (const auto* table = node.as_table()) {
    value.kind = Value::Kind::kTable;
    std::vector<std::pair<std::string_view, const toml::node*>> entries;
    for (auto&& [name, item] : *table) entries.emplace_back(name.str(), &item);
    std::ranges::stable_sort(
        entries, [](auto one, auto other) { return one.second->source().begin < other.second->source().begin; });
    for (const auto& [name, item] : entries) value.items.push_back(value_of(*item, name, origin));
  } else {
    std::ostringstream written;
    written << toml::node_view(node);
    value.text = written.str();
  }
  value.key = key;
  value.place = fmt::format("{} line {}", origin, node.source().begin.line);
  return value;
}

}  // namespace

Value Value::of(double number) { return {.kind = Kind::kNumber, .text = fmt::format("{}", number)}; }

Value Value::parse(std::string_view text, const std::string& origin) {
  // A Value takes several times the memory and the time of a Document's.
  constexpr std::size_t kMostValues = 400'000;
  require_toml_within_limits(text, origin, kMostValues);
  Document::parse(text, origin);  // for its refusals
  return value_of(toml::parse(text), "", origin);
}

Value Value::load(const std::filesystem::path& path) { return parse(read_text(path, kMostTomlBytes), path.string()); }

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items, lower_case(name), [](const Value& item) { return lower_case(item.key); });
  return kind != Kind::kTable || found == items.end() ? nullptr : &*found;
}

std::optional<double> Value::number() const { return kind == Kind::kNumber ? to_number(text) : std::nullopt; }

std::string Value::toml() const {
  if (kind == Kind::kText) return basic_string(text);
  if (kind != Kind::kList && kind != Kind::kTable) return text;
  if (kind == Kind::kList) return fmt::format("[{}]", fmt::join(transformed(items, &Value::toml), ", "));
  const auto entry = [](const Value& item) { return basic_string(item.key) + " = " + item.toml(); };
  return fmt::format("{{{}}}", fmt::join(transformed(items, entry), ", "));
}

}  // namespace hadley::core
