#pragma once

#include "icc/services/review.hpp"

namespace icc {

/// Shows a column without showing any value that fewer than `Review::crowd` of its rows hold.
class Veil {
 public:
  explicit Veil(const Tensor& column);

  [[nodiscard]] bool is_common(double value) const { return rows_holding(value) >= Review::crowd; }
  [[nodiscard]] int64_t distinct_values() const;
  /// The common values, commonest first.
  [[nodiscard]] std::vector<double> common_values() const;

  /// Whether it is rare, and has too few rows beyond it to hide among.
  [[nodiscard]] bool stands_out(double value) const;
  /// A common value as it is. Any other keeps two digits of `width`, or fewer if those spell a rare value.
  [[nodiscard]] double rounded(double value, double width) const;

  /// The sorted rows form crowds, and each value becomes its crowd's mean without the two extremes.
  [[nodiscard]] Tensor blurred(const Tensor& values) const;

 private:
  [[nodiscard]] int64_t rows_holding(double value) const;

  std::vector<double> sorted_;
};

}  // namespace icc
