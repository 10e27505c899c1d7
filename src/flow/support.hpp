#pragma once

#include <string>

#include "flow/warp.hpp"
#include "icc/graph/dag.hpp"
#include "icc/model/variable.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// The values that a column may take, and how networks see them.
///
/// The flow generates a *code*, an index into `values`, so whatever it generates was seen in the column:
/// counts stay whole, zeros stay exact and bounds hold.
struct Support {
  Variable variable;
  Tensor values;       ///< [codes], increasing. A long column is thinned, but never in its tails.
  Tensor frequencies;  ///< [codes], summing to 1.
  Warp warp;
  Tensor heights{};  ///< [codes]: the size of each level's indicator, if the levels have no order.
  Tensor holes{};    ///< [holes, 2]: stretches between values that are too empty for chance.

  static Support fit(const Variable& variable, const Tensor& column);
  static Support load(const Variable& variable, const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;

  [[nodiscard]] int64_t size() const { return values.numel(); }
  [[nodiscard]] bool has_few_values() const { return size() <= 8; }
  [[nodiscard]] bool is_discrete() const { return variable.is_category() || has_few_values(); }
  /// Whether one value holds many of the rows, as zero often does.
  [[nodiscard]] bool has_atom() const { return frequencies.max().item<double>() > 0.05; }
  /// The code of the nearest value.
  [[nodiscard]] Tensor codes(const Tensor& column) const;
  [[nodiscard]] Tensor decode(const Tensor& codes) const;
  /// Whether the nearest value cannot stand in: it is a whole standard deviation away, or across a hole, or
  /// the column has a few exact values and this is not one.
  [[nodiscard]] Tensor rules_out(const Tensor& column) const;

  [[nodiscard]] int64_t feature_count() const { return variable.lacks_order() ? size() : 1; }
  /// What a child's network reads: from [members, rows] to floats [members, features, rows].
  [[nodiscard]] Tensor features(const Tensor& column) const;
};

/// The supports of a node's parents, out of every node's.
std::vector<Support> parent_supports(const Dag& graph, int64_t node, const std::vector<Support>& supports);

/// The points halfway between neighbours.
inline Tensor midpoints(const Tensor& sorted) { return (sorted.slice(0, 0, -1) + sorted.slice(0, 1)) / 2; }

}  // namespace icc
