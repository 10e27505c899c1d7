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
};

/// `declared` are the names that the user's model gives its inputs. Throws InputError for a cycle, and for a
/// name that is no column.
Sketch read_sketch(const Problem& problem, const TableReader& table, const Names& declared);

/// The target, if it is in the graph and causes nothing. Its edges then bear on no share.
std::string bystander_in(const Dag& graph, const std::string& target);

}  // namespace icc
