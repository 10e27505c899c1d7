#pragma once

#include <gmock/gmock.h>

#include <format>
#include <random>

#include "icc/model/estimate.hpp"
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

/// An estimate whose interval holds the truth, and reaches on average under `widest` to either side.
inline auto holds(double truth, double widest) {
  const auto description = [](const Estimate& it) {
    return std::array{it.low - 1e-9, it.high + 1e-9, (it.high - it.low) / 2};
  };
  return testing::ResultOf("low, high and half the width", description,
                           ElementsAre(testing::Le(truth), testing::Ge(truth), testing::Lt(widest)));
}

/// A column of doubles.
inline Tensor column(at::ArrayRef<double> values) { return at::tensor(values, at::kDouble).unsqueeze(1); }

}  // namespace icc::test
