// Errors, coverage and training time on tables with blanks, beside the same tables complete.
//
//   bench_blanks ROWS FIRST_SEED COUNT [CASE]
//
// A CASE is a name from tests/models, or the number of variables in a random linear model. With none, each
// seed gives a random nonlinear model.

#include <chrono>
#include <format>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "coverage.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "models/blank_cases.hpp"
#include "models/random_model.hpp"

namespace {

using namespace icc;

struct Totals {
  Coverage coverage;
  std::vector<double> worst_errors;
  std::chrono::duration<double> training{};

  /// Returns the largest error, for a table.
  std::string add(const exact::Case& known, const IccResult& truth, const Dataset& data, Seed seed) {
    const auto start = std::chrono::steady_clock::now();
    const CausalFlow flow = learn_flow(known.model.front()->graph(), Split(data).learning, {}, seed);
    training += std::chrono::steady_clock::now() - start;
    double worst = -1;
    std::string line;
    for (const Share& share :
         estimate_icc(known.predictor, flow.members(), {.seed = seed, .relative = true}).variables) {
      const double right = truth[share.name].value;
      if (right > 0.01) coverage.add(share, right);
      if (std::abs(share.value - right) <= worst) continue;
      worst = std::abs(share.value - right);
      line =
          std::format("{:>11} {:+.4f} +- {:.4f}", share.name, share.value - right, share.high - share.value);
    }
    worst_errors.push_back(worst);
    return line;
  }

  [[nodiscard]] std::string summary() const {
    const Tensor errors = at::tensor(worst_errors, at::kDouble);
    return std::format("worst error: mean {:.4f}, largest {:.4f}; {}; {:.1f} s of training",
                       errors.mean().item<double>(), errors.max().item<double>(), coverage.summary(),
                       training.count());
  }
};

exact::BlankCase choose_case(const Names& arguments, uint64_t index) {
  if (arguments.size() < 4) return exact::with_blanks(exact::random_case(index), index);
  if (exact::blank_cases().contains(arguments[3])) return exact::blank_cases().at(arguments[3]);
  if (const auto variables = parse_number(arguments[3]))
    return exact::with_blanks(exact::random_linear_case(std::lround(*variables), index), index);
  return exact::with_blanks(exact::cases().at(arguments[3]), index);
}

}  // namespace

int main(int count, char** words) try {
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const int64_t rows = std::stol(arguments.at(0));
  const uint64_t first = std::stoul(arguments.at(1));
  Totals blank;
  Totals complete;
  std::cout << " seed  largest error with blanks, and complete\n";
  for (uint64_t index = first; index < first + std::stoul(arguments.at(2)); ++index) {
    const exact::BlankCase known = choose_case(arguments, index);
    const IccResult truth = estimate_icc(known.complete.predictor, known.complete.model, {.tolerance = 5e-4});
    const Seed seed = Seed(index).child("rows");
    std::cout << std::format("{:>5} {}", index,
                             blank.add(known.complete, truth, known.draw(rows, seed), index))
              << complete.add(known.complete, truth, exact::draw_rows(known.complete.model, rows, seed),
                              index)
              << '\n'
              << std::flush;
  }
  std::cout << std::format("with blanks, {}\ncomplete, {}\n", blank.summary(), complete.summary());
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_blanks ROWS FIRST_SEED COUNT [CASE]\n";
  return 1;
}
