#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "icc/core/text.hpp"

namespace icc {

using Nodes = std::vector<int64_t>;

struct Edge {
  std::string cause;
  std::string effect;
  std::string source{};  ///< Where it was written, such as "loans.dot:9".
};

/// A directed acyclic graph. Nodes are numbered causes first, ties by name in any case, so the numbering
/// depends on the graph alone and not on how it was written down.
class Dag {
 public:
  Dag() = default;
  /// `nodes` need list only those with no edge. Throws InputError on a cycle.
  Dag(const Names& nodes, const std::vector<Edge>& edges);

  [[nodiscard]] int64_t size() const { return std::ssize(names_); }
  [[nodiscard]] Nodes nodes() const;
  [[nodiscard]] const Names& names() const { return names_; }
  [[nodiscard]] const std::string& name(int64_t node) const { return names_[node]; }
  [[nodiscard]] const Nodes& parents(int64_t node) const { return parents_[node]; }
  [[nodiscard]] const Nodes& children(int64_t node) const { return children_[node]; }
  [[nodiscard]] std::vector<Edge> edges() const;

  /// Throws InputError, with a suggestion, for a name that is not a node.
  [[nodiscard]] int64_t index(std::string_view name) const;
  [[nodiscard]] Nodes indices(const Names& names) const;
  [[nodiscard]] Names names(const Nodes& nodes) const;

  /// `nodes` and everything that causes them, in order.
  [[nodiscard]] Nodes with_ancestors(const Nodes& nodes) const;
  /// `nodes` and everything they cause, in order.
  [[nodiscard]] Nodes with_descendants(const Nodes& nodes) const;
  /// The graph on `nodes` alone. A set that holds its own ancestors keeps its order.
  [[nodiscard]] Dag subgraph(const Nodes& nodes) const;

  bool operator==(const Dag&) const = default;

 private:
  Names names_;
  std::vector<Nodes> parents_;
  std::vector<Nodes> children_;
};

}  // namespace icc
