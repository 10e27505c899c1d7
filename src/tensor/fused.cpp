#include "tensor/fused.hpp"

#include <algorithm>

namespace icc {
namespace fusion {

// NOLINTNEXTLINE(*-member-init): the buffer is filled before each use.
Operand::Operand(const Tensor& tensor, at::IntArrayRef shape)
    : floats_(
          tensor.scalar_type() == at::kFloat && (tensor.dim() == 0 || tensor.stride(-1) <= 1)
              ? tensor
              : tensor.to(at::kFloat, /*non_blocking=*/false, /*copy=*/true, at::MemoryFormat::Contiguous)),
      data_(floats_.const_data_ptr<float>()) {
  for (int64_t back = 1; back <= floats_.dim(); ++back)
    strides_.at(3 - back) = floats_.size(-back) < shape[shape.size() - back] ? 0 : floats_.stride(-back);
}

std::array<int64_t, 3> in_three(at::IntArrayRef shape) {
  TORCH_CHECK(shape.size() <= 3, "a fused formula takes up to three dimensions");
  std::array<int64_t, 3> all{1, 1, 1};
  std::ranges::copy_backward(shape, all.end());
  return all;
}

}  // namespace fusion

Tensor quick_probit(const Tensor& probability) {
  if (!probability.is_cpu()) return probit(probability).to(at::kFloat);
  // Wichura's algorithm AS 241, to seven figures. A float near 1 would lose the upper tail, so it comes on
  // its own.
  const auto formula = [](const auto& below, const auto& above) {
    const auto q = (below - above) / 2;
    const auto c = 0.180625F - (q * q);
    const auto centre =
        q * ((((((59.109374720F * c) + 159.29113202F) * c) + 50.434271938F) * c) + 3.3871327179F) /
        ((((((67.187563600F * c) + 78.757757664F) * c) + 17.895169469F) * c) + 1);
    const auto t = each::sqrt(-each::log(each::minimum(below, above))) - 1.6F;
    const auto tail = ((((((0.17023821103F * t) + 1.3067284816F) * t) + 2.7568153900F) * t) + 1.4234372777F) /
                      ((((0.12021132975F * t) + 0.73700164250F) * t) + 1);
    return each::where(c >= 0, centre, each::copysign(tail, q));
  };
  return fused(formula, probability, 1 - probability);
}

}  // namespace icc
