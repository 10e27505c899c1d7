#include "flow/conditioner.hpp"

#include "tensor/fused.hpp"

namespace icc {
namespace {

Tensor units_of(const Tensor& sums) {
  return fused([](const auto& z) { return z * each::sigmoid(z); }, sums);
}

/// From the gradient in a layer's units to that in their `sums`.
Tensor through_silu(const Tensor& slopes, const Tensor& sums) {
  const auto formula = [](const auto& slope, const auto& z) {
    const auto gate = each::sigmoid(z);
    return slope * gate * (1 + (z * (1 - gate)));
  };
  return fused(formula, slopes, sums);
}

}  // namespace

Conditioner Conditioner::untrained(int64_t members, int64_t features, int64_t width,
                                   const Tensor& sensitivities, Seed seed) {
  const int64_t outputs = sensitivities.size(0);
  const Network network =
      Network::random(members, {features, width, width, outputs}, seed, sensitivities.device());
  network.layers.back().weight.zero_();
  network.layers.back().bias.zero_();
  return {network, sensitivities.new_zeros({members, outputs, features}), sensitivities};
}

std::vector<Tensor> Conditioner::parameters() const {
  auto parameters = network.parameters();
  parameters.push_back(shortcut);
  return parameters;
}

Tensor Conditioner::operator()(const Features& features) const {
  const std::vector<Layer>& layers = network.layers;
  const Tensor hidden =
      layers[1](features.times(layers[0].weight, layers[0].bias, Activation::silu), Activation::silu);
  return features.times(shortcut * sensitivities,
                        dense(layers[2].weight * sensitivities, hidden, layers[2].bias));
}

std::vector<Tensor> Conditioner::gradients(const Features& features,
                                           const std::function<Tensor(const Tensor&)>& slopes) const {
  const std::vector<Layer>& layers = network.layers;
  const Tensor last_weight = layers[2].weight * sensitivities;
  const Tensor first_sums = features.times(layers[0].weight, layers[0].bias);
  const Tensor first = units_of(first_sums);
  const Tensor second_sums = layers[1](first);
  const Tensor second = units_of(second_sums);

  const Tensor at_outputs =
      slopes(features.times(shortcut * sensitivities, dense(last_weight, second, layers[2].bias)));
  const Tensor at_second = through_silu(dense(last_weight.mT(), at_outputs), second_sums);
  const Tensor at_first = through_silu(dense(layers[1].weight.mT(), at_second), first_sums);
  const auto of_bias = [](const Tensor& at_sums) { return at_sums.sum(2, /*keepdim=*/true); };
  return {features.weight_gradient(at_first),
          of_bias(at_first),
          dense(at_second, first.mT()),
          of_bias(at_second),
          dense(at_outputs, second.mT()).mul_(sensitivities),
          of_bias(at_outputs),
          features.weight_gradient(at_outputs).mul_(sensitivities)};
}

}  // namespace icc
