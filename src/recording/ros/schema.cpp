#include "ros/schema.hpp"

#include <algorithm>
#include <cstdlib>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "ros/bag.hpp"
#include "ros/cdr.hpp"

namespace hadley::ros {
namespace {

// Of a path and its type's name together. It also bounds the depth of nesting.
constexpr std::size_t kMaxPathBytes = 500;

const std::map<std::string, Schema::Value> kPrimitives{
    {"bool", std::uint8_t{}},    {"int8", std::int8_t{}},   {"uint8", std::uint8_t{}},   {"int16", std::int16_t{}},
    {"uint16", std::uint16_t{}}, {"int32", std::int32_t{}}, {"uint32", std::uint32_t{}}, {"int64", std::int64_t{}},
    {"uint64", std::uint64_t{}}, {"float32", float{}},      {"float64", double{}},       {"string", std::string{}},
    {"byte", std::uint8_t{}},    {"char", std::uint8_t{}}};

// As written in a type of `package`. A bound, as in string<=8[<=3], does not show on the wire.
Schema::Field field_of(std::string type, std::string name, const std::string& package) {
  Schema::Field field{.name = std::move(name)};
  if (const std::size_t bracket = type.find('['); bracket != std::string::npos) {
    field.array = true;
    field.count = std::strtoul(&type[bracket + 1], nullptr, 10);
  }
  if (constexpr std::string_view kBounded = "string<="; type.starts_with(kBounded)) {
    field.string_bound = std::strtoul(&type[kBounded.size()], nullptr, 10);
  }
  type = short_type(type.substr(0, type.find_first_of("[<")));
  const bool is_whole = kPrimitives.contains(type) || type.find('/') != std::string::npos;
  field.type = is_whole ? type : type == "Header" ? "std_msgs/Header" : package + type;
  return field;
}

// With its slash.
std::string package_of(const std::string& type) { return type.substr(0, std::min(type.find('/') + 1, kMaxPathBytes)); }

}  // namespace

Schema::Schema(const mcap::Topic& topic) : topic_(topic.name) {
  std::istringstream lines(topic.schema);
  std::string package = package_of(topic.schema_name);
  std::vector<Field>* fields = &types_[""];
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line.substr(0, line.find('#')));
    std::string type, name, next;
    words >> type >> name >> next;
    const bool is_constant = name.find('=') != std::string::npos || next.starts_with('=');
    if (name.empty() || is_constant) continue;
    if (type == "MSG:") {
      package = package_of(name);
      fields = &types_[short_type(name)];
      // Some writers define a type again for each use.
      fields->clear();
    } else {
      fields->push_back(field_of(type, name, package));
    }
  }
}

bool Schema::compatible_with(const Schema& other) const {
  for (const auto& [name, fields] : types_) {
    const auto theirs = other.types_.find(name);
    if (theirs == other.types_.end()) continue;
    const auto [mine, their] = std::ranges::mismatch(fields, theirs->second);
    if (mine != fields.end() && their != theirs->second.end()) return false;
  }
  return true;
}

void Schema::walk(const std::string& type, const std::string& path, Walk& state) const {
  if (++state.visited > state.max_values) {
    throw core::InputError(
        "a message of {} has over {} values, too many for a row; open the recording in an MCAP viewer", topic_,
        state.max_values);
  }
  if (const auto primitive = kPrimitives.find(type); primitive != kPrimitives.end()) {
    Value value = primitive->second;
    return state.visit(path, value);
  }
  const auto fields = types_.find(type);
  if (fields == types_.end()) throw core::InputError("the schema of {} does not define {:.60}", topic_, type);
  if (fields->second.empty()) {
    // DDS has no empty types, so ROS 2 sends a byte.
    Value filler = std::uint8_t{};
    state.visit(path + "[]", filler);
  }
  for (const Field& field : fields->second) {
    const std::string name = path.empty() ? field.name : path + "." + field.name;
    if (name.size() + field.type.size() > kMaxPathBytes) {
      throw core::InputError("the schema of {} has a name that is too long, or types that nest too deeply", topic_);
    }
    Value count = field.count;
    if (field.array && field.count == 0) state.visit(name + "[]", count);
    for (std::uint32_t item = 0; item < std::get<std::uint32_t>(count); ++item) {
      walk(field.type, fmt::format("{}.{}", name, item), state);
    }
    if (!field.array) walk(field.type, name, state);
  }
}

Schema::Values Schema::decode(std::span<const std::uint8_t> payload, std::size_t max_values) const {
  Values values;
  bool whole = false;
  const auto read_all = [&](cdr::Codec<true>& codec) {
    const auto read = [&](const std::string& path, Value& value) {
      std::visit([&](auto& primitive) { codec.transfer(primitive); }, value);
      values.emplace_back(path, value);
    };
    Walk state{read, max_values};
    walk("", "", state);
    // DDS may pad a message to a multiple of four bytes.
    const std::size_t spare = payload.size() - cdr::length_of(codec.stream);
    whole = spare == 0 || (spare < 4 && payload.size() % 4 == 0);
  };
  if (!cdr::decode(payload, view("", read_all)) || !whole) throw core::InputError("a message of {} is damaged", topic_);
  return values;
}

std::vector<std::uint8_t> Schema::encode(const Values& values, std::size_t max_values) const {
  const std::map<std::string, Value> by_path(values.begin(), values.end());
  const auto write_all = [&](cdr::Codec<false>& codec) {
    const auto write = [&](const std::string& path, Value& value) {
      if (const auto given = by_path.find(path); given != by_path.end()) {
        if (given->second.index() != value.index()) throw core::InputError("{} of {} has another type", path, topic_);
        value = given->second;
      }
      std::visit([&](auto& primitive) { codec.transfer(primitive); }, value);
    };
    Walk state{write, max_values};
    walk("", "", state);
  };
  cdr::Writer writer;
  const std::span<const std::uint8_t> bytes = writer.encode(view("", write_all));
  return {bytes.begin(), bytes.end()};
}

}  // namespace hadley::ros
