// The rows a second, on one core, at which icc runs a model of so many columns of standard normal numbers.
//
//   bench_predictor MODEL COLUMNS

#include <chrono>
#include <format>
#include <iostream>

#include "../src/cli/memory.hpp"
#include "loaded/loaded_model.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

int main(int count, char** words) try {
  using namespace icc;
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const SerialKernels serial;
  Dataset rows{{}, normals({std::stol(arguments.at(1)), 20'000}, 1)};
  while (std::ssize(rows.variables) < rows.values.size(0))
    rows.variables.push_back({std::format("x{}", rows.variables.size())});
  const auto model = load_model(arguments[0], at::kCPU);
  model->bind(rows.slice(0, 100), {});
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < 5; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    static_cast<void>(model->predict(rows.values));
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::cout << std::format("{:.0f}\n", static_cast<double>(rows.rows()) / best);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: bench_predictor MODEL COLUMNS\n";
  return 1;
}
