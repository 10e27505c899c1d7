#include "icc/predictor/trials.hpp"

#include <algorithm>
#include <atomic>

#include "tensor/parallel.hpp"

namespace icc {
namespace {

constexpr int64_t most_recorded_rows = 8192;

/// Joins stacks of trials, stretching each to the longest by repeating its last column.
template <typename Item, typename Field>
Tensor join_trials(const std::vector<Item>& stacks, Field field) {
  int64_t longest = 0;
  for (const auto& stack : stacks) longest = std::max(longest, std::invoke(field, stack).size(1));
  std::vector<Tensor> parts;
  for (const auto& stack : stacks) {
    const Tensor part = std::invoke(field, stack).cpu();
    parts.push_back(part.index_select(1, at::arange(longest, at::kLong).clamp_max(part.size(1) - 1)));
  }
  return at::cat(parts);
}

History join_histories(const std::vector<History>& stacks) {
  return {join_trials(stacks, &History::validation), join_trials(stacks, &History::shifted),
          join_trials(stacks, &History::relevances)};
}

Evaluation join_evaluations(const std::vector<Evaluation>& stacks) {
  return {join_trials(stacks, &Evaluation::loss), join_trials(stacks, &Evaluation::score)};
}

Evaluation along_line(const MlpTask& task, const Network& guided, const Network& plain, const Tensor& alphas,
                      const Tensor& prepared) {
  std::vector<Tensor> losses;
  std::vector<Tensor> scores;
  for (const double alpha : to_vector(alphas)) {
    // At the ends, one network's divergence must not spoil the other's score.
    const auto blend = [&](const Tensor& from, const Tensor& to) {
      return alpha == 1 ? to : from.lerp(to.nan_to_num(), alpha);
    };
    Network between;
    for (size_t i = 0; i < plain.layers.size(); ++i) {
      between.layers.push_back({blend(guided.layers[i].weight, plain.layers[i].weight),
                                blend(guided.layers[i].bias, plain.layers[i].bias)});
    }
    const auto [loss, score] = task.evaluate(between, prepared);
    losses.push_back(loss);
    scores.push_back(score);
  }
  return {at::stack(losses, 1), at::stack(scores, 1)};
}

int64_t stack_size(const MlpTask& task) {
  int64_t units = 0;
  for (const auto& layer : task.untrained(1, {}).layers) units += layer.bias.numel();
  constexpr int64_t cached_activations = 1 << 17;
  return std::max<int64_t>(1, cached_activations / (units * task.options().batch_size));
}

}  // namespace

History train_with_history(const MlpTask& task, const Network& network, const Dataset& validation,
                           const Dataset* shifted, bool guided, Seed seed, const Context& context) {
  const Tensor usual_rows = task.prepare(validation).slice(1, 0, most_recorded_rows);
  const Tensor shifted_rows =
      shifted != nullptr ? task.prepare(*shifted).slice(1, 0, most_recorded_rows) : Tensor();
  std::vector<Tensor> usual_scores;
  std::vector<Tensor> shifted_scores;
  std::vector<Tensor> relevances;
  const auto record = [&] {
    usual_scores.push_back(task.evaluate(network, usual_rows).score);
    if (shifted != nullptr) shifted_scores.push_back(task.evaluate(network, shifted_rows).score);
    relevances.push_back(task.relevances(network, usual_rows));
  };
  const Convergence convergence = task.train(network, validation, guided, seed, record, context);
  return {at::stack(usual_scores, 1), shifted != nullptr ? at::stack(shifted_scores, 1) : Tensor(),
          at::stack(relevances, 1), convergence};
}

Trials run_trials(const MlpTask& task, const Dataset& validation, const Dataset& shifted, int64_t count,
                  Seed seed, const Context& context) {
  const SerialKernels serial;
  const int64_t size = stack_size(task);
  const int64_t stacks = (count + size - 1) / size;
  const Tensor usual_rows = task.prepare(validation);
  const Tensor shifted_rows = task.prepare(shifted);
  Trials trials;
  trials.alphas = at::arange(-5, 26, at::kDouble) / 20;
  constexpr int64_t guided_end = 5;
  constexpr int64_t plain_end = 25;

  std::vector<History> plain(stacks);
  std::vector<History> guided(stacks);
  std::vector<Evaluation> usual_line(stacks);
  std::vector<Evaluation> shifted_line(stacks);
  std::atomic<int> done = 0;
  parallel_for(stacks, context, [&](int64_t stack) {
    const Seed own = seed.child(stack);
    const int64_t members = std::min(size, count - (stack * size));
    const Network plain_network = task.untrained(members, own.child("weights"));
    const Network guided_network = task.untrained(members, own.child("weights"));
    plain[stack] = train_with_history(task, plain_network, validation, &shifted, false, own.child("batches"),
                                      context.part());
    guided[stack] = train_with_history(task, guided_network, validation, &shifted, true, own.child("batches"),
                                       context.part());
    usual_line[stack] = along_line(task, guided_network, plain_network, trials.alphas, usual_rows);
    shifted_line[stack] = along_line(task, guided_network, plain_network, trials.alphas, shifted_rows);
    context.report(++done / static_cast<double>(stacks));
  });
  trials.line_validation = join_evaluations(usual_line);
  trials.line_shifted = join_evaluations(shifted_line);

  const Tensor gains = (trials.line_validation.score - task.constant_score(usual_rows))
                           .mul(task.is_classifier() ? 1 : -1)
                           .nan_to_num(-1);
  const Tensor best_gain = gains.select(1, plain_end).max().maximum(gains.select(1, guided_end).max());
  const auto arm = [&](const std::vector<History>& histories, int64_t end) {
    return TrialArm{join_histories(histories), trials.line_validation.score.select(1, end),
                    trials.line_shifted.score.select(1, end),
                    gains.select(1, end) <= best_gain.clamp_min(0) / 2};
  };
  trials.plain = arm(plain, plain_end);
  trials.guided = arm(guided, guided_end);
  return trials;
}

}  // namespace icc
