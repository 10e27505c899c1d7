#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "icc/attribution/aggregate.hpp"
#include "icc/core/context.hpp"
#include "icc/graph/partial.hpp"
#include "icc/model/estimate.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

struct IccOptions {
  Aggregate aggregate = Aggregate::shapley;
  double tolerance = 0.001;  ///< The largest standard error to accept.
  /// The most predictions to spend, counting those that repeats make free.
  /// By default 9 million, and 100,000 more for each player.
  std::optional<int64_t> budget{};
  Groups groups{};  ///< Sets of variables whose shares are also reported as one sum.
  Seed seed{};
  bool relative =
      false;  ///< Whether a share is also precise enough once more draws could not narrow its interval by 1%.
};

struct Share : Estimate {
  std::string name;
  Names members{};                 ///< Of a block or a tier.
  std::vector<double> by_model{};  ///< Its value under each of the models. It is not saved.
};

struct IccResult {
  std::vector<Share> variables;  ///< Every node, in the graph's order. They sum to 1.
  std::vector<Share> groups;
  std::vector<Share>
      blocks{};  ///< `explain` fills these in: blocks and one-hot sets, which are variables too, and tiers.
  int64_t evaluations = 0;
  double worst_error = 0;
  bool converged = false;
  int64_t constant_models = 0;  ///< Those under which the prediction never varied. They are left out.

  /// A variable's share. Throws std::out_of_range for any other name.
  const Share& operator[](std::string_view name) const;
};

/// Each variable's share of Var(prediction), by Jansen's and Owen's estimators along sampled orderings.
///
/// With psi(I) = Var(E[Y | noise of I]) / Var(Y), a variable's share is the mean of psi(I + j) - psi(I)
/// over orderings, where I is whatever comes before j. Several outputs add their variances.
/// The members of one of the model's blocks switch together, so only the sum of their shares means anything.
/// Draws until every share is precise enough, or the budget is spent.
/// The models and the predictor are on the context's device.
/// Throws InputError if the prediction is constant or not finite.
IccResult estimate_icc(const Predictor& predictor, const Ensemble& models, const IccOptions& options,
                       const Context& context = {});

/// The same with a predictor for each of the models, all with the same inputs.
IccResult estimate_icc(const std::vector<const Predictor*>& predictors, const Ensemble& models,
                       const IccOptions& options, const Context& context = {});

}  // namespace icc
