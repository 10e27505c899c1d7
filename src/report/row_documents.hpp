#pragma once

#include <ostream>

#include "icc/services/explain_rows.hpp"

namespace icc {

/// These write a row at a time, so that no text grows with the rows.

void write_rows_json(std::ostream& out, const ExplainedRows& rows);
/// A line for each aggregate, row and output.
void write_rows_csv(std::ostream& out, const ExplainedRows& rows);
/// A line for each of their reasons.
void write_reasons_csv(std::ostream& out, const ExplainedRows& rows);

/// A row's counterfactual prediction.
Estimate counterfactual_of(const ExplainedRows& rows, int64_t output, int64_t row);

}  // namespace icc
