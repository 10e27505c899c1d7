#include "model/outliers.hpp"

#include <algorithm>

#include "icc/model/blanks.hpp"

namespace icc {
namespace {

constexpr double widest_gap = 20;

std::vector<double> distinct_values(const Tensor& column) {
  std::vector<double> values = to_vector(column);
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
  return values;
}

}  // namespace

std::optional<Bulk> bulk_apart_from_outliers(const Variable& variable, const Tensor& with_blanks) {
  const Tensor column = seen(with_blanks);
  if (variable.is_category() || column.numel() == 0) return std::nullopt;
  // The first rows rule out most columns, without sorting the rest.
  const auto first = distinct_values(column.slice(0, 0, 1000));
  const double middle_half = first[first.size() - 1 - (first.size() / 4)] - first[first.size() / 4];
  if (first.size() > 100 && (column.max() - column.min()).item<double>() < widest_gap * middle_half)
    return std::nullopt;

  const auto values = distinct_values(column);
  size_t low = values.size() / 4;
  size_t high = values.size() - 1 - low;
  while (low > 0 || high + 1 < values.size()) {
    const double reach = widest_gap * (values[high] - values[low]);
    if (low > 0 && values[low] - values[low - 1] <= reach) {
      --low;
    } else if (high + 1 < values.size() && values[high + 1] - values[high] <= reach) {
      ++high;
    } else {
      return Bulk{values[low], values[high]};
    }
  }
  return std::nullopt;
}

}  // namespace icc
