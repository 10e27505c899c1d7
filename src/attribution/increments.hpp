#pragma once

#include "icc/attribution/aggregate.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// Two estimates of Var(E[Y | u_(I + j)]) - Var(E[Y | u_I]), from a pair of walks with one order and one end.
///
/// Jansen's multiplies j's step by the rest of its walk, so every other player is noise in it. Owen's (2013)
/// multiplies j's two steps together, so its error shrinks with the share. Their difference has mean 0, and
/// is a control variate.

/// [4, players]: means over the pairs of Jansen's estimate, the difference, their product, and the difference
/// squared. `y` [outputs, steps + 1, walks] and `steps` [players, walks] are of `WalkMaker::pairs`.
Tensor increment_moments(const Tensor& y, const Tensor& steps, Aggregate aggregate);

/// From those moments [models, scrambles, 4, players] to the blend with the least variance, [models,
/// scrambles, players].
Tensor best_increments(const Tensor& moments);

}  // namespace icc
