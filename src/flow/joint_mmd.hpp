#pragma once

#include "icc/core/seed.hpp"
#include "icc/flow/causal_flow.hpp"

namespace icc {

/// The squared MMD between `real` [nodes, members, rows], by its `weights`, and rows generated from `noise`,
/// summed over the members, under the kernel exp(-|x - y|^2 / 2 length^2) on the rows' features.
///
/// The generated rows are legal values, and gradients pass straight through the step that makes them so.
/// That estimate is biased, but it vanishes where the two distributions agree.
Tensor joint_mmd(const CausalFlow& flow, const Tensor& real, const Tensor& weights,
                 const std::vector<Tensor>& noise, double length);

/// [members, noise width, rows] for each node, afresh for any seed.
///
/// Each number has a start and a stride that stay on the device, and a seed only says how many strides to
/// take round the unit interval, so a GPU never waits for new numbers. One stride for all would fix the gaps
/// between rows, and bias the MMD, which is a mean over pairs.
class JointNoise {
 public:
  JointNoise(const CausalFlow& flow, int64_t rows, Seed seed);
  std::vector<Tensor> operator()(Seed seed) const;

 private:
  std::vector<Tensor> starts_;
  std::vector<Tensor> strides_;
};

}  // namespace icc
