// How far the shares from a learnt flow are from the truth, and how often the intervals hold it.
//
//   bench_accuracy ROWS SEEDS [CASE...]

#include <chrono>
#include <format>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/cases.hpp"

namespace {

using namespace icc;

/// [3, variables]: the shares, the lows and the highs.
Tensor columns(const IccResult& result) {
  std::vector<Tensor> rows;
  for (const auto& share : result.variables)
    rows.push_back(at::tensor({share.value, share.low, share.high}, at::kDouble));
  return at::stack(rows, 1);
}

void measure(const std::string& name, int64_t rows, int64_t seeds) {
  const auto& [model, predictor, shapley, topological] = exact::cases().at(name);
  const Dag& graph = model.front()->graph();
  std::map<Aggregate, std::vector<Tensor>> results;
  std::chrono::duration<double> training{};
  for (int64_t index = 0; index < seeds; ++index) {
    const Seed seed = Seed().child(name).child(index);
    const Split split(exact::draw_rows(model, rows, seed.child("rows")));
    const auto start = std::chrono::steady_clock::now();
    const Ensemble flows = learn_flow(graph, split.learning, {}, seed).members();
    training += std::chrono::steady_clock::now() - start;
    for (const auto aggregate : {Aggregate::shapley, Aggregate::topological}) {
      results[aggregate].push_back(
          columns(estimate_icc(predictor, flows, {.aggregate = aggregate, .seed = seed, .relative = true})));
    }
  }

  for (const auto& [aggregate, runs] : results) {
    const Tensor truth =
        columns(estimate_icc(predictor, model, {.aggregate = aggregate, .tolerance = 2e-4}))[0];
    const auto parts = at::stack(runs).unbind(1);  // Each [seeds, variables].
    const Tensor errors = parts[0] - truth;

    const Tensor counted = (truth > 0.01).nonzero().squeeze(1);
    const auto over_counted = [&](const Tensor& values) {
      return values.to(at::kDouble).index_select(1, counted);
    };
    const Tensor covered = over_counted((parts[1] <= truth).logical_and(truth <= parts[2]));
    // A 95% interval calls for 2 x 1.96 root mean squared errors.
    const Tensor width = over_counted(parts[2] - parts[1]).mean(0).sum() /
                         (3.92 * over_counted(errors).square().mean(0).sqrt().sum());
    std::cout << std::format("{:<10} {:<12} {:>11.4f} {:>10.4f} {:>10.5f} {:>8.3f} {:>6.2f} {:>8.1f}\n", name,
                             aggregate == Aggregate::shapley ? "shapley" : "topological",
                             errors.abs().amax(1).mean().item<double>(),
                             errors.mean(0).abs().max().item<double>(),
                             (errors.abs() * (truth.abs() < 1e-9)).max().item<double>(),
                             covered.mean().item<double>(), width.item<double>(),
                             training.count() / static_cast<double>(seeds))
              << std::flush;
  }
}

}  // namespace

int main(int count, char** words) try {
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const int64_t rows = std::stol(arguments.at(0));
  const int64_t seeds = std::stol(arguments.at(1));
  std::cout << "case       aggregate    worst error worst bias  true zero coverage  width  train s\n";
  for (const auto& [name, unused] : exact::cases()) {
    if (arguments.size() == 2 || position_of(arguments, name)) measure(name, rows, seeds);
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_accuracy ROWS SEEDS [CASE...]\n";
  return 1;
}
