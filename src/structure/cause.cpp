#include <algorithm>
#include <numeric>

#include "structure/patterns.hpp"

namespace icc {

Cause::Cause(const Tensor& column, bool has_order)
    : values(to_vector(column)), order(values.size()), is_ordered(has_order) {
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int32_t row) { return values[row]; });
  for (size_t i = 0; i < order.size(); ++i)
    distinct += i == 0 || values[order[i]] != values[order[i - 1]] ? 1 : 0;
  is_whole = std::ranges::all_of(values, [](double value) { return value == std::floor(value); });
}

double Cause::quantile(double level) const {
  return values[order[std::lround(level * static_cast<double>(order.size() - 1))]];
}

}  // namespace icc
