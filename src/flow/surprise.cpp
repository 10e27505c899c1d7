#include "flow/surprise.hpp"

namespace icc {
namespace {

/// The tail of unordered levels is all those that are no likelier.
Tensor among_levels(const Tensor& chances, const Tensor& codes) {
  const Tensor tail = (chances * (chances <= chances.gather(1, codes.unsqueeze(1)))).sum(1).to(at::kDouble);
  return surprise_of(at::zeros_like(tail), tail / 2);
}

Tensor among_seen_values(const Mechanism& mechanism, const Tensor& parents, const Tensor& value) {
  const Support& own = mechanism.support();
  const Tensor codes = own.codes(value);
  if (own.variable.lacks_order()) {
    return among_levels(mechanism.has_network()
                            ? mechanism.law(parents)
                            : own.frequencies.view({1, -1, 1}).expand({-1, -1, value.size(1)}),
                        codes);
  }
  if (!mechanism.has_network()) {
    const Tensor through = own.frequencies.cumsum(0).take(codes);
    return surprise_of(through - own.frequencies.take(codes), through);
  }
  const auto end = [&](double side) {
    return mechanism.value_to_noise(parents, value, value.new_full({1}, side)).noise.squeeze(1);
  };
  return surprise_of(end(0), end(1));
}

/// In standard deviations of the column's warp.
Tensor distance_outside(const Support& support, const Tensor& value) {
  return (support.warp(value) - support.warp(value.clamp(support.values[0], support.values[-1]))).abs();
}

/// The last value's cell is endless, so past it the score goes on as it does from the median to 2.
Tensor along_trend(const Mechanism& mechanism, const Tensor& parents, const Tensor& value) {
  const Warp& warp = mechanism.support().warp;
  const auto at_score = [&](const Tensor& score) {
    return warp(mechanism.intervened_value(parents, at::special_ndtr(score).unsqueeze(1), {}));
  };
  const Tensor median = at_score(at::zeros_like(value));
  const Tensor step = warp(value) - median;
  return 2 * step.abs() / (at_score(2 * step.sign()) - median).abs().clamp_min(1e-3);
}

}  // namespace

Tensor surprise_under(const Mechanism& mechanism, const Tensor& parents, const Tensor& value) {
  constexpr double of_unseen_value = 5;
  const Support& own = mechanism.support();
  Tensor score = among_seen_values(mechanism, parents, value);
  if (own.is_discrete()) {
    score = score.maximum(own.rules_out(value) * of_unseen_value);
  } else if (const Tensor is_outside = distance_outside(own, value) > 0; is_outside.any().item<bool>()) {
    score = score.maximum(along_trend(mechanism, parents, value) * is_outside);
  }
  // Beyond its parents' range a mechanism is a guess, and must not take the blame from the parent.
  for (int64_t i = 0; const Support& parent : mechanism.parents())
    score = score / (1 + distance_outside(parent, parents[i++]));
  return score;
}

}  // namespace icc
