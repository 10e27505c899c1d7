#pragma once

#include "services/sketch.hpp"

/// Columns that were computed from others.
namespace icc {

/// Gives each of the sketch's formulas to its variable in `data`. Throws InputError if the rows deny one.
void adopt_formulas(const Sketch& sketch, Dataset& data);

/// Finds sets of 0/1 siblings of which no row has two. Each set becomes a category in `data` and in the
/// sketch, with its columns' parents and tier, and they become its exact children.
void merge_one_hots(Sketch& sketch, Dataset& data);

/// The level that each row's one-hot columns give. Throws InputError for a row with none of the levels.
Tensor level_from_columns(const Variable& category, const Dataset& rows);

}  // namespace icc
