#include "icc/model/estimate.hpp"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>

namespace icc {
namespace {

double t_975(double degrees_of_freedom) {
  return boost::math::quantile(boost::math::students_t(degrees_of_freedom), 0.975);
}

}  // namespace

Tensor monte_carlo_error(const Tensor& replicates) {
  return (replicates.var(at::IntArrayRef{1}).mean(0) / (replicates.size(0) * replicates.size(1))).sqrt();
}

std::vector<Estimate> summarise(const Tensor& replicates) {
  const auto models = static_cast<double>(replicates.size(0));
  const auto scrambles = static_cast<double>(replicates.size(1));
  const Tensor by_model = replicates.mean(1);
  const Tensor error = monte_carlo_error(replicates);
  Tensor margin = error * t_975(models * (scrambles - 1));
  if (models > 1) {
    margin =
        margin.maximum(by_model.std(at::IntArrayRef{0}) * t_975(models - 1) * std::sqrt(1 + (1 / models)));
  }

  const auto means = to_vector(by_model.mean(0));
  const auto errors = to_vector(error);
  const auto margins = to_vector(margin);
  std::vector<Estimate> estimates;
  estimates.reserve(means.size());
  for (size_t i = 0; i < means.size(); ++i) {
    estimates.push_back({means[i], errors[i], means[i] - margins[i], means[i] + margins[i]});
  }
  return estimates;
}

}  // namespace icc
