#include "icc/predictor/mlp.hpp"

#include <ATen/core/dispatch/Dispatcher.h>

#include <utility>

namespace icc {
namespace {

/// rows W^T + b, then a ReLU if asked, as one kernel. On the CPU that is oneDNN's, which uses the widest
/// vectors on any maker's processor: twice MKL's rate on AMD.
Tensor dense(const Tensor& rows, const Tensor& weight, const Tensor& bias, bool relu) {
  if (!rows.is_cpu() || !at::hasMKLDNN()) {
    return relu ? at::_addmm_activation(bias, rows, weight.t()) : at::addmm(bias, rows, weight.t());
  }
  using Scalars = c10::List<std::optional<at::Scalar>>;
  using Signature = Tensor(const Tensor&, const Tensor&, const std::optional<Tensor>&, std::string_view,
                           Scalars, std::optional<std::string_view>);
  static const auto fused =
      c10::Dispatcher::singleton().findSchemaOrThrow("mkldnn::_linear_pointwise", "").typed<Signature>();
  return fused.call(rows, weight, bias, relu ? "relu" : "none", Scalars(), "");
}

}  // namespace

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
  return {Encoder(inputs, tensors.at("input_affine")), Network::load(tensors, ""),
          tensors.at("output_affine")};
}

NamedTensors Mlp::save() const {
  NamedTensors tensors{{"input_affine", encoder_.affine()}, {"output_affine", output_affine_}};
  network_.save(tensors, "");
  return tensors;
}

Tensor Mlp::predict(const Tensor& values) const {
  // A piece's activations stay in a core's cache, and padding lets oneDNN reuse a few compiled shapes.
  const int64_t piece = values.is_cpu() ? 384 : 1L << 18;
  constexpr int64_t padding = 64;
  std::vector<Tensor> weights;
  std::vector<Tensor> biases;
  for (const auto& [weight, bias] : network_.layers) {
    weights.push_back(weight[0]);
    biases.push_back(bias.flatten());
  }
  std::vector<Tensor> outputs;
  for (const Tensor& part : values.split(piece, 1)) {
    const int64_t count = part.size(1);
    Tensor rows = encode(part).t();
    rows = count % padding == 0 ? rows.contiguous()
                                : at::constant_pad_nd(rows, {0, 0, 0, padding - (count % padding)});
    for (size_t i = 0; i < weights.size(); ++i)
      rows = dense(rows, weights[i], biases[i], i + 1 < weights.size());
    outputs.push_back(rows.slice(0, 0, count));
  }
  return in_units(at::cat(outputs).t().contiguous());
}

Tensor Mlp::predict_encoded(const Tensor& features) const {
  return in_units(preactivations(network_, features.unsqueeze(0)).back().squeeze(0));
}

Tensor Mlp::in_units(const Tensor& outputs) const {
  return (outputs.to(at::kDouble) * output_affine_[1]) + output_affine_[0];
}

}  // namespace icc
