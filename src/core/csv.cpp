#include "core/csv.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/text.hpp"

namespace hadley::core {
namespace {

constexpr std::size_t kMostColumns = 1000;
constexpr std::size_t kMostTitleLines = 200, kLongestTitleLine = 256 << 10;
constexpr std::string_view kSeparators = ",;\t| ";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string::npos) return text;
  std::string result;
  result.reserve(text.size());
  std::string_view rest = text;
  for (std::size_t at = 0; (at = rest.find(from)) != std::string_view::npos; rest.remove_prefix(at + from.size())) {
    result.append(rest.substr(0, at)).append(to);
  }
  result.append(rest);
  return result;
}

// Without the spaces and minus signs of typography.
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

std::optional<double> parse_number(std::string_view cell) {
  const bool percent = cell.ends_with('%');
  std::string text(trimmed(cell.substr(0, cell.size() - (percent ? 1 : 0))));
  std::ranges::replace(text, ',', '.');
  const std::optional<double> value = to_number(text);
  if (!value || !std::isfinite(*value)) return std::nullopt;
  return percent ? *value / 100 : *value;
}

// Whether the mark in, say, 1,234 or -12.500 could just as well separate thousands.
bool could_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number[0] != '0' &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

// Takes one record off the front of `text`, or stops once it has too many cells. False if a quote is never closed.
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

bool names_a_total(std::string_view cell) {
  constexpr std::array<std::string_view, 5> kWords = {"total", "totals", "sum", "mean", "average"};
  return std::ranges::count(kWords, bare_name(cell)) > 0;
}

struct CsvHeader {
  std::vector<std::string> names;
  std::size_t key_column = 0, line = 0;
  char separator = ',';
  int rank = 0;  // a title or comment can hold the key's name too, so the likeliest line wins
  std::string_view body;
};

std::optional<CsvHeader> as_header(std::string_view line, const std::vector<std::string>& bare_keys) {
  const bool comment = is_comment(line);
  for (const char separator : kSeparators) {
    if (separator == ' ' && line.find_first_of(kSeparators.substr(0, 4)) != std::string_view::npos) continue;
    CsvHeader header{.separator = separator, .rank = (comment ? 0 : 2) + (separator == ' ' ? 0 : 1)};
    std::string_view record = comment ? trimmed(line).substr(1) : line;
    if (!take_record(record, separator, header.names) || header.names.size() < 2) continue;
    const auto key = std::ranges::find_if(
        header.names, [&](const std::string& name) { return std::ranges::count(bare_keys, bare_name(name)) > 0; });
    header.key_column = key - header.names.begin();
    if (key != header.names.end()) return header;
  }
  return std::nullopt;
}

