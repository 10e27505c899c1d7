#pragma once

#include "icc/model/dataset.hpp"

/// A column with blanks is two variables: its true value x, and the indicator missing(x).
namespace icc {

std::string missing_name(std::string_view column);
/// Of the group that adds the two shares.
inline std::string sum_name(const std::string& column) { return column + " + " + missing_name(column); }
/// The variable missing(column), with the levels 0 and 1.
Variable indicator_of(const std::string& column);
/// Those of `names` whose indicator is among them too.
Names with_indicator_among(const Names& names);

bool has_blanks(const Tensor& values);
/// The variables that have any.
Names blank_variables(const Dataset& data);
/// Those of a predictor's `inputs` that have blanks in `data`, and no indicator among them.
Names untold_blanks(const Dataset& data, Names inputs);
/// A column without its blanks.
Tensor seen(const Tensor& column);
/// The rows on which the variable is not blank.
Dataset where_seen(const Dataset& data, std::string_view name);

/// [rows]: whether a row of a predictor's inputs has a blank that it is not told of by an indicator.
Tensor needs_filling(const Dataset& inputs);

/// The variables `names`. An indicator that `data` lacks is worked out from its column.
Dataset select_with_indicators(const Dataset& data, const Names& names);
/// Each blank takes the value of some other row, whatever the rest of its own. This keeps each column's
/// distribution, and nothing more.
Dataset patched(const Dataset& data);

}  // namespace icc
