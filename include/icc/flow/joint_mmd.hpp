#pragma once

#include "icc/flow/causal_flow.hpp"
#include "icc/training/batches.hpp"

namespace icc {

/// The squared MMD between `real` and rows generated from `noise`, summed over the members, under the kernel
/// exp(-|x - y|^2 / 2 length^2) on the rows' features.
///
/// The generated rows are legal values, and gradients pass straight through the step that makes them so.
/// That estimate is biased, but it vanishes where the two distributions agree.
Tensor joint_mmd(const CausalFlow& flow, const Batch& real, const std::vector<Tensor>& noise, double length);

/// [members, noise width, rows] for each node, afresh for any seed.
///
/// One draw stays on the device, and a seed only shifts it round the unit interval, so that a GPU never
/// waits for new numbers. The shifted rows are still independent and uniform.
class JointNoise {
 public:
  JointNoise(const CausalFlow& flow, int64_t rows, Seed seed);
  std::vector<Tensor> operator()(Seed seed) const;

 private:
  std::vector<Tensor> drawn_;
};

}  // namespace icc
