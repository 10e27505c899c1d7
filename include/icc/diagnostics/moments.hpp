#pragma once

#include <string>

#include "icc/tensor/tensor.hpp"

namespace icc {

struct Moments {
  double mean = 0;
  double variance = 0;
};

struct OutputMoments {
  std::string output;
  Moments real;
  Moments generated;
  /// The larger of the gap in the means, in standard deviations, and the relative gap in the variances.
  /// A gap that could be chance, or is under 0.05, counts as 0.
  double misfit = 0;
};

/// From one output's values on `real` rows that the flow never saw, and on `generated` ones.
OutputMoments compare_moments(const std::string& output, const Tensor& real, const Tensor& generated);

}  // namespace icc
