#pragma once

#include <optional>

#include "icc/model/dataset.hpp"

namespace icc {

/// The range of a column's values, less those that stand far apart, as a 999999 for "missing" does.
struct Bulk {
  double low = 0;
  double high = 0;
};

/// Grows from the middle half of the distinct values, up to a gap 20 times as wide as all that came before.
/// A long tail has no such gap. None if it takes in every value, or for a category.
std::optional<Bulk> bulk_apart_from_outliers(const Variable& variable, const Tensor& with_blanks);

}  // namespace icc
