#pragma once

#include "flow/mechanism.hpp"
#include "flow/resamples.hpp"
#include "icc/flow/learn_flow.hpp"

/// In both of these, `table` holds a column [1, rows] for each parent, then one of the variable's own codes.
namespace icc {

struct Learnt {
  Mechanism mechanism;
  MechanismSummary summary;
};

/// Trains a variable's network under the conditional loss. While its recovered noise still depends on the
/// parents, it trains another, with features for what was found or else with more width and patience.
Learnt learn_mechanism(const Support& own, const std::vector<Support>& parents,
                       const std::vector<Tensor>& table, const Resamples& rows, const FlowOptions& options,
                       Seed seed, const Context& context);

/// Tests a network that was trained some other way, and readies it for use likewise.
Learnt complete_mechanism(const Learnt& trained, const std::vector<Tensor>& table, Seed seed);

}  // namespace icc