std::optional<CsvHeader> find_header(std::string_view text, std::vector<std::string> key_names,
                                     const std::string& file) {
  for (std::string& name : key_names) name = bare_name(name);
  std::optional<CsvHeader> best;
  std::vector<std::string> cells;
  for (std::size_t number = 1; number <= kMostTitleLines && !text.empty(); ++number, text = after_line(text)) {
    std::string_view line = first_line(text);
    if (line.size() > kLongestTitleLine) {
      throw InputError("{}:{}: the line has over {} bytes, the limit; save the table as CSV, a row to a line", file,
                       number, kLongestTitleLine);
    }
    if (auto header = as_header(line, key_names); header && (!best || header->rank >= best->rank)) {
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

// By the lines that hold anything, without the cost of reading their cells.
bool has_more_rows_than(std::size_t most, std::string_view body) {
  for (std::size_t rows = 0; !body.empty(); body = after_line(body)) {
    const std::string_view line = first_line(body);
    if (line.find_first_not_of(kSeparators) != std::string_view::npos && !is_comment(line) && ++rows > most)
      return true;
  }
  return false;
}

}  // namespace

Csv::Csv(const std::filesystem::path& path, const std::vector<std::string>& key_names, Limits limits)
    : file_(path.string()) {
  const std::string content = plain_text(read_text(path, limits.bytes));
  if (content.find('\0') != std::string::npos) throw InputError("{} is not a text file; save the table as CSV", file_);
  const std::optional<CsvHeader> header = find_header(content, key_names, file_);
  if (!header) {
    // Dozens of spellings would bury the message.
    const auto named = std::span(key_names).first(key_names.size() > 10 ? 3 : key_names.size());
    throw InputError("{} has no header: a row, in its first {} lines, that names the column {} and at least one other",
                     file_, kMostTitleLines, list_choices(named));
  }
  names_ = header->names;
  key_column_ = header->key_column;
  separator_ = header->separator;
  if (names_.size() > kMostColumns) throw InputError("{} has over {} columns; remove some", file_, kMostColumns);
  if (has_more_rows_than(limits.rows, header->body)) {
    throw InputError("{} has over {} rows, the limit; shorten it", file_, limits.rows);
  }

  std::vector<std::string> cells;
  std::size_t line = header->line + 1;
  for (std::string_view rest = header->body; !rest.empty();) {
    const std::string_view before = rest;
    if (is_comment(first_line(rest))) {
      rest = after_line(rest);
    } else if (!take_record(rest, separator_, cells)) {
      throw InputError("{}:{}: a quote is never closed; close or remove it", file_, line);
    } else if (!cells.empty() && cells != names_) {
      add_row(line, cells);
    }
    line += std::ranges::count(before.substr(0, before.size() - rest.size()), '\n');
  }
  if (rows_.empty()) throw InputError("{} has no rows under its header; add some", file_);
  if (const std::size_t last = rows() - 1; last > 0 && names_a_total(cell(last, 0))) {
    warn(fmt::format("{}: the last row, {:.40}, is left out; rename it if it is no summary", place(last),
                     cell(last, 0)));
    rows_.pop_back();
  }
}

void Csv::add_row(std::size_t line, std::span<const std::string> cells) {
  if (cells.size() > names_.size()) {
    throw InputError("{}:{}: the row has more cells than the header's {}; name every column{}", file_, line,
                     names_.size(), separator_ == ',' ? ", and write decimals with a point" : "");
  }
  if (separator_ == ' ' && cells.size() < names_.size()) {
    throw InputError(
        "{}:{}: the row has fewer cells than the header's {}, and spaces cannot show which are missing; "
        "separate the cells with commas",
        file_, line, names_.size());
  }
  rows_.push_back({line, cell_starts_.size() - 1, cells.size()});
  for (const std::string& text : cells) {
    cell_text_ += text;
    cell_starts_.push_back(cell_text_.size());
    const std::size_t mark = text.find_first_of(".,");
    if (mark == std::string::npos) continue;
    bool& seen = text[mark] == '.' ? decimal_points_ : decimal_commas_;
    seen = seen || (!could_group_thousands(text) && parse_number(text));
  }
}

std::optional<std::size_t> Csv::find(std::string_view name) const {
  const std::string bare = bare_name(name);
  const auto found = std::ranges::find(names_, bare, bare_name);
  if (found == names_.end()) return std::nullopt;
  if (std::ranges::count(names_, bare, bare_name) > 1) {
    throw InputError("{} has two columns named {}; rename or remove one", file_, name);
  }
  return found - names_.begin();
}

std::size_t Csv::column(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw InputError("{} has no column {}, only {:.200}; add or rename one", file_, name,
                   fmt::to_string(fmt::join(names_, ", ")));
}

std::string_view Csv::cell(std::size_t row, std::size_t column) const {
  if (column >= rows_.at(row).cells) return {};
  const std::size_t index = rows_[row].first_cell + column;
  return std::string_view(cell_text_).substr(cell_starts_[index], cell_starts_[index + 1] - cell_starts_[index]);
}

std::string Csv::text(std::size_t row, std::size_t column) const { return std::string(cell(row, column)); }

std::string Csv::place(std::size_t row) const { return fmt::format("{}:{}", file_, rows_.at(row).line); }

std::optional<double> Csv::optional_number(std::size_t row, std::size_t column) const {
  constexpr std::array<std::string_view, 8> kNoValue = {"", "-", "\u2014", "na", "n/a", "#n/a", "nan", "null"};
  if (std::ranges::count(kNoValue, lower_case(cell(row, column))) > 0) return std::nullopt;
  return number(row, column);
}

double Csv::number(std::size_t row, std::size_t column) const {
  const std::string_view written = cell(row, column);
  const std::optional<double> value = parse_number(written);
  if (!value) {
    throw InputError("{}: {} is '{:.40}'; write a plain, finite number, with no unit or thousands mark", place(row),
                     names_.at(column), written);
  }
  const bool in_doubt = written.find(',') == std::string_view::npos
                            ? decimal_commas_
                            : decimal_points_ || (!decimal_commas_ && separator_ != ';');
  if (in_doubt && could_group_thousands(written)) {
    throw InputError(
        "{}: in {} '{}', the mark could be for decimals or thousands; use decimal points throughout, and "
        "no thousands marks",
        place(row), names_.at(column), written);
  }
  return *value;
}

}  // namespace hadley::core
