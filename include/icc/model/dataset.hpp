#pragma once

#include "icc/model/variable.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// A table in memory. Throughout icc, tensors put the rows last, so a variable's values lie together.
struct Dataset {
  Variables variables;
  Tensor values;  ///< [variables, rows], doubles, in the table's own units.

  [[nodiscard]] int64_t rows() const { return values.size(1); }
  /// Throws InputError for a name that is not a column.
  [[nodiscard]] int64_t index(std::string_view name) const;
  [[nodiscard]] const Variable& variable(std::string_view name) const { return variables[index(name)]; }
  [[nodiscard]] Tensor column(std::string_view name) const { return values[index(name)]; }
  [[nodiscard]] Dataset select(const Names& names) const;
  /// Rows `begin` up to `end`, or up to the last if there are fewer.
  [[nodiscard]] Dataset slice(int64_t begin, int64_t end) const {
    return {variables, values.slice(1, begin, end)};
  }
  [[nodiscard]] Dataset to(at::Device device) const { return {variables, values.to(device)}; }
};

/// Where the training and the validation rows of a shuffled table end. The rest are for testing.
struct Cuts {
  /// 75 / 10 / 15.
  static Cuts usual(int64_t rows) { return {rows * 75 / 100, rows * 85 / 100}; }

  int64_t training = 0;
  int64_t validation = 0;
};

struct Split {
  explicit Split(const Dataset& shuffled) : Split(shuffled, Cuts::usual(shuffled.rows())) {}
  Split(const Dataset& shuffled, Cuts cuts)
      : training(shuffled.slice(0, cuts.training)),
        validation(shuffled.slice(cuts.training, cuts.validation)),
        learning(shuffled.slice(0, cuts.validation)),
        test(shuffled.slice(cuts.validation, shuffled.rows())) {}

  Dataset training;
  Dataset validation;
  Dataset learning;  ///< Training and validation together.
  Dataset test;
};

}  // namespace icc
