#include "icc/services/fit.hpp"

#include <atomic>
#include <format>

#include "icc/core/error.hpp"
#include "loaded/loaded_model.hpp"
#include "services/diagnose.hpp"
#include "services/parameters.hpp"
#include "services/prepare.hpp"

namespace icc {
namespace {

/// The options that mean nothing to this problem, by name.
Names unheeded(const Problem& problem) {
  if (!problem.brings_predictor()) return {"predictions", "model-output", "classes"};
  Names names{"validation"};
  for (const Json& own : {record_of(MlpOptions{}), record_of(GuidanceOptions{})}) {
    for (const auto& [name, value] : own.items()) names.push_back(name);
  }
  return names;
}

std::string config_of(Problem problem, FitOptions options, const Names& inputs) {
  problem.inputs = inputs;
  Json config = record(parameters(problem) + parameters(options));
  for (const auto& name : unheeded(problem)) config.erase(name);
  return to_text(config);
}

std::map<std::string, std::string> hashes_of(const Problem& problem, const Predictor* model) {
  std::map<std::string, std::string> hashes;
  const auto add = [&](const std::string& name, const auto& source) {
    if (is_given(source) && source.index() == 0) hashes[name] = sha256_of_file(std::get<Path>(source));
  };
  add("data", problem.data);
  add("graph", problem.graph);
  add("validation", problem.validation);
  add("shifted", problem.shifted);
  if (problem.graph.index() != 0) hashes["graph"] = sha256(record_of(problem)["graph"].dump());
  if (const auto* loaded = dynamic_cast<const LoadedModel*>(model))
    hashes["predictor"] = sha256_of_files(loaded->files());
  return hashes;
}

void train_network(Fit& result, const Prepared& problem, const MlpTask& task, const Context& context) {
  const Seed seed = result.run.seed;
  const Dataset validation = problem.validation.value_or(result.run.split().validation);
  const Network network = task.untrained(1, seed.child("weights"));
  if (task.is_guided() || problem.shifted) {
    result.history =
        train_with_history(task, network, validation, problem.shifted ? &*problem.shifted : nullptr,
                           task.is_guided(), seed.child("batches"), context);
    result.network = result.history->convergence;
  } else {
    result.network = task.train(network, validation, false, seed.child("batches"), {}, context);
  }
  result.run.model = std::make_shared<Mlp>(task.finish(network));
}

/// The flow and any MLP train side by side, and the progress is the mean of theirs.
void train(Fit& result, const Prepared& problem, const FitOptions& options, const Context& context) {
  const auto guidance = resolve_guidance(options.guidance, problem);
  const Split split = result.run.split();
  context.begin(std::format("Training {} on {} rows",
                            problem.model ? "the flow" : "the predictor and the flow",
                            with_commas(split.learning.rows())));
  const int64_t parts = problem.model ? 1 : 2;
  std::array<std::atomic<double>, 2> done{};
  parallel_for(parts, context, [&](int64_t part) {
    const Context own = context.part([&](double fraction) {
      done.at(part) = fraction;
      context.report((done[0] + done[1]) / static_cast<double>(parts));
    });
    if (part == 0)
      result.run.flow =
          learn_flow(problem.graph, split.learning, options.flow, Seed(options.seed).child("flow"), own);
    if (part == 1)
      train_network(result, problem,
                    {split.training, problem.inputs, problem.outcome, options.network, guidance}, own);
  });
  context.freed_memory();
}

}  // namespace

void validate(const Problem& problem, const FitOptions& options) {
  Json changed = changes_in(validated(options));
  changed.update(changes_in(validated(problem)));
  for (const auto& name : unheeded(problem)) {
    if (changed.contains(name)) {
      throw InvalidOption(name,
                          std::format("has no meaning {} a predictor of your own",
                                      problem.brings_predictor() ? "with" : "without"),
                          "leave it out");
    }
  }
}

Fit fit(const Problem& problem, const FitOptions& options, const Context& context) {
  const SerialKernels serial;
  validate(problem, options);
  const Prepared prepared = prepare(problem, options.split_seed.value_or(options.seed), context);
  Fit result;
  Run& run = result.run;
  run.data = prepared.data;
  run.cuts = Cuts::usual(run.data.rows());
  run.model = prepared.model;
  run.outcome = prepared.outcome;
  run.groups = resolve_groups(problem.groups, prepared.graph);
  run.seed = options.seed;
  run.warnings = prepared.warnings;
  add_new(run.warnings, doubts_about(prepared));
  run.config = config_of(problem, options, prepared.inputs);
  run.hashes = hashes_of(problem, prepared.model.get());
  train(result, prepared, options, context);

  context.begin("Checking the fit");
  result.diagnosis = diagnose({run, {}, context}, 300, {.most_rows = 5000});
  run.checked_rows = result.diagnosis.flow.distances.rows;
  add_new(run.warnings, verdicts(result.diagnosis));
  if (prepared.shifted) {
    const Metric metric =
        score_predictor(*run.model, run.outcome, run.split().training, *prepared.shifted).front();
    result.shifted = {metric.name, metric.value};
  }
  return result;
}

}  // namespace icc
