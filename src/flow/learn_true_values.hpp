#pragma once

#include "flow/resamples.hpp"
#include "icc/flow/learn_flow.hpp"

namespace icc {

/// Every member's rows, one member after another, as it has filled them in.
struct FilledRows {
  Tensor values;
  Resamples rows;
};

/// Stochastic EM. `flow` comes fitted to the rows that show each variable with its parents, which is biased
/// if blanks depend on effects. In turns, each member fills in its own resample and learns from that, so the
/// members' spread covers the filling in.
FilledRows learn_true_values(CausalFlow& flow, const Tensor& values, const Resamples& rows,
                             const FlowOptions& options, Seed seed, const Context& context);

}  // namespace icc
