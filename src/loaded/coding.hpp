#pragma once

#include "icc/model/variable.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// How a column becomes the numbers that a model takes. A blank stays NaN.
class Coding {
 public:
  enum class Unknown : uint8_t { is_refused, is_blank };

  /// A number as it is.
  Coding() = default;
  /// Each level's own number, 1 for yes and 0 for no, or its rank in a declared order. Throws InputError for
  /// any other text, and for dates and percentages, whose numbers icc cannot know.
  static Coding usual(const Variable& variable);
  /// Each level's place in `levels`, from 0. One that is not listed is a blank if it is a marker such as NA.
  static Coding by_place(const Variable& variable, const Names& levels, Unknown unknown);
  /// As the user gives it: the levels in order, or each as level:code.
  static Coding as_given(const Variable& variable, const Names& items);

  [[nodiscard]] Tensor operator()(const Tensor& column) const;

 private:
  Tensor numbers_;
  Tensor keys_;  // For a column of numbers, which has no levels to index by. Increasing.
};

/// Each row of `values` through its own coding.
Tensor coded(const Tensor& values, const std::vector<Coding>& codings);

/// The place in a model's `levels` of a level from the table, allowing for how numbers and booleans are
/// spelt.
std::optional<int64_t> place_of(std::string_view level, const Names& levels);
/// The option that would code the variable's levels in their sorted order.
std::string codes_option(const Variable& variable);

}  // namespace icc
