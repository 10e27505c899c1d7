// How often a true share lies within its range, widened by its interval, when a random model's variables are
// only put in three tiers; and the ranges of the variables that are independent of their tier.
//
//   bench_tiers ROWS FIRST_SEED COUNT

#include <format>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "icc/icc.hpp"
#include "models/random_model.hpp"

int main(int count, char** words) try {
  using namespace icc;
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const uint64_t first = std::stoul(arguments.at(1));
  int64_t shares = 0;
  int64_t covered = 0;
  std::vector<double> widths;
  for (uint64_t seed = first; seed < first + std::stoul(arguments.at(2)); ++seed) {
    const exact::Case known = exact::random_case(seed);
    const Dag& graph = known.model.front()->graph();
    const auto tier_of = [&](int64_t node) { return node * 3 / graph.size(); };
    std::string tiers = graph.name(0);
    for (int64_t node = 1; node < graph.size(); ++node)
      tiers += (tier_of(node) > tier_of(node - 1) ? "<" : ",") + graph.name(node);
    const Run run = fit({.data = exact::draw_rows(known.model, std::stol(arguments[0]), seed),
                         .tiers = tiers,
                         .predictor = std::make_shared<exact::Formula>(known.predictor)})
                        .run;
    const IccResult truth = estimate_icc(known.predictor, known.model, {.tolerance = 5e-4});
    const Explanation found = explain(run, {.aggregate = Aggregate::shapley});
    std::cout << std::format("{}: {} graphs", seed, found.graphs);
    for (const int64_t node : graph.nodes()) {
      const Share& share = found.shares.begin()->second[graph.name(node)];
      const double right = truth[share.name].value;
      const auto [low, high] = share.range.value_or(Range{share.value, share.value});
      const auto is_mate = [&](int64_t other) { return tier_of(other) == tier_of(node); };
      if (std::ranges::none_of(graph.parents(node), is_mate) &&
          std::ranges::none_of(graph.children(node), is_mate))
        widths.push_back(high - low);
      if (right < 0.01) continue;
      const double margin = share.high - share.value;
      const bool holds = right >= low - margin && right <= high + margin;
      ++shares;
      covered += holds ? 1 : 0;
      if (!holds)
        std::cout << std::format("; {} {:.3f} to {:.3f} +- {:.3f} for {:.3f}", share.name, low, high, margin,
                                 right);
    }
    std::cout << '\n' << std::flush;
  }
  std::cout << std::format(
      "{} of {} shares covered; {} of {} independent variables have a range under 0.03, and the widest is "
      "{:.3f}\n",
      covered, shares, std::ranges::count_if(widths, [](double width) { return width < 0.03; }),
      widths.size(), std::ranges::max(widths));
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_tiers ROWS FIRST_SEED COUNT\n";
  return 1;
}
