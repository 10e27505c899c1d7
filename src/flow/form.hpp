#pragma once

#include <cstdint>

#include "flow/support.hpp"

namespace icc {

/// All that gives a network's outputs their meaning. It is chosen once, before training, and saved with the
/// weights, so that a later choice of constants cannot change a saved flow.
struct Form {
  /// The numbers are saved.
  enum class Kind : uint8_t { monotone_levels = 0, gumbel_levels = 1, spline = 2 };

  struct Spline {
    int64_t segments = 0;
    double reach = 0;  ///< Knots are even in z / (bend + |z|), out to the probit z = reach.
    double bend = 0;
    double shape_rate = 0;  ///< A segment's log2 slope is the log scale plus this times its own output...
    double flattest = 0;    ///< ...within these bounds.
    double steepest = 0;
    int64_t lookup_size = 0;  ///< The latent line is cut into this many steps.
  };

  Kind kind = Kind::spline;
  Tensor sensitivities;  ///< [outputs, 1]: the factor on each output's dependence on the parents.
  Tensor logits{};       ///< [levels, 1], added to the outputs.
  Tensor edges{};        ///< [codes + 1]: the codes' cells along a spline's latent line.
  Spline spline{};

  static Form choose(const Support& support);
  static Form load(const NamedTensors& tensors, const std::string& prefix);
  void save(NamedTensors& tensors, const std::string& prefix) const;
};

}  // namespace icc
