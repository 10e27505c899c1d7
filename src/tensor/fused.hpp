#pragma once

#include <ATen/ExpandUtils.h>

#include <array>
#include <bit>

#include "icc/tensor/tensor.hpp"
#include "tensor/vectorised.hpp"

/// What a fused formula may call. Each takes floats or tensors. For floats they have no branch, so loops
/// vectorise.
namespace icc::each {

using at::abs;
using at::clamp;
using at::clamp_min;
using at::copysign;
using at::exp2;
using at::log;
using at::minimum;
using at::sigmoid;
using at::sqrt;
using at::where;

inline float abs(float x) { return std::abs(x); }
inline float sqrt(float x) { return std::sqrt(x); }
inline float copysign(float size, float sign) { return std::copysign(size, sign); }
inline float where(bool condition, float yes, float no) { return condition ? yes : no; }
inline float minimum(float x, float y) { return y < x ? y : x; }
inline float clamp_min(float x, float low) { return x < low ? low : x; }
inline float clamp(float x, float low, float high) { return minimum(clamp_min(x, low), high); }

/// The whole part goes to the exponent, and the rest through Taylor's series.
inline float exp2(float x) {
  constexpr float rounder = 0x1.8p23F;
  const float rounded = clamp(x, -126, 126) + rounder;
  const float r = (clamp(x, -126, 126) - (rounded - rounder)) * std::numbers::ln2_v<float>;
  const float series =
      1 +
      (r *
       (1 + (r * ((1.F / 2) + (r * ((1.F / 6) + (r * ((1.F / 24) + (r * ((1.F / 120) + (r / 720)))))))))));
  return series * std::bit_cast<float>((std::bit_cast<uint32_t>(rounded) + 127) << 23U);
}

/// For a positive number: its exponent, and the series of 2 atanh((m - 1) / (m + 1)) for the rest, m.
inline float log(float x) {
  constexpr auto lowest = std::bit_cast<int32_t>(std::numbers::sqrt2_v<float> / 2);
  const int32_t exponent = (std::bit_cast<int32_t>(x) - lowest) >> 23;  // NOLINT(*-signed-bitwise)
  const auto m =
      std::bit_cast<float>(std::bit_cast<int32_t>(x) - (exponent * (1 << 23)));  // NOLINT(*-signed-bitwise)
  const float s = (m - 1) / (m + 1);
  const float t = s * s;
  return (static_cast<float>(exponent) * std::numbers::ln2_v<float>)+(
      2 * s * (1 + (t * ((1.F / 3) + (t * ((1.F / 5) + (t * ((1.F / 7) + (t / 9)))))))));
}

inline float sigmoid(float x) { return 1 / (1 + exp2(-x * std::numbers::log2e_v<float>)); }

}  // namespace icc::each

namespace icc {
namespace fusion {

constexpr int64_t stretch = 256;

/// One operand, read as [planes, lines, columns] of floats.
class Operand {
 public:
  Operand(const Tensor& tensor, at::IntArrayRef shape);

  /// Up to a `stretch` of one line.
  [[gnu::always_inline]] const float* at(int64_t plane, int64_t line, int64_t column) {
    const float* const first =
        data_ + (plane * strides_[0]) + (line * strides_[1]);  // NOLINT(*-pointer-arithmetic)
    if (strides_[2] != 0) return first + column;               // NOLINT(*-pointer-arithmetic)
    repeated_.fill(*first);
    return repeated_.data();
  }

 private:
  Tensor floats_;
  const float* data_;
  std::array<int64_t, 3> strides_{};
  alignas(64) std::array<float, stretch> repeated_;
};

// NOLINTBEGIN(*-pointer-arithmetic)
template <typename... Operands>
ICC_VECTORISED [[gnu::flatten]] void run(const auto& formula, float* out, std::array<int64_t, 3> shape,
                                         Operands... operands) {
  const auto along = [&](int64_t count, const auto*... inputs) {
    const auto own = formula;  // What it has captured cannot then alias the output.
    float* const first = out;
#pragma omp simd
    for (int64_t i = 0; i < count; ++i) first[i] = own(inputs[i]...);
    out += count;
  };
  for (int64_t plane = 0; plane < shape[0]; ++plane) {
    for (int64_t line = 0; line < shape[1]; ++line) {
      for (int64_t column = 0; column < shape[2]; column += stretch)
        along(std::min(stretch, shape[2] - column), operands.at(plane, line, column)...);
    }
  }
}
// NOLINTEND(*-pointer-arithmetic)

/// With ones in front.
std::array<int64_t, 3> in_three(at::IntArrayRef shape);

}  // namespace fusion

/// `formula(operands...)` for each element, in floats, broadcast over up to three dimensions.
///
/// The formula is written once, for `auto`. On the CPU it is given floats, in one vectorised pass with
/// nothing stored in between. On a GPU, and under autograd, it is given the tensors.
Tensor fused(const auto& formula, const std::same_as<Tensor> auto&... operands) {
  if (((!operands.is_cpu() || operands.requires_grad()) || ...)) return formula(operands.to(at::kFloat)...);
  at::DimVector shape;
  ((shape = at::infer_size_dimvector(shape, operands.sizes())), ...);
  Tensor result = at::empty(shape, at::kFloat);
  fusion::run(formula, result.data_ptr<float>(), fusion::in_three(shape),
              fusion::Operand(operands, shape)...);
  return result;
}

/// `probit` as floats, several times faster on the CPU.
Tensor quick_probit(const Tensor& probability);

}  // namespace icc
