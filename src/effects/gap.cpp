#include "icc/effects/gap.hpp"

#include <algorithm>

#include "effects/response.hpp"
#include "model/replicates.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

/// [outputs, children, rows]: what each child adds when it comes to see x1, in the order of its `times`.
Tensor mediated(const Predictor& predictor, const StructuralModel& model, const Mediators& mediators,
                const std::array<Setting, 2>& ends, const Tensor& rows, const Tensor& noise,
                const Tensor& times) {
  const int64_t worlds = times.size(0) + 1;
  const Tensor ranks = times.argsort(/*stable=*/true, 0).argsort(/*stable=*/true, 0);
  const Tensor values = rows.repeat({1, worlds});
  const auto own_noise = noise.repeat({1, worlds}).split_with_sizes(noise_widths(model));
  for (int64_t child = 0; const int64_t node : mediators.all) {
    if (std::ranges::binary_search(mediators.children, node)) {
      const Tensor is_on = (ranks[child++] < at::arange(worlds, ranks.options()).unsqueeze(1)).flatten();
      for (const auto& [held, value] : ends[0].first)
        values[held].fill_(value).masked_fill_(is_on, ends[1].first.at(held));
    }
    values[node].copy_(model.intervened_value(node, values_of(model.graph().parents(node), values),
                                              own_noise[node], ends[1].first));
  }
  const Tensor steps =
      respond(predictor, model, own_noise, values, ends[1]).unflatten(1, {worlds, -1}).diff(1, 1);
  return steps.gather(1, ranks.expand_as(steps));
}

/// For each model, its resample's rows of one group; or if it has none, the group as it is.
std::vector<Tensor> resampled_group(const Census& census, int64_t node, double value, int64_t models) {
  const Tensor is_member = census.values[node] == value;
  std::vector<Tensor> groups;
  for (int64_t model = 0; model < models; ++model) {
    const Tensor drawn = census.resamples[model];
    Tensor rows = drawn.masked_select(is_member.take(drawn));
    if (rows.numel() == 0) rows = is_member.nonzero().squeeze(1);
    groups.push_back(rows);
  }
  return groups;
}

/// [models, outputs]: the group's mean in each resample, moved so that they average to its own.
Tensor resampled_means(const Census& census, int64_t node, double value, int64_t models) {
  std::vector<Tensor> means;
  for (const Tensor& rows : resampled_group(census, node, value, models))
    means.push_back(take_rows(census.predictions, rows).mean(1));
  const Tensor own =
      take_rows(census.predictions, (census.values[node] == value).nonzero().squeeze(1)).mean(1);
  return (at::stack(means) - at::stack(means).mean(0) + own).cpu();
}

/// Of the mean. Where all rows agree on 0 or 1, two more rows, one of each, keep it from vanishing.
double variance_of_mean(const Tensor& sample) {
  const bool is_rate = (sample * (1 - sample)).eq(0).all().item<bool>();
  const Tensor padded = is_rate ? at::cat({sample, at::arange(2, sample.options())}) : sample;
  return padded.var().item<double>() / static_cast<double>(padded.numel());
}

}  // namespace

