#pragma once

#include <optional>
#include <string_view>

#include "table/text_table.hpp"

namespace icc {

/// The number in a cell whose decimal mark is `decimal`. Thousands may be marked too, in groups of three.
std::optional<double> read_number(std::string_view cell, char decimal);

/// A cell such as 70kg, -$5 or CHF 1'200, in its parts.
struct Amount {
  std::string number;
  std::string unit;  ///< Empty for a plain number.
};
/// A unit is a currency before the number, or any word or sign after it. So A11 and Q3 are not amounts.
std::optional<Amount> split_amount(std::string_view cell);
/// Whether it measures something, unlike the "th" of 4th.
bool is_measure(std::string_view unit);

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
