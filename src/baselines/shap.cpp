#include <cmath>

#include "icc/baselines/methods.hpp"
#include "tensor/distinct.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// The same for every row: SHAP values are `weights` times the predictions at these blends.
struct Design {
  Tensor present;     // [inputs, blends]: 1 where the row's own value stands.
  Tensor background;  // [inputs, blends]
  Tensor weights;     // [inputs, blends]
};

Design all_subsets(const Tensor& background, const Tensor& frequencies) {
  const int64_t inputs = background.size(0);
  const Tensor present = at::arange(1L << inputs, at::kLong)
                             .bitwise_right_shift(at::arange(inputs, at::kLong).unsqueeze(1))
                             .remainder(2)
                             .to(at::kDouble);
  // With s others present, a subset counts s! (d - 1 - s)! / d!, for the input if it has it and else against.
  const Tensor others = present.sum(0) - present;
  const Tensor weights = ((others + 1).lgamma() + (inputs - others).lgamma() -
                          at::scalar_tensor(inputs + 1, at::kDouble).lgamma())
                             .exp() *
                         ((2 * present) - 1);
  const int64_t rows = background.size(1);
  return {present.repeat({1, rows}), background.repeat_interleave(present.size(1), 1),
          at::kron(frequencies.unsqueeze(0), weights)};
}

Design sampled_orderings(const Tensor& background, Seed seed) {
  const int64_t inputs = background.size(0);
  const Tensor ranks = uniforms(background.sizes(), seed).argsort(/*stable=*/true, 0);
  const Tensor joins_at = (at::cat({ranks, inputs - 1 - ranks}, 1) + 1).unsqueeze(2);
  const Tensor steps = at::arange(inputs + 1, at::kLong);
  const Tensor weights =
      ((steps == joins_at).to(at::kDouble) - (steps == joins_at - 1).to(at::kDouble)) / joins_at.size(1);
  return {(steps >= joins_at).to(at::kDouble).flatten(1),
          background.repeat({1, 2}).repeat_interleave(inputs + 1, 1), weights.flatten(1)};
}

}  // namespace

Tensor shap(const Subject& subject, const Tensor& background) {
  const auto [representatives, kinds] = distinct_rows(background.cpu());
  const double subsets = std::ldexp(representatives.numel(), static_cast<int>(subject.inputs()));
  const Design design = subsets <= 8192 || subject.inputs() <= 4
                            ? all_subsets(take_rows(background.cpu(), representatives),
                                          kinds.bincount().to(at::kDouble) / kinds.numel())
                            : sampled_orderings(background.cpu(), subject.seed().child("shap"));
  constexpr int64_t piece = 4096;
  const auto present = design.present.to(background.device()).unsqueeze(1).split(piece, 2);
  const auto absent = design.background.to(background.device()).unsqueeze(1).split(piece, 2);
  const Tensor weights = design.weights.to(background.device());
  return subject.for_rows(weights.size(1), [&](const Chunk& chunk) {
    std::vector<Tensor> predictions(present.size());
    for (size_t i = 0; i < present.size(); ++i)
      predictions[i] =
          subject.predict_variants(chunk, at::lerp(absent[i], chunk.values.unsqueeze(2), present[i]));
    return weights.mm(at::cat(predictions, 1).t());
  });
}

}  // namespace icc
