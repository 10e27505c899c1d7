#pragma once

#include "icc/services/explain.hpp"

/// One result from those under each graph that is possible. In every list, the run's own graph comes first,
/// and then its alternatives.
namespace icc {

/// Their mean by the graphs' weights, with the range over all of them if there are several.
Estimate over_graphs(const Run& run, const std::vector<Estimate>& estimates);
/// A name that a list lacks is 0 there.
std::vector<NamedEstimate> over_graphs(const Run& run, const std::vector<std::vector<NamedEstimate>>& lists);
IccResult over_graphs(const Run& run, const std::vector<IccResult>& results);

/// Up to two, whose gaps are over 0.02.
std::vector<Direction> directions_that_matter(const Run& run, const std::vector<IccResult>& results);

/// The variables at either end of an edge whose direction the user left open.
Names open_variables(const Run& run);

}  // namespace icc
