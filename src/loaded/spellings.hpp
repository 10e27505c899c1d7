#pragma once

#include <functional>

#include "loaded/loaded_model.hpp"

namespace icc {

/// A model's outputs on `values` when it is sent each level as `spellings` has it. It throws InputError if it
/// fails.
using SpeltPrediction = std::function<Tensor(const Variables& spellings, const Tensor& values)>;

/// The sample's variables, with their levels as a model that takes text knows them. An encoder that is set to
/// ignore unknown levels says nothing of a wrong spelling, so whatever `binding` leaves open is found by
/// trial, and set there. Throws InputError, which names it, for a level that the model refuses.
Variables settle_spellings(const Dataset& sample, const std::vector<bool>& is_text, Binding& binding,
                           const SpeltPrediction& predict);

}  // namespace icc
