#pragma once

#include <array>
#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/graph/dag.hpp"
#include "icc/model/dataset.hpp"

namespace icc {

/// Two variables that the graph says are independent given some others, and the data say are not.
struct Violation {
  std::array<std::string, 2> variables;
  Names given;
  double p = 0;         ///< Corrected for all the tests made.
  double strength = 0;  ///< A partial correlation, from 0 to 1, between functions of the two.
};

struct GraphCheck {
  int64_t pairs = 0;
  int64_t rows = 0;
  std::vector<Violation> violations;  ///< Strongest first.
};

struct GraphCheckOptions {
  int64_t most_rows = 20'000;
  double level = 0.05;  ///< The chance of flagging anything in a true graph.
};

/// Tests that each variable is independent of every earlier one that is not its parent, given its parents.
///
/// This is the generalised covariance measure (Shah and Peters 2020) on several functions of each variable:
/// polynomials of its rank, or indicators of its levels. Both sides are regressed on a flexible basis of the
/// parents, so the errors of the two regressions multiply, and the residuals are tested for covariance.
/// Bonferroni's correction covers all the functions and all the pairs.
GraphCheck check_graph(const Dag& graph, const Dataset& data, const GraphCheckOptions& options,
                       const Context& context = {});

}  // namespace icc
