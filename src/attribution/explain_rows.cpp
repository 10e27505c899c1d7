#include "icc/attribution/explain_rows.hpp"

#include <atomic>
#include <bit>

#include "icc/core/error.hpp"
#include "icc/model/estimate.hpp"
#include "icc/tensor/parallel.hpp"
#include "icc/tensor/random.hpp"

namespace icc {
namespace {

/// What one scramble makes of all the rows.
struct Replicate {
  Tensor mean;
  Tensor contributions;
  Tensor impossible;
};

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

Replicate replicate(const Predictor& predictor, const StructuralModel& model, const Players& players,
                    const Tensor& values, const Walks& shared) {
  const int64_t walks = shared.steps.size(1);
  Replicate result;
  std::vector<Tensor> contributions;
  std::vector<Tensor> impossible;
  for (const Tensor& part :
       values.split(std::max<int64_t>(1, walks_per_batch(players, values.device()) / walks), 1)) {
    const auto for_each_row = [&](const Tensor& by_walk) { return by_walk.repeat({1, part.size(1)}); };
    const Tensor destination = part.repeat_interleave(walks, 1);
    const Abduction own = recover_noise(players, model, destination, for_each_row(shared.to));
    const Walks batch{for_each_row(shared.from), own.noise, for_each_row(shared.steps), destination};
    const Tensor y = predict_along(batch, players, model, predictor);
    result.mean = y.select(1, 0).mean(1);
    contributions.push_back(steps_to_players(y.diff(1, 1), batch).unflatten(2, {-1, walks}).mean(3));
    impossible.push_back(own.impossible.unflatten(1, {-1, walks}).select(2, 0));
  }
  result.contributions = at::cat(contributions, 2);
  result.impossible = at::cat(impossible, 1);
  return result;
}

}  // namespace

RowExplanations explain_rows(const Predictor& predictor, const Ensemble& models, const Dataset& rows,
                             const RowOptions& options, const Progress& progress) {
  const Players players(*models.front(), predictor);
  const Tensor values = rows.select(players.graph.names()).values;
  const int64_t per_model = scrambles_per_model(std::ssize(models));
  const int64_t scrambles = per_model * std::ssize(models);
  const auto walks =
      static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max<int64_t>(1, options.walks / scrambles)));

  std::vector<Tensor> means(scrambles);
  std::vector<Tensor> contributions(scrambles);
  std::vector<Tensor> impossible(scrambles);
  std::atomic<int> done = 0;
  parallel_for(scrambles, options.threads, [&](int64_t scramble) {
    const c10::InferenceMode inference;
    const Seed seed = options.seed.child(scramble);
    const SobolSequence points(players.walk_dimensions(), walks, seed.child("points"), values.device());
    const Walks shared = WalkMaker(players, options.aggregate, seed.child("orders"))(points.block(0));
    const Replicate result = replicate(predictor, *models[scramble / per_model], players, values, shared);
    means[scramble] = result.mean;
    contributions[scramble] = result.contributions;
    impossible[scramble] = result.impossible;
    report(progress, ++done / static_cast<double>(scrambles));
  });

  const Tensor replicates = at::stack(contributions).unflatten(0, {-1, per_model});
  if (!replicates.isfinite().all().item<bool>())
    throw InputError("the predictor gave an infinite or undefined output for these rows");
  const at::NoGradGuard no_grad;
  return {.players = players.graph.names(),
          .walks = walks * scrambles,
          .mean = at::stack(means).mean(0),
          .predictions = predictor.predict(rows.select(predictor.inputs()).values),
          .contributions = replicates.flatten(0, 1).mean(0),
          .errors = monte_carlo_error(replicates),
          .impossible = at::stack(impossible).all(0)};
}

}  // namespace icc
