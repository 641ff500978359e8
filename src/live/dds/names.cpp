#include "dds/names.hpp"

#include <array>
#include <map>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include "ros/schema.hpp"

namespace hadley::dds {
namespace {

// The numbers of type_description_interfaces/FieldType.
const std::map<std::string, int> kTypeIds{{"int8", 2},     {"uint8", 3},  {"char", 3},  {"int16", 4},  {"uint16", 5},
                                          {"int32", 6},    {"uint32", 7}, {"int64", 8}, {"uint64", 9}, {"float32", 10},
                                          {"float64", 11}, {"bool", 15},  {"byte", 16}, {"string", 17}};
constexpr int kNestedId = 1, kBoundedStringId = 21, kArrayOffset = 48, kSequenceOffset = 144;

std::string long_name(std::string type) { return type.insert(type.find('/'), "/msg"); }

// The hash is of this very text, spaces included.
std::string describe(const std::string& name, const std::vector<ros::Schema::Field>& fields) {
  std::vector<std::string> texts;
  for (const ros::Schema::Field& field : fields) {
    const bool nested = !kTypeIds.contains(field.type);
    const int item_id = nested ? kNestedId : field.string_bound > 0 ? kBoundedStringId : kTypeIds.at(field.type);
    const int offset = !field.array ? 0 : field.count > 0 ? kArrayOffset : kSequenceOffset;
    texts.push_back(fmt::format(
        R"({{"name": "{}", "type": {{"type_id": {}, "capacity": {}, "string_capacity": {}, "nested_type_name": "{}"}}}})",
        field.name, item_id + offset, field.count, field.string_bound, nested ? long_name(field.type) : ""));
  }
  return fmt::format(R"({{"type_name": "{}", "fields": [{}]}})", name, fmt::join(texts, ", "));
}

}  // namespace

std::string type_hash(const mcap::Topic& topic) {
  const ros::Schema schema(topic);
  std::vector<std::string> used;
  for (const auto& [name, fields] : schema.types()) {
    if (!name.empty()) used.push_back(describe(long_name(name), fields));
  }
  const std::string text = fmt::format(R"({{"type_description": {}, "referenced_type_descriptions": [{}]}})",
                                       describe(topic.schema_name, schema.types().at("")), fmt::join(used, ", "));
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("RIHS01_{:02x}", fmt::join(digest, ""));
}

EndpointSpec spec_of(const mcap::Topic& topic, Qos qos, const std::string& prefix) {
  const std::string& type = topic.schema_name;
  const std::size_t first = type.find('/'), last = type.rfind('/');
  qos.latched = topic.latched;
  return {prefix + topic.name,
          fmt::format("{}::{}::dds_::{}_", type.substr(0, first), type.substr(first + 1, last - first - 1),
                      type.substr(last + 1)),
          fmt::format("typehash={};", type_hash(topic)), qos};
}

}  // namespace hadley::dds
