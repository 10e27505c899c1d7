#include "flow/family.hpp"

namespace icc {
namespace {

Tensor gumbels(const Tensor& uniforms) { return uniforms.log().neg_().log_().neg_(); }

/// The law is each level's probability.
class Levels : public Family {
 public:
  Levels(const Support& support, const Form& form)
      : marginal_logits_(form.logits), features_(support.features(support.values.unsqueeze(0))) {}

  [[nodiscard]] int64_t levels() const { return marginal_logits_.size(0); }

  [[nodiscard]] Tensor law(const Tensor& outputs) const override {
    return (outputs + marginal_logits_).softmax(1);
  }

  [[nodiscard]] Tensor log_probability(const Tensor& law, const Tensor& codes) const override {
    return law.gather(1, codes.unsqueeze(1)).squeeze(1).clamp_min(1e-30).log_();
  }

  /// Of the Brier score, which is the MMD under the kernel [a = b], with each level weighted by 1 / p held
  /// fixed. Unweighted, its gradient dies as p nears 0, and a 2% event that is overshot stays at 0%.
  [[nodiscard]] Tensor gradient(const Tensor& outputs, const Tensor& codes,
                                const Tensor& weights) const override {
    return law(outputs).mul_(weights).scatter_add_(1, codes.unsqueeze(1), -weights);
  }

  /// The log loss, which has the same gradient.
  [[nodiscard]] Tensor score(const Tensor& law, const Tensor& codes) const override {
    return law.gather(1, codes.unsqueeze(1)).squeeze(1).clamp_min(least_probability).log().neg();
  }

  [[nodiscard]] Tensor relaxed_features(const Tensor& law, const Tensor& /*noise*/) const override {
    return features_.matmul(law);
  }

 private:
  Tensor marginal_logits_;  // [levels, 1]
  Tensor features_;         // [1, features, levels]
};

class OrderedLevels final : public Levels {
 public:
  using Levels::Levels;

  [[nodiscard]] Tensor noise_to_code(const Tensor& law, const Tensor& noise) const override {
    Tensor left = noise.select(1, 0).to(at::kFloat);
    Tensor codes = at::zeros_like(left);
    for (int64_t level = 0; level + 1 < law.size(1); ++level)
      codes += left.sub_(law.select(1, level)).sign().relu_();
    return codes.to(at::kLong);
  }

  [[nodiscard]] Abduction code_to_noise(const Tensor& law, const Tensor& codes,
                                        const Tensor& uniforms) const override {
    const Tensor probability = law.to(at::kDouble).gather(1, codes.unsqueeze(1));
    const Tensor through = law.to(at::kDouble).cumsum(1).gather(1, codes.unsqueeze(1));
    Abduction abduction = noise_within(through - probability, through, uniforms);
    abduction.impossible = probability.squeeze(1) < least_probability;
    return abduction;
  }
};

class UnorderedLevels final : public Levels {
 public:
  using Levels::Levels;

  [[nodiscard]] int64_t noise_width() const override { return levels(); }

  /// argmax(log p + Gumbel), with one logarithm in place of three.
  [[nodiscard]] Tensor noise_to_code(const Tensor& law, const Tensor& noise) const override {
    const Tensor scores = noise.log().to(at::kFloat).div_(law);
    // Spelt out, because LibTorch's argmax is not vectorised: only the winner keeps its own index.
    const Tensor indices = at::arange(law.size(1), law.options()).unsqueeze(1);
    return scores.sub_(scores.amax(1, /*keepdim=*/true))
        .sign_()
        .mul_(law.size(1))
        .add_(indices)
        .amax(1)
        .to(at::kLong);
  }

  [[nodiscard]] Tensor shifted(const Tensor& noise, const Tensor& shifts) const override {
    return noise.pow((-shifts).exp()).clamp_(1e-300, 1 - 1e-15);
  }

  /// The winning score is a standard Gumbel whoever wins; the others are their own Gumbels, cut off there.
  [[nodiscard]] Abduction code_to_noise(const Tensor& law, const Tensor& codes,
                                        const Tensor& uniforms) const override {
    const Tensor winner = codes.unsqueeze(1);
    const Tensor log_probabilities = law.to(at::kDouble).clamp_min(1e-30).log();
    const Tensor fresh = gumbels(uniforms);
    const Tensor top = fresh.gather(1, winner);
    const Tensor scores = at::logaddexp(-top, -(fresh + log_probabilities)).neg().scatter(1, winner, top);
    const Tensor noise = (log_probabilities - scores).exp().neg().exp();
    return {noise.clamp(1e-300, 1 - 1e-16), law.gather(1, winner).squeeze(1) < least_probability};
  }
};

}  // namespace

std::shared_ptr<const Family> level_family(const Support& support, const Form& form) {
  if (form.kind == Form::Kind::gumbel_levels) return std::make_shared<UnorderedLevels>(support, form);
  return std::make_shared<OrderedLevels>(support, form);
}

Abduction noise_within(const Tensor& below, const Tensor& through, const Tensor& uniforms) {
  const Tensor impossible = (through < least_probability).logical_or(below > 1 - least_probability);
  return {at::lerp(below, through, uniforms).clamp(1e-9, 1 - 1e-9), impossible.squeeze(1)};
}

}  // namespace icc
