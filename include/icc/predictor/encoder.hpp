#pragma once

#include <cstdint>

#include "icc/core/spelling.hpp"
#include "icc/model/dataset.hpp"
#include "icc/training/features.hpp"

namespace icc {

enum class Scaling : uint8_t { standard, min_max, none };
inline Spellings<Scaling> spellings(Scaling) {
  return {{Scaling::standard, "standard"}, {Scaling::min_max, "min-max"}, {Scaling::none, "none"}};
}

/// Turns values into a network's features: a scaled number each, or an indicator a level where the levels
/// have no order. Where missing(x) is among the variables and is 1, the feature of x is 0.
class Encoder {
 public:
  /// `bounds` [2, variables, 1], if defined, are the least and the most that each variable counts as.
  static Encoder fit(const Dataset& inputs, Scaling scaling, const Tensor& bounds = {});
  /// `affine` is [2, variables, 1]: each variable's offset, then its unit.
  Encoder(Variables variables, Tensor affine, Tensor bounds = {});

  [[nodiscard]] const Variables& variables() const { return variables_; }
  [[nodiscard]] const Tensor& affine() const { return affine_; }
  [[nodiscard]] const Tensor& bounds() const { return bounds_; }
  [[nodiscard]] const Tensor& owners() const { return owners_; }
  [[nodiscard]] int64_t features() const { return owners_.numel(); }

  /// From [variables, rows] to floats [features, rows].
  [[nodiscard]] Tensor encode(const Tensor& values) const;
  /// The same, with each category of many levels as its codes.
  [[nodiscard]] Features compact(const Tensor& values) const;
  /// Of the first `count` variables alone.
  [[nodiscard]] Encoder first(int64_t count) const;
  /// The inverse, differentiably, if there are no indicators or bounds.
  [[nodiscard]] Tensor decode(const Tensor& features) const { return (features * affine_[1]) + affine_[0]; }
  /// Adds up [..., features, rows] into [..., variables, rows], so that a category counts as one input.
  [[nodiscard]] Tensor sum_by_variable(const Tensor& by_feature) const;

 private:
  /// [variables, rows]: before any category is spread over its indicators.
  [[nodiscard]] Tensor scaled(const Tensor& values) const;

  Variables variables_;
  Tensor affine_;
  Tensor bounds_;
  Tensor owners_;
  Tensor first_features_;  // [variables, 1]
  Tensor is_indicator_;    // [variables, 1]
  Tensor hidden_;          // The variables that have a missing(x)...
  Tensor hiders_;          // ...and those.
};

}  // namespace icc
