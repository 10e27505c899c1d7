#include <format>

#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/cli/training_options.hpp"
#include "icc/core/memory.hpp"
#include "icc/predictor/score.hpp"
#include "icc/predictor/trials.hpp"
#include "icc/report/views.hpp"
#include "icc/run/doubts.hpp"
#include "icc/run/run_directory.hpp"
#include "icc/tensor/parallel.hpp"

namespace icc {
namespace {

Json describe_columns(const Problem& problem) {
  Json columns = Json::array();
  for (const auto& variable : problem.data.variables) {
    const std::string role = position_of(problem.inputs, variable.name) ? "input" : "graph only";
    columns.push_back({{"name", variable.name},
                       {"type", kind_names()[static_cast<size_t>(variable.kind)]},
                       {"role", variable.name == problem.outcome.name ? "target" : role},
                       {"levels", variable.levels}});
  }
  return columns;
}

/// The options that shaped the run. A run is handed on, so it names files but not the folders they were in.
void record_inputs(const Settings& settings, Run& run) {
  run.config = settings.all();
  run.config["seed"] = settings.get<uint64_t>("seed");
  run.config["inputs"] = run.model->inputs();
  for (const auto* key : {"config", "out", "force", "threads", "json", "quiet"}) run.config.erase(key);
  for (const auto* key : {"data", "graph", "predictor", "validation", "shifted"}) {
    if (settings[key].is_object()) run.hashes[key] = sha256(settings[key].dump());
    if (!settings[key].is_string()) continue;
    run.hashes[key] = sha256_of_file(settings.text(key));
    run.config[key] = Path(settings.text(key)).filename().string();
  }
}

std::string history_csv(const History& history, const Names& inputs) {
  Json epochs = Json::array();
  for (int64_t epoch = 0; epoch < history.validation.size(1); ++epoch) {
    Json record{{"epoch", epoch + 1}, {"validation", history.validation[0][epoch].item<double>()}};
    if (history.shifted.defined()) record["shifted"] = history.shifted[0][epoch].item<double>();
    const auto relevances = to_vector(history.relevances[0][epoch]);
    for (size_t i = 0; i < inputs.size(); ++i) record["relevance"][inputs[i]] = relevances[i];
    epochs.push_back(record);
  }
  return render_csv(epochs);
}

void train(const Settings& settings) {
  use_serial_kernels();
  const Path out = settings.text("out");
  const bool force = settings["force"];
  Problem problem = read_problem(problem_spec(settings));
  std::ranges::copy(doubts_about(problem), std::back_inserter(problem.warnings));
  const MlpOptions mlp = mlp_options(settings, problem);
  const Split split(problem.data);
  const Dataset validation = extra_table(settings, "validation", problem).value_or(split.validation);
  const auto shifted = extra_table(settings, "shifted", problem);
  Run run{.config = {},
          .hashes = {},
          .data = problem.data,
          .flow = {},
          .model = problem.model,
          .outcome = problem.outcome,
          .groups = read_groups(settings.get<Json>("groups"), problem.graph),
          .warnings = problem.warnings};
  require_vacancy(out, force);

  const Seed seed = settings.get<uint64_t>("seed");
  Files files;
  // The flow and the MLP train side by side, and the bar shows the mean of the two.
  std::array<std::atomic<double>, 2> done{0.0, problem.model ? 1.0 : 0.0};
  const Progress bar =
      begin_stage(settings, std::format("Training {} on {} rows",
                                        problem.model ? "the flow" : "the predictor and the flow",
                                        with_commas(split.learning.rows())));
  const auto progress = [&](size_t part) -> Progress {
    return [&, part](double fraction) {
      done.at(part) = fraction;
      report(bar, (done[0] + done[1]) / 2);
    };
  };
  const auto train_mlp = [&] {
    const MlpTask task(split.training, problem.inputs, problem.outcome, mlp);
    const Network network = task.untrained(1, seed.child("weights"));
    if (mlp.guidance || shifted) {
      files["history.csv"] =
          history_csv(train_with_history(task, network, validation, shifted ? &*shifted : nullptr,
                                         mlp.guidance.has_value(), seed.child("batches"), progress(1)),
                      problem.inputs);
    } else {
      task.train(network, validation, false, seed.child("batches"), {}, progress(1));
    }
    run.model = std::make_shared<Mlp>(task.finish(network));
  };
  parallel_for(problem.model ? 1 : 2, settings["threads"], [&](int64_t part) {
    if (part == 0) run.flow = learn_flow(problem.graph, split.learning, flow_options(settings), progress(0));
    if (part == 1) train_mlp();
  });

  release_freed_memory();
  log_line(settings, "Checking the fit");
  // A quick version of `icc check`, on fewer rows.
  const Diagnosis diagnosis =
      diagnose(run, {.most_rows = 300, .seed = seed.child("check"), .threads = settings["threads"]},
               {.most_rows = 5000, .threads = settings["threads"]});
  run.warnings.insert(run.warnings.end(), diagnosis.warnings.begin(), diagnosis.warnings.end());
  Json document = new_document(run.warnings);
  document.update({{"output", ExplainedOutput(run.model, run.outcome, {}).description()},
                   {"rows", run.data.rows()},
                   {"columns", describe_columns(problem)}});
  document.update(diagnosis.document);
  if (shifted) {
    const Metric metric = score_predictor(*run.model, run.outcome, split.training, *shifted).front();
    document["shifted"] = {{"metric", metric.name}, {"value", metric.value}};
  }
  files["train.json"] = to_text(document);
  files["wasserstein.csv"] = distances_csv(document);
  record_inputs(settings, run);
  save_run(run, out, force, files);
  print_result(settings, document, view_train(document));
  log_line(settings, std::format("Saved the run. Next: icc explain --model {}", out.string()));
}

}  // namespace

Command train_command() {
  return {"train", "Learn the causal flow, and a predictor unless you bring one",
          Options{{"out", Option::Type::path, "The folder to write the run in", "run"}} + training_options(),
          train};
}

}  // namespace icc
