#pragma once

#include <cstdint>

#include "icc/core/spelling.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

enum class Pooling : uint8_t {
  mean,
  /// GAM with one cluster: the row nearest to all others under D(a, b) = sum a_j b_j (a_j - b_j)^2.
  /// An input with a_j = 0 costs nothing under D, so this favours outliers.
  medoid,
};
inline Spellings<Pooling> spellings(Pooling) {
  return {{Pooling::mean, "mean"}, {Pooling::medoid, "medoid"}};
}

/// From attributions [inputs, rows] to one score an input. Each row is first scaled to |a_j| / sum |a|, and
/// a row of zeros is skipped. The scores sum to 1, unless all are 0.
Tensor pool(const Tensor& attributions, Pooling pooling);

}  // namespace icc
