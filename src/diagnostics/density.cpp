#include "icc/diagnostics/density.hpp"

#include "core/limits.hpp"
#include "icc/predictor/encoder.hpp"

namespace icc {
namespace {

/// A grid over all but the extremes of `real`, and the kernels on it.
class Smoother {
 public:
  Smoother(const Tensor& real, int64_t points, double exponent) {
    const auto quantiles = to_vector(real.quantile(at::tensor({0.005, 0.25, 0.75, 0.995}, at::kDouble)));
    const double sd = std::max(real.std().item<double>(), 1e-9);
    const double spread = std::clamp((quantiles[2] - quantiles[1]) / 1.34, sd / 4, sd);
    const double span = quantiles[3] - quantiles[0];
    bandwidth_ =
        std::max(0.9 * spread * std::pow(real.numel(), exponent), span / static_cast<double>(points));
    grid_ =
        at::linspace(quantiles[0] - (3 * bandwidth_), quantiles[3] + (3 * bandwidth_), points, at::kDouble);
  }

  [[nodiscard]] const Tensor& grid() const { return grid_; }
  /// [points, rows]
  Tensor operator()(const Tensor& values) const {
    return ((grid_.unsqueeze(1) - values) / bandwidth_).square().div(-2).exp() /
           (bandwidth_ * std::sqrt(2 * std::numbers::pi));
  }

 private:
  double bandwidth_;
  Tensor grid_;
};

}  // namespace

Densities column_densities(const Tensor& real, const Tensor& generated) {
  const Smoother kernels(real, 80, -1.0 / 5);
  return {kernels.grid(), kernels(real).mean(1), kernels(generated).mean(1)};
}

Densities level_frequencies(const Tensor& values, const Tensor& real, const Tensor& generated) {
  const auto frequencies = [&](const Tensor& column) {
    return (values.unsqueeze(1) == column).to(at::kDouble).mean(1);
  };
  return {values, frequencies(real), frequencies(generated)};
}

Densities principal_densities(const Dataset& real, const Tensor& generated) {
  const Encoder encoder = Encoder::fit(real, Scaling::standard);
  // Rare levels add nothing to the leading components, and thousands of them would take minutes.
  const Tensor kept = encoder.encode(real.values)
                          .var(at::IntArrayRef{1})
                          .argsort(/*stable=*/true, 0, /*descending=*/true)
                          .slice(0, 0, limits::variables);
  // The extra zeros give a lone variable a second axis.
  const auto features = [&](const Tensor& values) {
    return at::constant_pad_nd(encoder.encode(values).index_select(0, kept).to(at::kDouble), {0, 0, 0, 1});
  };
  const Tensor observed = features(real.values);
  const Tensor axes = std::get<1>(at::linalg_eigh(observed.cov())).flip(1).slice(1, 0, 2).t();
  const auto project = [&](const Tensor& rows) { return axes.mm(rows - observed.mean(1, /*keepdim=*/true)); };
  const Tensor plane = project(observed);
  const Smoother across(plane[0], 60, -1.0 / 7);
  const Smoother up(plane[1], 60, -1.0 / 7);
  const auto density = [&](const Tensor& points) {
    return across(points[0]).mm(up(points[1]).t()) / points.size(1);
  };
  return {at::stack({across.grid(), up.grid()}), density(plane), density(project(features(generated)))};
}

}  // namespace icc
