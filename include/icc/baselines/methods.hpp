#pragma once

#include <functional>

#include "icc/baselines/subject.hpp"
#include "icc/predictor/mlp.hpp"

namespace icc {

/// Shapley values of the prediction, with absent inputs taken from `background` [inputs, rows].
/// Exact while the subsets are few; beyond that, one ordering and its reverse for each background row.
/// Either way they sum to f(x) minus the background's mean prediction.
Tensor shap(const Subject& subject, const Tensor& background);

/// The slopes, per standard deviation, of a ridge regression on `samples` points drawn about the reference's
/// means and weighted by nearness to the row. A category's regressor is 1 where it has the row's level.
Tensor lime(const Subject& subject, int64_t samples);

/// SP-LIME: the rows that between them cover the most important inputs, picked greedily. A row covers its
/// leading quarter of the inputs, and an input's importance is sqrt(sum over rows |weight|).
Tensor pick_rows(const Tensor& lime_weights, int64_t picks = 10);

/// `loss` takes the inputs [inputs, rows] and gives each row's loss.
using RowLoss = std::function<Tensor(const Tensor& values)>;
/// How much each row's loss rises when one column is shuffled, averaged over `repeats` shuffles.
Tensor permutation_importance(const Subject& subject, const RowLoss& loss, int64_t repeats = 10);

/// These need `Predictor::differentiable`.

/// The mean gradient on the line from the reference's mean b to x, by 50 Gauss-Legendre nodes. Multiplied
/// by x - b, it sums to f(x) - f(b).
Tensor integrated_gradients(const Subject& subject, bool multiply);
/// The mean gradient under Gaussian noise on the scaled features.
Tensor smoothgrad(const Subject& subject, int64_t draws, double noise_sd = 0.1);
Tensor gradient_times_input(const Subject& subject);

/// Layer-wise relevance of the regression's output, or of a class's logit less the mean logit.
/// The subject's outputs are the network's from `first_output` on.
Tensor lrp(const Subject& subject, const Mlp& mlp, int64_t first_output, double epsilon);

}  // namespace icc
