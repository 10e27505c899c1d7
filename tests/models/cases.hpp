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

/// A "group" of three levels causes an "amount", a "flag" and a "kind", as does "age". Level 1 is 1 above
/// level 0 and level 2 is `gap` above it.
Ensemble grouped_model(double gap);
/// `small` rows of level 2, shuffled among `rows` of the other two.
Dataset draw_groups(const Ensemble& model, int64_t rows, int64_t small, Seed seed);

/// A random linear model with two parents a node on average, and a predictor that sums all the nodes.
/// Each share is the squared total effect of the node's noise, over their sum.
Case random_linear_case(int64_t variables, Seed seed);

}  // namespace icc::exact
