#pragma once

#include <map>

#include "icc/core/seed.hpp"
#include "icc/graph/dag.hpp"

namespace icc {

/// Named sets of variables.
using Groups = std::map<std::string, Names>;

/// `graph` with each block as one node, under its name. Throws InputError on a cycle.
Dag contracted(const Dag& graph, const Groups& blocks);

/// `blocks`, each grown by whatever lies on a directed path between two of its members, and merged where they
/// then meet. One with no name of its own is named after its members.
Groups closed_blocks(std::vector<std::pair<std::string, Names>> blocks, const std::vector<Edge>& edges);

/// The graph in which each block can have any joint law: its members are all joined, and share their parents.
/// The edges within a block may form cycles. Throws InputError on any other.
Dag with_blocks(const Names& nodes, const std::vector<Edge>& edges, const Groups& blocks);

/// What is known of the order of some variables.
class PartialOrder {
 public:
  /// Throws InputError if an edge runs against the tiers.
  PartialOrder(const Dag& graph, const std::vector<Names>& tiers, Groups blocks);

  /// A total order in which `wishes` come as nearly as they can in theirs: the first as early as it can go,
  /// and the last as late. A block's members lie together.
  [[nodiscard]] Names order(const Names& wishes = {}) const;
  /// Up to `most` orders. Each set of variables that `links` join and nothing orders takes all its
  /// orders if it has three or fewer, and otherwise a Latin square's, in which each is first once and last
  /// once.
  [[nodiscard]] std::vector<Names> orders(const std::vector<Edge>& links, int64_t most) const;

 private:
  [[nodiscard]] int64_t unit_of(const std::string& name) const;

  Groups blocks_;
  Dag graph_;
  Dag units_;  // With the tiers' edges, and the blocks contracted.
};

/// Ways to direct the `links` in `graph`: all of them if there are few, and otherwise a sample. Unless
/// `any_collider`, just those that add no collider of two unjoined causes, as in an equivalence class.
std::vector<Dag> orientations(const Dag& graph, const std::vector<Edge>& links,
                              const PartialOrder& precedence, bool any_collider);

/// Up to `most` of the `graphs`, for each node in turn those that give it the fewest ancestors and the most.
std::vector<Dag> extremes_of(std::vector<Dag> graphs, int64_t most);

}  // namespace icc
