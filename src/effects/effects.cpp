#include "icc/effects/effects.hpp"

#include <bit>
#include <utility>

#include "effects/response.hpp"
#include "icc/model/blanks.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// [contrasts, outputs, 4]: the mean effects over one block of noise.
Tensor block_effects(const Predictor& predictor, const StructuralModel& model,
                     const std::vector<Contrast>& contrasts, const Tensor& noise) {
  const auto mean_response = [&](const Tensor& values, const Interventions& held) {
    return respond(predictor, model, noise, values, held).mean(1);
  };
  const Tensor factual = noise_to_values(model, noise);
  Interventions origin;
  Tensor before;
  Tensor start;
  std::vector<Tensor> effects;
  for (const auto& [variable, from, to] : contrasts) {
    const int64_t node = model.graph().index(variable);
    // A variable's moves tend to set out from one value.
    if (const Interventions held = model.holding(node, from); std::exchange(origin, held) != held) {
      before = counterfactual(model, noise, factual, origin);
      start = mean_response(before, origin);
    }
    const Interventions destination = model.holding(node, to);
    const Tensor after = counterfactual(model, noise, factual, destination);
    const Tensor total = mean_response(after, destination) - start;
    const Tensor direct = mean_response(before, destination) - start;
    const Tensor indirect = mean_response(after, origin) - start;
    effects.push_back(at::stack({total, direct, indirect, total - direct - indirect}, 1));
  }
  return at::stack(effects);
}

}  // namespace

EffectEstimates estimate_effects(const Predictor& predictor, const Ensemble& models,
                                 const std::vector<Contrast>& contrasts, int64_t draws, Seed seed,
                                 const Context& context) {
  if (contrasts.empty()) return {};
  const SerialKernels serial;
  const int64_t scrambles = scramble_count(std::ssize(models));
  const int64_t each = std::max<int64_t>(1, draws / scrambles);
  const auto batch_size = static_cast<int64_t>(std::bit_floor<uint64_t>(std::min<int64_t>(each, 2048)));
  const auto measure = [&](const Draw& draw) {
    return block_effects(predictor, *models[draw.model], contrasts, draw.points).flatten();
  };
  const Tally tally = replicate({.models = std::ssize(models),
                                 .widening = models.front()->widening(),
                                 .dimensions = total_noise_width(*models.front()),
                                 .batch_size = batch_size,
                                 .seed = [&](int64_t scramble) { return seed.child(scramble); },
                                 .measure = measure,
                                 .where = "at these values"},
                                {.most_batches = (each + batch_size - 1) / batch_size}, context);

  const Estimates& estimates = tally.estimates;
  const int64_t outputs = estimates.values.numel() / 4 / std::ssize(contrasts);
  EffectEstimates result{.effects = {}, .draws = tally.batches * batch_size * scrambles};
  for (int64_t i = 0; i < std::ssize(contrasts) * outputs; ++i) {
    result.effects.push_back({contrasts[i / outputs], i % outputs, estimates[4 * i], estimates[(4 * i) + 1],
                              estimates[(4 * i) + 2], estimates[(4 * i) + 3]});
  }
  return result;
}

std::vector<Contrast> usual_contrasts(const Variable& variable, const Tensor& with_blanks) {
  if (variable.is_indicator()) return {{variable.name, 0, 1}};
  const Tensor column = seen(with_blanks);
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
