#include "icc/attribution/estimate_icc.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "attribution/increments.hpp"
#include "attribution/tilt.hpp"
#include "attribution/walk.hpp"
#include "icc/core/error.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// A model's share is a ratio of sums over its scrambles. Each scramble is given that ratio plus its own
/// first-order pull on it, so that their mean is the ratio and their spread is its error.
Tensor share_replicates(const Tensor& sums) {
  const Tensor variances = sums.sum(2, /*keepdim=*/true);
  const Tensor variance = variances.mean(1, /*keepdim=*/true);
  const Tensor share = sums.mean(1, /*keepdim=*/true) / variance;
  return share + ((sums - (share * variances)) / variance);
}

/// [players, nodes + groups]: which players each reported share adds up.
Tensor membership(const Dag& graph, const Players& players, const Groups& groups) {
  const Tensor nodes = at::eye(graph.size(), at::kDouble).index_select(0, index_tensor(players.nodes));
  std::vector<Tensor> columns{nodes};
  for (const auto& [name, members] : groups) {
    columns.push_back(nodes.index_select(1, index_tensor(graph.indices(members))).amax(1, /*keepdim=*/true));
  }
  return at::cat(columns, 1);
}

/// The models' own Monte Carlo errors make up a fraction K (error / sd)² of the variance between them, and up
/// to this much is taken out again. The worst of many errors, each from a few scrambles, is overstated about
/// twofold. At half this fraction, the error of the mean adds 1% to an interval.
constexpr double most_removed = 1.0 / 3;

Tensor allowed_errors(const Estimates& so_far, const IccOptions& options) {
  const auto models = static_cast<double>(so_far.by_model.size(0));
  Tensor tolerance = at::full_like(so_far.errors, options.tolerance);
  if (!options.relative || models < 2) return tolerance;
  return tolerance.maximum(so_far.by_model.std(at::IntArrayRef{0}) * std::sqrt(most_removed / models));
}

void remove_own_errors(Estimates& estimates) {
  const int64_t models = estimates.by_model.size(0);
  if (models < 2) return;
  const Tensor removed = (models * estimates.errors.square() / estimates.by_model.var(at::IntArrayRef{0}))
                             .nan_to_num_()
                             .clamp_max_(most_removed);
  estimates.margins =
      estimates.margins.minimum((estimates.margins * (1 - removed).sqrt()).hypot(2 * estimates.errors));
}

IccResult result_of(const Estimates& estimates, const Dag& graph, const Groups& groups) {
  IccResult result;
  int64_t quantity = -1;
  const auto next = [&](const std::string& name) {
    ++quantity;
    return Share{estimates[quantity], name, {}, to_vector(estimates.by_model.select(1, quantity))};
  };
  for (const auto& name : graph.names()) result.variables.push_back(next(name));
  for (const auto& [name, members] : groups) result.groups.push_back(next(name));
  return result;
}

}  // namespace

const Share& IccResult::operator[](std::string_view name) const {
  const auto found = std::ranges::find(variables, name, &Share::name);
  if (found == variables.end()) throw std::out_of_range("no variable is named " + std::string(name));
  return *found;
}

IccResult estimate_icc(const Predictor& predictor, const Ensemble& models, const IccOptions& options,
                       const Context& context) {
  return estimate_icc(std::vector(models.size(), &predictor), models, options, context);
}

IccResult estimate_icc(const std::vector<const Predictor*>& predictors, const Ensemble& models,
                       const IccOptions& options, const Context& context) {
  const SerialKernels serial;
  const Dag& graph = models.front()->graph();
  const Players players(*models.front(), *predictors.front());
  int64_t budget = options.budget.value_or(9'000'000 + (100'000 * players.size()));
  const int64_t pilot = Tilt::most_predictions(players, std::ssize(models));
  const bool may_tilt = budget >= 3 * pilot;
  if (may_tilt) budget -= pilot;
  const int64_t per_pair = 2 * scramble_count(std::ssize(models)) * (players.size() + 1);
  int64_t pairs = walks_per_batch(players, context.device) / 2;
  while (pairs > 1 && pairs * per_pair > budget) pairs /= 2;
  const int64_t per_batch = pairs * per_pair;

  // With far more dimensions than points, some of Sobol's coincide. Each player then gets the best four, for
  // its own numbers.
  const std::array sizes{players.noise_width, players.noise_width, players.size(), players.noise_width};
  const int64_t dimensions = std::reduce(sizes.begin(), sizes.end());
  const bool is_wide = players.size() > std::max<int64_t>(32, pairs / 4);

  const auto tilt =
      may_tilt ? Tilt::learn(players, models, predictors, options.seed.child("tilt"), context) : std::nullopt;
  std::vector<std::optional<WalkMaker>> makers(lane_count(std::ssize(models)));
  const auto measure = [&](const Draw& draw) {
    auto& maker = makers[draw.lane];
    if (!maker) maker.emplace(players, options.aggregate, options.seed.child("orders").child(draw.lane));
    const Seed seed = options.seed.child("supercube").child(draw.scramble).child(draw.batch);
    const Tensor points = is_wide ? latin_supercube(draw.points, sizes, seed) : draw.points;
    const Tensor ends = points.narrow(0, players.noise_width, players.noise_width);
    const Tensor weights = tilt ? tilt->move(ends, seed.child("tilt")) : points.new_ones({});
    const Walks batch = maker->pairs(points);
    const Tensor y = predict_along(batch, players, *models[draw.model], *predictors.at(draw.model));
    // Only the end is tilted, so then the lever is Sobol's, which reads nothing else.
    const Tensor levers =
        tilt ? y.slice(1, -1) - tilt->centre(draw.model) : jansen_levers(y, options.aggregate);
    return increment_moments(y, levers, batch.steps, weights).flatten();
  };
  const Tensor reported = membership(graph, players, options.groups);
  const auto shares = [&](const Tensor& means) {
    const Tensor moments = means.unflatten(2, {-1, players.size()});
    // A rare event can be missing from the first draws, or from one resample altogether.
    return share_replicates(best_increments(moments.index({moments.select(2, 0).sum({1, 2}) > 0})))
        .matmul(reported);
  };
  Tally tally =
      replicate({.models = std::ssize(models),
                 .widening = models.front()->widening(),
                 .dimensions = is_wide ? std::ssize(sizes) : dimensions,
                 .batch_size = pairs,
                 .seed = [&](int64_t scramble) { return options.seed.child("points").child(scramble); },
                 .measure = measure,
                 .statistic = shares,
                 .where = "on rows drawn from the flow"},
                {.most_batches = std::max<int64_t>(1, budget / per_batch),
                 .allowance = [&](const Estimates& so_far) { return allowed_errors(so_far, options); },
                 .patience = 1'000'000 / per_batch},
                context);
  if (tally.models == 0) {
    throw InputError("the prediction is constant, so there is no variance to share out",
                     "check that the predictor reads the right columns, and that they vary");
  }

  if (options.relative) remove_own_errors(tally.estimates);
  IccResult result = result_of(tally.estimates, graph, options.groups);
  result.evaluations = tally.batches * per_batch;
  result.worst_error = tally.worst_error;
  result.converged = tally.converged;
  result.constant_models = std::ssize(models) - tally.models;
  return result;
}

}  // namespace icc
