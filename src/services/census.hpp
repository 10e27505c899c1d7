#pragma once

#include "icc/effects/gap.hpp"
#include "services/session.hpp"

namespace icc {

/// The real rows that a model with those `inputs` can score: all of them, unless it needs blanks filled in.
Dataset scorable_rows(const Run& run, const Names& inputs);
/// [outputs, rows], on every thread. Throws InputError unless all are finite.
Tensor score_rows(const Predictor& predictor, const Dataset& rows, const Context& context);
/// The run's whole rows, with their `predictions`, and the resamples that `flow` learnt from. The test rows,
/// which no flow has seen, are resampled too.
Census census_for(const CausalFlow& flow, const Run& run, const Tensor& predictions);

}  // namespace icc
