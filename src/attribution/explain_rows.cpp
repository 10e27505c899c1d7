#include "icc/attribution/explain_rows.hpp"

#include <bit>

#include "attribution/walk.hpp"
#include "icc/model/blanks.hpp"
#include "model/filler.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// The noise behind `values` [players, rows], and which of them are impossible.
Abduction recover_noise(const Players& players, const StructuralModel& model, const Tensor& values,
                        const Tensor& uniforms) {
  const auto own_uniforms = uniforms.split_with_sizes(players.noise_widths);
  std::vector<Tensor> noise;
  std::vector<Tensor> impossible;
  for (int64_t player = 0; player < players.size(); ++player) {
    const auto own =
        model.value_to_noise(players.nodes[player], values_of(players.graph.parents(player), values),
                             values[player], own_uniforms[player]);
    noise.push_back(own.noise);
    impossible.push_back(own.impossible);
  }
  return {at::cat(noise), at::stack(impossible)};
}

/// One after another: the mean [outputs], the contributions [outputs, players, rows], and 1 for each
/// impossible value [players, rows].
Tensor measure_rows(const Predictor& predictor, const StructuralModel& model, const Players& players,
                    const Tensor& values, const Walks& shared) {
  const int64_t walks = shared.steps.size(1);
  Tensor mean;
  std::vector<Tensor> contributions;
  std::vector<Tensor> impossible;
  for (const Tensor& part :
       values.split(std::max<int64_t>(1, walks_per_batch(players, values.device()) / walks), 1)) {
    const auto for_each_row = [&](const Tensor& by_walk) { return by_walk.repeat({1, part.size(1)}); };
    const Tensor destination = part.repeat_interleave(walks / part.size(2), 2).flatten(1);
    const Abduction own = recover_noise(players, model, destination, for_each_row(shared.to));
    const Walks batch{for_each_row(shared.from), own.noise, for_each_row(shared.steps), destination};
    const Tensor y = predict_along(batch, players, model, predictor);
    mean = y.select(1, 0).mean(1);
    contributions.push_back(steps_to_players(y.diff(1, 1), batch).unflatten(2, {-1, walks}).mean(3));
    impossible.push_back(own.impossible.unflatten(1, {-1, walks}).select(2, 0));
  }
  return at::cat(
      {mean, at::cat(contributions, 2).flatten(), at::cat(impossible, 1).flatten().to(at::kDouble)});
}

}  // namespace

Tensor tail_probabilities(const Ensemble& models, const Dataset& rows, Seed seed, const Context& context) {
  const SerialKernels serial;
  const Dag& graph = models.front()->graph();
  std::vector<Tensor> scores(models.size());
  parallel_for(std::ssize(models), context, [&](int64_t index) {
    const at::NoGradGuard no_grad;
    const StructuralModel& model = *models[index];
    const Tensor values = fill_repeatedly(model, rows, 1, seed.child(index)).flatten(1);
    std::vector<Tensor> own;
    for (const int64_t node : graph.indices(names_of(rows.variables)))
      own.push_back(model.surprise(node, values_of(graph.parents(node), values), values[node]));
    scores[index] = at::stack(own);
  });
  return at::special_ndtr(-at::stack(scores).mean(0)).mul_(2).masked_fill_(rows.values.isnan(), 1).cpu();
}

RowExplanations explain_rows(const Predictor& predictor, const Ensemble& models, const Dataset& rows,
                             const RowOptions& options, const Context& context) {
  const SerialKernels serial;
  const Players players(*models.front(), predictor);
  const Tensor values = rows.select(players.graph.names()).values;
  const int64_t scrambles = scramble_count(std::ssize(models));
  const auto walks =
      static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(1, options.walks / scrambles)));
  const auto measure = [&](const Draw& draw) {
    WalkMaker maker(players, options.aggregate, options.seed.child(draw.scramble).child("orders"));
    const StructuralModel& model = *models[draw.model];
    const Tensor filled = fill_repeatedly(model, rows, std::min<int64_t>(walks, 8),
                                          options.seed.child(draw.scramble).child("fills"));
    return measure_rows(predictor, model, players, values_of(players.nodes, filled), maker(draw.points));
  };
  const Estimates estimates =
      replicate({.models = std::ssize(models),
                 .widening = models.front()->widening(),
                 .dimensions = players.walk_dimensions(),
                 .batch_size = walks,
                 .seed = [&](int64_t scramble) { return options.seed.child(scramble).child("points"); },
                 .measure = measure,
                 .where = "for these rows"},
                {}, context.on(values.device()))
          .estimates;

  const at::NoGradGuard no_grad;
  const Dataset inputs = rows.select(predictor.inputs());
  const Tensor predictions = predictor.predict(patched(inputs).values).cpu();
  const int64_t outputs = predictions.size(0);
  const auto by_value = [&](const Tensor& all) {
    return all.slice(0, outputs).view({outputs + 1, players.size(), -1});
  };
  const Tensor mean = estimates.values.slice(0, 0, outputs);
  const Tensor contributions = by_value(estimates.values).slice(0, 0, outputs);
  const Tensor owners = players.owners();
  const auto by_unit = [&](const Tensor& all) {
    return owners.size(0) < owners.size(1) ? owners.matmul(all) : all;
  };
  return {
      .players = players.units.names(),
      .walks = walks * scrambles,
      .mean = mean,
      .predictions =
          at::where(needs_filling(inputs).cpu(), mean.unsqueeze(1) + contributions.sum(1), predictions),
      .contributions = by_unit(contributions),
      .errors = by_unit(by_value(estimates.errors).slice(0, 0, outputs).square()).sqrt(),
      .margins = by_unit(by_value(estimates.margins).slice(0, 0, outputs).square()).sqrt(),
      .impossible =
          by_unit(
              by_value(estimates.values)[outputs].eq(1).logical_and_(~values.isnan().cpu()).to(at::kDouble)) >
          0};
}

}  // namespace icc
