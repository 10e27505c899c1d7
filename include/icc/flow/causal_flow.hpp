#pragma once

#include <vector>

#include "icc/flow/mechanism.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// An ensemble of causal normalizing flows: one autoregressive layer whose mask is the graph.
/// A second layer would let grandparents leak in.
struct CausalFlow {
  Dag graph;
  std::vector<Mechanism> mechanisms;  ///< One for each node.

  /// `variables` are in the graph's order.
  static CausalFlow load(const Dag& graph, const Variables& variables, const NamedTensors& tensors);
  [[nodiscard]] NamedTensors save() const;

  [[nodiscard]] Ensemble members() const;
};

/// The supports of a node's parents, out of every node's.
std::vector<Support> parent_supports(const Dag& graph, int64_t node, const std::vector<Support>& supports);

}  // namespace icc
