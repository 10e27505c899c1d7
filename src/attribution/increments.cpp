#include "attribution/increments.hpp"

namespace icc {

Tensor jansen_levers(const Tensor& y, Aggregate aggregate) {
  const Tensor end = y.slice(1, -1);
  // A step times this is ((before - end)^2 - (after - end)^2) / 2. Backwards the walk is just as likely a
  // Shapley ordering, and the mean of the two readings is the shorter product.
  if (aggregate == Aggregate::shapley) return (end - y.slice(1, 0, 1)) / 2;
  return ((end - y.slice(1, 0, -1)) + (end - y.slice(1, 1))) / 2;
}

Tensor increment_moments(const Tensor& y, const Tensor& levers, const Tensor& steps, const Tensor& weights) {
  const Tensor moves = y.slice(1, 1) - y.slice(1, 0, -1);
  const auto by_walk = (moves * levers).sum(0).chunk(2, 1);
  const auto both_moves = moves.chunk(2, 2);
  const Tensor places = steps.chunk(2, 1)[0] - 1;
  const auto by_player = [&](const Tensor& by_step) { return by_step.gather(0, places).mul_(weights); };
  const Tensor levered = by_player((by_walk[0] + by_walk[1]) / 2);
  const Tensor difference = by_player((both_moves[0] * both_moves[1]).sum(0)) - levered;
  return at::stack({levered, difference, levered * difference, difference.square()}).mean(2);
}

Tensor best_increments(const Tensor& moments) {
  const Tensor pooled = moments.sum({0, 1});
  const Tensor weights = (-pooled[2] / pooled[3]).nan_to_num_().clamp_(0, 1);
  return moments.select(2, 0) + (weights * moments.select(2, 1));
}

}  // namespace icc
