#include "core/csv.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/csv_syntax.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/log.hpp"
#include "core/ranges.hpp"
#include "core/text.hpp"

namespace hadley::core {
namespace {

// Whether the mark in, say, 1,234 or -12.500 could just as well separate thousands.
bool could_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number[0] != '0' &&
         number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

bool is_digit(char letter) { return std::isdigit(static_cast<unsigned char>(letter)) != 0; }

// What tells "slope -5" from "slope +5", and "gain 1.5" from "gain 15".
std::string figures_in(std::string_view name) {
  std::string figures;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool mark = std::string_view("+-.,").find(name[at]) != std::string_view::npos;
    if (is_digit(name[at]) || (mark && at + 1 < name.size() && is_digit(name[at + 1]))) figures += name[at];
  }
  return figures;
}

// As in "#12", which is an ID or a row that was struck out.
bool is_numbered(std::string_view line) {
  line = trimmed(line);
  return line.size() > 1 && line[0] == '#' && is_digit(line[1]);
}

// Of the whole label, but for a unit in brackets.
csv::Summary summary_of(std::string_view label) {
  return csv::summary_word(csv::bare_name(label.substr(0, label.find('('))));
}

Csv::Key key_named(const std::vector<std::string>& names) {
  const auto matches = [bare = transformed(names, csv::bare_name)](const std::string& name) {
    return std::ranges::count(bare, csv::bare_name(name)) > 0;
  };
  // Dozens of spellings would bury the message.
  return {matches, list_choices(std::span(names).first(names.size() > 10 ? 3 : names.size()))};
}

}  // namespace

Csv::Csv(const std::filesystem::path& path, const std::vector<std::string>& key_names, Limits limits)
    : Csv(path.string(), read_text(path, limits.bytes), key_named(key_names), limits.rows) {}

Csv::Csv(std::string file, std::string text, const Key& key, std::size_t most_rows) : file_(std::move(file)) {
  const std::string content = csv::plain_text(std::move(text));
  const std::optional<csv::Header> header = csv::find_header(content, key.matches, file_);
  if (!header) {
    throw InputError("{} has no header: a row, in its first {} lines, that names the column {} and at least one other",
                     file_, csv::kMostTitleLines, key.description);
  }
  names_ = header->names;
  key_column_ = header->key_column;
  separator_ = header->separator;
  if (names_.size() > csv::kMostColumns) {
    throw InputError("{} has over {} columns; remove some", file_, csv::kMostColumns);
  }
  if (csv::has_more_rows_than(most_rows, header->body)) refuse_rows_over(most_rows);

  const std::size_t numbered = read_rows(*header, most_rows, false);
  if (numbered > 0 && first_summary_row() == 0) {
    rows_.clear();
    read_rows(*header, most_rows, true);
  } else if (numbered >= rows() && numbered > 1) {
    throw InputError("{}: {} of the rows start with # and a digit, and may be comments or not; remove them, or their #",
                     file_, numbered);
  } else if (numbered > 0) {
    warn(fmt::format(
        "{}: {} of the rows start with # and a digit, and are left out as comments; to use one, remove the #", file_,
        numbered));
  }
  if (rows_.empty()) throw InputError("{} has no rows under its header; add some", file_);
  if (const std::size_t first = first_summary_row(); first > 0 && first < rows()) {
    warn(fmt::format("{}: {:.40} and any rows below are summaries, and are left out", place(first), cell(first, 0)));
    rows_.resize(first);
  }
}

void Csv::refuse_rows_over(std::size_t most) const {
  throw InputError("{} has over {} rows, the limit; shorten it", file_, most);
}

std::size_t Csv::read_rows(const csv::Header& header, std::size_t most, bool numbered_too) {
  std::vector<std::string> cells;
  std::size_t line = header.line + 1, numbered = 0;
  for (std::string_view rest = header.body; !rest.empty();) {
    const std::string_view before = rest, start = csv::first_line(rest);
    numbered += is_numbered(start) ? 1 : 0;
    if (csv::is_comment(start) && !(numbered_too && is_numbered(start))) {
      rest = csv::after_line(rest);
    } else if (!csv::take_record(rest, separator_, cells)) {
      throw InputError("{}:{}: a quote is never closed; close or remove it", file_, line);
    } else if (!cells.empty() && cells != names_) {
      if (rows() == most) refuse_rows_over(most);
      add_row(line, cells);
    }
    line += std::ranges::count(before.substr(0, before.size() - rest.size()), '\n');
  }
  return numbered;
}

std::size_t Csv::first_summary_row() const {
  std::size_t first = rows();
  while (first > 0 && summary_of(cell(first - 1, 0)) != csv::Summary::kNo) --first;
  if (first == rows()) return first;
  const std::vector<bool> are_summaries = summaries(0);
  while (first < rows() && !are_summaries[first]) ++first;
  return first;
}

std::vector<bool> Csv::summaries(std::size_t column) const {
  using csv::Summary;
  std::vector<bool> found(rows());
  const auto is = [&](std::size_t row, std::string_view word) {
    return row < rows() && csv::bare_name(cell(row, column)) == word;
  };
  for (std::size_t row = 0; row < rows(); ++row) {
    const std::string_view label = cell(row, column);
    const std::vector<std::string> words = csv::words_in(label);
    if (words.empty()) continue;
    const Summary whole = summary_of(label), first = csv::summary_word(words.front());
    const Summary next = row + 1 < rows() ? summary_of(cell(row + 1, column)) : Summary::kInitials;
    const bool after_summary = row > 0 && found[row - 1];
    const bool after_id = row > 0 && std::ranges::any_of(cell(row - 1, column), is_digit);
    if (whole == Summary::kSure || first == Summary::kSure || csv::summary_word(words.back()) == Summary::kSure) {
      found[row] = true;
    } else if (whole == Summary::kInitials) {
      found[row] = after_summary || after_id || next == Summary::kSure;
    } else if (whole == Summary::kName) {
      // Max may well be the last or the first person of a group.
      found[row] =
          (is(row, "min") && is(row + 1, "max")) || (after_summary && (next != Summary::kNo || is(row - 1, "min")));
    } else {
      found[row] = first == Summary::kInitials && words.front().size() > 1 && after_summary;
    }
  }
  return found;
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
    seen = seen || (!could_group_thousands(text) && csv::parse_number(text));
  }
}

std::optional<std::size_t> Csv::find(std::string_view name) const {
  const std::string bare = csv::bare_name(name);
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < names_.size(); ++column) {
    if (csv::bare_name(names_[column]) == bare) found.push_back(column);
  }
  if (found.empty()) return std::nullopt;
  if (found.size() > 1)
    std::erase_if(found, [&](std::size_t column) { return figures_in(names_[column]) != figures_in(name); });
  if (found.size() != 1) throw InputError("{} has two columns named {}; rename or remove one", file_, name);
  return found.front();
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
  return csv::is_missing(cell(row, column)) ? std::nullopt : std::optional(number(row, column));
}

double Csv::number(std::size_t row, std::size_t column) const {
  const std::string_view written = cell(row, column);
  const std::optional<double> value = csv::parse_number(written);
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
