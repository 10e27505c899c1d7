#pragma once

#include "icc/core/warning.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"
#include "loaded/coding.hpp"

/// Trials that a user's model must pass. In each, `sample` holds its inputs, with no blanks.
namespace icc {

/// Throws InputError unless its output for a row depends on that row alone.
void require_row_by_row(const Predictor& model, const Dataset& sample);

/// The columns that vary and never change its output. Unless it `is_confirmed` by its predictions, this
/// throws InputError for one that would as codes 0, 1, ...
Names idle_inputs(const Predictor& model, const Dataset& sample, bool is_confirmed);

/// A column of a few whole numbers, as the codes that a category in a data frame would have.
struct Ranked {
  Coding coding;
  std::string option;  ///< What the user would say.
};
/// None for any other column, and for one that holds those codes already.
std::optional<Ranked> as_ranks(const Variable& variable, const Tensor& column);

}  // namespace icc
