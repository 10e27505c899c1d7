#include "icc/services/fit.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/predictor/given_blanks.hpp"
#include "loaded/loaded_model.hpp"
#include "services/diagnose.hpp"
#include "services/parameters.hpp"
#include "services/train.hpp"

namespace icc {
namespace {

/// The options that mean nothing to this problem, each with the reason.
std::map<std::string, std::string> unheeded(const Problem& problem) {
  std::map<std::string, std::string> reasons;
  const auto add = [&](const std::string& reason, const Names& names, const std::vector<Json>& records = {}) {
    for (const auto& name : names) reasons[name] = reason;
    for (const Json& record : records) {
      for (const auto& [name, value] : record.items()) reasons[name] = reason;
    }
  };
  const std::vector<Json> network{record_of(MlpOptions{}), record_of(GuidanceOptions{})};
  if (problem.brings_predictor()) {
    add("with a predictor of your own", {"validation", "outcome"}, network);
  } else {
    add("without a predictor of your own", {"predictions", "model-output", "classes", "codes"});
  }
  if (!problem.outcome.empty())
    add("with an outcome, which needs no model", {"target", "validation", "shifted"}, network);
  return reasons;
}

std::string config_of(Problem problem, FitOptions options, const Prepared& prepared) {
  problem.inputs = prepared.inputs;
  problem.inputs.resize(prepared.inputs.size() - prepared.given_blanks.size());
  Json config = record(parameters(problem) + parameters(options));
  for (const auto& [name, reason] : unheeded(problem)) config.erase(name);
  // A run is handed on, and a command may hold a secret.
  for (const Json program = record_of(Program{}); const auto& [name, unused] : program.items())
    config.erase(name);
  return to_text(config);
}

std::map<std::string, std::string> hashes_of(const Problem& problem, const Prepared& prepared) {
  auto hashes = prepared.hashes;
  const Path* const graph = std::get_if<Path>(&problem.graph);
  if (is_given(problem.graph))
    hashes["graph"] = graph != nullptr ? sha256_of_file(*graph) : sha256(record_of(problem)["graph"].dump());
  if (!prepared.model) return hashes;
  const auto* const loaded = dynamic_cast<const LoadedModel*>(&GivenBlanks::unwrapped(*prepared.model));
  if (loaded != nullptr && !loaded->files().empty()) hashes["predictor"] = sha256_of_files(loaded->files());
  return hashes;
}

warning::Unlearnt unlearnt_in(const CausalFlow& flow) {
  warning::Unlearnt unlearnt;
  for (const MechanismSummary& summary : flow.summaries) {
    if (summary.leftover > 0) unlearnt.variables.push_back({summary.variable, summary.leftover});
  }
  std::ranges::stable_sort(unlearnt.variables, std::greater{}, &warning::Unlearnt::Part::fraction);
  return unlearnt;
}

/// Each output counts by its variance, as in the shares.
void doubt_prediction(Run& run, const std::vector<OutputMoments>& outputs) {
  double total = 0;
  double doubted = 0;
  for (const OutputMoments& it : outputs) {
    total += it.generated.variance;
    doubted += it.generated.variance * it.misfit;
  }
  if (doubted == 0) return;
  run.misfit = doubted / total;
  const OutputMoments worst =
      std::ranges::max(outputs, {}, [](const auto& it) { return it.generated.variance * it.misfit; });
  run.warnings.emplace_back(warning::PredictionMisfit{worst.output, worst.real.mean, worst.real.variance,
                                                      worst.generated.mean, worst.generated.variance});
}

}  // namespace

void validate(const Problem& problem, const FitOptions& options) {
  if (is_given(problem.predictor) && !problem.program.command.empty())
    throw InvalidOption("predictor-command", "is one model, and the predictor another", "choose one");
  Json changed = changes_in(validated(options));
  changed.update(changes_in(validated(problem)));
  for (const auto& [name, reason] : unheeded(problem)) {
    if (changed.contains(name)) throw InvalidOption(name, "has no meaning " + reason, "leave it out");
  }
  if (const Json flow = changes_in(options.flow); !problem.flow_of.empty() && !flow.empty())
    throw InvalidOption(flow.begin().key(), "has no meaning for a flow that is trained already",
                        "leave it out");
}

Fit fit(const Problem& problem, FitOptions options, const Context& context) {
  const SerialKernels serial;
  validate(problem, options);
  Prepared prepared = prepare(problem, options.split_seed.value_or(options.seed), context);
  if (!problem.flow_of.empty()) borrow_flow(problem.flow_of, prepared, options.flow, context);
  Fit result;
  Run& run = result.run;
  run.data = prepared.data;
  run.cuts = Cuts::usual(run.data.rows());
  run.model = prepared.model;
  run.outcome = prepared.outcome;
  run.groups = resolve_groups(problem.groups, prepared.graph);
  run.seed = options.seed;
  run.warnings = prepared.warnings;
  add_new(run.warnings, doubts_about(prepared, problem.types));
  run.config = config_of(problem, options, prepared);
  run.hashes = hashes_of(problem, prepared);
  train(result, prepared, options, context);

  context.begin("Checking the fit");
  result.diagnosis = diagnose({run, {}, context}, 300, {.most_rows = 5000});
  run.checked_rows = result.diagnosis.flow.distances.rows;
  if (const auto unlearnt = unlearnt_in(run.flow); !unlearnt.variables.empty())
    run.warnings.emplace_back(unlearnt);
  if (!prepared.model)
    run.explained_target = {run.outcome.name, result.diagnosis.predictor.metrics.back().value};
  doubt_prediction(run, result.diagnosis.flow.prediction);
  add_new(run.warnings, verdicts(result.diagnosis));
  // Under tiers the data have added their edges already.
  if (run.tiers.empty() && !prepared.lender &&
      std::ranges::count(run.warnings, warning::WrongGraph::code, code_of) > 0) {
    context.begin("Mending the graph");
    add_alternatives(run, mended(run.graph(), run.flow.blocks, run.whole(), run.bystander(), context),
                     options, context);
  }
  if (prepared.shifted) {
    const Metric metric = score({run, {}, context}, *prepared.shifted).metrics.front();
    result.shifted = {metric.name, metric.value};
  }
  return result;
}

}  // namespace icc
