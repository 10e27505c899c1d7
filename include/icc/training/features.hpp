#pragma once

#include "icc/tensor/dense.hpp"

namespace icc {

/// A network's input. A category of many levels is kept as its codes, so that it costs a look-up, and not a
/// product with an indicator for each level.
struct Features {
  /// So many indicators cost about as much as a look-up.
  static constexpr int64_t most_indicators = 64;

  struct Coded {
    int64_t start = 0;  ///< Where its indicators would stand among all the features.
    int64_t levels = 0;
    Tensor codes;    ///< [members, 1, rows]
    Tensor heights;  ///< Of each row's indicator, likewise.
  };

  Tensor plain;                ///< [members, features, rows]: all the others, as floats.
  std::vector<Coded> coded{};  ///< In order.

  /// `dense` on all the features.
  [[nodiscard]] Tensor times(const Tensor& weight, const Tensor& offset,
                             Activation activation = Activation::none) const;
  /// The gradient in that weight, from the gradient in the product.
  [[nodiscard]] Tensor weight_gradient(const Tensor& slopes) const;
};

}  // namespace icc
