#include <algorithm>
#include <numeric>
#include <ranges>
#include <set>

#include "structure/patterns.hpp"

namespace icc {
namespace {

struct Sums {
  double score = 0;
  double information = 0;
  double variance = 0;
  int64_t rows = 0;

  Sums& operator+=(const Sums& more) {
    return *this = {score + more.score, information + more.information, variance + more.variance,
                    rows + more.rows};
  }
  Sums operator-(const Sums& part) const {
    return {score - part.score, information - part.information, variance - part.variance, rows - part.rows};
  }
  [[nodiscard]] double shift() const { return score / (information + 1); }
  [[nodiscard]] double error() const { return (variance + 1) / ((information + 1) * (information + 1)); }
};

struct Node {
  Sums sums{};
  double gain = 0;  // Of its best split: half the squared z of the gap between the two sides.
  int64_t parent = 0;
  double threshold = 0;
  size_t low = 0;  // The first of its two children, or 0 for a leaf.
  double worth = 0;
};

/// Exact greedy splits, a level at a time. A step that a smooth fit has blurred leaves two narrow spikes,
/// which take several splits of little gain to reach. So it grows on weak gains, and prunes afterwards.
class Tree {
 public:
  Tree(const std::vector<Cause>& causes, const Signal& signal, std::optional<int64_t> only)
      : causes_(&causes), nodes_(1), places_(signal.scores.numel()) {
    const Tensor variances = signal.variances();
    for (size_t row = 0; row < places_.size(); ++row)
      nodes_[0].sums += rows_.emplace_back(span_of(signal.scores)[row], span_of(signal.information)[row],
                                           span_of(variances)[row], 1);
    constexpr int depth = 14;
    size_t first = 0;
    for (int level = 0; level < depth && first < nodes_.size(); ++level) {
      for (int64_t parent = 0; parent < std::ssize(causes); ++parent) {
        if (only.value_or(parent) == parent) try_splits(parent, first);
      }
      first = split_from(first);
    }
  }

  /// Keeps the subtrees that repay `price` for each split.
  Pattern pruned(double price) {
    for (Node& node : nodes_ | std::views::reverse) {
      if (node.low != 0)
        node.worth = std::max(0.0, node.gain - price + nodes_[node.low].worth + nodes_[node.low + 1].worth);
    }
    std::vector<Node> kept;
    std::vector<double> shifts(nodes_.size(), NAN);  // Of each leaf that is kept, and all below it.
    for (size_t i = 0; i < nodes_.size(); ++i) {
      const Node& node = nodes_[i];
      if (std::isnan(shifts[i]) && node.worth == 0) shifts[i] = node.sums.shift();
      if (std::isnan(shifts[i]) && (*causes_)[node.parent].is_ordered && (*causes_)[node.parent].distinct > 2)
        kept.push_back(node);
      if (node.low != 0) shifts[node.low] = shifts[node.low + 1] = shifts[i];
    }
    if (kept.empty()) return {};
    return {nodes_[0].worth,
            at::tensor(shifts, at::kDouble).take(index_tensor(places_)),
            {.steps = strongest_steps(kept)}};
  }

 private:
  void try_splits(int64_t parent, size_t first) {
    constexpr int64_t fewest_rows = 5;
    const Cause& cause = (*causes_)[parent];
    std::vector<std::pair<Sums, double>> passed(nodes_.size() - first);  // With the last value among them.
    for (const int32_t row : cause.order) {
      if (std::cmp_less(places_[row], first)) continue;
      Node& node = nodes_[places_[row]];
      auto& [below, last] = passed[places_[row] - first];
      const Sums above = node.sums - below;
      if (std::min(below.rows, above.rows) >= fewest_rows && cause.values[row] > last) {
        const double gain =
            std::pow(below.shift() - above.shift(), 2) / (2 * (below.error() + above.error()));
        if (gain > node.gain) node = {node.sums, gain, parent, std::midpoint(last, cause.values[row])};
      }
      below += rows_[row];
      last = cause.values[row];
    }
  }

  /// Returns the first of the new nodes.
  size_t split_from(size_t first) {
    const size_t end = nodes_.size();
    for (size_t i = first; i < end; ++i) {
      if (nodes_[i].gain < 1) continue;
      nodes_[i].low = nodes_.size();
      nodes_.resize(nodes_.size() + 2);
    }
    for (size_t row = 0; row < places_.size(); ++row) {
      const Node& node = nodes_[places_[row]];
      if (node.low == 0) continue;
      places_[row] =
          static_cast<int64_t>(node.low) + ((*causes_)[node.parent].values[row] > node.threshold ? 1 : 0);
      nodes_[places_[row]].sums += rows_[row];
    }
    return end;
  }

  [[nodiscard]] Tensor strongest_steps(std::vector<Node> splits) const {
    constexpr size_t most_steps = 48;
    std::ranges::stable_sort(splits, std::greater{}, &Node::gain);
    std::vector<Tensor> steps;
    std::set<std::pair<int64_t, double>> seen;
    for (const Node& split : splits) {
      if (steps.size() == most_steps || !seen.emplace(split.parent, split.threshold).second) continue;
      steps.push_back(at::zeros({std::ssize(*causes_) + 1}, at::kDouble));
      steps.back()[split.parent] = 1;
      steps.back()[-1] = -split.threshold;
    }
    return at::stack(steps);
  }

  const std::vector<Cause>* causes_;
  std::vector<Sums> rows_;
  std::vector<Node> nodes_;
  std::vector<int64_t> places_;  // Each row's leaf.
};

}  // namespace

Pattern find_steps(const std::vector<Cause>& causes, const Signal& signal, std::optional<int64_t> only) {
  return Tree(causes, signal, only).pruned(5.5 + std::log(causes.size()));
}

}  // namespace icc
