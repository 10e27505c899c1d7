#include "icc/flow/learn_flow.hpp"

#include <algorithm>
#include <atomic>

#include "flow/conditional_mmd.hpp"
#include "flow/joint_mmd.hpp"
#include "flow/learn_mechanism.hpp"
#include "flow/learn_true_values.hpp"
#include "flow/lessons.hpp"
#include "flow/resamples.hpp"
#include "icc/model/blanks.hpp"
#include "icc/training/minimise.hpp"
#include "tensor/parallel.hpp"
#include "training/batches.hpp"

namespace icc {
namespace {

std::vector<Support> fit_supports(const Dataset& data, const Context& context) {
  std::vector<Support> supports(data.variables.size());
  parallel_for(std::ssize(supports), context, [&](int64_t node) {
    supports[node] = Support::fit(data.variables[node], seen(data.values[node]));
  });
  context.freed_memory();
  return supports;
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
    return joint_mmd(flow, training.values(batch), batch.weights, noise(draw), options.kernel_length);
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

class Learner {
 public:
  Learner(const Dag& graph, const Dataset& data, const FlowOptions& options, Seed seed,
          const Context& context, std::vector<CausalFlow> known)
      : graph_(graph),
        nodes_(data.select(graph.names())),
        supports_(fit_supports(nodes_, context)),
        rows_(resample(nodes_.rows(), options.members, seed, nodes_.values.device())),
        options_(options),
        seed_(seed),
        known_(std::move(known)) {}

  [[nodiscard]] CausalFlow learn(const Context& context) const {
    const bool is_joint = options_.loss == FlowLoss::joint_mmd;
    if (!has_blanks(nodes_.values))
      return is_joint ? jointly({nodes_.values, rows_}, context) : conditionally(context);
    const auto half = [&](double start) {
      return context.part([&context, start](double done) { context.report(start + (done / 2)); });
    };
    CausalFlow flow = conditionally(half(0));
    const FilledRows filled =
        learn_true_values(flow, nodes_.values, rows_, options_, seed_.child("blanks"), half(0.5));
    return is_joint ? jointly(filled, context) : flow;
  }

 private:
  [[nodiscard]] bool has_network(int64_t node) const {
    return !graph_.parents(node).empty() && supports_[node].size() > 1 &&
           supports_[node].variable.formula.empty();
  }

  [[nodiscard]] std::optional<Learnt> already_learnt(int64_t node) const {
    if (known_.empty() || has_blanks(nodes_.values))
      return std::nullopt;  // Filling in trains each mechanism on.
    for (const CausalFlow& flow : known_) {
      const int64_t twin = flow.graph.index(graph_.name(node));
      if (std::ranges::is_permutation(flow.graph.names(flow.graph.parents(twin)),
                                      graph_.names(graph_.parents(node))))
        return Learnt{*flow.mechanisms[twin],
                      flow.summaries.empty() ? flow.mechanisms[twin]->summary({}) : flow.summaries[twin]};
    }
    return std::nullopt;
  }

  [[nodiscard]] Lesson lesson(int64_t node) const {
    return Lesson::of_seen(graph_, node, supports_[node], nodes_, rows_);
  }

  [[nodiscard]] CausalFlow for_each_node(const Context& context,
                                         const std::function<Learnt(int64_t)>& learn_node) const {
    CausalFlow flow{graph_, {}, std::vector<MechanismSummary>(graph_.size())};
    flow.mechanisms.resize(graph_.size());
    std::atomic<int> done = 0;
    parallel_for(graph_.size(), context, [&](int64_t node) {
      const Learnt learnt = learn_node(node);
      flow.mechanisms[node] = std::make_shared<Mechanism>(learnt.mechanism);
      flow.summaries[node] = learnt.summary;
      if (nodes_.rows() > 100'000) context.freed_memory();
      context.report(++done / static_cast<double>(graph_.size()));
    });
    return flow;
  }

  [[nodiscard]] CausalFlow conditionally(const Context& context) const {
    return for_each_node(context, [&](int64_t node) {
      if (auto shared = already_learnt(node)) return *shared;
      const Lesson own = lesson(node);
      if (!has_network(node)) return as_it_is(own.count_values(supports_[node]));
      return learn_mechanism(supports_[node], parent_supports(graph_, node, supports_), own.table, own.rows,
                             options_, seed_.child(node), context.part());
    });
  }

  [[nodiscard]] CausalFlow jointly(const FilledRows& table, const Context& context) const {
    const CausalFlow flow = for_each_node(context.part(), [&](int64_t node) {
      const Support& own = supports_[node];
      if (!has_network(node))
        return as_it_is(Lesson::of(graph_, node, own, table.values, table.rows).count_values(own));
      return as_it_is({own,
                       parent_supports(graph_, node, supports_),
                       {options_.members, options_.width},
                       seed_.child(node)});
    });
    const Convergence convergence = fit_joint(flow, table.values, table.rows, options_, seed_, context);
    return for_each_node(context.part(), [&](int64_t node) {
      const Mechanism& trained = *flow.mechanisms[node];
      if (!has_network(node)) return as_it_is(trained);
      return complete_mechanism({trained, trained.summary(convergence)}, lesson(node).table,
                                seed_.child(node));
    });
  }

  static Learnt as_it_is(const Mechanism& mechanism) { return {mechanism, mechanism.summary({})}; }

  Dag graph_;
  Dataset nodes_;
  std::vector<Support> supports_;
  Resamples rows_;
  FlowOptions options_;
  Seed seed_;
  std::vector<CausalFlow> known_;
};

}  // namespace

CausalFlow learn_flow(const Dag& graph, const Dataset& data, const FlowOptions& options, Seed seed,
                      const Context& context, const std::vector<CausalFlow>& known) {
  const SerialKernels serial;
  CausalFlow flow = Learner(graph, data, options, seed, context, known).learn(context);
  flow.widening = widening_for(flow, data.rows());
  return flow;
}

}  // namespace icc
