// Coverage of a small group's effect, through a number, a flag and a category, among 3,000 other rows.
//
//   bench_small_groups GROUP_ROWS SEEDS

#include <iostream>

#include "../src/cli/memory.hpp"
#include "coverage.hpp"
#include "icc/effects/effects.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/cases.hpp"

int main(int count, char** words) try {
  using namespace icc;
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  std::map<std::string, Coverage> coverage;
  for (uint64_t seed = 0; seed < std::stoul(arguments.at(1)); ++seed) {
    // In turn the group is just like the reference group, and unlike any.
    const Ensemble model = exact::grouped_model(seed % 2 == 0 ? 0 : -0.7);
    const Dataset data = exact::draw_groups(model, 3000, std::stol(arguments.at(0)), seed);
    const Ensemble flows = learn_flow(model.front()->graph(), data, {}, seed).members();
    for (const std::string child : {"amount", "flag", "kind"}) {
      const exact::Formula predictor(
          {child}, [&](const exact::Columns& x) { return child == "kind" ? x[0] == 0 : x[0]; });
      const auto effect = [&](const Ensemble& models) {
        return estimate_effects(predictor, models, {{"group", 0, 2}}, 32'768, seed).effects[0].total;
      };
      for (const std::string& name : Names{child, "together"})
        coverage[name].add(effect(flows), effect(model).value);
    }
  }
  for (const auto& [name, covered] : coverage) std::cout << name << ": " << covered.summary() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_small_groups GROUP_ROWS SEEDS\n";
  return 1;
}
