#pragma once

#include "icc/core/seed.hpp"
#include "structure/basis.hpp"

namespace icc {

/// Structure that could not be learnt still belongs to the parents. So each member hands a part of the
/// variable's noise to a random function of them: from none to twice what was found, since a test finds only
/// some. The members' spread then covers it, in every analysis.
struct Doubt {
  Tensor fractions;  ///< [members, 1, 1]
  Tensor hashes;     ///< [members, noise width, parents + 1]

  static Doubt about(double fraction, int64_t members, int64_t noise_width, int64_t parents, Seed seed,
                     at::Device device);
  static std::optional<Doubt> load(const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;
  [[nodiscard]] Doubt member(int64_t index) const {
    return {fractions.narrow(0, index, 1), hashes.narrow(0, index, 1)};
  }

  /// From the variable's own noise to the one that its law takes, which is still uniform. `parents` are
  /// standardised.
  [[nodiscard]] Tensor mix(const Tensor& parents, const Tensor& noise) const;
  [[nodiscard]] Tensor unmix(const Tensor& parents, const Tensor& noise) const;
};

}  // namespace icc
