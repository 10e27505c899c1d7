#include "icc/predictor/relevance.hpp"

namespace icc {
namespace {

constexpr double tiny = 1e-9;

/// R / z is carried down in place of R. For LRP-0 that makes each layer a mask and a product.
Tensor propagate_ratio(const Network& network, const Tensor& features, const std::vector<Tensor>& z,
                       Tensor ratio, double epsilon) {
  for (size_t i = network.layers.size() - 1; i > 0; --i) {
    const Tensor below = network.layers[i].weight.transpose(1, 2).bmm(ratio);
    ratio = epsilon == 0 ? at::threshold_backward(below, z[i - 1].detach(), 0)
                         : below * z[i - 1].relu() / (z[i - 1].relu() + epsilon);
  }
  return features * network.layers.front().weight.transpose(1, 2).bmm(ratio);
}

Tensor input_relevance(Penalty penalty, const Encoder& encoder, const Network& network,
                       const Tensor& features, const std::vector<Tensor>& z) {
  const Tensor& outputs = z.back();
  if (penalty == Penalty::target || outputs.size(1) == 1) {
    return encoder.sum_by_variable(propagate_relevance(network, features, z, output_relevance(outputs)));
  }
  // Adding one number to every logit changes no prediction, so a network could use it to hide an input from
  // the penalty. Starting from the contrast between the classes leaves nothing to hide behind.
  const Tensor probabilities = outputs.detach().softmax(1);
  const Tensor contrast = probabilities - (1.0 / static_cast<double>(outputs.size(1)));
  const Tensor direction = contrast / contrast.abs().sum(1, /*keepdim=*/true).add_(tiny);
  return encoder.sum_by_variable(propagate_ratio(network, features, z, direction, 0));
}

}  // namespace

Tensor propagate_relevance(const Network& network, const Tensor& features, const std::vector<Tensor>& z,
                           const Tensor& start, double epsilon) {
  const Tensor away_from_zero = at::full_like(start, epsilon + tiny).copysign_(z.back().detach());
  return propagate_ratio(network, features, z, start / (z.back() + away_from_zero), epsilon);
}

Tensor output_relevance(const Tensor& outputs) { return outputs.size(1) == 1 ? outputs : outputs.softmax(1); }

Tensor relevance_shares(Penalty penalty, const Encoder& encoder, const Network& network,
                        const Tensor& features, const std::vector<Tensor>& z) {
  const Tensor sizes = input_relevance(penalty, encoder, network, features, z).abs();
  return sizes / (sizes.sum(1, /*keepdim=*/true) + tiny);
}

Tensor guidance_penalty(Penalty penalty, const Tensor& by_input, const Encoder& encoder,
                        const Network& network, const Tensor& features, const std::vector<Tensor>& z) {
  if (penalty == Penalty::irrelevant)
    return (relevance_shares(penalty, encoder, network, features, z) * by_input).sum(1);
  const Tensor relevance = input_relevance(penalty, encoder, network, features, z);
  const Tensor unit = relevance * ((relevance * relevance).sum(1, /*keepdim=*/true) + (tiny * tiny)).rsqrt();
  return (unit - by_input).abs().mean(1);
}

}  // namespace icc
