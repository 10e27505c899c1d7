#pragma once

#include "icc/services/analysis.hpp"
#include "icc/services/rating.hpp"

namespace icc {

/// A result for each aggregate that was asked for.
template <typename Result>
using ByAggregate = std::map<Aggregate, Result>;

struct ExplainOptions {
  std::optional<Aggregate> aggregate{};  ///< By default both.
  /// The largest standard error to accept. By default 0.001, or more for a share whose interval more draws
  /// could not narrow by 1%.
  std::optional<double> tolerance{};
  std::optional<int64_t> budget{};  ///< As in `IccOptions`.
  Groups groups{};                  ///< Beside the run's.
  RatingOptions rating{};
  Focus focus{};
};

/// Two variables of which either could be the cause.
struct Direction {
  std::string first;
  std::string second;
  double gap = 0;  ///< The more that either's share differs between the two ways.
};

struct Explanation {
  About about;
  ExplainOptions options;
  ByAggregate<IccResult> shares;
  std::optional<Ratings> faithfulness;  ///< None for an outcome, which has no model to perturb.
  int64_t networks = 1;                 ///< The predictor and its siblings.
  Names true_values{};                  ///< The inputs whose blanks the predictor is not given.

  int64_t graphs = 1;                   ///< That the shares are means over.
  int64_t mended_graphs = 0;            ///< That count towards their ranges as well.
  std::vector<Direction> directions{};  ///< The one or two that matter most.

  std::optional<ExplainedTarget> target{};  ///< If icc trained the model.
  std::string outcome{};  ///< The variable whose share is the unexplained part, if there is no model.

  /// "icc-shapley" and "icc-topological".
  [[nodiscard]] std::vector<Ranking> rankings() const;
};

/// Each variable's share of the prediction's variance.
Explanation explain(const Run& run, const ExplainOptions& options = {}, const Context& context = {});

}  // namespace icc
