#include "effects/response.hpp"

#include "tensor/distinct.hpp"

namespace icc {

std::optional<int64_t> outcome_node(const Predictor& predictor, const Dag& graph) {
  if (!predictor.reads_outcome()) return std::nullopt;
  return graph.index(predictor.inputs().front());
}

Tensor respond(const Predictor& predictor, const StructuralModel& model, const Tensor& noise,
               const Tensor& values, const Interventions& held) {
  const auto seen_as = [&](const Nodes& nodes) {
    Tensor some = values_of(nodes, values);
    for (int64_t i = 0; i < std::ssize(nodes); ++i) {
      if (held.contains(nodes[i])) some[i].fill_(held.at(nodes[i]));
    }
    return some;
  };
  if (const auto outcome = outcome_node(predictor, model.graph())) {
    const Tensor own = noise.split_with_sizes(noise_widths(model))[*outcome];
    return predictor.predict(
        model.intervened_value(*outcome, seen_as(model.graph().parents(*outcome)), own, held).unsqueeze(0));
  }
  return once_per_distinct_row(seen_as(model.graph().indices(predictor.inputs())),
                               [&](const Tensor& rows) { return predictor.predict(rows); });
}

}  // namespace icc
