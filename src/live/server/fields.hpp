#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "core/keys.hpp"
#include "ros/cdr.hpp"

// The link's encodings, JSON and CDR. Each fault is a core::InputError, which goes back to that client.
namespace hadley::server {

using Json = nlohmann::json;

Json parse_object(std::string_view text);
// Whatever bytes its strings hold.
std::string text_of(const Json& value);
void allow_only(const Json& object, const std::vector<std::string>& keys);

double number_at(const Json& object, const char* key, core::Range range);
int integer_at(const Json& object, const char* key, core::Range range);
std::uint32_t id_at(const Json& object, const char* key);
std::uint32_t as_id(const Json& value, const char* key);
bool flag_at(const Json& object, const char* key);
std::string text_at(const Json& object, const char* key);
const Json& list_at(const Json& object, const char* key);

inline std::span<const std::uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

std::string to_cdr(auto& message) {
  ros::cdr::Writer writer;
  const std::span<const std::uint8_t> bytes = writer.encode(message);
  return {bytes.begin(), bytes.end()};
}

// False if the bytes are not such a message.
[[nodiscard]] bool from_cdr(std::string_view bytes, auto& message) {
  return ros::cdr::decode(bytes_of(bytes), message);
}

}  // namespace hadley::server
