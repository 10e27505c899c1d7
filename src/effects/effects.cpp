#include "icc/effects/effects.hpp"

#include <atomic>

#include "icc/core/error.hpp"
#include "icc/tensor/distinct.hpp"
#include "icc/tensor/parallel.hpp"
#include "icc/tensor/random.hpp"

namespace icc {
namespace {

/// [contrasts, outputs, 4]: the mean effects over one block of noise.
Tensor block_effects(const Predictor& predictor, const StructuralModel& model,
                     const std::vector<Contrast>& contrasts, const Tensor& noise) {
  const Nodes inputs = model.graph().indices(predictor.inputs());
  const auto mean_prediction = [&](const Tensor& values, int64_t node, double value) {
    values[node].fill_(value);
    return once_per_distinct_row(values_of(inputs, values),
                                 [&](const Tensor& rows) { return predictor.predict(rows); })
        .mean(1);
  };
  const Tensor factual = noise_to_values(model, noise);
  std::vector<Tensor> effects;
  for (const auto& [variable, from, to] : contrasts) {
    const int64_t node = model.graph().index(variable);
    const Tensor before = counterfactual(model, noise, factual, {{node, from}});
    const Tensor after = counterfactual(model, noise, factual, {{node, to}});
    const Tensor start = mean_prediction(before, node, from);
    const Tensor total = mean_prediction(after, node, to) - start;
    const Tensor direct = mean_prediction(before, node, to) - start;
    const Tensor indirect = mean_prediction(after, node, from) - start;
    effects.push_back(at::stack({total, direct, indirect, total - direct - indirect}, 1));
  }
  return at::stack(effects);
}

}  // namespace

std::vector<Effect> estimate_effects(const Predictor& predictor, const Ensemble& models,
                                     const std::vector<Contrast>& contrasts, const EffectOptions& options,
                                     const Progress& progress) {
  if (contrasts.empty()) return {};
  const int64_t per_model = scrambles_per_model(std::ssize(models));
  std::vector<Tensor> means(models.size() * per_model);
  const int64_t draws = std::max<int64_t>(1, options.draws / std::ssize(means));
  const auto block_size = static_cast<int64_t>(std::bit_floor<uint64_t>(std::min<int64_t>(draws, 2048)));
  const int64_t blocks = (draws + block_size - 1) / block_size;
  std::atomic<int> done = 0;
  parallel_for(std::ssize(means), options.threads, [&](int64_t scramble) {
    const c10::InferenceMode inference;
    const StructuralModel& model = *models[scramble / per_model];
    const SobolSequence points(total_noise_width(model), block_size, options.seed.child(scramble),
                               options.device);
    for (int64_t block = 0; block < blocks; ++block) {
      const Tensor part = block_effects(predictor, model, contrasts, points.block(block)) / blocks;
      means[scramble] = block == 0 ? part : means[scramble] + part;
    }
    report(progress, ++done / static_cast<double>(means.size()));
  });

  const Tensor replicates = at::stack(means).view({std::ssize(models), per_model, -1});
  if (!replicates.isfinite().all().item<bool>())
    throw InputError("the predictor gave an infinite or undefined output at these values");
  const auto estimates = summarise(replicates);
  const int64_t outputs = means.front().size(1);
  std::vector<Effect> effects;
  for (int64_t i = 0; i < std::ssize(contrasts) * outputs; ++i) {
    effects.push_back({contrasts[i / outputs], i % outputs, estimates[4 * i], estimates[(4 * i) + 1],
                       estimates[(4 * i) + 2], estimates[(4 * i) + 3]});
  }
  return effects;
}

std::vector<Contrast> usual_contrasts(const Variable& variable, const Tensor& column) {
  std::vector<Contrast> contrasts;
  if (variable.is_category()) {
    const auto counts = to_vector(column.to(at::kLong).bincount());
    const auto commonest = std::ranges::max_element(counts) - counts.begin();
    for (int64_t level = 0; level < std::ssize(counts); ++level) {
      if (level != commonest && counts[level] > 0)
        contrasts.push_back({variable.name, static_cast<double>(commonest), static_cast<double>(level)});
    }
    return contrasts;
  }
  const auto quartile = [&](int64_t which) {
    return std::get<0>(column.kthvalue(1 + ((column.numel() - 1) * which / 4))).item<double>();
  };
  const double lower = quartile(1);
  if (const double upper = quartile(3); upper > lower) return {{variable.name, lower, upper}};
  const Tensor rest = column.masked_select(column != lower);
  if (rest.numel() > 0) contrasts.push_back({variable.name, lower, rest.median().item<double>()});
  return contrasts;
}

}  // namespace icc
