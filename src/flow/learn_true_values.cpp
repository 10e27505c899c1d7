#include "flow/learn_true_values.hpp"

#include <algorithm>

#include "flow/conditional_mmd.hpp"
#include "flow/lessons.hpp"
#include "model/filler.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

// Of each member, whose copy of them must fit in memory. Together the members see several times as many.
constexpr int64_t most_training_rows = 20'000;
constexpr int64_t most_held_out_rows = 1024;

FilledRows stack_resamples(const Tensor& values, const Resamples& rows) {
  const Tensor training = rows.training.slice(1, 0, most_training_rows);
  const Tensor own = at::cat({training, rows.held_out.slice(1, 0, most_held_out_rows)}, 1);
  const Tensor places = at::arange(own.numel(), own.options()).view_as(own);
  return {take_rows(values, own.flatten()),
          {places.slice(1, 0, training.size(1)), places.slice(1, training.size(1))}};
}

double incomplete_fraction(const Nodes& nodes, const Tensor& values) {
  return values_of(nodes, values).sum(0).isnan().mean(at::kDouble).item<double>();
}

/// Those with more than a few rows to gain from the blanks of `columns`. A rule is exact already.
Nodes learners_from(const Nodes& columns, const CausalFlow& flow, const Tensor& values) {
  Nodes nodes = flow.graph.nodes();
  std::erase_if(nodes, [&](int64_t node) {
    // The blanks of a variable with no effects say nothing.
    Nodes sources =
        flow.graph.children(node).empty() ? flow.graph.parents(node) : family_of(flow.graph, node);
    std::erase_if(sources, [&](int64_t source) { return !std::ranges::binary_search(columns, source); });
    return incomplete_fraction(sources, values) <= 0.005 ||
           flow.summaries[node].law == MechanismSummary::Law::rule ||
           flow.summaries[node].law == MechanismSummary::Law::formula;
  });
  return nodes;
}

/// [nodes, 2]: the mean and the sd of each, on a scale where it is roughly standard normal.
Tensor standardised_moments(const CausalFlow& flow, const Tensor& values) {
  std::vector<Tensor> moments;
  for (const auto& mechanism : flow.mechanisms) {
    const auto [sd, mean] = at::std_mean(mechanism->support().warp(values[std::ssize(moments)]).clamp(-4, 4));
    moments.push_back(at::stack({mean, sd}));
  }
  return at::stack(moments);
}

/// A column that its effects `shift` by some standard errors has blanks that depend on them. What is left of
/// that shift falls by about a seventh in each round. A mechanism with few complete rows starts far off, too.
std::vector<int64_t> rounds_needed(const Tensor& shifts, const Dag& graph, const Tensor& values) {
  auto rounds = to_vector<int64_t>((shifts.log() * 6.5).ceil().clamp(3, 20));
  for (const int64_t node : graph.nodes()) {
    if (incomplete_fraction(graph.parents(node), values) < 0.85) continue;
    for (const int64_t parent : graph.parents(node)) rounds[parent] = std::max<int64_t>(rounds[parent], 8);
  }
  return rounds;
}

void learn_from(const FilledRows& filled, const Nodes& nodes, CausalFlow& flow, const FlowOptions& options,
                Seed seed, const Context& context) {
  const Tensor order = permutation(filled.rows.training.size(1), seed).to(filled.values.device());
  const Resamples shuffled{take_rows(filled.rows.training, order), filled.rows.held_out};
  parallel_for(std::ssize(nodes), context, [&](int64_t i) {
    auto& mechanism = flow.mechanisms[nodes[i]];
    const Lesson lesson = Lesson::of(flow.graph, nodes[i], mechanism->support(), filled.values, shuffled);
    if (mechanism->has_network()) {
      refine_conditional(*mechanism, lesson.table, lesson.rows, options, context.part());
    } else {
      mechanism = std::make_shared<Mechanism>(lesson.count_values(mechanism->support()));
    }
  });
}

}  // namespace

FilledRows learn_true_values(CausalFlow& flow, const Tensor& values, const Resamples& rows,
                             const FlowOptions& options, Seed seed, const Context& context) {
  FilledRows filled = stack_resamples(values, rows);
  const auto tables = filled.values.chunk(options.members, 1);
  std::vector<std::optional<Filler>> chains(options.members);
  const auto fill = [&](const std::function<void(Filler&, const StructuralModel&)>& step) {
    const Ensemble members = flow.members();
    parallel_for(options.members, context, [&](int64_t member) {
      const at::NoGradGuard no_grad;
      if (!chains[member]) chains[member].emplace(*members[member], tables[member], seed.child(member));
      step(chains[member].value(), *members[member]);
      tables[member].copy_(chains[member].value().values());
    });
  };

  fill([](Filler&, const StructuralModel&) {});
  const Tensor from_causes = standardised_moments(flow, filled.values);
  fill(&Filler::settle);
  std::vector<int64_t> rounds(flow.graph.size(), 1);
  for (int64_t round = 1; round <= std::ranges::max(rounds); ++round) {
    Nodes columns = flow.graph.nodes();
    std::erase_if(columns, [&](int64_t node) { return rounds[node] < round; });
    const Nodes learners = learners_from(columns, flow, values);
    if (learners.empty()) break;
    fill([&](Filler& chain, const StructuralModel& model) {
      for (int sweep = 0; sweep < 3; ++sweep) chain.sweep(model, columns);
    });
    if (round == 1) {
      const Tensor shifts = (standardised_moments(flow, filled.values) - from_causes).abs().amax(1);
      rounds = rounds_needed(shifts * std::sqrt(filled.rows.training.size(1)), flow.graph, values);
    }

    learn_from(filled, learners, flow, options, seed.child("order").child(round), context);
    context.report(static_cast<double>(round) / static_cast<double>(std::ranges::max(rounds)));
  }
  return filled;
}

}  // namespace icc
