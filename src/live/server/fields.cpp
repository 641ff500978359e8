#include "server/fields.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "server/limits.hpp"

namespace hadley::server {
namespace {

const Json& field(const Json& object, const char* key) {
  const auto found = object.find(key);
  if (found == object.end()) throw core::InputError("'{}' is missing", key);
  return *found;
}

double as_number(const Json& value, const char* key, core::Range range, bool whole) {
  const double number = value.is_number() ? value.get<double>() : std::numeric_limits<double>::quiet_NaN();
  if (number >= range.low && number <= range.high && (!whole || number == std::floor(number))) return number;
  throw core::InputError("'{}' must be a {} from {} to {}", key, whole ? "whole number" : "number", range.low,
                         range.high);
}

}  // namespace

Json parse_object(std::string_view text) {
  if (core::measure_json(text).depth > kMaxJsonDepth) {
    throw core::InputError("JSON may nest at most {} deep", kMaxJsonDepth);
  }
  Json object = Json::parse(text, nullptr, false);
  if (!object.is_object()) throw core::InputError("this is not a well-formed JSON object");
  return object;
}

std::string text_of(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

void allow_only(const Json& object, const std::vector<std::string>& keys) {
  for (const auto& item : object.items()) {
    if (std::ranges::find(keys, item.key()) == keys.end()) {
      throw core::InputError("unknown key '{}'; use {}", item.key(), core::list_choices(keys));
    }
  }
}

double number_at(const Json& object, const char* key, core::Range range) {
  return as_number(field(object, key), key, range, false);
}

int integer_at(const Json& object, const char* key, core::Range range) {
  return static_cast<int>(as_number(field(object, key), key, range, true));
}

std::uint32_t id_at(const Json& object, const char* key) { return as_id(field(object, key), key); }

std::uint32_t as_id(const Json& value, const char* key) {
  return static_cast<std::uint32_t>(as_number(value, key, {0, std::numeric_limits<std::uint32_t>::max()}, true));
}

bool flag_at(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (!value.is_boolean()) throw core::InputError("'{}' must be true or false", key);
  return value.get<bool>();
}

std::string text_at(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (!value.is_string()) throw core::InputError("'{}' must be a string", key);
  return value.get<std::string>();
}

const Json& list_at(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (!value.is_array()) throw core::InputError("'{}' must be a list", key);
  return value;
}

}  // namespace hadley::server
