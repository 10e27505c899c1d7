#pragma once

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "icc/core/seed.hpp"
#include "icc/graph/dag.hpp"

namespace icc {

/// Draws topological orders uniformly, for a graph of any size.
///
/// Give each node a time in (0, 1), causes before effects. Every order owns an equal volume of such times,
/// so a uniform point sorts into a uniform order. A Gibbs sweep redraws each time between its parents'
/// latest and its children's earliest. The sweep is monotone, so chains started at all 0 and at all 1
/// bracket every other start: when they meet, the start is forgotten. That sets the burn-in.
///
/// A deep graph would take long to mix. But where all before some point causes all after it, the two sides
/// are independent, and each such stage gets a unit of time to itself.
class OrderSampler {
 public:
  OrderSampler(const Dag& graph, Seed seed);

  /// Turns one uniform number a node into that node's time. The numbers drive the last sweep only, and
  /// the chain does not keep it, so they may be quasi-random.
  void uniforms_to_times(std::span<double> point);

 private:
  void sweep(std::span<double> times, std::span<const double> uniforms) const;
  std::span<const double> fresh_uniforms();

  const Dag* graph_;
  Nodes stages_;
  std::mt19937_64 random_;
  std::vector<double> times_;
  std::vector<double> uniforms_;
  int64_t sweeps_per_draw_ = 1;
};

}  // namespace icc
