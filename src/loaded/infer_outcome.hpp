#pragma once

#include <optional>
#include <string>

#include "icc/predictor/outcome.hpp"
#include "loaded/loaded_model.hpp"

namespace icc {

/// What the user has said about a loaded model's outputs.
struct OutcomeHints {
  std::string target{};  ///< It need not be a column.
  std::optional<Link> link{};
  Names classes{};
};

/// Works out what a model's raw outputs mean from its file, its outputs on `data` and the target column.
/// Throws InputError where that leaves a doubt.
Outcome infer_outcome(const Predictor& model, const Dataset& data, const OutcomeHints& hints);

/// Throws InputError unless `column` holds the model's predictions: its values, one class's probabilities,
/// or its labels. `rows` numbers the rows for the message.
void verify_predictions(const Predictor& model, const Outcome& outcome, const Dataset& data,
                        const std::string& column, const Tensor& rows);

}  // namespace icc
