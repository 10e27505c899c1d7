#pragma once

#include "icc/model/dataset.hpp"
#include "icc/predictor/outcome.hpp"

namespace icc {

/// Whether a model's outputs are the `given` ones, but for rounding and single precision.
bool agree(const Tensor& ours, const Tensor& given, bool are_probabilities);

/// A model, beside a column that should hold its predictions.
class PredictionCheck {
 public:
  /// `numbers` are the rows', for messages. Throws InputError if the model can take none of them.
  PredictionCheck(const Predictor& model, const Dataset& data, const std::string& column,
                  const Tensor& numbers);

  /// The outcome under which the column is the output to explain, or its labels: of two classes, it settles
  /// which is positive. None if they disagree.
  [[nodiscard]] std::optional<Outcome> confirm(const Outcome& outcome) const;
  /// Throws InputError, with the cause if a likely one fits. `is_named` says whether the model names its
  /// inputs.
  [[noreturn]] void refuse(const Outcome& outcome, bool is_named) const;

 private:
  [[nodiscard]] std::optional<Outcome> confirm(Outcome outcome, const Tensor& raw, const Tensor& given) const;
  [[nodiscard]] bool holds_labels(const Outcome& outcome) const;
  /// Whether it would agree if the model were sent `inputs` in place of the first rows.
  [[nodiscard]] bool would_agree(const Outcome& outcome, const Tensor& inputs) const;
  [[nodiscard]] std::optional<std::string> other_scale(const Outcome& outcome, const Tensor& raw) const;
  [[nodiscard]] std::optional<std::string> other_blanks(const Tensor& differs) const;
  [[nodiscard]] std::optional<std::string> other_codes(const Outcome& outcome) const;
  [[nodiscard]] std::optional<std::string> other_order(const Outcome& outcome) const;

  const Predictor* model_;
  Dataset whole_;   // The inputs, on every row.
  Dataset inputs_;  // On the rows that are tried.
  Variable column_;
  Tensor given_;
  Tensor numbers_;
};

}  // namespace icc
