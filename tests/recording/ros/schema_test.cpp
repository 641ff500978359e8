#include "ros/schema.hpp"

#include <cstdlib>
#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/files.hpp"
#include "ros/capture.hpp"
#include "ros/definition.hpp"
#include "ros/terrain_msg.hpp"
#include "ros/track_msg.hpp"
#include "support/recordings.hpp"

namespace hadley::ros {
namespace {

std::map<std::string, Topic> present_topics() {
  std::map<std::string, Topic> topics;
  for (const auto& list : {topics_of(test::circle_info()), CaptureEncoder::topics()}) {
    for (const Topic& topic : list) {
      if (topic.audience != Audience::kNobody) topics[topic.name] = topic;
    }
  }
  return topics;
}

std::string lines_of(const std::vector<Schema::Field>& fields) {
  std::string lines;
  for (const Schema::Field& field : fields) {
    lines += fmt::format("{} {} {} {}\n", field.type, field.array, field.count, field.name);
  }
  return lines;
}

// As @foxglove/rosmsg2-serialization reads it.
std::string typescript_of(const Schema::Field& field) {
  static const std::map<std::string, std::string> typed_arrays = {
      {"int8", "Int8"},       {"uint8", "Uint8"},    {"int16", "Int16"},    {"uint16", "Uint16"},
      {"int32", "Int32"},     {"uint32", "Uint32"},  {"int64", "BigInt64"}, {"uint64", "BigUint64"},
      {"float32", "Float32"}, {"float64", "Float64"}};
  if (const auto number = typed_arrays.find(field.type); number != typed_arrays.end()) {
    if (field.array) return number->second + "Array";
    return number->second.starts_with("Big") ? "bigint" : "number";
  }
  const std::string item = field.type == "bool"     ? "boolean"
                           : field.type == "string" ? "string"
                                                    : fmt::format(R"(Messages["{}"])", field.type);
  return field.array ? item + "[]" : item;
}

std::string type_name_of(const Topic& topic) {
  return std::string(topic.schema_name).erase(topic.schema_name.find("/msg/"), 4);
}

std::string cockpit_types() {
  std::map<std::string, std::vector<Schema::Field>> types;
  const auto add = [&](const Topic& topic) {
    const Schema schema(topic);
    for (const auto& [name, fields] : schema.types()) types[name.empty() ? type_name_of(topic) : name] = fields;
  };
  for (const auto& [name, topic] : present_topics()) add(topic);
  for (const Topic& response :
       {make_topic<msg::Heights>(""), make_topic<msg::Rocks>(""), make_topic<msg::RockShapes>(""),
        make_topic<msg::Ruts>(""), make_topic<msg::Shadows>(""), make_topic<msg::Track>("")}) {
    add(response);
  }

  std::string text = "// Made from the messages in src/recording/ros: HADLEY_UPDATE_DOCS=1 build/tests/ros_test\n";
  text += "\nexport interface Messages {\n";
  for (const auto& [name, fields] : types) {
    text += fmt::format("  \"{}\": {{\n", name);
    for (const Schema::Field& field : fields) text += fmt::format("    {}: {};\n", field.name, typescript_of(field));
    text += "  };\n";
  }
  text += "}\n\nexport interface RosTopics {\n";
  for (const auto& [name, topic] : present_topics()) {
    text += fmt::format("  \"{}\": Messages[\"{}\"];\n", name, type_name_of(topic));
  }
  return text + "}\n";
}

// With HADLEY_UPDATE_DOCS set, this rewrites the file.
TEST(Schema, TheCockpitsTypesAreMadeFromTheMessages) {
  const std::filesystem::path file = HADLEY_SOURCE_DIR "/cockpit/link/ros.ts";
  if (std::getenv("HADLEY_UPDATE_DOCS") != nullptr) core::write_text(file, cockpit_types());
  EXPECT_EQ(core::read_text(file, 1 << 20), cockpit_types());
}

// The files of the package hadley_msgs that follow from the messages, by their paths.
std::map<std::string, std::string> package_files() {
  std::map<std::string, std::string> files;
  for (const auto& [name, topic] : present_topics()) {
    const std::string separator = fmt::format("{:=<80}\nMSG: ", "");
    const std::string text = fmt::format("{}\n{}{}", type_name_of(topic), topic.schema, separator);
    for (std::size_t start = 0, end = 0; (end = text.find(separator, start)) != std::string::npos;
         start = end + separator.size()) {
      const std::size_t slash = text.find('/', start), body = text.find('\n', start) + 1;
      if (text.substr(start, slash - start) != "hadley_msgs") continue;
      files[fmt::format("msg{}.msg", text.substr(slash, body - 1 - slash))] = text.substr(body, end - body);
    }
  }
  return files;
}

// With HADLEY_UPDATE_DOCS set, this rewrites the files.
TEST(Schema, ThePackageIsMadeFromTheMessages) {
  const std::filesystem::path package = HADLEY_SOURCE_DIR "/examples/ros/hadley_msgs";
  const std::map<std::string, std::string> files = package_files();
  for (const auto& [name, text] : files) {
    if (std::getenv("HADLEY_UPDATE_DOCS") != nullptr) core::write_text(package / name, text);
    EXPECT_EQ(core::read_text(package / name, 1 << 20), text);
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(package / "msg"), {}), files.size());
}

TEST(Schema, EveryReleasedFieldKeepsItsNameTypeAndPlace) {
  std::map<std::string, Topic> released;
  for (const char* name : {"sensors.mcap", "caravan.mcap", "capture.mcap"}) {
    Recording(std::filesystem::path(HADLEY_SOURCE_DIR "/tests/formats/0.1.0") / name)
        .for_each_message([&](const Topic& topic, const Message&) { released.emplace(topic.schema_name, topic); });
  }
  ASSERT_GE(released.size(), 20U);
  for (const auto& [name, topic] : present_topics()) {
    const auto then = released.extract(topic.schema_name);
    if (!then) continue;
    const Schema before(then.mapped()), now(topic);
    for (const auto& [type, fields] : before.types()) {
      EXPECT_THAT(lines_of(now.types().at(type)), testing::StartsWith(lines_of(fields))) << name;
    }
  }
  EXPECT_THAT(released, testing::IsEmpty());
}

TEST(Schema, ReadsAndWritesTheBytesThatTheFieldListsDo) {
  Encoder encoder(test::circle_info());
  messages::Frame frame = test::circle_frame(1020);
  frame.state.articulation.emplace();
  int checked = 0;
  encoder.encode(frame, true, [&](const Message& message) {
    const Schema schema(encoder.topics().at(message.topic));
    EXPECT_THAT(schema.encode(schema.decode(message.payload, 1000), 1000), testing::ElementsAreArray(message.payload));
    ++checked;
  });
  EXPECT_EQ(checked, 10);
}

}  // namespace
}  // namespace hadley::ros
