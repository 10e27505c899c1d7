#pragma once

#include <format>

#include "icc/model/estimate.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// How often intervals hold the truth, and by what factor they could shrink and still hold it 95 times in
/// 100.
class Coverage {
 public:
  void add(const Estimate& estimate, double truth) {
    const double reach =
        truth > estimate.value ? estimate.high - estimate.value : estimate.value - estimate.low;
    misses_.push_back(std::abs(estimate.value - truth) / (reach + 1e-9));
  }

  [[nodiscard]] std::string summary() const {
    const Tensor misses = at::tensor(misses_, at::kDouble);
    return std::format("{:.1f}% of {} covered, at {:.2f} times the width needed",
                       100 * (misses <= 1).to(at::kDouble).mean().item<double>(), misses.numel(),
                       1 / misses.quantile(0.95).item<double>());
  }

 private:
  std::vector<double> misses_;  // In half-widths.
};

}  // namespace icc
