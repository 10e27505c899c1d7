#pragma once

#include <string>
#include <vector>

#include "icc/core/seed.hpp"
#include "icc/tensor/dense.hpp"

namespace icc {

/// An affine map for each member of an ensemble.
struct Layer {
  Tensor weight;  ///< [members, outputs, inputs]
  Tensor bias;    ///< [members, outputs, 1]

  /// Weights and biases from U(+-1 / sqrt(inputs)).
  static Layer random(int64_t members, int64_t inputs, int64_t outputs, Seed seed, at::Device device);

  /// From [members, inputs, rows] to [members, outputs, rows].
  Tensor operator()(const Tensor& input, Activation activation = Activation::none) const {
    return dense(weight, input, bias, activation);
  }
};

/// The layers of equally shaped networks that train side by side.
struct Network {
  std::vector<Layer> layers;

  /// `widths` runs from the inputs to the outputs.
  static Network random(int64_t members, const std::vector<int64_t>& widths, Seed seed, at::Device device);
  static Network load(const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;

  [[nodiscard]] std::vector<Tensor> parameters() const;
  /// One member as an ensemble of one, sharing its storage.
  [[nodiscard]] Network member(int64_t index) const;
};

}  // namespace icc
