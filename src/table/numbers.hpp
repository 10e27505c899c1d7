#pragma once

#include <optional>
#include <string_view>

#include "table/text_table.hpp"

namespace icc {

/// Blank, ?, NA, N/A, #N/A, NaN or null, in any letter case.
bool is_missing_marker(std::string_view cell);

/// The number in a cell whose decimal mark is `decimal`. Thousands may be marked too, in groups of three.
std::optional<double> read_number(std::string_view cell, char decimal);

/// What a column's cells say about its decimal mark.
struct DecimalEvidence {
  DecimalEvidence() = default;
  explicit DecimalEvidence(const Cells& cells);

  /// '.' or ',', or 0 if no cell settles it.
  [[nodiscard]] char mark() const;

  int64_t point_only = 0;
  int64_t comma_only = 0;
  std::optional<size_t> doubtful;  ///< The first cell like "1,234", which has a value either way.
};

}  // namespace icc
