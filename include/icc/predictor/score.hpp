#pragma once

#include <string>
#include <vector>

#include "icc/core/context.hpp"
#include "icc/predictor/outcome.hpp"

namespace icc {

struct Metric {
  std::string name;
  double value = 0;
  double constant = 0;  ///< What the best constant guess from the training rows scores.
  bool higher_is_better = false;

  [[nodiscard]] bool beats_constant() const { return higher_is_better ? value > constant : value < constant; }
};

/// On the test rows. The headline comes first: RMSE, or accuracy. Then MAE, or log loss and, for two
/// classes, the area under the ROC curve. Last comes R².
std::vector<Metric> score_predictor(const Predictor& model, const Outcome& outcome, const Dataset& training,
                                    const Dataset& test);

/// The same from the model's `raw` outputs on them.
std::vector<Metric> score_outputs(const Tensor& raw, const Outcome& outcome, const Dataset& training,
                                  const Dataset& test);

/// Whether those scores show any skill. With a rare class a useful model may only tie on accuracy, and one
/// fitted with class weights loses on log loss too, but still ranks the rows well.
bool is_useful(const std::vector<Metric>& metrics);

/// Each row's squared error or log loss, from the model's raw outputs. It is a constant where the target is
/// blank.
Tensor row_losses(const Outcome& outcome, const Tensor& raw, const Variable& target, const Tensor& values);

/// `model.predict` on the columns it reads, a bounded number of rows at a time.
Tensor predict_rows(const Predictor& model, const Dataset& data, const Context& context = {.threads = 1});

}  // namespace icc
