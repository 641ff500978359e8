#include "core/text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <numeric>
#include <utility>
#include <vector>

namespace hadley::core {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t changed = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({changed, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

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

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && stop == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates) {
  if (candidates.empty()) return std::nullopt;
  const std::string lower = lower_case(word.substr(0, 100));
  // A name that only lacks its unit or its table ("speed" for "driver.speed_m_s") is nearer than any typing error.
  const auto remoteness = [&](const std::string& candidate) {
    const bool inside = lower.size() > 2 && candidate.find(lower) != std::string::npos;
    return std::pair(!inside, edit_distance(lower, candidate));
  };
  return *std::ranges::min_element(candidates, {}, remoteness);
}

std::string list_choices(std::span<const std::string> choices) {
  std::string list;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) list += i + 1 == choices.size() ? " or " : ", ";
    list += choices[i];
  }
  return list;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  const auto is_control = [](unsigned char code) {
    return (code < 0x20 && code != '\t' && code != '\n') || code == 0x7f;
  };
  std::ranges::replace_if(shown, is_control, '?');
  // U+0080 to U+009F, which some terminals obey too.
  for (std::size_t at = 0; (at = shown.find('\xc2', at)) != std::string::npos; ++at) {
    if ((static_cast<unsigned char>(shown[at + 1]) & 0xe0U) == 0x80) shown[at] = shown[at + 1] = '?';
  }
  return shown;
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += "&#" + std::to_string(letter) + ";";
    }
  }
  return escaped;
}

}  // namespace hadley::core
