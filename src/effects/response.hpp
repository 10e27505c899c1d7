#pragma once

#include "icc/model/predictor.hpp"
#include "icc/model/structural_model.hpp"

namespace icc {

/// The node of the outcome that the predictor passes on, if it does.
std::optional<int64_t> outcome_node(const Predictor& predictor, const Dag& graph);

/// [outputs, rows]: the prediction when the model sees `held`, and all else stays as in `values` [nodes,
/// rows]. An outcome's mechanism is the model, so that is run again on its part of `noise`.
Tensor respond(const Predictor& predictor, const StructuralModel& model, const Tensor& noise,
               const Tensor& values, const Interventions& held);

}  // namespace icc
