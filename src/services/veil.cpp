#include "services/veil.hpp"

#include <format>

#include "icc/model/blanks.hpp"

namespace icc {

Veil::Veil(const Tensor& column) : sorted_(to_vector(seen(column))) { std::ranges::sort(sorted_); }

int64_t Veil::rows_holding(double value) const {
  return std::ssize(std::ranges::equal_range(sorted_, value));
}

int64_t Veil::distinct_values() const {
  return std::get<0>(at::unique_consecutive(at::tensor(sorted_, at::kDouble))).numel();
}

std::vector<double> Veil::common_values() const {
  std::vector<double> values;
  std::ranges::unique_copy(sorted_, std::back_inserter(values));
  std::erase_if(values, [&](double value) { return !is_common(value); });
  std::ranges::stable_sort(values, std::greater{}, [&](double value) { return rows_holding(value); });
  return values;
}

bool Veil::stands_out(double value) const {
  return value < sorted_[Review::crowd - 1] || value > sorted_[sorted_.size() - Review::crowd];
}

double Veil::rounded(double value, double width) const {
  if (is_common(value)) return value;
  for (double power = std::floor(std::log10(width)) - 1;; ++power) {
    // Through text, so that it is the very number that a reader would see.
    const double steps = std::round(value / std::pow(10, power));
    const double shown = parse_number(std::format("{:.0f}e{:.0f}", steps, power)).value() + 0.0;
    if (steps == 0 || rows_holding(shown) == 0 || is_common(shown)) return shown;
  }
}

Tensor Veil::blurred(const Tensor& values) const {
  const Tensor sorted = at::tensor(sorted_, at::kDouble);
  // The few rows left over are the highest, and join the last crowd.
  const Tensor crowds = sorted.unfold(0, Review::crowd, Review::crowd);
  const Tensor means = crowds.slice(1, 1, -1).mean(1);
  const Tensor highest = crowds.select(1, -1).slice(0, 0, -1).contiguous();
  const Tensor is_common = at::isin(values, at::tensor(common_values(), at::kDouble));
  return values.where(is_common, means.take(at::bucketize(values.contiguous(), highest)));
}

}  // namespace icc
