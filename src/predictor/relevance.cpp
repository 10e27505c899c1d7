#include "icc/predictor/relevance.hpp"

namespace icc {
namespace {

constexpr double tiny = 1e-9;

/// R / z at the outputs, with z kept away from 0.
Tensor start_ratio(const Tensor& start, const Tensor& z, double epsilon) {
  return start / (z + at::full_like(z, epsilon + tiny).copysign_(z.detach()));
}

/// Carries R / z down from the outputs, and gives R / x at the features. For LRP-0 that makes each layer a
/// mask and a product.
Tensor propagate_ratio(const Network& network, const std::vector<Tensor>& z, Tensor ratio, double epsilon) {
  for (size_t i = network.layers.size() - 1; i > 0; --i) {
    const Tensor below = dense(network.layers[i].weight.mT(), ratio);
    ratio = epsilon == 0 ? at::threshold_backward(below, z[i - 1].detach(), 0)
                         : below * z[i - 1].relu() / (z[i - 1].relu() + epsilon);
  }
  return dense(network.layers.front().weight.mT(), ratio);
}

Tensor over_rows(const Tensor& by_row, const Pass& pass) {
  return (by_row * pass.weights.unsqueeze(-2)).sum(2);
}

/// As CIML-R defines it.
Tensor relevance_from_zero(Penalty penalty, const Pass& pass) {
  Tensor ratio = start_ratio(output_relevance(pass.z.back()), pass.z.back(), 0);
  if (penalty == Penalty::guarded)
    ratio = ratio.detach() / ratio.detach().abs().sum(1, /*keepdim=*/true).add_(tiny);
  return pass.encoder->sum_by_variable(pass.features * propagate_ratio(*pass.network, pass.z, ratio, 0));
}

/// A fully trained network hides an input from a penalty wherever it can, so this leaves no place to.
/// Relevance is measured from another row, since a step at x = 0 has none measured from zero. And it starts
/// from the contrast between the classes, since a number added to every logit could cancel any relevance.
Tensor relevance_between_rows(const Pass& pass) {
  const Tensor outputs = pass.z.back().detach();
  const Tensor winner = at::zeros_like(outputs).scatter_(1, outputs.argmax(1, /*keepdim=*/true), 1);
  const Tensor start = outputs.size(1) == 1 ? winner : winner - winner.mean(1, /*keepdim=*/true);
  const Tensor step = pass.features - pass.features.roll(1, 2);
  return pass.encoder->sum_by_variable(step * propagate_ratio(*pass.network, pass.z, start, 0));
}

}  // namespace

Tensor propagate_relevance(const Network& network, const Tensor& features, const std::vector<Tensor>& z,
                           const Tensor& start, double epsilon) {
  return features * propagate_ratio(network, z, start_ratio(start, z.back(), epsilon), epsilon);
}

Tensor output_relevance(const Tensor& outputs) { return outputs.size(1) == 1 ? outputs : outputs.softmax(1); }

Tensor absolute_relevance(const Pass& pass) { return over_rows(relevance_between_rows(pass).abs(), pass); }

Tensor relevance_shares(Penalty penalty, const Pass& pass) {
  // The total is held fixed: otherwise a network lowers a share by adding useless wiggles in other inputs.
  const auto shares = [](const Tensor& sizes) {
    return sizes / (sizes.detach().sum(1, /*keepdim=*/true) + tiny);
  };
  if (penalty != Penalty::irrelevant)
    return over_rows(shares(relevance_from_zero(penalty, pass).abs()), pass);
  // Pooled before dividing, a steep step through a few rows costs as much as a gentle slope through all.
  return shares(absolute_relevance(pass));
}

Tensor guidance_penalty(Penalty penalty, const Tensor& by_input, const Pass& pass) {
  if (penalty == Penalty::irrelevant) return (relevance_shares(penalty, pass) * by_input.t()).sum(1);
  const Tensor relevance = relevance_from_zero(penalty, pass);
  Tensor squared_norms = (relevance * relevance).sum(1, /*keepdim=*/true) + (tiny * tiny);
  if (penalty == Penalty::guarded)
    squared_norms = squared_norms + (squared_norms.detach().mean(2, /*keepdim=*/true) / 100);
  const Tensor unit = relevance * squared_norms.rsqrt();
  return ((unit - by_input).abs().mean(1) * pass.weights).sum(1);
}

}  // namespace icc
