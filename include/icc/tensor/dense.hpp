#pragma once

#include <functional>

#include "icc/tensor/tensor.hpp"

namespace icc {

enum class Activation : uint8_t { none, relu, silu };

/// activation(weight input + offset), for floats: [members, outputs, inputs] times [members, inputs, rows].
/// `offset` broadcasts to the result, or is undefined. It is differentiable.
///
/// On the CPU this is one oneDNN kernel, which uses the widest vectors on any maker's processor. On AMD's
/// it has over twice the rate of LibTorch's own product.
Tensor dense(const Tensor& weight, const Tensor& input, const Tensor& offset = {},
             Activation activation = Activation::none);

/// `function(values)` for a function of each row alone, from [..., rows] to [..., rows].
///
/// On the CPU it runs `piece` rows at a time, so that activations stay in a core's cache. The last piece is
/// padded to one of a few sizes, since oneDNN compiles a kernel for each. A GPU takes far larger pieces.
Tensor in_pieces(const Tensor& values, int64_t piece, const std::function<Tensor(const Tensor&)>& function);

}  // namespace icc
