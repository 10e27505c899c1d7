#include "flow/warp.hpp"

#include <algorithm>

#include "tensor/fused.hpp"

namespace icc {
namespace {

/// 1 - r^2 between two lists.
double misfit(const Tensor& first, const Tensor& second) {
  const auto correlation =
      at::cosine_similarity(first - first.mean(), second - second.mean(), 0, 0).item<double>();
  return 1 - (correlation * correlation);
}

/// asinh, spelt out because LibTorch's own is not vectorised, and then standardised.
template <typename Number>
Number bent(const Number& x, auto mean, auto sd) {
  return (each::copysign(each::log(each::sqrt((x * x) + 1) + each::abs(x)), x) - mean) / sd;
}

}  // namespace

Warp::Warp(const Tensor& parameters)
    : centre_(parameters[0].item<double>()),
      width_(parameters[1].item<double>()),
      mean_(parameters[2].item<double>()),
      sd_(parameters[3].item<double>()) {}

Warp Warp::fit(const Tensor& sorted) {
  // Judge by the distinct values, so that a pile of zeros does not hide the shape of the rest.
  const Tensor distinct = std::get<0>(at::unique_consecutive(sorted));
  const int64_t count = distinct.numel();
  const Tensor ranks = at::linspace(0, count - 1, std::min<int64_t>(count, 256), at::kDouble).round();
  const Tensor sample = distinct.index_select(0, ranks.to(at::kLong));
  const Tensor normal = probit((ranks + 0.5) / count);
  const auto lowest = distinct[0].item<double>();
  const auto highest = distinct[-1].item<double>();

  Warp best;
  if (count > 8) {
    double least_misfit = misfit(sample, normal) / 2;  // Bending has to earn its place.
    for (const double centre : {0.0, lowest, distinct[count / 2].item<double>(), highest}) {
      for (int octave = 0; octave < 32; ++octave) {
        const Warp candidate(centre, std::ldexp(highest - lowest, -octave));
        if (const double error = misfit(candidate(sample), normal); error < least_misfit) {
          least_misfit = error;
          best = candidate;
        }
      }
    }
  }
  const Tensor all = best(sorted);
  best.mean_ = all.mean().item<double>();
  best.sd_ = count > 1 ? all.std().item<double>() : 1;
  return best;
}

Tensor Warp::operator()(const Tensor& values) const {
  return width_ == 0 ? (values - mean_).div_(sd_) : bent((values - centre_).div_(width_), mean_, sd_);
}

Tensor Warp::floats(const Tensor& values) const {
  if (width_ == 0) return (*this)(values).to(at::kFloat);
  const auto formula = [mean = static_cast<float>(mean_), sd = static_cast<float>(sd_)](const auto& x) {
    return bent(each::clamp(x, -1e18F, 1e18F), mean, sd);
  };
  return fused(formula, (values - centre_).div_(width_));
}

Tensor Warp::undo(const Tensor& warped) const {
  Tensor scaled = (warped * sd_).add_(mean_);
  return width_ == 0 ? scaled : scaled.clamp_(-40, 40).sinh_().mul_(width_).add_(centre_);
}

}  // namespace icc
