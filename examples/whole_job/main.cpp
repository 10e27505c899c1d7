#include <icc/icc.hpp>

#include <iostream>

// From a table in memory to a saved run with its report. With b = 2a + noise, a causes 0.8 of y's variance.
int main() try {
  const at::Tensor a = at::randn({5000}, at::kDouble);
  const at::Tensor b = (2 * a) + at::randn_like(a);
  const icc::Problem problem{.data = icc::Dataset{{{"a"}, {"b"}, {"y"}}, at::stack({a, b, 3 * b})},
                             .graph = icc::GraphFile{.edges = {{"a", "b"}}},
                             .target = "y"};
  icc::Fit fit = icc::fit(problem, {.network = {.hidden = {32}}}, {.threads = 2});
  icc::save_run(fit, "run");

  const icc::Run run = icc::open_run("run");
  const icc::Explanation explanation = icc::explain(run, {.tolerance = 0.002});
  std::cout << explanation.shares.at(icc::Aggregate::shapley)["a"].value << '\n'
            << icc::render_text(explanation);

  icc::Review review = icc::review(run, {}, {}, {.explanation = explanation});
  icc::save_report(review, "run");
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
