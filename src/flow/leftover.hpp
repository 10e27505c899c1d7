#pragma once

#include "flow/mechanism.hpp"

namespace icc {

/// Less of a variable's variance than this is not worth refitting for.
constexpr double least_leftover = 0.002;

/// What the parents still explain of a mechanism's recovered noise.
struct Leftover {
  double of_noise = 0;     ///< As a fraction of the noise's variance...
  double of_variable = 0;  ///< ...and of the variable's.
  bool is_sure = false;    ///< Whether it is beyond chance, among many variables.
  Basis basis{};           ///< Features that would catch it, where its form was found.

  [[nodiscard]] bool calls_for_refit() const {
    return basis.size() > 0 || (is_sure && of_variable >= least_leftover);
  }
};

/// `rows` is [parents + 1, rows]: the parents, then the variable's own codes. It looks harder at a mechanism
/// that is already `suspect`.
Leftover find_leftover(const Mechanism& mechanism, const Tensor& rows, bool suspect, Seed seed);

}  // namespace icc
