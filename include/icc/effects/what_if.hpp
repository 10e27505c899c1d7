#pragma once

#include "icc/core/context.hpp"
#include "icc/core/seed.hpp"
#include "icc/model/dataset.hpp"
#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// Each is [quantities, rows], on the CPU. The interval covers the models' spread, and also whatever a row's
/// values leave open of its noise: a level only bounds it.
struct RowEstimates {
  Tensor values;
  Tensor errors;  ///< Of the Monte Carlo.
  Tensor low;
  Tensor high;
};

/// What some rows would have been under an intervention.
struct WhatIf {
  RowEstimates predictions;
  Variables variables;  ///< Those that follow from the intervention.
  RowEstimates values;  ///< For a category, `values` is its likeliest level...
  Tensor chances;       ///< ...and this is how likely that is.
};

/// Pearl's three steps: recover each row's noise, impose `held`, and recompute. `rows` holds the predictor's
/// inputs and all their ancestors.
WhatIf what_if(const Predictor& predictor, const Ensemble& models, const Dataset& rows,
               const Interventions& held, Seed seed = {}, const Context& context = {});

}  // namespace icc
