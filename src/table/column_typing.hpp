#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "icc/model/variable.hpp"
#include "table/text_table.hpp"

namespace icc {

struct TextColumn {
  std::string name;
  Cells cells;
  Cells written;  ///< The cells before cleaning.
  char decimal = '.';
  bool is_target = false;
  std::function<std::string(size_t row)> where;
};

struct Column {
  Variable variable;
  std::vector<double> values;  ///< NaN where missing.
};

/// A column is numeric when at least 90% of its cells, missing markers aside, are numbers, and any other
/// cell in it is then an error. Otherwise it is unordered text. `declared` overrides the kind, and the
/// levels if it has any.
Column type_column(const TextColumn& text, const std::optional<Variable>& declared);

}  // namespace icc
