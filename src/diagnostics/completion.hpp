#pragma once

#include "diagnostics/independence.hpp"
#include "icc/graph/partial.hpp"

namespace icc {

/// Adds to a graph whichever edges the data need, under some order of its variables.
class Completion {
 public:
  /// `data` has no blanks. No edge is added at the `bystander`, or at a variable that a formula gives.
  Completion(Dag graph, Groups blocks, const Dataset& data, std::string bystander, Context context);

  [[nodiscard]] Dag under(const Names& order);

 private:
  /// One by one, the `others` that the variable depends on most, until it depends on none.
  [[nodiscard]] Nodes select(int64_t node, Nodes others) const;
  [[nodiscard]] bool is_open(int64_t node) const;

  Dag graph_;
  Groups blocks_;
  Dataset sample_;
  std::string bystander_;
  Context context_;
  IndependenceTest test_;
  std::vector<std::map<Nodes, Nodes>> selected_;  // For each node, by the nodes that come before it.
};

}  // namespace icc
