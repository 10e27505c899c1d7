#pragma once

#include <functional>

#include "icc/training/features.hpp"
#include "icc/training/network.hpp"

namespace icc {

/// From a variable's parents to the outputs that choose its law: two hidden layers under SiLU, and a
/// shortcut.
struct Conditioner {
  Network network;
  Tensor shortcut;  ///< [members, outputs, features]: a straight line is learnt exactly and extrapolates.
  Tensor sensitivities;  ///< As in `Form`.

  /// Its outputs start at 0.
  static Conditioner untrained(int64_t members, int64_t features, int64_t width, const Tensor& sensitivities,
                               Seed seed);

  [[nodiscard]] Conditioner member(int64_t index) const {
    return {network.member(index), shortcut.narrow(0, index, 1), sensitivities};
  }
  [[nodiscard]] std::vector<Tensor> parameters() const;

  /// [members, outputs, rows]
  Tensor operator()(const Features& features) const;
  /// Of a loss, in each parameter. `slopes` gives that in the outputs. Autograd would take twice as long over
  /// so small a network.
  [[nodiscard]] std::vector<Tensor> gradients(
      const Features& features, const std::function<Tensor(const Tensor& outputs)>& slopes) const;
};

}  // namespace icc
