#pragma once

#include <optional>

#include "table/text_column.hpp"

/// Columns of numbers, amounts and dates. In each, any other cell but a blank is an InputError.
namespace icc {

/// What the cells are meant as, if that is numbers or dates, however they are spelt. For numbers it has their
/// unit.
std::optional<Variable> guess_quantity(const TextColumn& text);

Column number_column(const TextColumn& text, Variable variable);
Column date_column(const TextColumn& text, Variable variable);

}  // namespace icc
