#include "icc/training/features.hpp"

namespace icc {

Tensor Features::times(const Tensor& weight, const Tensor& offset, Activation activation) const {
  if (coded.empty()) return dense(weight, plain, offset, activation);
  std::vector<Tensor> plain_weights;
  Tensor sum = offset;
  int64_t next = 0;
  for (const auto& [start, levels, codes, heights] : coded) {
    plain_weights.push_back(weight.slice(2, std::exchange(next, start + levels), start));
    sum = sum.addcmul(weight.narrow(2, start, levels).gather(2, codes.expand({-1, weight.size(1), -1})),
                      heights);
  }
  plain_weights.push_back(weight.slice(2, next));
  return dense(at::cat(plain_weights, 2), plain, sum, activation);
}

Tensor Features::weight_gradient(const Tensor& slopes) const {
  Tensor of_plain = dense(slopes, plain.mT());
  if (coded.empty()) return of_plain;
  std::vector<Tensor> parts;
  int64_t next = 0;
  int64_t skipped = 0;
  for (const auto& [start, levels, codes, heights] : coded) {
    parts.push_back(of_plain.slice(2, std::exchange(next, start - skipped), start - skipped));
    parts.push_back(slopes.new_zeros({slopes.size(0), slopes.size(1), levels})
                        .scatter_add_(2, codes.expand_as(slopes), slopes * heights));
    skipped += levels;
  }
  parts.push_back(of_plain.slice(2, next));
  return at::cat(parts, 2);
}

}  // namespace icc
