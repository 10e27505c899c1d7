#include "icc/baselines/pooling.hpp"

namespace icc {

Tensor pool(const Tensor& attributions, Pooling pooling) {
  const Tensor totals = attributions.abs().sum(0);
  const Tensor kept = (totals > 0).nonzero().squeeze(1);
  if (kept.numel() == 0) return attributions.new_zeros({attributions.size(0)});
  const Tensor shares = (attributions.abs() / totals).index_select(1, kept);
  if (pooling == Pooling::mean) return shares.mean(1);
  // Expanding D turns the sum over the other rows into their first three moments.
  const auto moment = [&](int power) { return shares.pow(power).sum(1, /*keepdim=*/true); };
  const Tensor distances =
      ((shares.pow(3) * moment(1)) - (2 * shares.square() * moment(2)) + (shares * moment(3))).sum(0);
  return shares.select(1, distances.argmin().item<int64_t>());
}

}  // namespace icc
