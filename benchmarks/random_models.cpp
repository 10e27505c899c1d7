// Errors and coverage of shares and effects on random models, with default settings.
//
//   bench_random_models ROWS FIRST_SEED COUNT [FOLDER]
//
// With a folder, it also writes each model's table, graph, true shares and error there, for the peers.

#include <chrono>
#include <format>
#include <fstream>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "coverage.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/effects/effects.hpp"
#include "icc/flow/learn_flow.hpp"
#include "icc/predictor/score.hpp"
#include "models/random_model.hpp"

namespace {

using namespace icc;

void write_case(const std::string& stem, const exact::Case& known, const Dataset& data,
                const IccResult& truth, double error) {
  std::ofstream table(stem + ".csv");
  table << join(names_of(data.variables)) << ", prediction\n";
  for (const Tensor& row : at::cat({data.values, predict_rows(known.predictor, data)}).unbind(1)) {
    Names cells;
    for (const double value : to_vector(row)) {
      const bool is_level =
          cells.size() < data.variables.size() && data.variables[cells.size()].is_category();
      cells.push_back((is_level ? "level" : "") + exactly(value));
    }
    table << join(cells) << '\n';
  }
  Names edges;
  for (const Edge& edge : known.model.front()->graph().edges())
    edges.push_back(std::format(R"(["{}", "{}"])", edge.cause, edge.effect));
  for (const auto& input : known.predictor.inputs())
    edges.push_back(std::format(R"(["{}", "prediction"])", input));
  Names shares;
  for (const Share& share : truth.variables)
    shares.push_back(std::format(R"("{}": {})", share.name, share.value));
  std::ofstream(stem + ".json") << std::format(R"({{"edges": [{}], "shares": {{{}}}, "error": {}}})",
                                               join(edges), join(shares), error);
}

/// Each variable's usual moves, or a few of them. One with no children has an effect that needs no flow.
std::vector<Contrast> some_contrasts(const Dag& graph, const Dataset& data) {
  std::vector<Contrast> contrasts;
  for (int64_t node = 0; node < graph.size(); ++node) {
    if (graph.children(node).empty()) continue;
    const auto usual = usual_contrasts(data.variables[node], data.values[node]);
    std::ranges::copy(usual | std::views::take(2), std::back_inserter(contrasts));
  }
  return contrasts;
}

struct Totals {
  Coverage shares;
  Coverage effects;
  std::vector<double> worst_errors;
  int64_t large_misses = 0;
};

void measure(int64_t rows, uint64_t index, const std::string& folder, Totals& totals) {
  const Seed seed = index;
  const exact::Case known = exact::random_case(seed);
  const Dag& graph = known.model.front()->graph();
  const Dataset data = Split(exact::draw_rows(known.model, rows, seed.child("rows"))).learning;
  const auto start = std::chrono::steady_clock::now();
  const CausalFlow flow = learn_flow(graph, data, {}, seed);
  const std::chrono::duration<double> training = std::chrono::steady_clock::now() - start;

  const IccResult truth = estimate_icc(known.predictor, known.model, {.tolerance = 5e-4});
  const IccResult found = estimate_icc(known.predictor, flow.members(), {.seed = seed, .relative = true});
  double worst = 0;
  Names misses;
  for (const Share& share : found.variables) {
    const double right = truth[share.name].value;
    const double error = std::abs(share.value - right);
    worst = std::max(worst, error);
    if (right > 0.01) totals.shares.add(share, right);
    if (right >= share.low && right <= share.high) continue;
    if (error > 0.005)
      misses.push_back(std::format("{} {:.3f} +- {:.3f} for {:.3f}", share.name, share.value,
                                   share.high - share.value, right));
    totals.large_misses += error > 0.05 ? 1 : 0;
  }
  totals.worst_errors.push_back(worst);

  const auto contrasts = some_contrasts(graph, data);
  const auto true_effects = estimate_effects(known.predictor, known.model, contrasts, 32'768).effects;
  for (size_t i = 0; const Effect& effect :
                     estimate_effects(known.predictor, flow.members(), contrasts, 8192, seed).effects) {
    if (const Effect& right = true_effects[i++]; effect.indirect.value != 0)
      totals.effects.add(effect.total, right.total.value);
  }
  std::cout << std::format("{:>5} {:>11.4f} {:>8.1f}  {}\n", index, worst, training.count(),
                           join(misses, "; "))
            << std::flush;
  if (!folder.empty()) write_case(std::format("{}/{}", folder, index), known, data, truth, worst);
}

}  // namespace

int main(int count, char** words) try {
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const int64_t first = std::stol(arguments.at(1));
  Totals totals;
  std::cout << " seed worst error  train s  Shapley shares that their intervals miss\n";
  for (int64_t index = first; index < first + std::stol(arguments.at(2)); ++index)
    measure(std::stol(arguments.at(0)), index, arguments.size() > 3 ? arguments[3] : "", totals);
  const Tensor errors = at::tensor(totals.worst_errors, at::kDouble);
  std::cout << std::format(
      "worst error: median {:.4f}, mean {:.4f}, largest {:.4f}; {} above 0.05 are missed\nshares: "
      "{}\neffects: {}\n",
      errors.quantile(0.5).item<double>(), errors.mean().item<double>(), errors.max().item<double>(),
      totals.large_misses, totals.shares.summary(), totals.effects.summary());
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_random_models ROWS FIRST_SEED COUNT [FOLDER]\n";
  return 1;
}
