#include "terrain/ascii_grid.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <fstream>
#include <utility>

#include "core/error.hpp"

namespace hadley::terrain {
namespace {

constexpr std::size_t kLongestGridWord = 500;  // GDAL's own limit

// As GDAL reads them: with a decimal point or comma, or `null` for a void.
bool is_cell(std::string word) {
  std::ranges::replace(word, ',', '.');
  double value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data() + (word.starts_with('+') ? 1 : 0), end, value);
  return word == "null" || (error != std::errc::invalid_argument && stop == end);
}

// False at the end of the file. A line may be as long as the file, so none is held.
bool take_word(std::streambuf& file, std::string& word, std::int64_t& line) {
  const auto is_blank = [](int letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n' || letter == '\x1a';
  };
  while (is_blank(file.sgetc())) line += file.sbumpc() == '\n' ? 1 : 0;
  word.clear();
  while (file.sgetc() != EOF && !is_blank(file.sgetc()) && word.size() < kLongestGridWord) {
    word += static_cast<char>(file.sbumpc());
  }
  return !word.empty();
}

}  // namespace

void check_ascii_grid(const std::filesystem::path& path, std::int64_t cells) {
  std::ifstream file(path, std::ios::binary);
  std::int64_t found = 0, line = 1, keyword_line = 0;
  for (std::string word; take_word(*file.rdbuf(), word, line);) {
    const bool is_header_value = std::exchange(keyword_line, 0) == line;
    const bool fits = word.size() < kLongestGridWord;
    if (fits && is_header_value) continue;
    if (fits && is_cell(word)) {
      ++found;
    } else if (fits && found == 0 && word.find_first_of("0123456789") == std::string::npos) {
      keyword_line = line;
    } else {
      throw core::InputError("{}:{}: \"{:.40}\" is not a number; give heights with spaces between them", path.string(),
                             line, word);
    }
  }
  if (found != cells) {
    throw core::InputError("{}: it holds {} numbers, but ncols times nrows is {}; correct the header, or copy it again",
                           path.string(), found, cells);
  }
}

}  // namespace hadley::terrain
