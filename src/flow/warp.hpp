#pragma once

#include "icc/tensor/tensor.hpp"

namespace icc {

/// A smooth increasing map that makes a column roughly standard normal: asinh((x - centre) / width),
/// standardised. It runs from a straight line (wide) to a logarithm (narrow), so both sums and products of
/// columns stay simple. Ranks would be jagged in the tails, where much of the variance lies.
class Warp {
 public:
  /// The identity.
  Warp() = default;
  /// `sorted` is the whole column.
  static Warp fit(const Tensor& sorted);
  /// From the four numbers of `parameters()`.
  explicit Warp(const Tensor& parameters);

  [[nodiscard]] Tensor parameters() const { return at::tensor({centre_, width_, mean_, sd_}, at::kDouble); }
  Tensor operator()(const Tensor& values) const;
  /// The same as floats, which is quicker.
  [[nodiscard]] Tensor floats(const Tensor& values) const;
  [[nodiscard]] Tensor undo(const Tensor& warped) const;

 private:
  Warp(double centre, double width) : centre_(centre), width_(width) {}

  double centre_ = 0;
  double width_ = 0;  // 0 stands for the straight line.
  double mean_ = 0;
  double sd_ = 1;
};

}  // namespace icc
