#pragma once

#include "icc/core/context.hpp"
#include "icc/core/seed.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/estimate.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// How things stood at one time.
struct Era {
  Ensemble models;
  const Predictor* predictor = nullptr;  ///< With one output.
  Dataset rows;                          ///< That the models learnt from. They may have blanks.
};

struct ChangeParts {
  std::vector<NamedEstimate> mechanisms;  ///< Of each variable or block that bears on either prediction.
  Estimate model;
  Names extrapolated;  ///< The variables whose parents' old and new values barely overlap.
};

struct ChangeDraws {
  int64_t draws = 8192;
  Seed seed{};
};

/// Shares the change in E[Y] among the variables' mechanisms and the predictor, each of which is old or new,
/// by Shapley's rule (Budhathoki and others 2021). The two graphs together must have no cycle.
///
/// Where only one era has seen a mechanism's parents, its mechanism stands for both. So a new level, or a
/// shifted range, is put down to its own variable. A mechanism that differs where both have seen it follows
/// each era's trend instead.
ChangeParts attribute_change(const Era& before, const Era& after, const ChangeDraws& options = {},
                             const Context& context = {});

}  // namespace icc
