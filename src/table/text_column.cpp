#include "table/text_column.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "icc/core/error.hpp"
#include "io/unicode.hpp"
#include "table/numbers.hpp"

namespace icc {

void TextColumn::blank_out(const Names& codes) {
  for (const auto& code : codes) {
    const std::string word = lowercase(code);
    const auto number = parse_number(code);
    for (size_t row = 0; row < cells.size(); ++row) {
      const auto own = number ? read_number(cells[row], decimal) : std::nullopt;
      if (own ? own == number : lowercase(cells[row]) == word) cells[row] = written[row] = "";
    }
  }
}

void TextColumn::refuse(size_t row, std::string_view why, const std::string& hint) const {
  throw InputError(std::format("{}: '{}' in column '{}' {}", where(row), cells[row].substr(0, 80), name, why),
                   hint);
}

std::string level_key(std::string_view cell) { return as_boolean(cell) ? lowercase(cell) : composed(cell); }

bool is_missing_marker(std::string_view cell) {
  static const std::set<std::string> markers{"",        "?",      ".",     "..",     "*",     "na",
                                             "n/a",     "n.a.",   "<na>",  "nan",    "-nan",  "nat",
                                             "null",    "(null)", "\\n",   "#n/a",   "#na",   "#div/0!",
                                             "#value!", "#num!",  "#ref!", "#name?", "#null!"};
  if (cell.size() > 7) return false;
  const std::string word = lowercase(cell);
  const bool is_stata =
      word.size() == 2 && word[0] == '.' && (word[1] == '_' || (word[1] >= 'a' && word[1] <= 'z'));
  return is_stata || markers.contains(word);
}

bool is_blank_among_numbers(std::string_view cell) {
  static const std::set<std::string> markers{"none", "missing", "-", "--", "---", "–", "—"};
  return is_missing_marker(cell) || (cell.size() <= 7 && markers.contains(lowercase(cell)));
}

}  // namespace icc
