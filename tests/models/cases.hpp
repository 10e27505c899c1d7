#pragma once

#include "icc/attribution/aggregate.hpp"
#include "models/exact_model.hpp"

namespace icc::exact {

using Shares = std::map<std::string, double>;

/// A model, a predictor and the true shares, from calculus or enumeration unless the definition says
/// otherwise.
struct Case {
  Ensemble model;
  Formula predictor;
  Shares shapley{};
  Shares topological{};

  [[nodiscard]] const Shares& shares(Aggregate aggregate) const {
    return aggregate == Aggregate::shapley ? shapley : topological;
  }
};

/// By name. Those with no shares written down are for benchmarks, which estimate them on the true model.
const std::map<std::string, Case>& cases();

/// A random linear model with two parents a node on average, and a predictor that sums all the nodes.
/// Each share is the squared total effect of the node's noise, over their sum.
Case random_linear_case(int64_t variables, Seed seed);

}  // namespace icc::exact
