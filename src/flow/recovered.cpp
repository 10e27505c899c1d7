#include "flow/recovered.hpp"

#include "tensor/fused.hpp"

namespace icc {
namespace {

/// E[z] and E[z^2] of a standard normal, given that it lies between `low` and `high`.
std::pair<Tensor, Tensor> truncated_moments(const Tensor& low, const Tensor& high) {
  const auto density = [](const Tensor& z) {
    return z.square().div_(-2).exp_().div_(std::sqrt(2 * std::numbers::pi));
  };
  const Tensor mass = at::special_ndtr(high) - at::special_ndtr(low);
  const Tensor at_low = density(low) / mass;
  const Tensor at_high = density(high) / mass;
  const Tensor is_wide = mass > 1e-8;
  const Tensor point = at::zeros_like(low).clamp_(low, high);
  return {(at_low - at_high).where(is_wide, point),
          (1 + (low * at_low) - (high * at_high)).where(is_wide, point.square())};
}

}  // namespace

RecoveredNoise::RecoveredNoise(const Mechanism& mechanism, const Tensor& rows) {
  const at::NoGradGuard no_grad;
  const bool is_ordered = mechanism.noise_width() == 1;
  const Tensor commonest = mechanism.support()
                               .frequencies.argsort(/*stable=*/true, 0, /*descending=*/true)
                               .slice(0, 0, most_channels);
  const auto recover = [&](const Tensor& part) {
    const Tensor values = part.unsqueeze(1).expand({-1, mechanism.members(), -1});
    const Tensor law = mechanism.features_to_law(mechanism.features(values));
    const Tensor codes = values[-1].to(at::kLong);
    if (!is_ordered)
      return at::stack(
          {law.index_select(1, commonest), (codes.unsqueeze(1) == commonest.unsqueeze(1)).to(at::kFloat)});
    const Tensor sides = at::arange(2, part.options()).unsqueeze(1);
    return quick_probit(mechanism.family().code_to_noise(law, codes, sides).noise)
        .transpose(0, 1)
        .unsqueeze(2);
  };
  const auto both = in_pieces(rows, 512, recover).to(at::kCPU, at::kDouble).unbind();
  channels_ = is_ordered ? index_tensor({0}) : commonest.cpu();
  (is_ordered ? low_ : probabilities_) = both[0];
  (is_ordered ? high_ : seen_) = both[1];
}

Residuals RecoveredNoise::location(const Tensor& shifts) const {
  if (low_.defined()) {
    const auto [mean, square] = truncated_moments(low_ - shifts, high_ - shifts);
    return {mean, (1 - (square - mean.square())).clamp(0, 1)};
  }
  // A count's information is that of a Poisson variable, under which the levels' logits are independent.
  const Tensor weights = probabilities_ * shifts.exp();
  const Tensor expected = weights / (1 + (weights - probabilities_).sum(1, /*keepdim=*/true));
  return {seen_ - expected, expected};
}

Residuals RecoveredNoise::spread() const {
  const auto [mean, square] = truncated_moments(low_, high_);
  return {(square - 1) / std::numbers::sqrt2, (1 - (square - mean.square())).clamp(0, 1)};
}

}  // namespace icc
