#include "icc/effects/effects.hpp"

#include "effects/response.hpp"
#include "icc/model/blanks.hpp"
#include "model/replicates.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// Moves of one variable from one value, which are computed side by side.
struct Fan {
  int64_t node;
  double from;
  std::vector<double> to;
  Nodes mediators;
};

std::vector<Fan> fans_of(const std::vector<Contrast>& contrasts, const Predictor& predictor,
                         const StructuralModel& model, int64_t most) {
  std::vector<Fan> fans;
  for (const auto& [variable, from, to] : contrasts) {
    const int64_t node = model.graph().index(variable);
    if (fans.empty() || fans.back().node != node || fans.back().from != from ||
        std::ssize(fans.back().to) >= most)
      fans.push_back({node, from, {}, Mediators(predictor, model.graph(), model.holding(node, from)).all});
    fans.back().to.push_back(to);
  }
  return fans;
}

/// [moves, outputs, 4]: the mean effects over the `factual` rows, which came from `noise`.
Tensor fan_effects(const Predictor& predictor, const StructuralModel& model, const Fan& fan,
                   const Tensor& noise, const Tensor& factual) {
  const int64_t rows = noise.size(1);
  const int64_t moves = std::ssize(fan.to);
  std::vector<double> ends = fan.to;
  ends.push_back(fan.from);
  const Setting each_end(model, fan.node, ends, rows, noise.device());
  const Setting origin(model, fan.node, {fan.from}, 1, noise.device());

  const auto noises = noise.repeat({1, moves + 1}).split_with_sizes(noise_widths(model));
  const Tensor worlds = factual.repeat({1, moves + 1});
  each_end.impose(worlds);
  for (const int64_t node : fan.mediators)
    worlds[node].copy_(model.intervened_value(node, values_of(model.graph().parents(node), worlds),
                                              noises[node], each_end.first));
  // [moves, outputs], against the last world.
  const auto effect = [&](const Tensor& values, const Setting& setting) {
    const Tensor means =
        respond(predictor, model, noises, values, setting).unflatten(1, {moves + 1, rows}).mean(2).t();
    return means.slice(0, 0, moves) - means[moves];
  };
  const Tensor total = effect(worlds, each_end);
  const bool is_mediated = !fan.mediators.empty();
  const Tensor direct = is_mediated ? effect(worlds.slice(1, -rows).repeat({1, moves + 1}), each_end) : total;
  const Tensor indirect = is_mediated ? effect(worlds, origin) : at::zeros_like(total);
  return at::stack({total, direct, indirect, total - direct - indirect}, 2);
}

/// A standard error is small enough at a tenth of the models' spread, or half a percent of the largest
/// effect.
Tensor allowed_errors(const Estimates& so_far) {
  Tensor least = at::full_like(so_far.errors, (so_far.values.abs().max().item<double>() / 200) + 1e-300);
  return so_far.by_model.size(0) < 2 ? least : least.maximum(so_far.by_model.std(at::IntArrayRef{0}) / 10);
}

}  // namespace

EffectEstimates estimate_effects(const Predictor& predictor, const Ensemble& models,
                                 const std::vector<Contrast>& contrasts, int64_t draws, Seed seed,
                                 const Context& context, Drawing drawing) {
  if (contrasts.empty()) return {};
  const SerialKernels serial;
  const bool may_stop = drawing == Drawing::until_precise;
  const Batching batches(draws, std::ssize(models), may_stop ? 128 : 2048);
  const auto fans = fans_of(contrasts, predictor, *models.front(),
                            (context.device.is_cpu() ? 4096 : 1 << 18) / batches.size);
  const auto measure = [&](const Draw& draw) {
    const Tensor factual = noise_to_values(*models[draw.model], draw.points);
    std::vector<Tensor> effects;
    for (const Fan& fan : fans)
      effects.push_back(fan_effects(predictor, *models[draw.model], fan, draw.points, factual));
    return at::cat(effects).flatten();
  };
  const Tally tally = replicate(
      {.models = std::ssize(models),
       .widening = models.front()->widening(),
       .dimensions = total_noise_width(*models.front()),
       .batch_size = batches.size,
       .seed = [&](int64_t scramble) { return seed.child(scramble); },
       .measure = measure,
       .where = "at these values"},
      {.most_batches = batches.count, .allowance = may_stop ? std::function(allowed_errors) : nullptr},
      context);

  const Estimates& estimates = tally.estimates;
  const int64_t outputs = estimates.values.numel() / 4 / std::ssize(contrasts);
  EffectEstimates result{.effects = {},
                         .draws = tally.batches * batches.size * scramble_count(std::ssize(models))};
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
