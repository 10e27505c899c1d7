#include "icc/attribution/estimate_icc.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "attribution/walk.hpp"
#include "icc/core/error.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// Each step's part of the variance, summed over outputs: [d, walks] from `y` [outputs, d + 1, walks].
Tensor jansen_increments(const Tensor& y, Aggregate aggregate) {
  const Tensor before = y.slice(1, 0, -1);
  const Tensor after = y.slice(1, 1);
  const Tensor end = y.slice(1, -1);
  // ((before - end)^2 - (after - end)^2) / 2. Backwards the walk is just as likely a Shapley ordering, and
  // the mean of the two readings is the shorter product.
  const Tensor lever =
      aggregate == Aggregate::shapley ? end - y.slice(1, 0, 1) : (end - before) + (end - after);
  return ((after - before) * lever).sum(0) / 2;
}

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
  const int64_t budget = options.budget.value_or(9'000'000 + (100'000 * players.size()));
  const int64_t per_walk = scramble_count(std::ssize(models)) * (players.size() + 1);
  int64_t walks = walks_per_batch(players, context.device);
  while (walks > 1 && walks * per_walk > budget) walks /= 2;
  const int64_t per_batch = walks * per_walk;

  std::vector<std::optional<WalkMaker>> makers(lane_count(std::ssize(models)));
  const auto increments = [&](const Draw& draw) {
    auto& maker = makers[draw.lane];
    if (!maker) maker.emplace(players, options.aggregate, options.seed.child("orders").child(draw.lane));
    const Walks batch = (*maker)(draw.points);
    const Tensor y = predict_along(batch, players, *models[draw.model], *predictors.at(draw.model));
    return steps_to_players(jansen_increments(y, options.aggregate), batch).mean(1);
  };
  const Tensor reported = membership(graph, players, options.groups);
  // A rare event can be missing from the first draws, or from one resample altogether.
  const auto shares = [&](const Tensor& means) {
    return share_replicates(means.index({means.sum({1, 2}) > 0})).matmul(reported);
  };
  const Tally tally =
      replicate({.models = std::ssize(models),
                 .widening = models.front()->widening(),
                 .dimensions = players.walk_dimensions(),
                 .batch_size = walks,
                 .seed = [&](int64_t scramble) { return options.seed.child("points").child(scramble); },
                 .measure = increments,
                 .statistic = shares,
                 .where = "on rows drawn from the flow"},
                {.most_batches = std::max<int64_t>(1, budget / per_batch),
                 .tolerance = options.tolerance,
                 .patience = 1'000'000 / per_batch},
                context);
  if (tally.models == 0) {
    throw InputError("the prediction is constant, so there is no variance to share out",
                     "check that the predictor reads the right columns, and that they vary");
  }

  IccResult result = result_of(tally.estimates, graph, options.groups);
  result.evaluations = tally.batches * per_batch;
  result.worst_error = tally.worst_error;
  result.converged = tally.worst_error < options.tolerance;
  result.constant_models = std::ssize(models) - tally.models;
  return result;
}

}  // namespace icc
