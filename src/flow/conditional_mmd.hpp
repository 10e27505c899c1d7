#pragma once

#include "flow/mechanism.hpp"
#include "flow/resamples.hpp"
#include "icc/flow/learn_flow.hpp"
#include "icc/training/minimise.hpp"
#include "training/batches.hpp"

namespace icc {

Schedule flow_schedule(const FlowOptions& options, const Batches& batches);

/// Trains one mechanism in place: the conditional loss splits into an independent problem for each variable.
/// `table` holds a column [1, rows] for each parent, then one of the variable's own codes.
/// A refit has `least_steps`. A first fit has none, and is hastier.
MechanismSummary fit_conditional(const Mechanism& mechanism, const std::vector<Tensor>& table,
                                 const Resamples& rows, const FlowOptions& options,
                                 std::optional<int64_t> least_steps, const Context& context);

/// The loss hardly feels the fine shape of the noise, such as two humps or an atom, so a first fit leaves it
/// blurred. On a long table that bias would outgrow the interval, and this trains on. It returns its steps.
int64_t settle_shape(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows,
                     const FlowOptions& options, int64_t steps_taken, const Context& context);

/// Trains on from where it stands, for as long as each of a few checks gains.
void refine_conditional(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows,
                        const FlowOptions& options, const Context& context);

/// Lower is better.
double held_out_score(const Mechanism& mechanism, const std::vector<Tensor>& table, const Resamples& rows);

}  // namespace icc
