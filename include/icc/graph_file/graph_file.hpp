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

  std::vector<Edge> undirected{};  ///< One end causes the other.
  std::vector<Edge> confounded{};  ///< The ends may share a hidden cause.
  Names latent{};                  ///< Nodes that are no column.
  bool is_matrix = false;          ///< Whether rows were taken for causes, which the file does not say.

  /// Every name and label.
  [[nodiscard]] Names candidates() const;
  /// With each node named as `columns` names it, by its name or else its label, and all of them in `nodes`.
  [[nodiscard]] GraphFile named(const Names& columns) const;
  /// Its directed edges, so named. Throws InputError on a cycle.
  [[nodiscard]] Dag to_dag(const Names& columns = {}) const;
};

/// Any format that docs/inputs.md lists, known by its content.
GraphFile read_graph(const Path& path);

/// `source` names the text in messages.
GraphFile parse_graph(std::string_view text, const std::string& source);

}  // namespace icc
