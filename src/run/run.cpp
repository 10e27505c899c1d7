#include "icc/run/run.hpp"

#include <algorithm>

#include "icc/model/blanks.hpp"

namespace icc {

Names Run::explained_variables() const {
  Names names = graph().names();
  const Names players = graph().names(graph().with_ancestors(graph().indices(model->inputs())));
  if (!position_of(players, outcome.name)) std::erase(names, outcome.name);
  return names;
}

Groups Run::merged_variables() const {
  Groups merged = flow.blocks;
  for (const Variable& variable : data.variables) {
    if (!variable.level_columns.empty()) std::erase(merged[variable.name] = variable.level_columns, "");
  }
  return merged;
}

std::vector<Edge> Run::doubtful_edges(const Dag& reference, bool with_mended) const {
  std::vector<Edge> edges = reference.edges();
  std::erase_if(edges, [&](const Edge& edge) {
    return std::ranges::none_of(alternatives, [&](const Alternative& other) {
      const Dag& graph = other.flow.graph;
      return (with_mended || other.weight > 0) &&
             position_of(graph.names(graph.with_ancestors({graph.index(edge.cause)})), edge.effect);
    });
  });
  return edges;
}

Names Run::true_valued_inputs() const { return untold_blanks(data, model->inputs()); }

}  // namespace icc
