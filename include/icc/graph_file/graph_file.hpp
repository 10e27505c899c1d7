#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "icc/core/path.hpp"
#include "icc/graph/dag.hpp"

namespace icc {

/// A graph as its file spells it.
struct GraphFile {
  Names nodes{};
  std::vector<Edge> edges{};
  /// A drawing may show a node under another name, and the table may use either.
  std::map<std::string, std::string> labels{};
  /// Lines such as "# kids,income": an edge if the table has a column of that name, and otherwise a comment.
  std::vector<Edge> commented{};

  /// Every name and label.
  [[nodiscard]] Names candidates() const;
  /// Names each node as `columns` does, by its name or else its label. Throws InputError on a cycle.
  [[nodiscard]] Dag to_dag(const Names& columns = {}) const;
};

/// JSON (ours or networkx node-link), DOT, DAGitty, GML or an edge list.
/// Throws InputError on anything that is not a directed edge between observed variables.
GraphFile read_graph(const Path& path);

/// `source` names the text in messages.
GraphFile parse_graph(std::string_view text, const std::string& source);

}  // namespace icc
