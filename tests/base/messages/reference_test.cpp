// With HADLEY_UPDATE_DOCS set, these tests rewrite what they check.
#include <cstdlib>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "core/files.hpp"
#include "core/text.hpp"
#include "messages/command_types.hpp"

namespace hadley::messages {
namespace {

void expect_text(const std::filesystem::path& file, const std::string& text) {
  if (std::getenv("HADLEY_UPDATE_DOCS") != nullptr) core::write_text(file, text);
  EXPECT_EQ(core::read_text(file, 1 << 20), text);
}

std::string manual_entry(const CommandField& field) {
  std::string takes = field.choices.empty() ? fmt::format("{} to {}", field.range.low, field.range.high)
                                            : core::list_choices(field.choice_names());
  if (!field.help.empty()) takes += fmt::format("; {}", field.help);
  if (field.optional) takes += fmt::format("; {} if left out", field.default_value);
  return fmt::format("`{}` ({})", field.key, takes);
}

TEST(Reference, TheManualsTableOfCommandsIsMadeFromTheDeclarations) {
  constexpr std::array kTargets{"a vehicle", "the world", "the rig", "the arm", "the clock", "everything"};
  const std::string heading = "| `name` | Other keys | Acts on | Does |\n";
  std::string table = heading + "| --- | --- | --- | --- |\n";
  for (const CommandType& type : command_types()) {
    if (type.has(cmd::kInternal)) continue;
    std::vector<std::string> keys;
    keys.reserve(type.fields.size() + 1);
    for (const CommandField& field : type.fields) keys.push_back(manual_entry(field));
    if (type.has(cmd::kText)) keys.push_back(fmt::format("`text` (up to {} bytes)", Note::kMostBytes));
    table += fmt::format("| `{}` | {} | {} | {} |\n", type.name, fmt::join(keys, ", "),
                         kTargets.at(static_cast<std::size_t>(type.target)), type.help);
  }
  const std::filesystem::path file = HADLEY_SOURCE_DIR "/docs/live-link.md";
  std::string page = core::read_text(file, 1 << 20);
  const std::size_t start = page.find(heading);
  ASSERT_NE(start, std::string::npos);
  expect_text(file, page.replace(start, page.find("\n\n", start) + 1 - start, table));
}

std::string typescript_entry(const CommandField& field) {
  std::string type = field.is_wheel() ? "number | string" : "number";
  if (!field.choices.empty()) type = fmt::format("\"{}\"", fmt::join(field.choices, "\" | \""));
  return fmt::format("; {}{}: {}", field.key, field.optional ? "?" : "", type);
}

TEST(Reference, TheCockpitsCommandsAreMadeFromTheDeclarations) {
  std::string text =
      "// Made from src/base/messages/actions.hpp: HADLEY_UPDATE_DOCS=1 build/tests/messages_test\n\n"
      "export type Command = { vehicle?: number } & (\n";
  std::string of_rig;
  for (const CommandType& type : command_types()) {
    if (type.has(cmd::kInternal)) continue;
    text += fmt::format("  | {{ name: \"{}\"", type.name);
    for (const CommandField& field : type.fields) text += typescript_entry(field);
    text += type.has(cmd::kText) ? "; text?: string }\n" : " }\n";
    if (type.target == cmd::kRig || type.target == cmd::kArm) of_rig += fmt::format("  \"{}\",\n", type.name);
  }
  text +=
      ");\n\n// Those of the rig and the capture's arm.\nexport const WITHOUT_VEHICLE = new Set([\n" + of_rig + "]);\n";
  expect_text(HADLEY_SOURCE_DIR "/cockpit/link/commands.ts", text);
}

}  // namespace
}  // namespace hadley::messages
