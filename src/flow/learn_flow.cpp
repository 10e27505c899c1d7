#include "icc/flow/learn_flow.hpp"

#include <algorithm>
#include <atomic>

#include "flow/conditional_mmd.hpp"
#include "flow/joint_mmd.hpp"
#include "flow/resamples.hpp"
#include "icc/training/minimise.hpp"
#include "tensor/parallel.hpp"
#include "training/batches.hpp"

namespace icc {
namespace {

std::vector<Support> fit_supports(const Dataset& data, const Context& context) {
  std::vector<Support> supports(data.variables.size());
  parallel_for(std::ssize(supports), context,
               [&](int64_t node) { supports[node] = Support::fit(data.variables[node], data.values[node]); });
  context.freed_memory();
  return supports;
}

CausalFlow untrained_flow(const Dag& graph, const Dataset& data, const std::vector<Support>& supports,
                          const Resamples& rows, const FlowOptions& options, Seed seed) {
  CausalFlow flow{graph, {}};
  for (int64_t node = 0; node < graph.size(); ++node) {
    const Support& own = supports[node];
    Tensor counts = rows.training.new_zeros({options.members, own.size()});
    if (graph.parents(node).empty() || own.size() == 1) {
      const Tensor codes = own.codes(data.values[node]);
      for (int64_t member = 0; member < options.members; ++member)
        counts[member].copy_(codes.take(rows.training[member]).bincount({}, own.size()));
    }
    flow.mechanisms.push_back(std::make_shared<Mechanism>(own, parent_supports(graph, node, supports), counts,
                                                          options.width, seed.child(node)));
    flow.summaries.push_back(flow.mechanisms.back()->summary({}));
  }
  return flow;
}

/// The node's parents, then its own codes.
std::vector<Tensor> mechanism_columns(const CausalFlow& flow, int64_t node, const Tensor& values) {
  std::vector<Tensor> columns;
  for (const int64_t parent : flow.graph.parents(node)) columns.push_back(values.narrow(0, parent, 1));
  columns.push_back(flow.mechanisms[node]->support().codes(values.narrow(0, node, 1)).to(at::kDouble));
  return columns;
}

Convergence fit_joint(const CausalFlow& flow, const Tensor& values, const Resamples& rows,
                      const FlowOptions& options, Seed seed, const Context& context) {
  std::vector<Tensor> parameters;
  for (const auto& mechanism : flow.mechanisms) {
    if (mechanism->has_network()) std::ranges::copy(mechanism->parameters(), std::back_inserter(parameters));
  }
  if (parameters.empty()) return {};
  const Batches training({values}, rows.training, options.batch_size);
  const Batches held_out({values}, rows.held_out, options.batch_size);
  const JointNoise noise(flow, options.batch_size, seed.child("draw"));
  const auto mmd = [&](const Batch& batch, Seed draw) {
    return joint_mmd(flow, batch, noise(draw), options.kernel_length);
  };
  const auto validation = [&] {
    Seed draw = seed.child("validation");  // The same noise at every check.
    return held_out.mean([&](const Batch& batch) { return mmd(batch, draw = draw.child(0)); });
  };
  Schedule schedule = flow_schedule(options, training);
  schedule.steps_per_check = std::max<int64_t>(schedule.steps_per_check, 100);  // Its gradient is noisier.
  Convergence convergence;
  parallel_for(1, context, [&](int64_t) {
    convergence =
        minimise(parameters,
                 {.loss = [&](int64_t step) { return mmd(training[step], seed.child("noise").child(step)); },
                  .validation = validation},
                 schedule, context);
  });
  return convergence;
}

}  // namespace

CausalFlow learn_flow(const Dag& graph, const Dataset& data, const FlowOptions& options, Seed seed,
                      const Context& context) {
  const SerialKernels serial;
  const Dataset nodes = data.select(graph.names());
  const auto supports = fit_supports(nodes, context);
  const Resamples rows =
      resample(nodes.rows(), options.members, seed.child("resample"), nodes.values.device());
  CausalFlow flow = untrained_flow(graph, nodes, supports, rows, options, seed);
  if (options.loss == FlowLoss::joint_mmd) {
    const Convergence convergence = fit_joint(flow, nodes.values, rows, options, seed, context);
    for (int64_t node = 0; node < graph.size(); ++node)
      flow.summaries[node] = flow.mechanisms[node]->summary(convergence);
    return flow;
  }
  std::atomic<int> done = 0;
  parallel_for(graph.size(), context, [&](int64_t node) {
    if (flow.mechanisms[node]->has_network()) {
      flow.summaries[node] = fit_conditional(
          *flow.mechanisms[node], mechanism_columns(flow, node, nodes.values), rows, options, context.part());
      context.freed_memory();
    }
    context.report(++done / static_cast<double>(graph.size()));
  });
  return flow;
}

}  // namespace icc
