// The estimator's error for its predictions, and its speed beside the bare cost of those predictions.
//
//   bench_estimator [cuda]

#include <chrono>
#include <format>
#include <iostream>
#include <ranges>
#include <thread>

#include "../src/cli/memory.hpp"
#include "icc/attribution/estimate_icc.hpp"
#include "icc/flow/learn_flow.hpp"
#include "icc/predictor/mlp.hpp"
#include "models/cases.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace {

using namespace icc;

/// The best of a few. Reading a result back waits for a GPU to finish.
double seconds(const std::function<void()>& work, int repeats = 3) {
  double best = HUGE_VAL;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

void print_efficiency(const std::string& name) {
  const exact::Case& known = exact::cases().at(name);
  constexpr int repeats = 100;
  std::map<std::string, double> products;
  for (uint64_t seed = 0; seed < repeats; ++seed) {
    const auto result =
        estimate_icc(known.predictor, known.model, {.tolerance = 0, .budget = 131'072, .seed = seed});
    for (const auto& [variable, share] : known.shapley) {
      products[variable] +=
          std::pow(result[variable].value - share, 2) * static_cast<double>(result.evaluations) / repeats;
    }
  }
  std::cout << std::format("{}: worst squared error times predictions {:.2f}\n", name,
                           std::ranges::max(products | std::views::values));
}

/// Calls of `work` a second, on every core.
double calls_per_second(at::Device device, int64_t calls, const std::function<Tensor()>& work) {
  const auto call = [&](int64_t) { work().flatten()[0].item(); };
  return static_cast<double>(calls) /
         seconds([&] { parallel_for(calls, {.threads = device.is_cpu() ? 0 : 1}, call); });
}

/// The GFLOP/s of each core while all of them square large matrices.
double product_rate(const std::function<Tensor(const Tensor&)>& square) {
  constexpr int64_t size = 2048;
  const Tensor matrix = normals({1, size, size}, 1).to(at::kFloat);
  const int64_t calls = 4L * std::thread::hardware_concurrency();
  std::atomic<double> spent = 0;
  parallel_for(calls, {}, [&](int64_t) { spent += seconds([&] { square(matrix); }); });
  return 2 * std::pow(size, 3) * static_cast<double>(calls) / spent / 1e9;
}

/// Counts the time spent inside a predictor.
class Timed final : public Predictor {
 public:
  explicit Timed(const Predictor& inner) : inner_(&inner) {}
  [[nodiscard]] Names inputs() const override { return inner_->inputs(); }
  [[nodiscard]] Tensor predict(const Tensor& values) const override {
    const auto start = std::chrono::steady_clock::now();
    Tensor outputs = inner_->predict(values);
    spent += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    rows += static_cast<double>(values.size(1));
    return outputs;
  }

  mutable std::atomic<double> spent = 0;
  mutable std::atomic<double> rows = 0;

 private:
  const Predictor* inner_;
};

void print_speed(int64_t variables, at::Device device) {
  const exact::Case linear = exact::random_linear_case(variables, 1);
  const Dataset data = exact::draw_rows(linear.model, 5000, 1).to(device);
  Ensemble flows;
  const double training = seconds(
      [&] { flows = learn_flow(linear.model.front()->graph(), data, {}, {}, {.device = device}).members(); },
      1);
  std::cout << std::format("{} variables: the flow trained on 5,000 rows in {:.1f} s\n", variables, training);
  const Mlp mlp(Encoder::fit(data, Scaling::standard),
                Network::random(1, {variables, 256, 256, 1}, 1, device),
                at::tensor({0.0, 1.0}, data.values.options()));

  const Tensor rows = normals({variables, device.is_cpu() ? 1 << 13 : 1 << 20}, 2).to(device);
  const double bare =
      static_cast<double>(rows.size(1)) * calls_per_second(device, 64, [&] { return mlp.predict(rows); });
  const Timed timed(mlp);
  IccResult result;
  const double usual = seconds([&] { result = estimate_icc(timed, flows, {}, {.device = device}); });
  std::cout << std::format(
      "{} variables: {} predictions to the default tolerance in {:.2f} s, {:.2f} million a second, {:.2f} "
      "times their bare cost\n",
      variables, with_commas(result.evaluations), usual,
      static_cast<double>(result.evaluations) / usual / 1e6,
      usual * bare / static_cast<double>(result.evaluations));
  if (device.is_cpu()) {
    const double flops = 2.0 * 256 * static_cast<double>(variables + 256 + 1);
    const double rate = timed.rows * flops / timed.spent / 1e9;
    const double onednn = product_rate([](const Tensor& matrix) { return dense(matrix, matrix); });
    const double libtorch = product_rate([](const Tensor& matrix) { return matrix.bmm(matrix); });
    std::cout << std::format(
        "  the MLP ran at {:.0f} GFLOP/s a core inside it: {:.0f}% of a large product's {:.0f} in oneDNN, "
        "and {:.0f}% of LibTorch's {:.0f}\n",
        rate, 100 * rate / onednn, onednn, 100 * rate / libtorch, libtorch);
  } else {
    const double fine = seconds([&] {
      result = estimate_icc(mlp, flows, {.tolerance = 0, .budget = 100'000'000}, {.device = device});
    });
    std::cout << std::format("  {:.2f} million a second over {} predictions\n",
                             static_cast<double>(result.evaluations) / fine / 1e6,
                             with_commas(result.evaluations));
  }
}

}  // namespace

int main(int count, char** words) try {
  reuse_freed_memory();
  const Names arguments(words + 1, words + count);
  const at::Device device = arguments == Names{"cuda"} ? at::Device(at::kCUDA, 0) : at::Device(at::kCPU);
  const SerialKernels serial;
  if (device.is_cpu()) {
    print_efficiency("synthetic");
    print_efficiency("asia");
  }
  for (const int64_t variables : {10, 50}) print_speed(variables, device);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
