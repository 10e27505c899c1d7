#pragma once

#include <memory>
#include <stdexcept>

#include "flow/form.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// The distributions that a network can give to one column's codes.
///
/// A *law* [members, parameters, rows] picks one of them for each row. Codes are [members, rows] and noise
/// is [members, noise width, rows].
class Family {
 public:
  virtual ~Family() = default;

  [[nodiscard]] virtual int64_t noise_width() const { return 1; }

  /// Outputs of zero give roughly the column's own distribution.
  [[nodiscard]] virtual Tensor law(const Tensor& outputs) const = 0;
  [[nodiscard]] virtual Tensor noise_to_code(const Tensor& law, const Tensor& noise) const = 0;
  [[nodiscard]] virtual Abduction code_to_noise(const Tensor& law, const Tensor& codes,
                                                const Tensor& uniforms) const = 0;

  /// [members, rows]. Far in the tails it need only keep falling.
  [[nodiscard]] virtual Tensor log_probability(const Tensor& law, const Tensor& codes) const = 0;

  /// Noise that gives what a shift of its probit would, or of each level's logit if they have no order.
  [[nodiscard]] virtual Tensor shifted(const Tensor& noise, const Tensor& shifts) const {
    return at::special_ndtr(probit(noise) + shifts).clamp_(1e-15, 1 - 1e-15);
  }

  /// The gradient in the `outputs` of the MMD between their law and the observed values, summed over the rows
  /// by their `weights` [members, 1, rows].
  [[nodiscard]] virtual Tensor gradient(const Tensor& outputs, const Tensor& codes,
                                        const Tensor& weights) const = 0;
  /// A proper score, to compare between checks.
  [[nodiscard]] virtual Tensor score(const Tensor& law, const Tensor& codes) const = 0;
  /// A differentiable stand-in for the features of the generated value, [members, features, rows].
  [[nodiscard]] virtual Tensor relaxed_features(const Tensor& law, const Tensor& noise) const = 0;
  /// For quantiles alone, that is a latent variable. This gives the code of its cell.
  [[nodiscard]] virtual Tensor latent_to_code(const Tensor& /*latent*/) const {
    throw std::logic_error("levels have no latent line");
  }
};

/// Softmax probabilities under the Brier score, for categories and for numbers with few values.
/// Noise is carried monotonically if the levels have an order, and otherwise by Gumbel-max, under which
/// their names and order do not matter.
std::shared_ptr<const Family> level_family(const Support& support, const Form& form);

/// A piecewise-linear quantile function under the CRPS, for everything else.
std::shared_ptr<const Family> spline_family(const Support& support, const Form& form);

/// Noise drawn evenly from (below, through), the range that a monotone mechanism maps to the observed value.
Abduction noise_within(const Tensor& below, const Tensor& through, const Tensor& uniforms);

/// An observation less likely than this counts as impossible.
constexpr double least_probability = 1e-6;

}  // namespace icc
