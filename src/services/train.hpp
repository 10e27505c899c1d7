#pragma once

#include "services/prepare.hpp"

namespace icc {

/// Trains the flow and, unless the problem brings a predictor, the MLP and its siblings, side by side.
void train(Fit& result, const Prepared& problem, const FitOptions& options, const Context& context);

/// Learns a flow under each of the `candidates`, with the run's own mechanisms wherever their parents are the
/// same.
void add_alternatives(Run& run, const std::vector<Candidate>& candidates, const FitOptions& options,
                      const Context& context);

}  // namespace icc
