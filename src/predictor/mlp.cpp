#include "icc/predictor/mlp.hpp"

#include <utility>

namespace icc {

std::vector<Tensor> preactivations(const Network& network, const Tensor& features) {
  std::vector<Tensor> outputs;
  outputs.reserve(network.layers.size());
  for (const Layer& layer : network.layers)
    outputs.push_back(layer(outputs.empty() ? features : outputs.back().relu()));
  return outputs;
}

Mlp::Mlp(Encoder encoder, Network network, Tensor output_affine)
    : encoder_(std::move(encoder)), network_(std::move(network)), output_affine_(std::move(output_affine)) {}

Mlp Mlp::load(const Variables& inputs, const NamedTensors& tensors) {
  return {Encoder(inputs, tensors.at("input_affine"), saved_or_none(tensors, "input_bounds")),
          Network::load(tensors, ""), tensors.at("output_affine")};
}

NamedTensors Mlp::save() const {
  NamedTensors tensors{{"input_affine", encoder_.affine()}, {"output_affine", output_affine_}};
  if (encoder_.bounds().defined()) tensors["input_bounds"] = encoder_.bounds();
  network_.save(tensors, "");
  return tensors;
}

Tensor Mlp::predict(const Tensor& values) const {
  const at::NoGradGuard no_grad;
  return in_units(
      in_pieces(values, network_.layers.front().weight.size(1) > 128 ? 512 : 2048, [&](const Tensor& part) {
        Features units = encoder_.compact(part);
        for (const Layer& layer : network_.layers)
          units = {units.times(layer.weight, layer.bias,
                               &layer == &network_.layers.back() ? Activation::none : Activation::relu)};
        return units.plain.squeeze(0);
      }));
}

Tensor Mlp::predict_encoded(const Tensor& features) const {
  return in_units(preactivations(network_, features.unsqueeze(0)).back().squeeze(0));
}

Tensor Mlp::in_units(const Tensor& outputs) const {
  return (outputs.to(at::kDouble) * output_affine_[1]) + output_affine_[0];
}

}  // namespace icc
