#pragma once

#include <functional>

#include "icc/tensor/tensor.hpp"

namespace icc {

/// Of each row of `values` [variables, rows]. Among a million rows, two collide once in thirty million calls.
std::vector<uint64_t> fingerprints(const Tensor& values);

struct DistinctRows {
  Tensor representatives;  ///< [distinct]: the index of one row of each kind.
  Tensor kinds;            ///< [rows]: each row's position among the representatives.
};

/// Groups the equal rows of `values` [variables, rows], which are doubles on the CPU.
DistinctRows distinct_rows(const Tensor& values);

/// `function(values)` for a function from [variables, rows] to [outputs, rows], computed once for each
/// distinct row. A GPU computes them all, which costs it less than stopping to count.
Tensor once_per_distinct_row(const Tensor& values, const std::function<Tensor(const Tensor&)>& function);

/// `values.index_select(1, rows)`, which for a matrix is several times slower than this.
inline Tensor take_rows(const Tensor& values, const Tensor& rows) {
  return values.gather(1, rows.expand({values.size(0), -1}));
}

/// `table.take(indices)` for a list, likewise.
inline Tensor look_up(const Tensor& table, const Tensor& indices) {
  return table.index_select(0, indices.flatten()).view(indices.sizes());
}

}  // namespace icc
