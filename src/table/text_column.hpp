#pragma once

#include <functional>

#include "icc/model/variable.hpp"
#include "table/text_table.hpp"

namespace icc {

struct TextColumn {
  std::string name;
  Cells cells;
  Cells written;  ///< The cells before cleaning.
  char decimal = '.';
  bool is_target = false;
  bool is_stored_category = false;  ///< If so, each spelling is a level of its own.
  std::function<std::string(size_t row)> where;

  /// Empties the cells that spell one of `codes`, in any letter case or as the same number.
  void blank_out(const Names& codes);
  /// Throws InputError: the place, the cell, the column and `why`.
  [[noreturn]] void refuse(size_t row, std::string_view why, const std::string& hint) const;
};

/// How a hint begins, for a column that is no variable.
constexpr std::string_view leave_it_out =
    "take the column out of the graph, or under tiers list the others with --inputs";

struct Column {
  Variable variable;
  std::vector<double> values;  ///< NaN for a blank.
};

/// Yes and YES are one level. Other words keep their case, which may carry meaning, as in genotypes.
std::string level_key(std::string_view cell);

/// Whether it is one of the usual ways to write a blank, such as NA, *, .a or #DIV/0!.
bool is_missing_marker(std::string_view cell);
/// The same, or None or a dash: blanks among numbers, which among words may be levels.
bool is_blank_among_numbers(std::string_view cell);

}  // namespace icc
