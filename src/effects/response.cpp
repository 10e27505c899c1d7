#include "effects/response.hpp"

#include <algorithm>
#include <set>

#include "tensor/distinct.hpp"

namespace icc {

Setting::Setting(const StructuralModel& model, int64_t node, const std::vector<double>& values, int64_t rows,
                 at::Device device)
    : first(model.holding(node, values.front())) {
  std::vector<double> cells;
  for (const double value : values) {
    for (const auto& [held, cell] : model.holding(node, value)) cells.push_back(cell);
  }
  columns =
      at::tensor(cells, at::kDouble).view({std::ssize(values), -1}).t().to(device).repeat_interleave(rows, 1);
}

void Setting::impose(const Tensor& all) const {
  for (int64_t i = 0; const auto& [node, value] : first) all[node].copy_(columns[i++]);
}

std::optional<int64_t> outcome_node(const Predictor& predictor, const Dag& graph) {
  if (!predictor.reads_outcome()) return std::nullopt;
  return graph.index(predictor.inputs().front());
}

Mediators::Mediators(const Predictor& predictor, const Dag& graph, const Interventions& held,
                     const Names& peers) {
  const auto outcome = outcome_node(predictor, graph);
  std::set<int64_t> moved;
  for (const int64_t node : graph.with_ancestors(graph.indices(predictor.inputs()))) {
    if (held.contains(node) || position_of(peers, graph.name(node)) || node == outcome) continue;
    const Nodes& parents = graph.parents(node);
    const bool is_child = std::ranges::any_of(parents, [&](int64_t parent) { return held.contains(parent); });
    if (is_child) children.push_back(node);
    if (is_child || std::ranges::any_of(parents, [&](int64_t parent) { return moved.contains(parent); }))
      moved.insert(node);
  }
  all.assign(moved.begin(), moved.end());
}

Tensor respond(const Predictor& predictor, const StructuralModel& model, at::TensorList noises,
               const Tensor& values, const Setting& setting) {
  const auto seen_as = [&](const Nodes& nodes) {
    Tensor some = values_of(nodes, values);
    for (int64_t i = 0; i < std::ssize(nodes); ++i) {
      if (const auto held = setting.first.find(nodes[i]); held != setting.first.end())
        some[i].copy_(setting.columns[std::distance(setting.first.begin(), held)]);
    }
    return some;
  };
  if (const auto outcome = outcome_node(predictor, model.graph())) {
    const Tensor parents = seen_as(model.graph().parents(*outcome));
    return predictor.predict(
        model.intervened_value(*outcome, parents, noises[*outcome], setting.first).unsqueeze(0));
  }
  return once_per_distinct_row(seen_as(model.graph().indices(predictor.inputs())),
                               [&](const Tensor& rows) { return predictor.predict(rows); });
}

}  // namespace icc
