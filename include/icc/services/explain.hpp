#pragma once

#include "icc/services/analysis.hpp"
#include "icc/services/rating.hpp"

namespace icc {

/// A result for each aggregate that was asked for.
template <typename Result>
using ByAggregate = std::map<Aggregate, Result>;

struct ExplainOptions {
  std::optional<Aggregate> aggregate{};  ///< By default both.
  double tolerance = IccOptions().tolerance;
  std::optional<int64_t> budget{};  ///< As in `IccOptions`.
  Groups groups{};                  ///< Beside the run's.
  RatingOptions rating{};
  Focus focus{};
};

struct Explanation {
  About about;
  ExplainOptions options;
  ByAggregate<IccResult> shares;
  Ratings faithfulness;
  int64_t networks = 1;  ///< The predictor and its siblings.
  Names true_values{};   ///< The inputs whose blanks the predictor is not given.

  /// "icc-shapley" and "icc-topological".
  [[nodiscard]] std::vector<Ranking> rankings() const;
};

/// Each variable's share of the prediction's variance.
Explanation explain(const Run& run, const ExplainOptions& options = {}, const Context& context = {});

}  // namespace icc
