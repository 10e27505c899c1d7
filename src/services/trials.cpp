#include "icc/services/trials.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "services/parameters.hpp"
#include "services/prepare.hpp"
#include "tensor/parallel.hpp"

namespace icc {
namespace {

Spread spread_of(const Tensor& scores) {
  const Tensor finite = scores.masked_select(scores.isfinite());
  if (finite.numel() == 0) throw InputError("training diverged in every trial", "lower the learning rate");
  const auto quantile = [&](double level) { return finite.quantile(level).item<double>(); };
  return {quantile(0.5), finite.mean().item<double>(), finite.std().nan_to_num().item<double>(),
          quantile(0.05), quantile(0.95)};
}

ArmSummary summary_of(const TrialArm& arm) {
  return {spread_of(arm.validation), spread_of(arm.shifted), arm.failed.sum().item<int64_t>()};
}

}  // namespace

TrialResults trials(const Problem& problem, const TrialsOptions& options, const Context& context) {
  const SerialKernels serial;
  if (problem.brings_predictor())
    throw InvalidOption("predictor", "has no meaning in trials, which train their own networks");
  if (!problem.outcome.empty()) throw InvalidOption("outcome", "has no meaning in trials", "name a --target");
  const FitOptions fit = validated(options).fit;
  validate(problem, fit);
  const Prepared prepared = prepare(problem, fit.split_seed.value_or(fit.seed), context);
  const auto guidance = resolve_guidance(fit.guidance, prepared);
  if (!guidance)
    throw InputError("trials need guidance to try", "give --relevance, --irrelevant or --guide-by-graph");
  if (!prepared.shifted)
    throw InvalidOption("shifted", "is required", "name a table from a shifted distribution");

  // With a validation table of its own, every row of the data is for training.
  const Split split(prepared.data);
  const MlpTask task(prepared.validation ? prepared.data : split.training, prepared.inputs, prepared.outcome,
                     fit.network, guidance);
  context.begin(std::format("Training {} pairs of networks", options.trials));
  const Trials found = run_trials(task, prepared.validation.value_or(split.validation), *prepared.shifted,
                                  options.trials, Seed(fit.seed).child("trials"), context);
  Json config = record_of(problem);
  config.update(record_of(options));
  return {prepared.warnings,       to_text(config),
          options.trials,          task.is_classifier() ? "accuracy" : "rmse",
          summary_of(found.plain), summary_of(found.guided),
          prepared.inputs,         found};
}

}  // namespace icc
