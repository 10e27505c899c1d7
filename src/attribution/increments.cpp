#include "attribution/increments.hpp"

namespace icc {

Tensor increment_moments(const Tensor& y, const Tensor& steps, Aggregate aggregate) {
  const Tensor before = y.slice(1, 0, -1);
  const Tensor after = y.slice(1, 1);
  const Tensor end = y.slice(1, -1);
  const Tensor moves = after - before;
  // ((before - end)^2 - (after - end)^2) / 2. Backwards the walk is just as likely a Shapley ordering, and
  // the mean of the two readings is the shorter product.
  const Tensor lever =
      aggregate == Aggregate::shapley ? end - y.slice(1, 0, 1) : (end - before) + (end - after);
  const auto by_walk = (moves * lever).sum(0).chunk(2, 1);
  const auto both_moves = moves.chunk(2, 2);

  const Tensor places = steps.chunk(2, 1)[0] - 1;
  const Tensor jansen = ((by_walk[0] + by_walk[1]) / 4).gather(0, places);
  const Tensor difference = (both_moves[0] * both_moves[1]).sum(0).gather(0, places) - jansen;
  return at::stack({jansen, difference, jansen * difference, difference.square()}).mean(2);
}

Tensor best_increments(const Tensor& moments) {
  const Tensor pooled = moments.sum({0, 1});
  const Tensor weights = (-pooled[2] / pooled[3]).nan_to_num_().clamp_(0, 1);
  return moments.select(2, 0) + (weights * moments.select(2, 1));
}

}  // namespace icc
