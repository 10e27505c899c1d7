#pragma once

#include <memory>
#include <vector>

#include "icc/core/spelling.hpp"
#include "icc/model/structural_model.hpp"
#include "icc/model/variable.hpp"
#include "icc/training/minimise.hpp"

namespace icc {

class Mechanism;

/// What was learnt for one variable, and how that went.
struct MechanismSummary {
  enum class Law : uint8_t {
    frequencies,    ///< Of a variable with no parents or one value. There is nothing to train.
    probabilities,  ///< Of each level, given the parents.
    rule,           ///< The parents determine the level.
    quantiles,
    formula,  ///< The user gave it.
  };

  std::string variable;
  Law law = Law::frequencies;
  Convergence convergence{};  ///< Of the fit that was kept.
  int64_t refits = 0;         ///< Further fits, made because the recovered noise depended on the parents.
  int64_t waves = 0;          ///< The features that were found for them.
  int64_t thresholds = 0;
  int64_t tables = 0;
  double leftover =
      0;  ///< The part of its variance that its parents explain and no fit caught. Intervals cover it.

  [[nodiscard]] bool is_rough() const { return waves + thresholds + tables > 0; }
};
inline Spellings<MechanismSummary::Law> spellings(MechanismSummary::Law) {
  using enum MechanismSummary::Law;
  return {{frequencies, "frequencies"},
          {probabilities, "probabilities"},
          {rule, "rule"},
          {quantiles, "quantiles"},
          {formula, "formula"}};
}

/// An ensemble of causal normalizing flows: one autoregressive layer whose mask is the graph.
/// A second layer would let grandparents leak in.
struct CausalFlow {
  Dag graph;
  std::vector<std::shared_ptr<const Mechanism>> mechanisms;  ///< One for each node.
  std::vector<MechanismSummary> summaries{};                 ///< The same, if it was not loaded.
  double widening = 1;                                       ///< As in `StructuralModel`.
  Groups blocks{};                                           ///< The same. They are not among the tensors.

  /// `variables` are in the graph's order. The tensors hold all that the flow's meaning depends on.
  static CausalFlow load(const Dag& graph, const Variables& variables, const NamedTensors& tensors);
  [[nodiscard]] NamedTensors save() const;

  /// The number of members that every mechanism has.
  [[nodiscard]] int64_t size() const;
  [[nodiscard]] Ensemble members() const;
};

}  // namespace icc
