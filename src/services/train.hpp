#pragma once

#include "services/prepare.hpp"

namespace icc {

/// Trains the flow and, unless the problem brings a predictor, the MLP and its siblings, side by side.
void train(Fit& result, const Prepared& problem, const FitOptions& options, const Context& context);

}  // namespace icc
