#include "core/csv_syntax.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hadley::core::csv {
namespace {

constexpr std::size_t kLongestTitleLine = 256 << 10;
constexpr std::string_view kSeparators = ",;\t| ";

// The first line, with those that follow while a quoted cell is open, if that is soon closed.
std::string_view first_row(std::string_view text) {
  constexpr std::size_t kLongestBrokenRow = 16 << 10;
  if (is_comment(first_line(text))) return first_line(text);
  bool quoted = false;
  for (std::size_t at = 0; at < std::min(text.size(), kLongestBrokenRow); ++at) {
    quoted = quoted != (text[at] == '"');
    if (text[at] == '\n' && !quoted) return text.substr(0, at);
  }
  return first_line(text);
}

// PlotJuggler may leave a name such as covariance[4,4] unquoted, which would shift every name after it.
std::vector<std::string> with_indexes_joined(std::vector<std::string> cells) {
  std::vector<std::string> names;
  for (std::string& cell : cells) {
    const std::size_t bracket = names.empty() ? std::string::npos : names.back().find_last_of("[]");
    const bool is_open = bracket != std::string::npos && names.back()[bracket] == '[';
    if (is_open && cell.ends_with(']') && to_number(cell.substr(0, cell.size() - 1))) {
      names.back() += "," + cell;
    } else {
      names.push_back(std::move(cell));
    }
  }
  return names;
}

std::optional<Header> as_header(std::string_view line, const IsKey& is_key) {
  const bool comment = is_comment(line);
  for (const char separator : kSeparators) {
    if (separator == ' ' && line.find_first_of(kSeparators.substr(0, 4)) != std::string_view::npos) continue;
    Header header{.separator = separator, .rank = (comment ? 0 : 2) + (separator == ' ' ? 0 : 1)};
    std::string_view record = comment ? trimmed(line).substr(1) : line;
    if (!take_record(record, separator, header.names) || header.names.size() < 2) continue;
    if (header.names.size() <= kMostColumns) header.names = with_indexes_joined(std::move(header.names));
    const auto key = std::ranges::find_if(header.names, is_key);
    header.key_column = key - header.names.begin();
    if (key != header.names.end()) return header;
  }
  return std::nullopt;
}

}  // namespace

std::string plain_text(std::string text) {
  for (const std::string_view space : {"\u00a0", "\u202f", "\u2009"}) text = replaced(std::move(text), space, " ");
  for (const std::string_view nothing : {"\ufeff", "\u200b"}) text = replaced(std::move(text), nothing, "");
  return replaced(std::move(text), "\u2212", "-");
}

std::string bare_name(std::string_view name) {
  std::string bare = lower_case(replaced(std::string(name), "\u00b7", ""));
  // A percent sign changes the unit, so it stays.
  std::erase_if(bare, [](unsigned char letter) { return letter < 0x80 && std::isalnum(letter) == 0 && letter != '%'; });
  return bare;
}

std::vector<std::string> words_in(std::string_view name) {
  std::vector<std::string> words(1);
  for (const char letter : name) {
    const std::string bare = bare_name({&letter, 1});
    words.back() += bare;
    if (bare.empty() && !words.back().empty()) words.emplace_back();
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

Summary summary_word(std::string_view bare_word) {
  constexpr auto kSure =
      std::to_array<std::string_view>({"total",   "totals",   "subtotal",      "grandtotal", "sum",
                                       "mean",    "means",    "average",       "avg",        "median",
                                       "overall", "std",      "stdev",         "stddev",     "standarddeviation",
                                       "stderr",  "stderror", "standarderror", "variance",   "iqr",
                                       "95%ci",   "minimum",  "maximum",       "count",      "range"});
  constexpr auto kInitials = std::to_array<std::string_view>({"sd", "sem", "se", "ci", "var", "n", "m"});
  if (std::ranges::count(kSure, bare_word) > 0) return Summary::kSure;
  if (std::ranges::count(kInitials, bare_word) > 0) return Summary::kInitials;
  return bare_word == "min" || bare_word == "max" ? Summary::kName : Summary::kNo;
}

std::optional<double> parse_number(std::string_view cell) {
  const bool percent = cell.ends_with('%');
  std::string text(trimmed(cell.substr(0, cell.size() - (percent ? 1 : 0))));
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = to_number(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return percent ? *value / 100 : *value;
}

bool is_missing(std::string_view cell) {
  constexpr std::array<std::string_view, 8> kWords = {"", "-", "\u2014", "na", "n/a", "#n/a", "nan", "null"};
  return std::ranges::count(kWords, lower_case(cell)) > 0;
}

bool take_record(std::string_view& text, char separator, std::vector<std::string>& cells) {
  const std::array<char, 2> enders = {separator, '\n'};
  cells.clear();
  for (bool more = true; more && cells.size() <= kMostColumns;) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    std::string cell;
    // Two quotes inside quotes are one.
    for (bool again = false; text.starts_with('"'); again = true) {
      const std::size_t close = text.find('"', 1);
      if (close == std::string_view::npos) return false;
      cell.append(again ? "\"" : "").append(text.substr(1, close - 1));
      text.remove_prefix(close + 1);
    }
    const std::size_t end = std::min(text.find_first_of({enders.data(), enders.size()}), text.size());
    cells.emplace_back(trimmed(cell.append(text.substr(0, end))));
    more = end < text.size() && text[end] == separator;
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return true;
}

std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
std::string_view after_line(std::string_view text) {
  return text.substr(std::min(first_line(text).size() + 1, text.size()));
}

// A spreadsheet's error in the first cell must not hide its row.
bool is_comment(std::string_view line) {
  constexpr std::array<std::string_view, 8> kErrors = {"#DIV/0!", "#N/A",  "#NAME?",  "#NULL!",
                                                       "#NUM!",   "#REF!", "#SPILL!", "#VALUE!"};
  line = trimmed(line);
  return line.starts_with('#') && std::ranges::none_of(kErrors, [&](auto error) { return line.starts_with(error); });
}

std::optional<Header> find_header(std::string_view text, const IsKey& is_key, const std::string& file) {
  std::optional<Header> best;
  std::vector<std::string> cells;
  for (std::size_t number = 1; number <= kMostTitleLines && !text.empty(); ++number, text = after_line(text)) {
    std::string_view line = first_line(text);
    if (line.size() > kLongestTitleLine) {
      throw InputError("{}:{}: the line has over {} bytes, the limit; save the table as CSV, a row to a line", file,
                       number, kLongestTitleLine);
    }
    const std::string_view row = first_row(text);
    if (auto header = as_header(row, is_key); header && (!best || header->rank >= best->rank)) {
      text.remove_prefix(row.size());
      number += std::ranges::count(row, '\n');
      best = std::move(header);
      best->line = number;
      best->body = after_line(text);
    } else if (best && best->rank > 0 && !is_comment(line) && take_record(line, best->separator, cells) &&
               best->key_column < cells.size() && parse_number(cells[best->key_column])) {
      break;
    }
  }
  return best;
}

bool has_more_rows_than(std::size_t most, std::string_view body) {
  for (std::size_t rows = 0; !body.empty(); body = after_line(body)) {
    const std::string_view line = first_line(body);
    if (line.find_first_not_of(kSeparators) != std::string_view::npos && !is_comment(line) && ++rows > most)
      return true;
  }
  return false;
}

}  // namespace hadley::core::csv
