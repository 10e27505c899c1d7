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

Dataset Run::unfilled() const {
  if (whole().rows() == data.rows()) return data;
  const Split kept = whole_split();
  return {data.variables, at::cat({split().learning.slice(0, kept.learning.rows()).values,
                                   split().test.slice(0, kept.test.rows()).values},
                                  1)};
}

std::vector<const CausalFlow*> Run::flows() const {
  std::vector<const CausalFlow*> all{&flow};
  for (const Alternative& other : alternatives) all.push_back(&other.flow);
  return all;
}

std::string Run::bystander() const {
  const auto node = position_of(graph().names(), outcome.name);
  return node && graph().children(*node).empty() && !model->reads_outcome() ? outcome.name : "";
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

Names Run::direct_causes() const {
  return model->reads_outcome() ? graph().names(graph().parents(graph().index(outcome.name)))
                                : model->inputs();
}

Names Run::true_valued_inputs() const { return untold_blanks(data, direct_causes()); }

}  // namespace icc
