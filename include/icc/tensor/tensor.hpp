#pragma once

#include <ATen/ATen.h>
#include <ATen/core/grad_mode.h>

#include <map>
#include <numbers>
#include <span>
#include <string>
#include <vector>

namespace icc {

using at::Tensor;
using NamedTensors = std::map<std::string, Tensor>;

template <typename Element = double>
std::vector<Element> to_vector(const Tensor& tensor) {
  const Tensor flat = tensor.detach().to(at::kCPU, c10::CppTypeToScalarType<Element>::value).contiguous();
  const std::span elements(flat.const_data_ptr<Element>(), flat.numel());
  return {elements.begin(), elements.end()};
}

/// Undefined if it is not there.
inline Tensor saved_or_none(const NamedTensors& tensors, const std::string& name) {
  return tensors.contains(name) ? tensors.at(name) : Tensor();
}

inline Tensor index_tensor(at::IntArrayRef indices, at::Device device = at::kCPU) {
  return at::tensor(indices, at::kLong).to(device);
}

/// The standard normal quantile function; through erfinv it is vectorised, which ndtri is not.
inline Tensor probit(const Tensor& probability) {
  return (probability * 2).sub_(1).erfinv_().mul_(std::numbers::sqrt2);
}

}  // namespace icc
