#include "icc/predictor/trials.hpp"

#include <format>

#include "icc/cli/commands.hpp"
#include "icc/cli/training_options.hpp"
#include "icc/report/figures.hpp"
#include "icc/report/views.hpp"
#include "icc/tensor/parallel.hpp"

namespace icc {
namespace {

using Type = Option::Type;

Json distribution(const Tensor& scores) {
  const Tensor finite = scores.masked_select(scores.isfinite());
  if (finite.numel() == 0) throw InputError("training diverged in every trial", "lower the learning rate");
  const auto quantile = [&](double level) { return finite.quantile(level).item<double>(); };
  return {{"median", quantile(0.5)},
          {"mean", finite.mean().item<double>()},
          {"sd", finite.std().nan_to_num().item<double>()},
          {"q05", quantile(0.05)},
          {"q95", quantile(0.95)}};
}

/// A folder of earlier trials may be written over; anything else that is there needs --force.
void prepare_folder(const Path& out, bool force) {
  if (!force && is_directory(out) && !is_empty(out) && !exists(out / "trials.json")) {
    throw InputError(out.string() + " holds other files",
                     "write there anyway with --force, or choose another --out");
  }
  std::error_code error;
  create_directories(out, error);
  if (error)
    throw InputError(std::format("cannot write {}: {}", out.string(), error.message()),
                     "choose another --out");
}

void trials(const Settings& settings) {
  use_serial_kernels();
  if (settings.has("predictor"))
    throw InputError("icc trials trains its own networks, so it takes no --predictor");
  Problem problem = read_problem(problem_spec(settings));
  const MlpOptions options = mlp_options(settings, problem);
  if (!options.guidance)
    throw InputError("icc trials needs guidance to try",
                     "give --relevance, --irrelevant or --guide-by-graph");
  static_cast<void>(settings.required("shifted"));
  const Dataset shifted = extra_table(settings, "shifted", problem).value();
  const auto validation = extra_table(settings, "validation", problem);
  const Path out = settings.text("out");
  prepare_folder(out, settings["force"]);

  // With a validation table of its own, every row of the data is for training.
  const Split split(problem.data);
  const MlpTask task(validation ? problem.data : split.training, problem.inputs, problem.outcome, options);
  const TrialOptions plan{settings["trials"], Seed(settings.get<uint64_t>("seed")).child("trials"),
                          settings["threads"]};
  const Trials result =
      run_trials(task, validation.value_or(split.validation), shifted, plan,
                 begin_stage(settings, std::format("Training {} pairs of networks", plan.trials)));

  const std::string metric = task.is_classifier() ? "accuracy" : "rmse";
  Json document = new_document(problem.warnings);
  document.update({{"trials", plan.trials}, {"metric", metric}});
  Json records = Json::array();
  for (const auto& [name, arm] :
       {std::pair<std::string, const TrialArm&>{"plain", result.plain}, {"guided", result.guided}}) {
    document[name] = {{"validation", distribution(arm.validation)},
                      {"shifted", distribution(arm.shifted)},
                      {"failed", arm.failed.sum().item<int64_t>()}};
    for (int64_t i = 0; i < plan.trials; ++i) {
      records.push_back({{"trial", i + 1},
                         {"network", name},
                         {"validation", arm.validation[i].item<double>()},
                         {"shifted", arm.shifted[i].item<double>()},
                         {"failed", arm.failed[i].item<bool>()}});
    }
  }
  write_file(out / "trials.json", to_text(document));
  write_file(out / "trials.csv", render_csv(records));
  for (const auto& [name, figure] : trial_figures(result, problem.inputs, metric))
    write_file(out / (name + ".svg"), figure.render());
  print_result(settings, document, view_trials(document));
  log_line(settings, "Saved the results and figures in " + out.string());
}

}  // namespace

Command trials_command() {
  const Options own{
      {"trials", Type::integer, "Pairs of networks to train", TrialOptions().trials, {}, 1, 1e5},
      {"out", Type::path, "The folder for the results and figures", "trials"}};
  return {"trials", "Train plain and guided networks in pairs, and score both under a shift",
          own + training_options(), trials};
}

}  // namespace icc
