#include "icc/flow/learn_flow.hpp"

#include <algorithm>
#include <atomic>
#include <optional>

#include "icc/flow/conditional_mmd.hpp"
#include "icc/flow/joint_mmd.hpp"
#include "icc/flow/resamples.hpp"
#include "icc/tensor/parallel.hpp"
#include "icc/training/batches.hpp"
#include "icc/training/fit.hpp"

namespace icc {
namespace {

CausalFlow untrained_flow(const Dag& graph, const Dataset& data, const Resamples& rows,
                          const FlowOptions& options) {
  std::vector<std::optional<Support>> fitted(graph.size());
  parallel_for(graph.size(), options.threads,
               [&](int64_t node) { fitted[node] = Support::fit(data.variables[node], data.values[node]); });
  CausalFlow flow{graph, {}};
  std::vector<Support> supports;
  for (int64_t node = 0; node < graph.size(); ++node) {
    const Support& own = supports.emplace_back(fitted[node].value());
    Tensor counts = rows.training.new_zeros({options.members, own.size()});
    if (graph.parents(node).empty() || own.size() == 1) {
      counts.scatter_add_(1, own.codes(data.values[node]).take(rows.training),
                          counts.new_ones({1}).expand_as(rows.training));
    }
    flow.mechanisms.emplace_back(own, parent_supports(graph, node, supports), counts, options.width,
                                 options.seed.child(node));
  }
  return flow;
}

void fit_joint(const CausalFlow& flow, const Tensor& values, const Resamples& rows,
               const FlowOptions& options, const Progress& progress) {
  std::vector<Tensor> parameters;
  for (const auto& mechanism : flow.mechanisms) {
    if (mechanism.has_network()) std::ranges::copy(mechanism.parameters(), std::back_inserter(parameters));
  }
  if (parameters.empty()) return;
  const Batches training(values, rows.training, options.batch_size);
  const Batches held_out(values, rows.held_out, options.batch_size);
  const auto mmd = [&](const Batch& batch, Seed seed) {
    return joint_mmd(flow, batch, options.batch_size, options.kernel_length, seed);
  };
  const auto validation = [&] {
    Seed seed = options.seed.child("validation");  // The same noise at every check.
    return held_out.mean([&](const Batch& batch) { return mmd(batch, seed = seed.child(0)); });
  };
  Schedule schedule = flow_schedule(options, training);
  schedule.steps_per_check = std::max<int64_t>(schedule.steps_per_check, 100);  // Its gradient is noisier.
  parallel_for(1, 1, [&](int64_t) {
    fit(parameters,
        {.loss = [&](int64_t step) { return mmd(training[step], options.seed.child("noise").child(step)); },
         .validation = validation},
        schedule, progress);
  });
}

}  // namespace

CausalFlow learn_flow(const Dag& graph, const Dataset& data, const FlowOptions& options,
                      const Progress& progress) {
  use_serial_kernels();
  const Dataset nodes = data.select(graph.names());
  const Resamples rows =
      resample(nodes.rows(), options.members, options.seed.child("resample"), nodes.values.device());
  CausalFlow flow = untrained_flow(graph, nodes, rows, options);
  if (options.loss == FlowLoss::joint_mmd) {
    fit_joint(flow, nodes.values, rows, options, progress);
    return flow;
  }
  std::atomic<int> done = 0;
  parallel_for(graph.size(), options.threads, [&](int64_t node) {
    if (flow.mechanisms[node].has_network()) {
      fit_conditional(flow.mechanisms[node], parent_values(graph, node, nodes.values), nodes.values[node],
                      rows, options);
    }
    report(progress, ++done / static_cast<double>(graph.size()));
  });
  return flow;
}

}  // namespace icc
