#pragma once

#include "icc/graph/dag.hpp"
#include "icc/model/dataset.hpp"

/// Where each missing(x) stands in a problem.
namespace icc {

/// Throws InputError for a column that is all blank, or nearly.
void require_values(const Dataset& data, const std::string& target, const std::string& source);
/// Throws InputError for a missing(x) that the graph names and no table could show the causes of.
void require_learnable(const Dag& graph, const Dataset& data);

/// The inputs whose being blank says something about the target that the other inputs do not.
Names telling_blanks(const Dataset& data, const Names& inputs, const std::string& target);

/// `graph` with missing(x) for each of `columns`. Unless it is there already, its causes are the parents of x
/// and whichever effects of x and earlier missing(y) the data tie it to. It causes the target, if that is in
/// the graph and causes nothing.
Dag with_missingness(const Dag& graph, const Names& columns, const Dataset& data, const std::string& target);

}  // namespace icc
