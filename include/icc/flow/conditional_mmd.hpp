#pragma once

#include "icc/flow/learn_flow.hpp"
#include "icc/flow/resamples.hpp"
#include "icc/training/batches.hpp"
#include "icc/training/fit.hpp"

namespace icc {

Schedule flow_schedule(const FlowOptions& options, const Batches& batches);

/// Trains one mechanism in place: the conditional loss splits into an independent problem for each variable.
void fit_conditional(const Mechanism& mechanism, const Tensor& parents, const Tensor& column,
                     const Resamples& rows, const FlowOptions& options);

}  // namespace icc
