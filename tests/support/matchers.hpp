#pragma once

#include <gmock/gmock.h>

#include <format>
#include <random>

#include "icc/tensor/tensor.hpp"

namespace icc::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline double largest_gap(const Tensor& first, const Tensor& second) {
  return (first.cpu().to(at::kDouble) - second.cpu()).abs().max().item<double>();
}

inline double mean_of(const Tensor& values) { return values.to(at::kDouble).mean().item<double>(); }

/// A column of doubles.
inline Tensor column(at::ArrayRef<double> values) { return at::tensor(values, at::kDouble).unsqueeze(1); }

}  // namespace icc::test