std::vector<GapParts> split_gap(const Predictor& predictor, const Ensemble& models, const Census& census,
                                const Contrast& contrast, const GapDraws& options, const Context& context) {
  const SerialKernels serial;
  const StructuralModel& first = *models.front();
  const int64_t count = std::ssize(models);
  const int64_t node = first.graph().index(contrast.variable);
  const std::array ends{Setting(first, node, {contrast.from}, 1, context.device),
                        Setting(first, node, {contrast.to}, 1, context.device)};
  const Mediators mediators(predictor, first.graph(), ends[0].first, options.peers);
  const int64_t children = std::ssize(mediators.children);
  const int64_t width = total_noise_width(first);

  std::vector<Tensor> groups = resampled_group(census, node, contrast.from, count);
  // In order of their predictions, so that even points draw an even sample.
  for (Tensor& rows : groups) rows = rows.take(census.predictions[0].take(rows).argsort(/*stable=*/true));
  const auto measure = [&](const Draw& draw) {
    const StructuralModel& model = *models[draw.model];
    const auto points = draw.points.split_with_sizes({1, children, width});
    const Tensor& group = groups[draw.model];
    const Tensor rows = take_rows(census.values, group.take((points[0][0] * group.numel()).to(at::kLong)));
    const auto noises = points[2].split_with_sizes(noise_widths(model));
    const Tensor direct =
        respond(predictor, model, noises, rows, ends[1]) - respond(predictor, model, noises, rows, ends[0]);
    if (children == 0) return direct.mean(1);
    const Tensor via = mediated(predictor, model, mediators, ends, rows, points[2], points[1]);
    return at::cat({direct.unsqueeze(1), via}, 1).mean(2).flatten();
  };
  const Tensor observed =
      resampled_means(census, node, contrast.to, count) - resampled_means(census, node, contrast.from, count);
  const auto with_sums = [&](const Tensor& means) {
    const Tensor parts = means.unflatten(2, {-1, 1 + children});
    const Tensor indirect = parts.slice(3, 1).sum(3);
    return at::cat({at::stack({indirect, observed.unsqueeze(1) - parts.sum(3)}, 3), parts}, 3).flatten(2);
  };

  const Batching batches(options.draws, count, std::max<int64_t>(16, 8192 / (1 + children)));
  const Estimates estimates =
      replicate({.models = count,
                 .widening = first.widening(),
                 .dimensions = 1 + children + width,
                 .batch_size = batches.size,
                 .seed = [&](int64_t scramble) { return options.seed.child(scramble); },
                 .measure = measure,
                 .statistic = with_sums,
                 .where = "for one group's rows at the other's value"},
                {.most_batches = batches.count}, context)
          .estimates;
  std::vector<GapParts> gaps;
  for (int64_t at = 0; at < estimates.values.numel();) {
    GapParts& gap = gaps.emplace_back(estimates[at + 2], estimates[at], estimates[at + 1]);
    at += 3;
    for (const int64_t child : mediators.children)
      gap.via.push_back({estimates[at++], first.graph().name(child)});
  }
  return gaps;
}

Estimate difference_of_means(const Tensor& first, const Tensor& second) {
  const auto value = (second.mean() - first.mean()).item<double>();
  double variance = 0;
  double unsteadiness = 0;
  for (const Tensor& sample : {first, second}) {
    const double own = variance_of_mean(sample);
    variance += own;
    unsteadiness += own * own / static_cast<double>(sample.numel() - 1);
  }
  const double margin =
      unsteadiness > 0 ? t_975(variance * variance / unsteadiness) * std::sqrt(variance) : 0;
  return {value, 0, value - margin, value + margin};
}

Estimate mean_of_differences(const Tensor& first, const Tensor& second) {
  const auto [sd, mean] = at::std_mean(second - first);
  const auto rows = static_cast<double>(first.numel());
  Estimate difference;
  difference.shift(mean.item<double>());
  difference.widen(t_975(rows - 1) * sd.item<double>() / std::sqrt(rows));
  return difference;
}

Estimate ratio_of_rates(const Tensor& first, const Tensor& second) {
  double centre = 0;
  double variance = 0;
  for (const auto& [sample, sign] : {std::pair{first, -1}, {second, 1}}) {
    const double events = sample.sum().item<double>() + 0.5;
    const double rows = static_cast<double>(sample.numel()) + 0.5;
    centre += sign * std::log(events / rows);
    variance += (1 / events) - (1 / rows);
  }
  const auto value = (second.mean() / first.mean()).item<double>();
  const double margin = 1.96 * std::sqrt(variance);
  return {value, 0, std::fmin(value, std::exp(centre - margin)), std::fmax(value, std::exp(centre + margin))};
}

}  // namespace icc
