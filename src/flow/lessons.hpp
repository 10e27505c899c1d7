#pragma once

#include "flow/mechanism.hpp"
#include "flow/resamples.hpp"
#include "icc/model/dataset.hpp"

namespace icc {

/// What one variable's mechanism learns from.
struct Lesson {
  std::vector<Tensor> table;  ///< A column [1, rows] for each parent, then one of the variable's own codes.
  Resamples rows;

  /// From `values` [nodes, rows], which have no blanks.
  static Lesson of(const Dag& graph, int64_t node, const Support& own, const Tensor& values, Resamples rows);
  /// From the rows that show the variable and its parents. If those are few, some that lack a parent join
  /// them, with its median, which unlike a random value does not flatten the slopes.
  static Lesson of_seen(const Dag& graph, int64_t node, const Support& own, const Dataset& nodes,
                        const Resamples& rows);

  /// The mechanism of a variable that has no parents, or never varies.
  [[nodiscard]] Mechanism count_values(const Support& own) const;
};

/// The node's parents, then the node.
Nodes family_of(const Dag& graph, int64_t node);

}  // namespace icc
