#pragma once

#include "icc/attribution/aggregate.hpp"
#include "icc/tensor/tensor.hpp"

namespace icc {

/// Two estimates of Var(E[Y | u_(I + j)]) - Var(E[Y | u_I]), from a pair of walks with one order and one end.
///
/// The first multiplies j's step by a lever, in which every other player is noise. Owen's (2013) multiplies
/// j's two steps together, so its error shrinks with the share. Their difference has mean 0, and is a control
/// variate.

/// Jansen's lever for each step of the walks `y` [outputs, steps + 1, walks]: the rest of the walk.
Tensor jansen_levers(const Tensor& y, Aggregate aggregate);

/// [4, players]: means over the pairs of the first estimate, the difference, their product, and the
/// difference squared. `y` and `steps` [players, walks] are of `WalkMaker::pairs`, and `weights` are of the
/// pairs.
Tensor increment_moments(const Tensor& y, const Tensor& levers, const Tensor& steps, const Tensor& weights);

/// From those moments [models, scrambles, 4, players] to the blend with the least variance, [models,
/// scrambles, players].
Tensor best_increments(const Tensor& moments);

}  // namespace icc
