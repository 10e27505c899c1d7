#pragma once

#include "icc/attribution/aggregate.hpp"
#include "icc/core/context.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

struct RowOptions {
  Aggregate aggregate = Aggregate::shapley;
  int64_t walks = 2048;  ///< For each row.
  Seed seed{};
};

/// On the CPU.
struct RowExplanations {
  Names players;
  int64_t walks = 0;     ///< As asked for, rounded to a power of two for each scramble.
  Tensor mean;           ///< [outputs]: E[Y].
  Tensor predictions;    ///< [outputs, rows]; with a blank that the predictor is not given, a mean over its
                         ///< values.
  Tensor contributions;  ///< [outputs, players, rows]; they sum to the prediction minus the mean.
  Tensor errors;         ///< Their Monte Carlo standard errors.
  Tensor margins;        ///< Half the width of their 95% intervals.
  Tensor impossible;     ///< [players, rows]: no model would give this value from these parents.
};

/// [nodes, rows], on the CPU: the chance of noise as far out as that behind each value, on either side.
/// `rows` holds some nodes and all their ancestors. A blank gets 1.
Tensor tail_probabilities(const Ensemble& models, const Dataset& rows, Seed seed = {},
                          const Context& context = {});

/// Why each row got its prediction: the mean over orderings of E[Y | u_(I + j)] - E[Y | u_I], where u is
/// the row's own noise, recovered from its values.
///
/// A walk from random noise to the row's gives every term at once. All rows share their starting points,
/// so they share one mean, and each row's contributions add up exactly.
RowExplanations explain_rows(const Predictor& predictor, const Ensemble& models, const Dataset& rows,
                             const RowOptions& options, const Context& context = {});

}  // namespace icc
