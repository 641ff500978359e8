#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hadley::core {

std::string lower_case(std::string_view text);
std::string_view trimmed(std::string_view text);
// With `to` for each `from`, which is not empty.
std::string replaced(std::string text, std::string_view from, std::string_view to);

// None unless the whole text is one number, with any sign. It may be nan or inf.
std::optional<double> to_number(std::string_view text);

// The candidate that `word` is most likely a misspelling of; none if there are no candidates.
std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

// "a, b or c"
std::string list_choices(std::span<const std::string> choices);

// With ? for each control character but tab and newline, so that a file's text cannot command a terminal.
std::string printable(std::string_view text);

// Safe as the text or a quoted attribute of HTML or XML.
std::string escape_markup(std::string_view text);

}  // namespace hadley::core
