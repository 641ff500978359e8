#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "mcap/message.hpp"

namespace hadley::ros {

// A topic's parsed ros2msg schema, to read and write messages that have no struct in this release. Its functions throw
// an InputError for a damaged schema or payload, or a message of more than `max_values`.
class Schema {
 public:
  struct Field {
    std::string type, name;
    bool array = false;
    std::uint32_t count = 0;  // of a fixed array; 0 for a sequence
    std::uint32_t string_bound = 0;

    bool operator==(const Field&) const = default;
  };
  // A bool is a uint8.
  using Value = std::variant<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::uint32_t,
                             std::int64_t, std::uint64_t, float, double, std::string>;
  // Each value of a message under its path, such as pose.position.x or legs_m.0. A sequence's length is at legs_m[].
  using Values = std::vector<std::pair<std::string, Value>>;

  explicit Schema(const mcap::Topic& topic);

  // By name. The topic's own type is "".
  const std::map<std::string, std::vector<Field>>& types() const { return types_; }
  // Whether the two differ only by fields at the ends of their types.
  bool compatible_with(const Schema& other) const;
  Values decode(std::span<const std::uint8_t> payload, std::size_t max_values) const;
  // Fields that `values` lacks are zero, false or empty. Values that the schema lacks are left out.
  std::vector<std::uint8_t> encode(const Values& values, std::size_t max_values) const;

 private:
  // `visit` sets each value in wire order. It is given a zero of the field's type.
  struct Walk {
    std::function<void(const std::string& path, Value&)> visit;
    std::size_t max_values, visited = 0;
  };
  void walk(const std::string& type, const std::string& path, Walk& state) const;

  std::string topic_;
  std::map<std::string, std::vector<Field>> types_;
};

}  // namespace hadley::ros
