#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "flow/family.hpp"
#include "icc/flow/causal_flow.hpp"
#include "icc/training/network.hpp"

namespace icc {

/// One block of the masked flow: how a variable follows from its parents, in every member of the ensemble.
/// The network reads the parents and nothing else, which is the graph's mask with the zeros left out.
///
/// `parents` is [parents, members, rows] and noise is [members, noise width, rows].
class Mechanism {
 public:
  /// Untrained. `counts` [members, codes] is how often each member saw each value, which is all that a
  /// variable needs if it has no parents or never varies.
  Mechanism(const Support& own, std::vector<Support> parents, const Tensor& counts, int64_t width, Seed seed);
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
  [[nodiscard]] Abduction value_to_noise(const Tensor& parents, const Tensor& value,
                                         const Tensor& uniforms) const;

  [[nodiscard]] MechanismSummary summary(Convergence convergence) const;

  /// These need a network.
  [[nodiscard]] const Family& family() const { return *family_; }
  [[nodiscard]] std::vector<Tensor> parameters() const;
  [[nodiscard]] Tensor features(const Tensor& parents) const;
  [[nodiscard]] Tensor features_to_law(const Tensor& features) const;

  /// Whether the law is each level's probability, and not a quantile function.
  [[nodiscard]] bool has_levels() const;
  /// Whether every parent is a category or takes only a few numbers.
  [[nodiscard]] bool has_few_parent_values() const;
  /// Makes the likeliest level certain.
  void harden() const;

 private:
  /// `form` is asked for only if the variable needs a network.
  Mechanism(Support own, std::vector<Support> parents, const std::function<Form()>& form);
  [[nodiscard]] Tensor law(const Tensor& parents) const;

  Support own_;
  std::vector<Support> parents_;
  Form form_;
  std::shared_ptr<const Family> family_;
  Network network_;
  Tensor shortcut_;    // [members, outputs, features]: a straight line is learnt exactly and extrapolates.
  Tensor cumulative_;  // [members, codes + 1], from 0 to 1, in place of a network.
};

}  // namespace icc
