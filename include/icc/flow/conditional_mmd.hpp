#pragma once

#include "icc/flow/learn_flow.hpp"
#include "icc/flow/resamples.hpp"
#include "icc/training/batches.hpp"
#include "icc/training/fit.hpp"

namespace icc {

Schedule flow_schedule(const FlowOptions& options, const Batches& batches);

/// Trains one mechanism in place: the conditional loss splits into an independent problem for each variable.
/// `table` holds a column [1, rows] for each parent, then one of the variable's own codes.
void fit_conditional(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows,
                     const FlowOptions& options);

}  // namespace icc
