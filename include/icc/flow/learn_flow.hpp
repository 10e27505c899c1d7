#pragma once

#include <cstdint>

#include "icc/core/context.hpp"
#include "icc/core/spelling.hpp"
#include "icc/flow/causal_flow.hpp"
#include "icc/model/dataset.hpp"

namespace icc {

enum class FlowLoss : uint8_t {
  /// Each variable's distribution given its parents against the observed value: O(batch).
  conditional_mmd,
  /// A Gaussian kernel between generated and real batches: O(batch^2), and less accurate.
  joint_mmd,
};
inline Spellings<FlowLoss> spellings(FlowLoss) {
  return {{FlowLoss::conditional_mmd, "conditional-mmd"}, {FlowLoss::joint_mmd, "joint-mmd"}};
}

struct FlowOptions {
  FlowLoss loss = FlowLoss::conditional_mmd;
  int64_t members = 8;
  int64_t width = 32;  ///< Of the two hidden layers in each variable's network.
  int64_t batch_size = 256;
  double learning_rate = 0.01;
  int64_t max_steps = 2000;
  int64_t patience = 3;  ///< As in `Schedule`.
  int64_t slowdowns = 2;
  int64_t refits = 5;  ///< The most further fits of a variable whose noise still depends on its parents.
  double kernel_length = 2;  ///< For the joint loss, in standard deviations.
  /// For shares to about 0.01: fits are shorter, and only a large pattern earns a refit.
  bool hasty = false;
};

/// Fits each member of the flow to its own bootstrap resample of `data`, whose rows are in a random order.
/// It trains on the device that holds `data`. Blanks are taken to be missing at random, given the rest of
/// their row.
/// A variable that has the same parents in one of the `known` flows shares its mechanism, if `data` has no
/// blanks.
CausalFlow learn_flow(const Dag& graph, const Dataset& data, const FlowOptions& options, Seed seed = {},
                      const Context& context = {}, const std::vector<CausalFlow>& known = {});

}  // namespace icc
