#pragma once

#include "icc/model/dataset.hpp"

namespace icc {

/// One variable as two tables hold it, on a scale with the levels of both. Tables are numbered 0 and 1.
class CommonScale {
 public:
  /// Each holds just that variable. Throws InputError if one has levels and the other numbers.
  CommonScale(const Dataset& first, const Dataset& second);

  /// None for a number.
  [[nodiscard]] int64_t levels() const { return levels_; }
  /// [the table's levels]: their places on the common scale.
  [[nodiscard]] const Tensor& places(int table) const { return sides_.at(table).places; }
  [[nodiscard]] Tensor to_common(int table, const Tensor& own) const;
  /// A level that the table lacks becomes its commonest.
  [[nodiscard]] Tensor to_own(int table, const Tensor& common) const;
  /// Whether the table has no row at that level or, `with_ranges`, next to none so far out where the other
  /// has many.
  [[nodiscard]] Tensor is_strange(int table, const Tensor& common, bool with_ranges) const;
  /// The larger fraction of one table's numbers that are strange to the other.
  [[nodiscard]] double shift() const { return shift_; }

 private:
  struct Side {
    Tensor places;
    Tensor own_levels;  // [levels]
    Tensor lacks;       // [levels]
    double low = -HUGE_VAL;
    double high = HUGE_VAL;
  };

  void match_levels(const std::array<Dataset, 2>& columns);
  void match_ranges(const std::array<Dataset, 2>& columns);

  std::array<Side, 2> sides_;
  int64_t levels_ = 0;
  double shift_ = 0;
};

}  // namespace icc
