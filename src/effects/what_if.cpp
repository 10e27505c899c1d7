#include "icc/effects/what_if.hpp"

#include <algorithm>
#include <ranges>

#include "icc/core/error.hpp"
#include "model/filler.hpp"
#include "model/replicates.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

constexpr int64_t draws = 32;  // For each row and scramble.

/// [nodes, rows]. A node whose parents come out as they were keeps its value to the last digit.
Tensor under(const Interventions& held, const StructuralModel& model, const Nodes& following,
             const Tensor& actual, const Tensor& uniforms) {
  const auto own_uniforms = uniforms.split_with_sizes(noise_widths(model));
  Tensor values = actual.clone();
  for (const auto& [node, value] : held) values[node].fill_(value);
  for (const int64_t node : following) {
    const Tensor before = values_of(model.graph().parents(node), actual);
    const Tensor after = values_of(model.graph().parents(node), values);
    const Tensor noise = model.intervened_noise(node, before, actual[node], own_uniforms[node], held);
    values[node].copy_(
        actual[node].where((before == after).all(0), model.intervened_value(node, after, noise, held)));
  }
  return values;
}

/// From `samples` [models, scrambles, quantities, rows, draws].
RowEstimates summary_of(const Tensor& samples, double widening) {
  if (samples.numel() == 0) {
    const Tensor none = samples.new_empty({0, samples.size(3)});
    return {none, none, none, none};
  }
  const Estimates means = summarise(samples.mean(4).flatten(2), widening);
  const auto by_row = [&](const Tensor& flat) { return flat.view({samples.size(2), samples.size(3)}); };
  const Tensor pooled = samples.permute({2, 3, 0, 1, 4}).flatten(2);
  const int64_t tail = 1 + (pooled.size(2) / 40);
  return {by_row(means.values), by_row(means.errors),
          by_row(means.values - means.margins).minimum(std::get<0>(pooled.kthvalue(tail, 2))),
          by_row(means.values + means.margins)
              .maximum(std::get<0>(pooled.kthvalue(pooled.size(2) + 1 - tail, 2)))};
}

}  // namespace

WhatIf what_if(const Predictor& predictor, const Ensemble& models, const Dataset& rows,
               const Interventions& held, Seed seed, const Context& context) {
  const SerialKernels serial;
  const Dag& graph = models.front()->graph();
  const auto held_nodes = std::views::keys(held);
  Nodes following = graph.with_descendants({held_nodes.begin(), held_nodes.end()});
  std::erase_if(following, [&, known = names_of(rows.variables)](int64_t node) {
    return held.contains(node) || !position_of(known, graph.name(node));
  });

  const int64_t count = std::ssize(models);
  std::vector<Tensor> parts(scramble_count(count));
  parallel_for(std::ssize(parts), context, [&](int64_t scramble) {
    const at::NoGradGuard no_grad;
    const StructuralModel& model = *models[scramble * count / std::ssize(parts)];
    const Tensor filled = fill_repeatedly(model, rows, 8, seed.child("fills").child(scramble));
    const SobolSequence points(total_noise_width(model), draws, seed.child(scramble), rows.values.device());
    const Tensor values =
        under(held, model, following, filled.repeat_interleave(draws / filled.size(2), 2).flatten(1),
              points.block(0).repeat({1, rows.rows()}));
    const Tensor predictions =
        once_per_distinct_row(values_of(graph.indices(predictor.inputs()), values),
                              [&](const Tensor& inputs) { return predictor.predict(inputs); });
    parts[scramble] = at::cat({predictions, values_of(following, values)}).unflatten(1, {-1, draws}).cpu();
  });
  const Tensor all = at::stack(parts).unflatten(0, {count, -1});
  if (!all.isfinite().all().item<bool>())
    throw InputError("the predictor gave an infinite or undefined output for these rows at those values");

  const int64_t outputs = all.size(2) - std::ssize(following);
  const double widening = models.front()->widening();
  WhatIf result{
      summary_of(all.slice(2, 0, outputs), widening), {}, summary_of(all.slice(2, outputs), widening), {}};
  result.chances = at::ones_like(result.values.values);
  for (int64_t i = 0; i < std::ssize(following); ++i) {
    if (!result.variables.emplace_back(rows.variable(graph.name(following[i]))).is_category()) continue;
    const Tensor levels = all.select(2, outputs + i).permute({2, 0, 1, 3}).flatten(1);
    result.values.values[i].copy_(std::get<0>(levels.mode(1)));
    result.chances[i].copy_((levels == result.values.values[i].unsqueeze(1)).mean(1, false, at::kDouble));
  }
  return result;
}

}  // namespace icc
