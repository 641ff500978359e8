#include "drive/command_table.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace hadley::drive {
namespace {

using messages::Argument;
using messages::CommandField;
using messages::CommandType;

std::string spelling_of(std::string_view name) {
  return std::string(name == cmd::AutopilotOn::kSpec.name ? "set_off" : name);
}

// A key, with the commands that take it and a range that covers theirs.
struct SharedField {
  CommandField field;
  std::vector<std::string_view> commands;
};

std::vector<SharedField> fields_of(const std::vector<const CommandType*>& types) {
  std::vector<SharedField> fields;
  for (const CommandType* type : types) {
    // An event gives its x_m and y_m as goal_m.
    if (type->name == cmd::GoTo::kSpec.name || type->name == cmd::MoveGoal::kSpec.name) continue;
    for (const CommandField& field : type->fields) {
      auto shared = std::ranges::find(fields, field.key, [](const SharedField& other) { return other.field.key; });
      if (shared == fields.end()) shared = fields.insert(shared, {field, {}});
      core::Range& range = shared->field.range;
      range = {std::min(range.low, field.range.low), std::max(range.high, field.range.high)};
      shared->commands.push_back(type->name);
    }
  }
  return fields;
}

// A monostate if it has none.
Argument default_of(const CommandField& field) {
  if (!field.choices.empty()) return std::string(field.choices[static_cast<std::size_t>(field.default_value)]);
  return field.optional ? Argument(field.default_value) : Argument();
}

// `held` is the value that the key takes if the file does not give it.
Argument declare_field(core::Keys& keys, const SharedField& shared, const Argument& held) {
  const CommandField& field = shared.field;
  const std::string help =
      fmt::format("For {}{}{}", fmt::join(shared.commands, " and "), field.help.empty() ? "" : ": ", field.help);
  std::string text = std::holds_alternative<std::string>(held) ? std::get<std::string>(held) : "";
  if (field.is_wheel()) {
    keys.text(field.key, text, help);
    return text.empty() ? Argument() : text;
  }
  if (!field.choices.empty()) {
    auto index = std::ranges::find(field.choices, text) - field.choices.begin();
    keys.choice(field.key, index, field.choice_names(), help);
    return std::string(field.choices[index]);
  }
  std::optional<double> number;
  if (std::holds_alternative<double>(held)) number = std::get<double>(held);
  keys.number(field.key, number, field.range, help);
  return number ? Argument(*number) : Argument();
}

}  // namespace

void require_key(core::Keys& keys, std::string_view name_key, const CommandTable& table, std::string_view key,
                 bool given, bool needed) {
  keys.require(given || !needed, name_key, fmt::format("is {}, which needs {}", spelling_of(table.name), key));
  keys.require(needed || !given, key, fmt::format("has no meaning with {}; remove it", spelling_of(table.name)));
}

void declare_command(core::Keys& keys, std::string_view name_key, std::string_view help, cmd::Trait trait,
                     CommandTable& table) {
  std::vector<const CommandType*> types;
  std::vector<std::string> names;
  for (const CommandType& type : messages::command_types()) {
    if (!type.has(trait)) continue;
    types.push_back(&type);
    names.push_back(spelling_of(type.name));
  }
  auto chosen = std::ranges::find(types, table.name, &CommandType::name) - types.begin();
  keys.choice(name_key, chosen, names, help);
  table.name = types[chosen]->name;

  const messages::Arguments held = std::exchange(table.arguments, {});
  table.spare_keys.clear();
  for (const SharedField& shared : fields_of(types)) {
    const std::string key(shared.field.key);
    const bool needed = std::ranges::count(shared.commands, table.name) > 0;
    const bool given = keys.given(key) || held.contains(key);
    const Argument fallback = default_of(shared.field);
    const Argument value = declare_field(keys, shared, held.contains(key) ? held.at(key) : fallback);
    if (needed) table.arguments[key] = value;
    if (fallback == Argument()) {
      require_key(keys, name_key, table, key, value != Argument(), needed);
    } else if (!needed) {
      table.spare_keys.push_back({key, std::string(shared.commands.front()), value != fallback});
    } else if (trait == cmd::kEvent && !shared.field.optional) {
      // An order may leave a choice at its default, but an event must make it.
      require_key(keys, name_key, table, key, given, true);
    }
  }
}

}  // namespace hadley::drive
