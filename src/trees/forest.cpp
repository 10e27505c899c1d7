#include "trees/forest.hpp"

#include <stdexcept>

namespace icc {

uint32_t Forest::add_set(const std::vector<bool>& codes) {
  const auto [entry, is_new] = set_numbers_.try_emplace(codes, sets.size());
  if (is_new) sets.push_back(codes);
  return entry->second;
}

void Forest::validate() const {
  for (const Tree& tree : trees) {
    const auto forks = std::ssize(tree.forks);
    bool is_valid = tree.output < base.size() && std::ssize(tree.leaves) == forks + 1;
    std::vector<bool> has_parent((2 * forks) + 1);
    for (int64_t i = 0; i < forks && is_valid; ++i) {
      is_valid = tree.forks[i].feature < features && !std::isnan(tree.forks[i].threshold);
      for (const int64_t child : tree.forks[i].children) {
        is_valid = is_valid && (child < 0 ? -child <= forks + 1 : child > i && child < forks) &&
                   !has_parent[child + forks + 1];
        if (is_valid) has_parent[child + forks + 1] = true;
      }
    }
    if (!is_valid) throw std::invalid_argument("one of its trees is malformed");
  }
}

void Forest::descend(const Tree& tree, std::span<const Block> values, size_t rows, Block& sums) const {
  std::array<int32_t, block_rows> places{};
  std::array<uint16_t, block_rows> order{};
  const std::span<int32_t> place(places);
  const std::span<uint16_t> moving(order);
  for (size_t row = 0; row < rows; ++row) moving[row] = row;
  for (size_t count = rows; count > 0;) {
    size_t kept = 0;
    for (const uint16_t row : moving.first(count)) {
      const Fork& fork = tree.forks[place[row]];
      const double value = std::span(values[fork.feature])[row];
      // The usual case has no branch that depends on the value.
      const bool goes_right = fork.set != 0 || fork.zero_is_blank
                                  ? !goes_left(fork, value)
                                  : static_cast<int>(value > fork.threshold) +
                                            static_cast<int>(std::isnan(value) && !fork.blank_goes_left) >
                                        0;
      place[row] = std::span(fork.children)[goes_right ? 1 : 0];
      moving[kept] = row;
      kept += place[row] > 0 ? 1 : 0;
    }
    count = kept;
  }
  for (size_t row = 0; row < rows; ++row) std::span(sums)[row] += tree.leaves[-1 - place[row]];
}

}  // namespace icc
