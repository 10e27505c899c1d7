#pragma once

#include "services/sketch.hpp"

namespace icc {

/// A whole graph that is possible, and its part in means over such graphs.
struct Candidate {
  Dag graph;
  double weight = 1;
};

/// The graphs that the sketch leaves open: one, unless it has tiers or undirected edges. Their weights sum
/// to 1.
std::vector<Candidate> candidates_for(const Sketch& sketch, const Dataset& data, const Context& context);

/// `graph` with the edges that `data` need, under orders that put each of their ends both early and late.
/// None if they need none. Their weights are 0.
std::vector<Candidate> mended(const Dag& graph, const Groups& blocks, const Dataset& data,
                              const std::string& bystander, const Context& context);

}  // namespace icc
