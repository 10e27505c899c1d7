#pragma once

#include "icc/core/text.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// The side of a predictor that gradient methods need: a smooth function of scaled features.
class Differentiable {
 public:
  virtual ~Differentiable() = default;

  /// From [inputs, rows] to floats [features, rows]. A category may take several features.
  [[nodiscard]] virtual Tensor encode(const Tensor& values) const = 0;
  /// [features]: the input that each one comes from.
  [[nodiscard]] virtual Tensor owners() const = 0;
  /// As `Predictor::predict`, under autograd.
  [[nodiscard]] virtual Tensor predict_encoded(const Tensor& features) const = 0;
};

/// The model being explained. It is called from several threads at once.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// The variables it reads.
  [[nodiscard]] virtual Names inputs() const = 0;

  /// From [inputs, rows] to [outputs, rows], both doubles on one device. A category arrives as the index
  /// of its level.
  [[nodiscard]] virtual Tensor predict(const Tensor& values) const = 0;

  /// Null if it has no gradients.
  [[nodiscard]] virtual const Differentiable* differentiable() const { return nullptr; }
  /// Whether it just passes on its one input, an outcome. That variable's mechanism then stands for the
  /// model.
  [[nodiscard]] virtual bool reads_outcome() const { return false; }
};

}  // namespace icc
