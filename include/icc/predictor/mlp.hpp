#pragma once

#include <vector>

#include "icc/model/predictor.hpp"
#include "icc/predictor/encoder.hpp"
#include "icc/training/network.hpp"

namespace icc {

/// Every layer's output before its ReLU, each [members, units, rows]. The last is the network's output.
std::vector<Tensor> preactivations(const Network& network, const Tensor& features);

/// A ReLU network. It gives a regression's value in the target's units, or one logit a class.
class Mlp final : public Predictor, public Differentiable {
 public:
  /// `output_affine` is [2]: the offset and the unit of the network's output.
  Mlp(Encoder encoder, Network network, Tensor output_affine);
  static Mlp load(const Variables& inputs, const NamedTensors& tensors);
  [[nodiscard]] NamedTensors save() const;

  [[nodiscard]] Names inputs() const override { return names_of(encoder_.variables()); }
  [[nodiscard]] Tensor predict(const Tensor& values) const override;
  [[nodiscard]] const Differentiable* differentiable() const override { return this; }

  [[nodiscard]] Tensor encode(const Tensor& values) const override { return encoder_.encode(values); }
  [[nodiscard]] Tensor owners() const override { return encoder_.owners(); }
  [[nodiscard]] Tensor predict_encoded(const Tensor& features) const override;

  [[nodiscard]] const Encoder& encoder() const { return encoder_; }
  [[nodiscard]] const Network& network() const { return network_; }

 private:
  [[nodiscard]] Tensor in_units(const Tensor& outputs) const;

  Encoder encoder_;
  Network network_;
  Tensor output_affine_;
};

}  // namespace icc
