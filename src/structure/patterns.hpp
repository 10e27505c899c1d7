#pragma once

#include <optional>
#include <span>

#include "icc/core/seed.hpp"
#include "structure/basis.hpp"

/// Learners that are nothing like a network, to find what one has missed. All of this is on the CPU.
namespace icc {

/// One parent's column.
class Cause {
 public:
  Cause(const Tensor& column, bool has_order);

  std::vector<double> values;
  std::vector<int32_t> order;  ///< The rows, by rising value.
  int64_t distinct = 0;
  bool is_whole = false;
  bool is_ordered = true;

  [[nodiscard]] double quantile(double level) const;
  /// Whether a network could find a function of it hard.
  [[nodiscard]] bool is_fine() const { return is_ordered && distinct > 8; }
};

/// What is left in each row, as the score for a shift of its noise and the information about that shift.
/// Under the right model, scores have mean 0 whatever the parents, and their variance is the information.
struct Signal {
  Tensor scores;  ///< [rows], doubles.
  Tensor information;

  /// A variance for each score under which a lone rare event, or an outlier, cannot pass for a pattern.
  [[nodiscard]] Tensor variances() const { return (information + scores.square()) / 2; }
};

struct Pattern {
  double evidence =
      0;            ///< The gain in log likelihood, less the price of the search. 0 if there is no pattern.
  Tensor shifts{};  ///< [rows]: what it explains.
  Basis basis{};
};

/// Sinusoids in one parent or two, from the peaks of periodograms.
Pattern find_waves(const std::vector<Cause>& causes, const Signal& signal);

/// The thresholds of a regression tree that is grown deep and then pruned.
/// It splits on every parent, or `only` one.
Pattern find_steps(const std::vector<Cause>& causes, const Signal& signal, std::optional<int64_t> only = {});

/// A random effect for each value or bin of one parent or two. Each of `members` gets its own draw from the
/// posterior, which has the variance of the true effects; their estimates would have too much, or if shrunk
/// too little.
Pattern find_table(const std::vector<Cause>& causes, const Signal& signal, int64_t members, Seed seed);

struct Correlation {
  double value = 0;
  double z = 0;
};

/// Between the `scores` [channels, rows] of rows with nearly the same parents. It is the part of the noise
/// that the parents explain, whatever the form.
Correlation neighbour_correlation(const std::vector<Cause>& causes, const Tensor& scores);

/// Of a contiguous tensor of doubles.
inline std::span<const double> span_of(const Tensor& values) {
  return {values.const_data_ptr<double>(), static_cast<size_t>(values.numel())};
}

/// Pairs are tried among this many parents.
constexpr int64_t most_paired = 24;

}  // namespace icc
