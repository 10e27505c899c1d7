#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace icc {

/// Trees are evaluated on this many rows at a time.
constexpr size_t block_rows = 512;
/// A feature's values, or an output's sums, on those rows.
using Block = std::array<double, block_rows>;

/// LightGBM counts values up to this size as 0.
constexpr double tiny = 1e-35F;

struct Fork {
  double threshold = 0;               ///< Values up to this go left.
  std::array<int32_t, 2> children{};  ///< Left, then right: a later fork, or -1 less the number of a leaf.
  uint32_t feature = 0;
  uint32_t set : 30 = 0;  ///< If not 0, the codes in this one of the forest's sets go left instead.
  bool blank_goes_left : 1 = false;
  bool zero_is_blank : 1 = false;

  [[nodiscard]] bool is_blank(double value) const {
    return std::isnan(value) || (zero_is_blank && std::abs(value) <= tiny);
  }
};

struct Tree {
  std::vector<Fork> forks;  ///< The root is first.
  std::vector<double> leaves;
  size_t output = 0;
};

/// A sum of trees for each output.
struct Forest {
  std::vector<Tree> trees;
  std::vector<double> base;  ///< For each output.
  size_t features = 0;
  std::vector<std::vector<bool>> sets{{}};

  /// Its number in `sets`.
  uint32_t add_set(const std::vector<bool>& codes);
  /// Throws std::invalid_argument unless each tree is one, over these features and outputs.
  void validate() const;

  [[nodiscard]] bool goes_left(const Fork& fork, double value) const {
    if (fork.is_blank(value)) return fork.blank_goes_left;
    if (fork.set == 0) return value <= fork.threshold;
    const std::vector<bool>& codes = sets[fork.set];
    return value >= 0 && value < static_cast<double>(codes.size()) && codes[static_cast<size_t>(value)];
  }

  /// Adds a tree's leaves to `sums`, by taking the first `rows` down it side by side.
  void descend(const Tree& tree, std::span<const Block> values, size_t rows, Block& sums) const;

 private:
  std::map<std::vector<bool>, uint32_t> set_numbers_;
};

}  // namespace icc
