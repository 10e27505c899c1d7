// How often the intervals of gaps, changes, counterfactuals and an outcome's shares hold the truth, on random
// models.
//
//   bench_questions ROWS FIRST_SEED COUNT

#include <format>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "coverage.hpp"
#include "icc/icc.hpp"
#include "models/random_model.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

using Tallies = std::map<std::string, Coverage>;

/// A random model, with enough of its rows to give any mean to three places.
struct World {
  explicit World(uint64_t number)
      : seed(number),
        known(exact::random_case(number)),
        model(known.model.front()),
        noise(uniforms({total_noise_width(*model), 400'000}, seed.child("truth"))),
        values(noise_to_values(*model, noise)) {}

  [[nodiscard]] Tensor score(const Tensor& rows) const {
    return known.predictor.predict(values_of(model->graph().indices(known.predictor.inputs()), rows))[0];
  }
  [[nodiscard]] Dataset table(const Tensor& own_noise) const {
    return {exact::draw_rows(known.model, 1, {}).variables, noise_to_values(*model, own_noise)};
  }
  [[nodiscard]] Tensor fresh_noise(int64_t rows, std::string_view purpose) const {
    return uniforms({total_noise_width(*model), rows}, seed.child(purpose));
  }
  [[nodiscard]] Run fitted(const Dataset& rows, double scale = 1) const {
    const auto scaled = [this, scale](const exact::Columns& x) {
      return scale * known.predictor.predict(at::stack(x));
    };
    return fit({.data = rows,
                .graph = GraphFile{model->graph().names(), model->graph().edges()},
                .predictor = std::make_shared<exact::Formula>(known.predictor.inputs(), scaled)})
        .run;
  }

  Seed seed;
  exact::Case known;
  std::shared_ptr<const StructuralModel> model;
  Tensor noise;
  Tensor values;
};

void try_groups(const World& world, const Run& run, int64_t node, Tallies& tallies) {
  const std::string name = world.model->graph().name(node);
  const auto [levels, unused, counts] = at::_unique2(world.values[node], true, false, true);
  if (levels.numel() > 30 || world.model->graph().children(node).empty()) return;
  const auto ends = to_vector(levels.take(std::get<1>(counts.topk(2))));
  const Gap found =
      gap(run, {.feature = name, .from = exactly(ends[0]), .to = exactly(ends[1])}).gaps.front();
  const auto mean = [&](const Tensor& rows, double group) {
    return world.score(rows).masked_select(world.values[node] == group).mean().item<double>();
  };
  const Tensor relabelled = world.values.clone();
  relabelled[node].fill_(ends[1]);
  const Tensor moved = counterfactual(*world.model, world.noise, world.values, {{node, ends[1]}});
  const std::array steps{mean(world.values, ends[0]), mean(relabelled, ends[0]), mean(moved, ends[0]),
                         mean(world.values, ends[1])};
  tallies["gap: observed"].add(found.observed, steps[3] - steps[0]);
  if (found.direct.high - found.direct.low > 1e-9)
    tallies["gap: direct"].add(found.direct, steps[1] - steps[0]);
  if (steps[2] != steps[1]) tallies["gap: indirect"].add(found.indirect, steps[2] - steps[1]);
  tallies["gap: confounded"].add(found.confounded, steps[3] - steps[2]);

  constexpr int64_t rows = 40;
  const RowEstimates what_if = explain_rows(run, {.rows = world.table(world.noise.slice(1, 0, rows)),
                                                  .held = {{name, exactly(ends[1])}},
                                                  .walks = 16})
                                   .what_if.value()
                                   .predictions;
  const auto truths = to_vector(world.score(moved.slice(1, 0, rows)));
  for (int64_t row = 0; row < rows; ++row) {
    const auto cell = [&](const Tensor& all) { return all[0][row].item<double>(); };
    if (cell(what_if.high) - cell(what_if.low) > 1e-9)
      tallies["a row's counterfactual"].add({cell(what_if.values), 0, cell(what_if.low), cell(what_if.high)},
                                            truths[row]);
  }
}

/// One variable's noise is tilted, and the predictor shrinks by a fifth.
void try_change(const World& world, const Run& before, int64_t rows, Tallies& tallies) {
  const Dag& graph = world.model->graph();
  const Nodes players = graph.with_ancestors(graph.indices(world.known.predictor.inputs()));
  const int64_t changed = players[world.seed.child("which").value() % players.size()];
  const auto tilted = [&](const Tensor& noise) {
    Tensor copy = noise.clone();
    copy.split_with_sizes(noise_widths(*world.model))[changed][0].pow_(0.4);
    return copy;
  };
  const Diff found = diff(before, world.fitted(world.table(tilted(world.fresh_noise(rows, "new"))), 0.8));
  const auto old_mean = world.score(world.values).mean().item<double>();
  const auto new_mean = world.score(world.table(tilted(world.noise)).values).mean().item<double>();
  tallies["diff: the model"].add(found.model, -0.1 * (old_mean + new_mean));
  for (const NamedEstimate& part : found.mechanisms) {
    if (part.name == graph.name(changed))
      tallies["diff: the changed mechanism"].add(part, 0.9 * (new_mean - old_mean));
    if (part.name != graph.name(changed)) tallies["diff: the other mechanisms"].add(part, 0);
  }
}

/// The outcome is the prediction plus noise of the same variance, which therefore has half of it.
void try_outcome(const World& world, Dataset rows, Tallies& tallies) {
  const Tensor own = normals({rows.rows()}, world.seed.child("outcome")) * world.score(world.values).std();
  rows.values = at::cat({rows.values, (world.score(rows.values) + own).unsqueeze(0)});
  rows.variables.emplace_back("y");
  const Dag& graph = world.model->graph();
  const Run run = fit({.data = rows, .graph = GraphFile{graph.names(), graph.edges()}, .outcome = "y"}).run;
  const IccResult found = explain(run, {.aggregate = Aggregate::shapley}).shares.begin()->second;
  tallies["outcome: unexplained"].add(found["y"], 0.5);
  for (const Share& share :
       estimate_icc(world.known.predictor, world.known.model, {.tolerance = 5e-4}).variables) {
    if (share.value > 0.02) tallies["outcome: its causes"].add(found[share.name], share.value / 2);
  }
}

}  // namespace
}  // namespace icc

int main(int count, char** words) try {
  using namespace icc;
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const int64_t rows = std::stol(arguments.at(0));
  const uint64_t first = std::stoul(arguments.at(1));
  Tallies tallies;
  for (uint64_t seed = first; seed < first + std::stoul(arguments.at(2)); ++seed) {
    const World world(seed);
    const Dataset table = world.table(world.fresh_noise(rows, "old"));
    const Run run = world.fitted(table);
    for (const int64_t node : world.model->graph().nodes()) try_groups(world, run, node, tallies);
    try_change(world, run, rows, tallies);
    try_outcome(world, table, tallies);
  }
  for (const auto& [name, coverage] : tallies) std::cout << std::format("{}: {}\n", name, coverage.summary());
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_questions ROWS FIRST_SEED COUNT\n";
  return 1;
}
