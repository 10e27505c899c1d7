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
  std::string predictions{};  ///< A column of `data`.
};

/// Works out what a model's raw outputs mean from its file, its outputs on `data` and the target column.
/// Throws InputError where that leaves a doubt.
Outcome infer_outcome(const Predictor& model, const Dataset& data, const OutcomeHints& hints);

}  // namespace icc
