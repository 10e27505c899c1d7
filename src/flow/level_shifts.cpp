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

Grouping small_levels(const Support& parent, const Tensor& codes) {
  // The resamples do justice to a larger level. The prior, with an sd of 2, matters only where a level's rows
  // agree.
  const int64_t most_rows = std::min<int64_t>(1000, 100'000 / parent.size());
  return {at::arange(parent.size(), codes.options()),
          (codes.bincount({}, parent.size()).take(codes) <= most_rows).nonzero().squeeze(1), 0.25};
}

Grouping neighbourhoods(const Support& parent, const Tensor& codes) {
  const Tensor rows = at::arange(std::min<int64_t>(codes.numel(), 50'000), codes.options());
  const double groups = std::ceil(2.5 * std::cbrt(rows.numel()));
  const Tensor ranks = parent.frequencies.cumsum(0) - (parent.frequencies / 2);
  return {(ranks * groups).to(at::kLong), rows, static_cast<double>(rows.numel()) / groups / 2};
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
    // This error is nearly known, and not estimated from a few members, so 2.2 of it make the margin.
    return shape[0] == 1
               ? shifts
               : shifts + (error * standardised_normals(shape, seed) * 2.2 / margin_per_sd(shape[0]));
  }
}

}  // namespace

std::map<int64_t, Tensor> fit_level_shifts(const Mechanism& mechanism, bool is_rough,
                                           const std::vector<Tensor>& table, Seed seed) {
  std::map<int64_t, Tensor> all;
  for (int64_t parent = 0; parent < std::ssize(mechanism.parents()); ++parent) {
    const Support& support = mechanism.parents()[parent];
    if (!support.is_discrete() && !is_rough) continue;
    const Tensor codes = support.codes(table[parent][0]);
    const auto [groups, rows, prior_precision] =
        support.is_discrete() ? small_levels(support, codes) : neighbourhoods(support, codes);
    if (rows.numel() == 0) continue;
    std::vector<Tensor> columns;
    for (const Tensor& column : table) columns.push_back(take_rows(column, rows));
    const RecoveredNoise recovered(mechanism, at::cat(columns));
    const Tensor shifts =
        fit_shifts(recovered, groups.take(codes.take(rows)).cpu(), prior_precision,
                   {mechanism.members(), recovered.channels().numel(), groups.max().item<int64_t>() + 1},
                   seed.child(parent));
    all[parent] = shifts.new_zeros({mechanism.members(), mechanism.noise_width(), shifts.size(2)})
                      .index_copy_(1, recovered.channels(), shifts)
                      .to(rows.device(), at::kFloat)
                      .index_select(2, groups);
  }
  return all;
}

}  // namespace icc
