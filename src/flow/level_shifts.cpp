#include "flow/level_shifts.hpp"

#include "flow/recovered.hpp"
#include "model/replicates.hpp"
#include "tensor/distinct.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

struct Grouping {
  Tensor of_codes;  // Each code's group.
  Tensor rows;      // Those of the groups that get a shift.
  double prior_precision;
};

/// It matters only where a level's rows all agree, or it has none.
constexpr double prior_sd = 2;

Grouping small_levels(const Support& parent, const Tensor& codes, int64_t most_rows) {
  // The resamples do justice to a larger level.
  const Tensor is_small =
      codes.bincount({}, parent.size()) <= std::clamp<int64_t>(2 * most_rows / parent.size(), 50, 1000);
  return {at::arange(parent.size(), codes.options()), is_small.take(codes).nonzero().squeeze(1),
          1 / (prior_sd * prior_sd)};
}

Grouping neighbourhoods(const Support& parent, const Tensor& codes, int64_t most_rows) {
  const Tensor rows = at::arange(std::min(codes.numel(), most_rows), codes.options());
  const double groups = std::ceil(2.5 * std::cbrt(rows.numel()));
  const Tensor ranks = parent.frequencies.cumsum(0) - (parent.frequencies / 2);
  return {(ranks * groups).to(at::kLong), rows, static_cast<double>(rows.numel()) / groups / 2};
}

/// `errors` [members, ...] are nearly known, and not estimated from a few members, so 2.2 of them make a
/// margin.
Tensor spread_by(const Tensor& errors, Seed seed) {
  if (errors.size(0) == 1) return at::zeros_like(errors);
  return errors * standardised_normals(errors.sizes(), seed) * 2.2 / margin_per_sd(errors.size(0));
}

/// Newton's method for each group's shift, given each row's group.
Tensor fit_shifts(const RecoveredNoise& recovered, const Tensor& groups, double prior_precision,
                  at::IntArrayRef shape, Seed seed) {
  const Tensor shifts = at::zeros(shape, at::kDouble);
  const auto by_group = [&](const Tensor& by_row) {
    return at::zeros_like(shifts).index_add_(2, groups, by_row);
  };
  for (int step = 1;; ++step) {
    const auto [scores, information] = recovered.location(shifts.index_select(2, groups));
    const Tensor curvature = by_group(information);
    const Tensor move =
        ((by_group(scores) - (prior_precision * shifts)) / (curvature + prior_precision)).clamp_(-1.5, 1.5);
    shifts.add_(move);
    if (step < 12 && move.abs().max().item<double>() > 0.02) continue;
    // A group may be noisier than the mechanism says.
    const Tensor error = curvature.maximum(by_group(scores.square())).sqrt() / (curvature + prior_precision);
    return shifts + spread_by(error, seed);
  }
}

/// [members, noise width, groups]
Tensor shifts_of(const Mechanism& mechanism, const Grouping& grouping, const Tensor& codes,
                 const std::vector<Tensor>& table, Seed seed) {
  const auto& [groups, rows, prior_precision] = grouping;
  Tensor all = at::zeros({mechanism.members(), mechanism.noise_width(), groups.max().item<int64_t>() + 1},
                         at::kDouble);
  if (rows.numel() == 0) return all;
  std::vector<Tensor> columns;
  for (const Tensor& column : table) columns.push_back(take_rows(column, rows));
  const RecoveredNoise recovered(mechanism, at::cat(columns));
  return all.index_copy_(1, recovered.channels(),
                         fit_shifts(recovered, groups.take(codes.take(rows)).cpu(), prior_precision,
                                    {all.size(0), recovered.channels().numel(), all.size(2)}, seed));
}

}  // namespace

std::map<int64_t, Tensor> fit_level_shifts(const Mechanism& mechanism, bool is_rough,
                                           const std::vector<Tensor>& table, Seed seed) {
  std::map<int64_t, Tensor> all;
  for (int64_t parent = 0; parent < std::ssize(mechanism.parents()); ++parent) {
    const Support& support = mechanism.parents()[parent];
    if (!support.is_discrete() && !is_rough) continue;
    const Tensor codes = support.codes(table[parent][0]);
    const Grouping grouping = (support.is_discrete() ? small_levels : neighbourhoods)(
        support, codes, RecoveredNoise::most_rows(mechanism));
    Tensor shifts = shifts_of(mechanism, grouping, codes, table, seed.child(parent))
                        .index_select(2, grouping.of_codes.cpu());
    shifts += spread_by(((support.frequencies.cpu() == 0) * prior_sd).expand_as(shifts),
                        seed.child(parent).child("unseen"));
    if (shifts.any().item<bool>()) all[parent] = shifts.to(codes.device(), at::kFloat);
  }
  return all;
}

}  // namespace icc
