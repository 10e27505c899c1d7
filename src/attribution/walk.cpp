#include "attribution/walk.hpp"

#include <algorithm>
#include <bit>

#include "graph/block_of.hpp"
#include "tensor/distinct.hpp"

namespace icc {

Players::Players(const StructuralModel& model, const Predictor& predictor)
    : nodes(model.graph().with_ancestors(model.graph().indices(predictor.inputs()))),
      graph(model.graph().subgraph(nodes)),
      inputs(graph.indices(predictor.inputs())),
      units(contracted(graph, model.blocks())) {
  for (const Groups blocks = model.blocks(); const auto& name : graph.names())
    unit_of.push_back(units.index(player_of(blocks, name)));
  for (int64_t player = 0; player < size(); ++player) {
    lineages.push_back(graph.with_ancestors({player}));
    noise_widths.push_back(model.noise_width(nodes[player]));
    noise_width += noise_widths.back();
  }
}

WalkMaker::WalkMaker(const Players& players, Aggregate aggregate, Seed seed) : players_(&players) {
  if (aggregate == Aggregate::topological) sampler_.emplace(players.units, seed);
}

Walks WalkMaker::operator()(const Tensor& points) {
  const int64_t players = players_->size();
  const int64_t units = players_->units.size();
  const auto parts = points.split_with_sizes({players_->noise_width, players_->noise_width, players});
  Tensor times = parts[2].slice(0, 0, units).t().clone(at::MemoryFormat::Contiguous);
  if (sampler_) {
    times = times.cpu();
    const std::span all(times.data_ptr<double>(), times.numel());
    for (int64_t walk = 0; walk < times.size(0); ++walk)
      sampler_->uniforms_to_times(all.subspan(walk * units, units));
  }
  // A block's members share a time, and so take their steps one after another.
  if (units < players) times = values_of(players_->unit_of, times.t()).t();
  const Tensor order = times.to(points.device()).argsort(/*stable=*/true, 1).t();
  const Tensor steps = at::arange(1, players + 1, order.options()).unsqueeze(1).expand_as(order);
  return {
      .from = parts[0], .to = parts[1], .steps = order.new_empty(order.sizes()).scatter_(0, order, steps)};
}

Walks WalkMaker::pairs(const Tensor& points) {
  const Walks first = (*this)(points.slice(0, 0, players_->walk_dimensions()));
  return {at::cat({first.from, points.slice(0, players_->walk_dimensions())}, 1), first.to.repeat({1, 2}),
          first.steps.repeat({1, 2})};
}

Tensor predict_along(const Walks& walks, const Players& players, const StructuralModel& model,
                     const Predictor& predictor) {
  const int64_t count = walks.steps.size(1);
  const int64_t length = players.size() + 1;
  const auto noises = at::cat({walks.from, walks.to}, 1).split_with_sizes(players.noise_widths);
  const auto steps = walks.steps.unbind();
  const Tensor walk_numbers = at::arange(count, walks.steps.options());
  const Tensor values = walks.from.new_empty({players.size(), length, count});

  for (int64_t player = 0; player < players.size(); ++player) {
    std::vector<Tensor> lineage_steps;
    for (const int64_t member : players.lineages[player]) lineage_steps.push_back(steps[member]);
    const Tensor changes = at::stack(lineage_steps);
    // version[k] counts the changes up to step k, and born[v] is the step that begins version v.
    const Tensor version = changes.new_zeros({count, length}).scatter_(1, changes.t(), 1).cumsum_(1).t();
    const Tensor born =
        changes.new_zeros({changes.size(0) + 1, count}).scatter_(0, version.gather(0, changes), changes);

    // Each version's parents, and last the column of `noises` that it takes.
    const Nodes& parents = players.graph.parents(player);
    const Tensor causes = values.new_empty({std::ssize(parents) + 1, born.size(0), count});
    for (int64_t i = 0; i < std::ssize(parents); ++i) {
      Tensor slot = causes[i];
      at::gather_out(slot, values[parents[i]], 0, born);
    }
    causes[-1].copy_((born - steps[player]).add_(1).clamp_(0, 1).mul_(count).add_(walk_numbers));
    const auto value_from = [&](const Tensor& given) {
      const Tensor noise = take_rows(noises[player], given[-1].to(at::kLong));
      return model.noise_to_value(players.nodes[player], given.slice(0, 0, -1), noise).unsqueeze(0);
    };
    const bool is_deep = born.size(0) > 12;
    const Tensor versions =
        (is_deep ? once_per_distinct_row(causes.flatten(1), value_from) : value_from(causes.flatten(1)))
            .view_as(born);
    if (walks.destination.defined()) versions[-1].copy_(walks.destination[player]);
    Tensor slot = values[player];
    at::gather_out(slot, versions, 0, version);
  }

  const bool reads_all_in_order =
      std::ssize(players.inputs) == players.size() && std::ranges::is_sorted(players.inputs);
  const Tensor inputs = reads_all_in_order ? values : values_of(players.inputs, values);
  const auto predict = [&](const Tensor& rows) { return predictor.predict(rows); };
  return once_per_distinct_row(inputs.flatten(1), predict).unflatten(1, {length, count});
}

Tensor predict_at(const Tensor& noise, const Players& players, const StructuralModel& model,
                  const Predictor& predictor) {
  const auto noises = noise.split_with_sizes(players.noise_widths);
  const Tensor values = noise.new_empty({players.size(), noise.size(1)});
  for (int64_t player = 0; player < players.size(); ++player)
    values[player].copy_(model.noise_to_value(
        players.nodes[player], values_of(players.graph.parents(player), values), noises[player]));
  return predictor.predict(values_of(players.inputs, values));
}

Tensor steps_to_players(const Tensor& by_step, const Walks& walks) {
  return by_step.gather(-2, (walks.steps - 1).expand_as(by_step));
}

int64_t walks_per_batch(const Players& players, at::Device device) {
  const int64_t cells_per_walk =
      (players.size() + 1) * std::max(players.size(), std::ranges::max(players.noise_widths));
  const int64_t cells = device.is_cpu() ? 1L << 22 : 1L << 27;
  const int64_t most = device.is_cpu() ? 1L << 10 : 1L << 16;
  return static_cast<int64_t>(std::bit_floor<uint64_t>(std::clamp<int64_t>(cells / cells_per_walk, 8, most)));
}

}  // namespace icc
