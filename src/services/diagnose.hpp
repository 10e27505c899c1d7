#pragma once

#include "icc/services/check.hpp"
#include "services/session.hpp"

namespace icc {

/// On the rows of `test` that have a target. Blanks that the model is not given are filled in.
Scores score(const Session& session, const Dataset& test);

/// The predictor's score, the flow's fit on up to `flow_rows` test rows, and the graph's.
Diagnosis diagnose(const Session& session, int64_t flow_rows, const GraphCheckOptions& graph);

/// A warning for each part that fails.
Warnings verdicts(const Diagnosis& diagnosis);

/// Whether a later check may withdraw it.
bool is_verdict(const Warning& warning);

/// Takes on the warnings of a result that this one builds on, but for its verdicts, which may be out of date.
void adopt_warnings(About& about, const About& source);

}  // namespace icc
