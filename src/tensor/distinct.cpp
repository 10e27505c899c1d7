#include "tensor/distinct.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "icc/core/seed.hpp"

namespace icc {

std::vector<uint64_t> fingerprints(const Tensor& values) {
  const auto cells = values.accessor<double, 2>();
  std::vector<uint64_t> prints(values.size(1));
  for (int64_t variable = 0; variable < cells.size(0); ++variable) {
    const auto column = cells[variable];
    for (int64_t row = 0; row < column.size(0); ++row) {
      const auto bits = std::bit_cast<uint64_t>(column[row]);
      prints[row] = (std::rotl(prints[row], 27) + bits + (bits >> 32U) + 1) * 0x9e3779b97f4a7c15;
    }
  }
  return prints;
}

DistinctRows distinct_rows(const Tensor& values) {
  const auto prints = fingerprints(values);
  const Tensor kinds = at::empty({std::ssize(prints)}, at::kLong);
  const std::span kind_of(kinds.data_ptr<int64_t>(), prints.size());
  std::vector<int64_t> representatives;
  // Open addressing, at most half full: at::unique spends longer on this than the networks it would save.
  const int bits = std::bit_width(prints.size()) + 1;
  std::vector<int32_t> slots(1UL << bits, -1);
  for (int64_t row = 0; row < std::ssize(prints); ++row) {
    size_t slot = prints[row] >> (64 - bits);
    while (slots[slot] >= 0 && prints[representatives[slots[slot]]] != prints[row]) {
      slot = (slot + 1) & (slots.size() - 1);
    }
    if (slots[slot] < 0) {
      slots[slot] = static_cast<int32_t>(representatives.size());
      representatives.push_back(row);
    }
    kind_of[row] = slots[slot];
  }
  return {index_tensor(representatives), kinds};
}

Tensor once_per_distinct_row(const Tensor& values, const std::function<Tensor(const Tensor&)>& function) {
  if (!values.is_cpu()) return function(values);
  const auto [representatives, kinds] = distinct_rows(values);
  if (representatives.numel() > kinds.numel() * 15 / 16) return function(values);
  return take_rows(function(take_rows(values, representatives)), kinds);
}

}  // namespace icc
