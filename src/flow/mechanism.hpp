#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "flow/conditioner.hpp"
#include "flow/doubt.hpp"
#include "flow/family.hpp"
#include "flow/tails.hpp"
#include "icc/flow/causal_flow.hpp"

namespace icc {

/// The shape of a variable's network, and what it reads beside the parents themselves.
struct Design {
  int64_t members = 1;
  int64_t width = 1;
  Basis basis{};
  Tensor rarest{};  ///< [parents], on the CPU: a level that is less frequent than this gets no indicator.
};

/// What is learnt after the network.
struct Amendments {
  std::map<int64_t, Tensor> level_shifts{};  ///< From `fit_level_shifts`.
  std::optional<Tails> tails{};
  std::optional<Doubt> doubt{};
};

/// One block of the masked flow: how a variable follows from its parents, in every member of the ensemble.
/// The network reads the parents and nothing else, which is the graph's mask with the zeros left out.
///
/// `parents` is [parents, members, rows] and noise is [members, noise width, rows].
class Mechanism {
 public:
  /// For a variable that has no parents or never varies. `counts` [members, codes] is how often each member
  /// saw each value.
  Mechanism(Support own, const Tensor& counts);
  /// An untrained network, for any other.
  Mechanism(Support own, std::vector<Support> parents, const Design& design, Seed seed);
  Mechanism(Support own, std::vector<Support> parents, const NamedTensors& tensors,
            const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;

  /// One member alone, sharing its storage.
  [[nodiscard]] Mechanism member(int64_t index) const;
  [[nodiscard]] int64_t members() const;

  [[nodiscard]] const Support& support() const { return own_; }
  [[nodiscard]] bool has_network() const { return family_ != nullptr; }
  [[nodiscard]] int64_t noise_width() const { return has_network() ? family_->noise_width() : 1; }
  /// [members, rows]
  [[nodiscard]] Tensor noise_to_value(const Tensor& parents, const Tensor& noise) const;
  /// The same downstream of an intervention, which holds the parents at the positions `held`.
  [[nodiscard]] Tensor intervened_value(const Tensor& parents, const Tensor& noise, const Nodes& held) const;
  /// The inverse of either.
  [[nodiscard]] Abduction value_to_noise(const Tensor& parents, const Tensor& value, const Tensor& uniforms,
                                         const Nodes& held = {}) const;
  [[nodiscard]] MechanismSummary summary(Convergence convergence) const;

  /// These need a network.
  [[nodiscard]] const std::vector<Support>& parents() const { return parents_; }
  [[nodiscard]] const Form& form() const { return form_; }
  [[nodiscard]] const Family& family() const { return *family_; }
  [[nodiscard]] const Conditioner& conditioner() const { return conditioner_; }
  [[nodiscard]] std::vector<Tensor> parameters() const { return conditioner_.parameters(); }
  /// Anything after the parents is ignored.
  [[nodiscard]] Features features(const Tensor& parents) const;
  [[nodiscard]] Tensor features_to_law(const Features& features) const {
    return family_->law(conditioner_(features));
  }
  [[nodiscard]] Tensor law(const Tensor& parents) const;
  [[nodiscard]] Tensor log_likelihood(const Tensor& parents, const Tensor& codes) const {
    return family_->log_probability(law(parents), codes);
  }

  /// Whether the law is each level's probability, and not a quantile function.
  [[nodiscard]] bool has_levels() const { return form_.kind != Form::Kind::spline; }
  /// Whether every parent is a category or takes only a few numbers.
  [[nodiscard]] bool has_few_parent_values() const;
  /// Makes the likeliest level certain.
  void harden() const;
  void amend(Amendments amendments) { amendments_ = std::move(amendments); }

 private:
  void take_shape(Form form, Basis basis, Tensor rarest);
  /// `noise` under the level shifts of the `held` parents, forwards if `sign` is 1 and back if it is -1.
  [[nodiscard]] Tensor shifted(const Tensor& parents, Tensor noise, const Nodes& held, double sign) const;
  /// A network bends where it has seen nothing. So beyond the parents' range each quantile goes on at its
  /// slope over the last standard deviation.
  [[nodiscard]] Tensor value_along_trend(const Tails& tails, const Tensor& parents,
                                         const Tensor& noise) const;
  [[nodiscard]] Tensor standardised(const Tensor& parents) const;
  [[nodiscard]] Tensor doubted(const Tensor& parents, const Tensor& noise) const;

  Support own_;
  std::vector<Support> parents_;
  Form form_;
  std::shared_ptr<const Family> family_;
  Basis basis_;
  Tensor rarest_;
  Conditioner conditioner_;
  Tensor cumulative_;  // [members, codes + 1], from 0 to 1, in place of a network.
  Amendments amendments_;
};

}  // namespace icc
