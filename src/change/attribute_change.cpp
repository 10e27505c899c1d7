#include "icc/change/attribute_change.hpp"

#include <algorithm>
#include <numeric>

#include "attribution/walk.hpp"
#include "change/hybrid.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// Each unit's part, by walks that keep their noise and switch one mechanism at a time from old to new.
Estimates walk_between(const Eras& eras, const Players& players, const std::set<int64_t>& trending,
                       const ChangeDraws& options, const Context& context) {
  const auto& [before, after] = eras.both;
  const int64_t members = std::min(std::ssize(before->models), std::ssize(after->models));
  std::vector<int64_t> ends(players.size());
  std::inclusive_scan(players.noise_widths.begin(), players.noise_widths.end(), ends.begin());
  const Tensor switches = index_tensor(ends, context.device) - 1;
  const Tensor owners = players.owners().to(context.device);
  const auto measure = [&](const Draw& draw) {
    const Hybrid hybrid(eras, draw.model, trending);
    const auto points = draw.points.split_with_sizes({players.size(), players.noise_width});
    const Walks walks = WalkMaker(players, Aggregate::shapley, {})(
        at::cat({points[1].index_fill(0, switches, 0), points[1].index_fill(0, switches, 1), points[0]}));
    const Tensor y = predict_along(walks, players, hybrid, hybrid)[0];
    return owners.mv(steps_to_players(y.diff(1, 0), walks).mean(1));
  };
  const Batching batches(options.draws, members, walks_per_batch(players, context.device));
  return replicate(
             {.models = members,
              .widening = std::max(before->models.front()->widening(), after->models.front()->widening()),
              .dimensions = players.size() + players.noise_width,
              .batch_size = batches.size,
              .seed = [&](int64_t scramble) { return options.seed.child(scramble); },
              .measure = measure,
              .where = "on rows with some old mechanisms and some new"},
             {.most_batches = batches.count}, context)
      .estimates;
}

}  // namespace

ChangeParts attribute_change(const Era& before, const Era& after, const ChangeDraws& options,
                             const Context& context) {
  constexpr double nearly_all = 0.9;
  const SerialKernels serial;
  const Eras eras(before, after);
  const Hybrid first(eras, 0, {});
  const Players players(first, first);
  const Estimates cautious = walk_between(eras, players, {}, options, context);

  ChangeParts parts;
  std::set<int64_t> trending;
  for (int64_t player = 0; player < players.size(); ++player) {
    const int64_t node = players.nodes[player];
    double shift = 0;
    for (const int64_t parent : eras.graph.parents(node))
      shift = std::max(shift, eras.scales.at(parent).shift());
    const Estimate own = cautious[players.unit_of[player]];
    if (shift > nearly_all) parts.extrapolated.push_back(eras.graph.name(node));
    if (shift > nearly_all || (shift > 0 && own.low * own.high > 0)) trending.insert(node);
  }
  const Estimates found =
      trending.empty() ? cautious : walk_between(eras, players, trending, options, context);
  for (const int64_t unit : players.units.nodes()) {
    // No row shows which reading is right, so the interval covers both.
    Estimate part = found[unit];
    part.low = std::min(part.low, cautious[unit].low);
    part.high = std::max(part.high, cautious[unit].high);
    if (players.units.name(unit) == eras.model_name) {
      parts.model = part;
    } else {
      parts.mechanisms.push_back({part, players.units.name(unit)});
    }
  }
  return parts;
}

}  // namespace icc
