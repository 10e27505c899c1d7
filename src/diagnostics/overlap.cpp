#include "diagnostics/overlap.hpp"

#include "diagnostics/independence.hpp"

namespace icc {
namespace {

/// Fisher's direction, from features [features, rows], with each sample's spread counted by its rows.
Tensor discriminant(const Tensor& first, const Tensor& second) {
  const Tensor centred = at::cat({first - first.mean(1, true), second - second.mean(1, true)}, 1);
  const Tensor spread = (centred.mm(centred.t()) / centred.size(1)).to(at::kDouble);
  const double ridge = 1e-3 + (static_cast<double>(centred.size(0)) / static_cast<double>(centred.size(1)));
  return at::linalg_solve(spread + (ridge * at::eye(spread.size(0), spread.options())),
                          (second.mean(1) - first.mean(1)).to(at::kDouble))
      .to(at::kFloat);
}

/// The largest excess of one sample's distribution function over the other's.
double separation(const Tensor& lower, const Tensor& higher) {
  const Tensor cuts = lower.msort();
  const auto fraction_up_to = [&](const Tensor& sample) {
    return at::searchsorted(sample.msort(), cuts, /*out_int32=*/false, /*right=*/true).to(at::kDouble) /
           sample.numel();
  };
  return (fraction_up_to(lower) - fraction_up_to(higher)).max().item<double>();
}

}  // namespace

double overlap_of(const Dataset& first, const Dataset& second) {
  constexpr int64_t most_rows = 1000;
  if (first.variables.empty()) return 1;
  const int64_t cut = std::min(first.rows(), most_rows);
  const Tensor both = at::cat({first.slice(0, cut).values, second.slice(0, most_rows).values}, 1).cpu();
  std::vector<Tensor> functions;
  for (const Variable& variable : first.variables)
    functions.push_back(test_functions(variable, both[std::ssize(functions)]));
  const auto samples = at::cat(functions).tensor_split(at::IntArrayRef{cut}, 1);
  double apart = 0;
  for (const int64_t fold : {0, 1}) {
    const auto half = [&](size_t sample, int64_t which) {
      return samples[sample].slice(1, which, std::nullopt, 2);
    };
    const Tensor direction = discriminant(half(0, fold), half(1, fold));
    apart += separation(direction.matmul(half(0, 1 - fold)), direction.matmul(half(1, 1 - fold))) / 2;
  }
  return 1 - apart;
}

}  // namespace icc
