#pragma once

#include "icc/services/explain_rows.hpp"
#include "services/session.hpp"

namespace icc {

/// The predictor's inputs, and their ancestors under any graph that the user left possible.
Names needed_variables(const Session& session);

/// Fills in the `result`'s tensors a few rows at a time, so that all else takes the same memory for any
/// number.
void explain_in_pieces(const Session& session, const Dataset& rows, const Interventions& held,
                       ExplainedRows& result);

}  // namespace icc
