#include "icc/training/network.hpp"

#include <cmath>
#include <format>

#include "tensor/random.hpp"

namespace icc {
namespace {

std::string key(const std::string& prefix, size_t layer, std::string_view part) {
  return std::format("{}layer{}.{}", prefix, layer, part);
}

}  // namespace

Layer Layer::random(int64_t members, int64_t inputs, int64_t outputs, Seed seed, at::Device device) {
  const auto draw = [&](int64_t columns, std::string_view purpose) {
    const Tensor signed_unit = (uniforms({members, outputs, columns}, seed.child(purpose)) * 2) - 1;
    return (signed_unit / std::sqrt(inputs)).to(device, at::kFloat);
  };
  return {draw(inputs, "weight"), draw(1, "bias")};
}

Network Network::random(int64_t members, const std::vector<int64_t>& widths, Seed seed, at::Device device) {
  Network network;
  for (size_t i = 1; i < widths.size(); ++i) {
    network.layers.push_back(Layer::random(members, widths[i - 1], widths[i], seed.child(i), device));
  }
  return network;
}

Network Network::load(const NamedTensors& tensors, const std::string& prefix) {
  Network network;
  for (size_t i = 0; tensors.contains(key(prefix, i, "weight")); ++i) {
    network.layers.push_back({tensors.at(key(prefix, i, "weight")), tensors.at(key(prefix, i, "bias"))});
  }
  return network;
}

void Network::save(NamedTensors& tensors, const std::string& prefix) const {
  for (size_t i = 0; i < layers.size(); ++i) {
    tensors[key(prefix, i, "weight")] = layers[i].weight;
    tensors[key(prefix, i, "bias")] = layers[i].bias;
  }
}

std::vector<Tensor> Network::parameters() const {
  std::vector<Tensor> parameters;
  for (const auto& [weight, bias] : layers) parameters.insert(parameters.end(), {weight, bias});
  return parameters;
}

Network Network::member(int64_t index) const {
  Network network;
  for (const auto& [weight, bias] : layers) {
    network.layers.push_back({weight.narrow(0, index, 1), bias.narrow(0, index, 1)});
  }
  return network;
}

}  // namespace icc
