#include "icc/predictor/score.hpp"

#include "icc/model/blanks.hpp"
#include "tensor/distinct.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

double average(const Tensor& values) { return values.to(at::kDouble).mean().item<double>(); }

/// R², which for classes is the Brier score's gain over a constant `guess`.
Metric explained_part(const Tensor& outputs, const Tensor& guess, const Tensor& truth) {
  return {"r2", 1 - (average((outputs - truth).square()) / average((guess - truth).square())), 0, true};
}

/// P(a positive scores above a negative), with ties counted as half.
double roc_area(const Tensor& scores, const Tensor& is_positive) {
  const Tensor negatives = std::get<0>(scores.index({~is_positive}).sort());
  const Tensor positives = scores.index({is_positive});
  const Tensor beaten = at::searchsorted(negatives, positives) +
                        at::searchsorted(negatives, positives, /*out_int32=*/false, /*right=*/true);
  return average(beaten) / 2 / static_cast<double>(negatives.numel());
}

}  // namespace

Tensor predict_rows(const Predictor& model, const Dataset& data, const Context& context) {
  constexpr int64_t piece = 1 << 13;
  std::vector<Tensor> outputs((data.rows() + piece - 1) / piece);
  parallel_for(std::ssize(outputs), context, [&](int64_t i) {
    const at::NoGradGuard no_grad;
    outputs[i] = once_per_distinct_row(data.slice(i * piece, (i + 1) * piece).select(model.inputs()).values,
                                       [&](const Tensor& rows) { return model.predict(rows); });
  });
  return at::cat(outputs, 1);
}

bool is_useful(const std::vector<Metric>& metrics) {
  return std::ranges::any_of(metrics, [](const Metric& metric) {
    return metric.name == "auc" ? metric.value > 0.7 : metric.name != "mae" && metric.beats_constant();
  });
}

Tensor row_losses(const Outcome& outcome, const Tensor& raw, const Variable& target, const Tensor& values) {
  if (!outcome.is_classifier()) return (raw[0] - values).square().where(~values.isnan(), 0);
  const Tensor labels = outcome.class_indices(target, values);
  // A class that the model never learnt gets one in a million.
  return -outcome.log_probabilities(raw).gather(0, labels.clamp_min(0).unsqueeze(0))[0].where(labels >= 0,
                                                                                              std::log(1e-6));
}

std::vector<Metric> score_predictor(const Predictor& model, const Outcome& outcome, const Dataset& training,
                                    const Dataset& test) {
  return score_outputs(predict_rows(model, test), outcome, training, test);
}

std::vector<Metric> score_outputs(const Tensor& raw, const Outcome& outcome, const Dataset& training,
                                  const Dataset& test) {
  const Variable& target = test.variable(outcome.name);
  const Tensor truth = test.column(outcome.name);
  const Tensor known = seen(training.column(outcome.name));
  const double loss = average(row_losses(outcome, raw, target, truth));
  if (!outcome.is_classifier()) {
    return {{"rmse", std::sqrt(loss), std::sqrt(average((truth - known.mean()).square()))},
            {"mae", average((raw[0] - truth).abs()), average((truth - known.median()).abs())},
            explained_part(raw, known.mean(), truth)};
  }

  const Tensor labels = outcome.class_indices(target, truth);
  const Tensor counts =
      (outcome.class_indices(target, known) + 1).bincount({}, std::ssize(outcome.classes) + 1).slice(0, 1);
  const Outcome guesser{outcome.name, Link::probability, outcome.classes};
  const Tensor guess = (counts.to(at::kDouble) / known.numel()).unsqueeze(1).expand({-1, truth.numel()});
  const Tensor probabilities = outcome.probabilities(raw);
  std::vector<Metric> metrics{
      {"accuracy", average(probabilities.argmax(0) == labels), average(counts.argmax() == labels), true},
      {"log_loss", loss, average(row_losses(guesser, guess, target, truth))}};
  if (const double rate = average(labels == 1); outcome.classes.size() == 2 && rate > 0 && rate < 1) {
    metrics.push_back({"auc", roc_area(probabilities[1], labels == 1), 0.5, true});
  }
  const Tensor classes = at::arange(counts.numel(), labels.options()).unsqueeze(1);
  metrics.push_back(explained_part(probabilities, guess, (labels == classes).to(at::kDouble)));
  return metrics;
}

}  // namespace icc
