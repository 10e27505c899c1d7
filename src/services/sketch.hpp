#pragma once

#include "icc/services/problem.hpp"
#include "services/tables.hpp"

namespace icc {

/// What the user knows of the causes, in the table's names.
struct Sketch {
  Dag graph;  ///< The directed edges, with each block's members joined.
  std::vector<Edge> undirected;
  std::vector<Names> tiers;
  Groups blocks;
  std::map<std::string, std::string> formulas;
  std::string target;
  Names columns;  ///< To read for all this.
  Warnings warnings;
  bool has_outcome = false;  ///< Whether the target is explained as it is, with no model.

  /// As in `Run`.
  [[nodiscard]] std::string bystander() const;
};

/// `declared` are the names that the user's model gives its inputs. Throws InputError for a cycle, and for a
/// name that is no column.
Sketch read_sketch(const Problem& problem, const TableReader& table, const Names& declared);

}  // namespace icc
