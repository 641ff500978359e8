#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "mcap/message.hpp"
#include "ros/fields.hpp"

// A message's schema, from its field list.
namespace hadley::ros {

// The .msg file of one type.
struct Definition {
  std::string_view type_name;
  std::string text;
  std::vector<Definition> nested;

  static Definition of(auto&& message) {
    Definition definition{message.type_name};
    if constexpr (requires { message.constants; }) definition.text = message.constants;
    message.declare(definition);
    return definition;
  }

  void operator()(std::string_view name, auto&& value) { text += fmt::format("{} {}\n", type_of(value), name); }

  template <Primitive Type>
  std::string type_of(Type& /*value*/) {
    if (std::same_as<Type, std::string>) return "string";
    if (std::same_as<Type, bool>) return "bool";
    const char* kind = std::floating_point<Type> ? "float" : std::is_signed_v<Type> ? "int" : "uint";
    return fmt::format("{}{}", kind, 8 * sizeof(Type));
  }
  std::string type_of(Nested auto& value) { return std::string(nested.emplace_back(of(as_message(value))).type_name); }
  std::string type_of(FixedArray auto& items) { return fmt::format("{}[{}]", type_of(*items.data()), items.size()); }
  template <class Enum>
  std::string type_of(messages::ByName<Enum>& /*choice*/) {
    return "string";
  }
  template <class Item>
  std::string type_of(std::vector<Item>& /*items*/) {
    Item item{};
    return type_of(item) + "[]";
  }
  template <class Stored, class Item>
  std::string type_of(messages::Column<Stored, Item>& /*column*/) {
    std::vector<Stored> values;
    return type_of(values);
  }
};

// In the ros2msg encoding: the type's own definition, then that of each type that it uses.
template <class Type>
std::string schema_of() {
  const Definition root = Definition::of(Type{});
  std::string schema = root.text;
  std::vector<const Definition*> listed = {&root};
  for (std::size_t i = 0; i < listed.size(); ++i) {
    for (const Definition& used : listed[i]->nested) {
      if (std::ranges::find(listed, used.type_name, &Definition::type_name) != listed.end()) continue;
      listed.push_back(&used);
      schema += fmt::format("{:=<80}\nMSG: {}\n{}", "", used.type_name, used.text);
    }
  }
  return schema;
}

template <class Type>
mcap::Topic make_topic(std::string name, bool latched = false, mcap::Audience audience = mcap::Audience::kAll) {
  const std::string_view type = Type::type_name;
  return {std::move(name), std::string(type).insert(type.find('/'), "/msg"), schema_of<Type>(), latched, audience};
}

}  // namespace hadley::ros
