#pragma once

#include "icc/flow/learn_flow.hpp"
#include "icc/predictor/trials.hpp"
#include "icc/services/check.hpp"
#include "icc/services/problem.hpp"

namespace icc {

/// The relevance penalty as CIML-R has it, or with guards against stalling.
enum class GuideRule : uint8_t { published, guarded };
inline Spellings<GuideRule> spellings(GuideRule) {
  return {{GuideRule::published, "published"}, {GuideRule::guarded, "guarded"}};
}

/// A causal prior for the MLP: a target relevance, or inputs to stay away from.
struct GuidanceOptions {
  std::map<std::string, double> relevance{};
  Names irrelevant{};
  bool by_graph = false;           ///< Every input that is not a parent of the target is irrelevant.
  std::optional<double> weight{};  ///< By default 1 for a target relevance, and otherwise 10.
  GuideRule rule = GuideRule::guarded;
};

struct FitOptions {
  MlpOptions network{};  ///< These two are refused with a predictor of your own.
  GuidanceOptions guidance{};
  FlowOptions flow{};
  uint64_t seed = 0;
  std::optional<uint64_t> split_seed{};  ///< By default the same.
};

struct ShiftedScore {
  std::string metric;
  double value = 0;
};

struct Fit {
  Run run;
  Diagnosis diagnosis;                 ///< A quick check, on fewer rows.
  std::optional<Convergence> network;  ///< Of icc's own MLP.
  std::optional<History> history;      ///< With guidance or a shifted table.
  std::optional<ShiftedScore> shifted;
};

/// Learns the causal flow, and a predictor unless the problem brings one, on the context's device.
Fit fit(const Problem& problem, FitOptions options = {}, const Context& context = {});

}  // namespace icc
