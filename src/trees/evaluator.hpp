#pragma once

#include <tuple>

#include "icc/tensor/tensor.hpp"
#include "trees/forest.hpp"

namespace icc {

/// A forest, arranged for speed.
///
/// Each feature is binned to a byte. A small tree is then *swept*, children first: every fork takes, for a
/// whole block of rows, leaf = bin <= cut ? left's leaf : right's leaf, which is a few vector instructions.
/// That cost grows with the forks, so a large tree is descended instead.
class Evaluator {
 public:
  explicit Evaluator(Forest forest);

  /// From [features, rows] to [outputs, rows], doubles on the CPU.
  [[nodiscard]] Tensor operator()(const Tensor& values) const;

  using Bytes = std::array<uint8_t, block_rows>;
  /// One fork. Its children's leaves and its own are rows of a workspace that starts with a constant for each
  /// leaf.
  struct Step {
    uint32_t column;
    uint16_t left;
    uint16_t right;
    uint16_t result;
    uint8_t cut;
  };

 private:
  /// The bins for all forks that differ from `like` in threshold alone, from the feature's `first_cut` on.
  struct Column {
    Fork like;
    int32_t first_cut;
    uint32_t number;
  };
  using ColumnKey = std::tuple<uint32_t, uint32_t, bool, bool, int32_t>;

  [[nodiscard]] bool suits_sweeping(const Tree& tree) const;
  /// Returns the row of the workspace that will hold its leaves.
  uint16_t add_steps(const Tree& tree, int32_t child, uint16_t depth, size_t side, std::vector<Step>& steps);
  void bin(std::span<const Block> values, std::span<Bytes> bins) const;

  Forest forest_;
  std::vector<std::vector<double>> cuts_;  // For each feature, increasing, and padded to a power of two.
  std::map<ColumnKey, Column> columns_;    // Those of one feature lie together.
  std::vector<std::vector<Step>> sweeps_;  // For each tree; none for one that is descended.
  size_t workspace_rows_ = 0;
};

}  // namespace icc
