#include "icc/diagnostics/moments.hpp"

namespace icc {
namespace {

Moments moments_of(const Tensor& values) {
  return {values.mean().item<double>(), values.var().item<double>()};
}

/// The gap between two samples' means, or 0 if it could be chance. A few rows may lack the tail that the
/// other sample shows, so the larger spread counts.
double real_gap(const Tensor& real, const Tensor& generated) {
  const auto gap = (real.mean() - generated.mean()).abs().item<double>();
  const auto variance = real.var().maximum(generated.var()).item<double>();
  // The flow's own error, from about six times the real rows, adds a fifth.
  const double error = std::sqrt(
      variance * ((1.2 / static_cast<double>(real.numel())) + (1 / static_cast<double>(generated.numel()))));
  return gap > 3.3 * error ? gap : 0;
}

}  // namespace

OutputMoments compare_moments(const std::string& output, const Tensor& real, const Tensor& generated) {
  OutputMoments result{output, moments_of(real), moments_of(generated)};
  const double variance = std::max(result.real.variance, result.generated.variance);
  if (!(variance > 0)) return result;
  const auto squares = [](const Tensor& values) { return (values - values.mean()).square(); };
  const double misfit = std::max(real_gap(real, generated) / std::sqrt(variance),
                                 real_gap(squares(real), squares(generated)) / variance);
  result.misfit = misfit < 0.05 ? 0 : std::min(misfit, 1.0);
  return result;
}

}  // namespace icc
