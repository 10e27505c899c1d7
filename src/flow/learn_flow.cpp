#include "icc/flow/learn_flow.hpp"

#include <algorithm>
#include <atomic>

#include "flow/conditional_mmd.hpp"
#include "flow/joint_mmd.hpp"
#include "flow/learn_mechanism.hpp"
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

Mechanism count_values(const Support& own, const Tensor& column, const Resamples& rows) {
  const Tensor codes = own.codes(column);
  std::vector<Tensor> counts;
  for (const Tensor& seen : rows.training.unbind())
    counts.push_back(codes.take(seen).bincount({}, own.size()));
  return {own, at::stack(counts)};
}

/// The node's parents, then its own codes.
std::vector<Tensor> mechanism_columns(const Dag& graph, int64_t node, const Support& own,
                                      const Tensor& values) {
  std::vector<Tensor> columns;
  for (const int64_t parent : graph.parents(node)) columns.push_back(values.narrow(0, parent, 1));
  columns.push_back(own.codes(values.narrow(0, node, 1)).to(at::kDouble));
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

/// Smoothing a curve biases a share by about c / rows, beside an error of 1 / sqrt(rows), and no test can
/// rule out a pattern of that size. And a rough mechanism's features are chosen once for all members, which
/// then miss the luck of that choice. Both constants are from random models.
double widening_for(const CausalFlow& flow, int64_t rows) {
  const bool has_curve = std::ranges::any_of(flow.mechanisms, [](const auto& mechanism) {
    return mechanism->has_network() && !mechanism->has_few_parent_values();
  });
  const bool has_features = std::ranges::any_of(flow.summaries, &MechanismSummary::is_rough);
  return std::sqrt(1 + (has_curve ? 200 / static_cast<double>(rows) : 0) + (has_features ? 0.3 : 0));
}

}  // namespace

CausalFlow learn_flow(const Dag& graph, const Dataset& data, const FlowOptions& options, Seed seed,
                      const Context& context) {
  const SerialKernels serial;
  const Dataset nodes = data.select(graph.names());
  const auto supports = fit_supports(nodes, context);
  const Resamples rows = resample(nodes.rows(), options.members, seed, nodes.values.device());
  const bool is_joint = options.loss == FlowLoss::joint_mmd;
  const auto has_network = [&](int64_t node) {
    return !graph.parents(node).empty() && supports[node].size() > 1;
  };
  CausalFlow flow{graph, {}, {}};
  for (int64_t node = 0; node < graph.size(); ++node) {
    flow.mechanisms.push_back(std::make_shared<Mechanism>(
        has_network(node) ? Mechanism(supports[node], parent_supports(graph, node, supports),
                                      {options.members, options.width}, seed.child(node))
                          : count_values(supports[node], nodes.values[node], rows)));
    flow.summaries.push_back(flow.mechanisms.back()->summary({}));
  }
  const Convergence joint =
      is_joint ? fit_joint(flow, nodes.values, rows, options, seed, context) : Convergence{};

  std::atomic<int> done = 0;
  parallel_for(graph.size(), context, [&](int64_t node) {
    if (has_network(node)) {
      const Mechanism& start = *flow.mechanisms[node];
      const auto table = mechanism_columns(graph, node, supports[node], nodes.values);
      const Learnt learnt = is_joint
                                ? complete_mechanism({start, start.summary(joint)}, table, seed.child(node))
                                : learn_mechanism(supports[node], start.parents(), table, rows, options,
                                                  seed.child(node), context.part());
      flow.mechanisms[node] = std::make_shared<Mechanism>(learnt.mechanism);
      flow.summaries[node] = learnt.summary;
      context.freed_memory();
    }
    if (!is_joint) context.report(++done / static_cast<double>(graph.size()));
  });
  flow.widening = widening_for(flow, nodes.rows());
  return flow;
}

}  // namespace icc
