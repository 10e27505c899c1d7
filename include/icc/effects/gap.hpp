#pragma once

#include "icc/effects/effects.hpp"

namespace icc {

/// The real rows that groups are drawn from.
struct Census {
  Tensor values;       ///< [nodes, rows], with no blanks.
  Tensor predictions;  ///< [outputs, rows]
  Tensor resamples;    ///< [models, count]: the rows that each model stands for, with repeats.
};

/// Plecko and Bareinboim's parts of E[Y | x1] - E[Y | x0], signed so that they add. W is the variable's
/// descendants.
struct GapParts {
  Estimate direct{};                 ///< E[Y(x1, W(x0)) - Y(x0) | x0]
  Estimate indirect{};               ///< E[Y(x1) - Y(x1, W(x0)) | x0]
  Estimate confounded{};             ///< E[Y | x1] - E[Y(x1) | x0]
  std::vector<NamedEstimate> via{};  ///< The indirect part, shared by Shapley among the variable's children.
};

struct GapDraws {
  Names peers{};  ///< Variables that are not known to follow the variable. They stay as they are.
  int64_t draws = 16'384;
  Seed seed{};
};

/// For each output. The census must have rows at both ends of the contrast.
std::vector<GapParts> split_gap(const Predictor& predictor, const Ensemble& models, const Census& census,
                                const Contrast& contrast, const GapDraws& options = {},
                                const Context& context = {});

/// The mean of `second` less that of `first`, which are independent samples, with Welch's interval.
Estimate difference_of_means(const Tensor& first, const Tensor& second);
/// The same if they are of the same rows.
Estimate mean_of_differences(const Tensor& first, const Tensor& second);
/// The rate in `second` over that in `first`, which hold 0 and 1, with Katz's interval.
Estimate ratio_of_rates(const Tensor& first, const Tensor& second);

}  // namespace icc
