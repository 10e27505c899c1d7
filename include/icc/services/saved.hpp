#pragma once

#include "icc/run/program.hpp"
#include "icc/services/review.hpp"

/// Reading a run directory. These throw InputError for a file that is not as it was saved.
namespace icc {

/// A run of any released format, on the context's device, with the verdicts of the checks saved in it.
/// If a program made its predictions, it can predict only with that `program`, which is checked to be the
/// same.
Run open_run(const Path& folder, const Context& context = {}, const Program& program = {});

/// Whether a program made the run's predictions.
bool needs_program(const Path& folder);

/// The latest saved shares for that output and seed that have both aggregates.
std::optional<Explanation> recall_explanation(const Path& folder, const Run& run, const Focus& focus = {});

/// Likewise the latest full result of each kind, and the gaps, change and rows that were asked about.
Findings recall(const Path& folder, const Run& run, const Focus& focus = {});

}  // namespace icc
