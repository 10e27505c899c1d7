#pragma once

#include "icc/flow/causal_flow.hpp"
#include "icc/training/batches.hpp"

namespace icc {

/// The squared MMD between `real` and `rows` generated rows, summed over the members, under the kernel
/// exp(-|x - y|^2 / 2 length^2) on the rows' features.
///
/// The generated rows are legal values, and gradients pass straight through the step that makes them so.
/// That estimate is biased, but it vanishes where the two distributions agree.
Tensor joint_mmd(const CausalFlow& flow, const Batch& real, int64_t rows, double length, Seed seed);

}  // namespace icc
