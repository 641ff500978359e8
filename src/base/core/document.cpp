#include "core/document.hpp"

#include <algorithm>
#include <charconv>
#include <span>
#include <sstream>
#include <utility>

#include "core/document_content.hpp"
#include "core/embedded_file.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "core/toml_limits.hpp"

namespace hadley {
std::span<const core::EmbeddedFile> embedded_assets();
}

namespace hadley::core {
namespace {

void lower_keys(toml::node& node, std::string_view origin) {
  if (auto* array = node.as_array()) {
    for (toml::node& item : *array) lower_keys(item, origin);
  }
  auto* table = node.as_table();
  if (table == nullptr) return;
  std::vector<std::string> keys;
  for (auto&& [key, value] : *table) keys.emplace_back(key.str());
  for (const std::string& key : keys) {
    toml::node& value = *table->get(key);
    lower_keys(value, origin);
    const std::string lower = lower_case(key);
    if (lower == key) continue;
    if (table->contains(lower)) {
      throw InputError("{} line {}: {} is also given in another letter case; keep one", origin,
                       value.source().begin.line, key);
    }
    value.visit([&](auto& typed) { table->insert(lower, std::move(typed)); });
    table->erase(key);
  }
}

std::string_view line_of(std::string_view text, std::size_t number) {
  while (--number > 0 && text.find('\n') != std::string_view::npos) text.remove_prefix(text.find('\n') + 1);
  return trimmed(text.substr(0, text.find('\n'))).substr(0, 100);
}

toml::table parse_table(std::string_view text, std::string_view origin) {
  require_toml_within_limits(text, origin);
  toml::table table = toml::parse(text, origin);
  lower_keys(table, origin);
  return table;
}

// Past its end, unless `part` is a number.
std::size_t index_in(const toml::array& list, std::string_view part) {
  std::size_t index = list.size();
  return std::from_chars(part.begin(), part.end(), index).ptr == part.end() ? index : list.size();
}

// The table that holds the last part of `dotted_key`, made if need be. A number picks from a list of tables.
toml::table& parent_table(toml::table& root, std::string_view dotted_key) {
  if (std::ranges::count(dotted_key, '.') >= kDeepestToml) {
    throw InputError("--set: a key is nested more than {} deep", kDeepestToml);
  }
  toml::node* node = &root;
  for (std::string_view rest = dotted_key; rest.find('.') != std::string_view::npos;) {
    const std::string_view part = rest.substr(0, rest.find('.'));
    if (toml::array* list = node->as_array()) {
      node = list->get(index_in(*list, part));
      if (node == nullptr) {
        throw InputError("--set {}: {} must be the number of a table, from 0 to {}", dotted_key, part,
                         list->size() - 1);
      }
    } else {
      node = &node->as_table()->emplace<toml::table>(part).first->second;
    }
    if (!node->is_table() && !node->is_array_of_tables()) {
      throw InputError("--set {}: {} is a value, not a table of keys", dotted_key, part);
    }
    rest.remove_prefix(part.size() + 1);
  }
  if (!node->is_table()) throw InputError("--set {}: say which of the tables, as in others.0.name", dotted_key);
  return *node->as_table();
}

std::string_view last_part(std::string_view dotted_key) { return dotted_key.substr(dotted_key.rfind('.') + 1); }

void assign(toml::table& root, std::string_view dotted_key, std::string_view toml_value) {
  toml::table parsed = parse_table("value = " + std::string(toml_value), kOverrideOrigin);
  parsed["value"].visit(
      [&](auto& value) { parent_table(root, dotted_key).insert_or_assign(last_part(dotted_key), std::move(value)); });
}

const EmbeddedFile* find_asset(std::string_view kind, std::string_view name) {
  const auto assets = embedded_assets();
  const auto found = std::ranges::find(assets, fmt::format("{}s/{}.toml", kind, lower_case(name)), &EmbeddedFile::name);
  return found == assets.end() ? nullptr : &*found;
}

}  // namespace

Document::Document(std::unique_ptr<Content> content) : content_(std::move(content)) {}
Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

Document Document::parse(std::string_view text, std::string origin, std::filesystem::path folder) {
  try {
    toml::table table = parse_table(text, origin);
    return Document(std::make_unique<Content>(Content{std::move(table), std::move(origin), std::move(folder)}));
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    throw InputError("{} line {}: `{}` is not TOML ({}); write key = value, with text in quotes and a point in numbers",
                     origin, line, line_of(text, line), error.description());
  }
}

Document Document::load(const std::filesystem::path& path) {
  return parse(read_text(path, kMostTomlBytes), path.string(), path.parent_path());
}

Document Document::open(std::string_view kind, const std::string& name_or_path) {
  if (const EmbeddedFile* asset = find_asset(kind, name_or_path)) {
    return parse(asset->content, fmt::format("built-in {} {}", kind, lower_case(name_or_path)));
  }
  std::error_code ignored;
  if (name_or_path.find_first_of("./") == std::string::npos && !std::filesystem::exists(name_or_path, ignored)) {
    throw InputError("there is no built-in {} or file named \"{}\"; name a file, or {}", kind, name_or_path,
                     list_choices(built_in_names(kind)));
  }
  return load(name_or_path);
}

void Document::set(std::string_view assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string key = lower_case(trimmed(assignment.substr(0, equals)));
  if (equals == std::string_view::npos || key.empty()) {
    throw InputError("--set {}: write key=value, as in --set driver.speed_m_s=1.5", assignment);
  }
  const std::string_view value = trimmed(assignment.substr(equals + 1));
  try {
    assign(content_->table, key, value);
  } catch (const toml::parse_error& error) {
    if (value.starts_with('[') || value.starts_with('{')) {
      throw InputError("--set {}: the value is not TOML ({}); write a list as in [80, 0.5]", key, error.description());
    }
    set_text(key, value);
  }
}

void Document::set_text(std::string_view dotted_key, std::string_view text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(std::string(text)), toml::format_flags::allow_unicode_strings);
  try {
    assign(content_->table, dotted_key, quoted.str());
  } catch (const toml::parse_error&) {
    throw InputError("--set {}: the value is not UTF-8 text", dotted_key);
  }
}

void Document::erase(std::string_view dotted_key) {
  if (has(dotted_key)) parent_table(content_->table, dotted_key).erase(last_part(dotted_key));
}

bool Document::has(std::string_view dotted_key) const {
  toml::node_view<toml::node> node(content_->table);
  for (std::string_view rest = dotted_key; node;) {
    const std::string_view part = rest.substr(0, rest.find('.'));
    node = node.is_array() ? node[index_in(*node.as_array(), part)] : node[part];
    if (part.size() == rest.size()) break;
    rest.remove_prefix(part.size() + 1);
  }
  return static_cast<bool>(node);
}

const std::string& Document::origin() const { return content_->origin; }

std::string Document::description() const { return content_->table["description"].value_or(std::string()); }

std::string Document::text() const {
  std::ostringstream text;
  text << toml::toml_formatter(content_->table, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

std::vector<std::string> built_in_names(std::string_view kind) {
  std::vector<std::string> names;
  for (const EmbeddedFile& asset : embedded_assets()) {
    const std::filesystem::path path(asset.name);
    if (path.parent_path() == fmt::format("{}s", kind)) names.push_back(path.stem());
  }
  std::ranges::sort(names);
  return names;
}

bool is_built_in(std::string_view kind, std::string_view name) { return find_asset(kind, name) != nullptr; }

}  // namespace hadley::core
