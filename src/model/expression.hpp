#pragma once

#include <functional>

#include "icc/core/text.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// A formula such as "log(debt) / `net income` ^ 2", on whole columns and on any device.
///
/// It has + - * / ^, comparisons that give 0 or 1, and log, log10, log1p, exp, sqrt, abs, round, floor, min
/// and max.
class Expression {
 public:
  /// Throws InputError if it is malformed.
  explicit Expression(std::string_view text);

  /// In the order of their first use.
  [[nodiscard]] const Names& inputs() const { return inputs_; }
  /// From [inputs, rows] to [rows].
  [[nodiscard]] Tensor operator()(const Tensor& values) const {
    return root_(values).expand({values.size(1)});
  }

  using Term = std::function<Tensor(const Tensor& values)>;

 private:
  Names inputs_;
  Term root_;
};

}  // namespace icc
