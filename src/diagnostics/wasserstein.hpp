#pragma once

#include "icc/model/dataset.hpp"

namespace icc {

/// The exact 1-Wasserstein distance under L1 cost between two equally long sets of rows [variables, rows].
/// Levels with no order are 1 apart; other values are as far apart as they stand.
double joint_wasserstein(const Variables& variables, const Tensor& first, const Tensor& second);

/// The same for one column: the mean gap between sorted values, or the total variation between levels.
double column_wasserstein(const Variable& variable, const Tensor& first, const Tensor& second);

}  // namespace icc
