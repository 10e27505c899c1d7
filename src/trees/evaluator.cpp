#include "trees/evaluator.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "tensor/vectorised.hpp"

namespace icc {
namespace {

using Bytes = Evaluator::Bytes;
using Ranks = std::array<int32_t, block_rows>;

constexpr uint16_t most_leaves = 256;
constexpr int32_t cuts_per_column = 254;  // The last bin is for blanks that go right.

// These loops are over whole blocks, so that compilers vectorise them.
// NOLINTBEGIN(*-constant-array-index)

/// How many of the cuts lie below each value: a binary search for all rows in step.
ICC_VECTORISED void rank_among(std::span<const double> cuts, const Block& values, Ranks& __restrict ranks) {
  ranks.fill(0);
  for (auto stride = static_cast<int32_t>(cuts.size() / 2); stride > 0; stride /= 2) {
    for (size_t row = 0; row < block_rows; ++row)
      ranks[row] += stride * static_cast<int32_t>(cuts[ranks[row] + stride - 1] < values[row]);
  }
}

ICC_VECTORISED void to_bins(const Fork& like, int32_t first_cut, const Block& values, const Ranks& ranks,
                            Bytes& __restrict bins) {
  const int32_t blank = like.blank_goes_left ? 0 : 255;
  const double least = like.zero_is_blank ? tiny : -1;
  for (size_t row = 0; row < block_rows; ++row) {
    const int32_t bin = std::min(std::max(ranks[row] - first_cut, 0), int32_t{cuts_per_column});
    bins[row] = __builtin_isgreater(std::abs(values[row]), least) != 0 ? bin : blank;
  }
}

inline void choose(const Bytes& bins, uint8_t cut, const Bytes& left, const Bytes& right,
                   Bytes& __restrict result) {
  for (size_t row = 0; row < block_rows; ++row) {
    const uint8_t if_left = left[row];
    const uint8_t if_right = right[row];
    result[row] = bins[row] <= cut ? if_left : if_right;
  }
}

ICC_VECTORISED void sweep(std::span<const Evaluator::Step> steps, std::span<const Bytes> bins,
                          std::span<Bytes> workspace, std::span<const double> leaves,
                          Block& __restrict sums) {
  for (const auto& [column, left, right, result, cut] : steps)
    choose(bins[column], cut, workspace[left], workspace[right], workspace[result]);
  const Bytes& reached = workspace[steps.back().result];
#pragma GCC unroll 8
  for (size_t row = 0; row < block_rows; ++row) sums[row] += leaves[reached[row]];
}

// NOLINTEND(*-constant-array-index)

}  // namespace

Evaluator::Evaluator(Forest forest) : forest_(std::move(forest)), cuts_(forest_.features) {
  for (const Tree& tree : forest_.trees) {
    if (!suits_sweeping(tree)) continue;
    for (const Fork& fork : tree.forks) {
      if (fork.set == 0) cuts_[fork.feature].push_back(fork.threshold);
    }
  }
  for (auto& cuts : cuts_) {
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    cuts.resize(std::bit_ceil(cuts.size() + 1), HUGE_VAL);
  }
  for (const Tree& tree : forest_.trees) {
    std::vector<Step>& steps = sweeps_.emplace_back();
    if (suits_sweeping(tree)) add_steps(tree, 0, 0, 0, steps);
  }
}

/// A fork on a set of codes may need a column of its own, which costs as much as a step of a descent.
bool Evaluator::suits_sweeping(const Tree& tree) const {
  return !tree.forks.empty() && tree.leaves.size() <= most_leaves &&
         (forest_.sets.size() < 1000 ||
          std::ranges::count_if(tree.forks, [](const Fork& fork) { return fork.set != 0; }) <= 8);
}

uint16_t Evaluator::add_steps(const Tree& tree, int32_t child, uint16_t depth, size_t side,
                              std::vector<Step>& steps) {
  if (child < 0) return -1 - child;
  const Fork& fork = tree.forks[child];
  const uint16_t left = add_steps(tree, fork.children[0], depth + 1, 0, steps);
  const uint16_t right = add_steps(tree, fork.children[1], depth + 1, 1, steps);

  const std::vector<double>& cuts = cuts_[fork.feature];
  const auto rank =
      fork.set != 0 ? 0 : static_cast<int32_t>(std::ranges::lower_bound(cuts, fork.threshold) - cuts.begin());
  const int32_t first_cut = rank - (rank % cuts_per_column);
  const ColumnKey key{fork.feature, uint32_t{fork.set}, bool{fork.blank_goes_left}, bool{fork.zero_is_blank},
                      first_cut};
  const Column& column = columns_.try_emplace(key, fork, first_cut, columns_.size()).first->second;
  const auto result = static_cast<uint16_t>(most_leaves + (2UL * depth) + side);
  workspace_rows_ = std::max<size_t>(workspace_rows_, result + 1);
  steps.push_back({column.number, left, right, result, static_cast<uint8_t>(rank - first_cut)});
  return result;
}

void Evaluator::bin(std::span<const Block> values, std::span<Bytes> bins) const {
  Ranks ranks{};
  size_t ranked = values.size();
  for (const auto& [key, column] : columns_) {
    const Fork& like = column.like;
    const Block& own = values[like.feature];
    if (like.set != 0) {
      std::ranges::transform(own, bins[column.number].begin(),
                             [&](double value) { return forest_.goes_left(like, value) ? 0 : 1; });
      continue;
    }
    if (std::exchange(ranked, like.feature) != like.feature) rank_among(cuts_[like.feature], own, ranks);
    to_bins(like, column.first_cut, own, ranks, bins[column.number]);
  }
}

Tensor Evaluator::operator()(const Tensor& values) const {
  std::vector<Block> inputs(forest_.features);
  std::vector<Block> sums(forest_.base.size());
  std::vector<Bytes> bins(columns_.size());
  std::vector<Bytes> workspace(workspace_rows_);
  for (size_t leaf = 0; leaf < std::min<size_t>(workspace_rows_, most_leaves); ++leaf)
    workspace[leaf].fill(leaf);
  const auto as_tensor = [](std::vector<Block>& blocks, int64_t rows) {
    return at::from_blob(blocks.data(), {std::ssize(blocks), block_rows}, at::kDouble).slice(1, 0, rows);
  };

  Tensor outputs = at::empty({std::ssize(sums), values.size(1)}, at::kDouble);
  for (int64_t start = 0; start < values.size(1); start += block_rows) {
    const int64_t rows = std::min<int64_t>(block_rows, values.size(1) - start);
    as_tensor(inputs, rows).copy_(values.narrow(1, start, rows));
    bin(inputs, bins);
    for (size_t output = 0; output < sums.size(); ++output) sums[output].fill(forest_.base[output]);
    for (size_t i = 0; const Tree& tree : forest_.trees) {
      Block& own = sums[tree.output];
      if (const std::vector<Step>& steps = sweeps_[i++]; !steps.empty()) {
        sweep(steps, bins, workspace, tree.leaves, own);
      } else if (!tree.forks.empty()) {
        forest_.descend(tree, inputs, rows, own);
      } else {
        for (double& sum : own) sum += tree.leaves.front();
      }
    }
    outputs.narrow(1, start, rows).copy_(as_tensor(sums, rows));
  }
  return outputs;
}

}  // namespace icc
