#include "icc/diagnostics/flow_fit.hpp"

#include "diagnostics/wasserstein.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {

FlowFit measure_flow_fit(const Ensemble& flows, const Split& split, const FlowFitOptions& options,
                         const Context& context) {
  const SerialKernels serial;
  const Names& names = flows.front()->graph().names();
  const Dataset training = split.training.select(names);
  const Tensor test = split.test.select(names).values;
  const int64_t rows = std::min(test.size(1), options.most_rows);
  const Tensor range = training.values.amax(1, /*keepdim=*/true) - training.values.amin(1, /*keepdim=*/true);
  const Tensor unit = range.where(range > 0, 1).cpu();
  for (int64_t i = 0; i < std::ssize(names); ++i) {
    if (training.variables[i].lacks_order()) unit[i].fill_(1);
  }
  const auto some_of = [&](const Tensor& values, Seed seed) {
    return take_rows(values, permutation(values.size(1), seed).slice(0, 0, rows).to(values.device()));
  };
  const Tensor generated =
      sample_rows(flows, options.draws * rows, options.seed.child("flow"), test.device());

  // [flow or floor, draws, joint then columns]
  const Tensor distances = at::empty({2, options.draws, 1 + std::ssize(names)}, at::kDouble);
  parallel_for(2 * options.draws, context, [&](int64_t task) {
    const int64_t draw = task / 2;
    const Seed seed = options.seed.child(draw);
    const Tensor real = some_of(test, seed.child("test")).cpu() / unit;
    const Tensor other = (task % 2 == 0 ? generated.narrow(1, draw * rows, rows)
                                        : some_of(training.values, seed.child("floor")))
                             .cpu() /
                         unit;
    std::vector<double> row{joint_wasserstein(training.variables, real, other)};
    for (int64_t i = 0; i < std::ssize(names); ++i)
      row.push_back(column_wasserstein(training.variables[i], real[i], other[i]));
    distances[task % 2][draw].copy_(at::tensor(row, at::kDouble));
  });

  const auto distance = [&](const std::string& name, int64_t index) {
    const Tensor both = distances.select(2, index);
    return Distance{name, both[0].mean().item<double>(), both[1].mean().item<double>(),
                    both[1].std().item<double>()};
  };
  FlowFit fit{.joint = distance("joint", 0),
              .columns = {},
              .rows = rows,
              .test_rows = test.size(1),
              .draws = options.draws};
  for (const auto& name : names) fit.columns.push_back(distance(name, 1 + std::ssize(fit.columns)));
  return fit;
}

}  // namespace icc
