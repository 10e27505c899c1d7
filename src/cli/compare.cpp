#include <chrono>
#include <format>

#include "icc/baselines/methods.hpp"
#include "icc/baselines/pooling.hpp"
#include "icc/cli/analyses.hpp"
#include "icc/cli/commands.hpp"
#include "icc/predictor/score.hpp"
#include "icc/report/views.hpp"

namespace icc {
namespace {

using Type = Option::Type;

Names all_methods() {
  return {"icc", "shap", "lime", "sp-lime", "pfi", "ig", "smoothgrad", "gradient-input", "lrp"};
}

/// Runs each baseline on one sample of test rows.
class Baselines {
 public:
  Baselines(const Session& session, const ExplainedOutput& output, const Dataset& rows)
      : session_(&session),
        output_(&output),
        rows_(rows),
        subject_(output, Split(session.run.data).training, rows, session.seed("compare"), session.threads()),
        mlp_(dynamic_cast<const Mlp*>(session.run.model.get())) {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  [[nodiscard]] bool can_run(const std::string& method) const {
    if (method == "lrp") return mlp_ != nullptr;
    return output_->differentiable() != nullptr ||
           !position_of({"ig", "smoothgrad", "gradient-input"}, method);
  }

  /// [inputs, rows]
  Tensor attributions(const std::string& method) {
    const Settings& settings = session_->settings;
    if (method == "shap") return shap(subject_, background());
    if (method == "pfi") return permutation_importance(subject_, row_loss());
    if (method == "ig") return integrated_gradients(subject_, settings["ig"] == "multiplied");
    if (method == "smoothgrad") return smoothgrad(subject_, settings["smoothgrad-draws"]);
    if (method == "gradient-input") return gradient_times_input(subject_);
    if (method == "lrp") {
      const Names classes = output_->classes();
      return lrp(subject_, *mlp_,
                 classes.empty() ? 0 : position_of(session_->run.outcome.classes, classes.front()).value(),
                 settings["lrp-epsilon"]);
    }
    if (!lime_.defined()) lime_ = lime(subject_, settings["lime-samples"]);
    return lime_;
  }

  /// One score an input.
  [[nodiscard]] Tensor pooled(const std::string& method, const Tensor& attributions) const {
    // Permutation importance is a mean over rows by definition, and a negative one is noise.
    if (method == "pfi") return pool(attributions.mean(1, /*keepdim=*/true).relu(), Pooling::mean);
    if (method == "sp-lime")
      return pool(attributions.index_select(1, pick_rows(attributions)), Pooling::mean);
    return pool(attributions, session_->settings.choice<Pooling>("pool"));
  }

  /// The rows that SHAP takes absent inputs from.
  [[nodiscard]] Tensor background() const {
    const Tensor& reference = subject_.reference().values;
    if (session_->settings["shap-background"] == "minimum") return reference.amin(1, /*keepdim=*/true);
    return reference.slice(
        1, 0,
        session_->settings.get<int64_t>("shap-rows", std::clamp<int64_t>(4000 / subject_.inputs(), 8, 64)));
  }

 private:
  [[nodiscard]] RowLoss row_loss() const {
    const Run& run = session_->run;
    if (session_->settings["pfi"] == "change" || !run.has_target()) {
      return [this, usual = subject_.predict(subject_.rows())](const Tensor& values) {
        return (subject_.predict(values) - usual).abs().sum(0);
      };
    }
    return [&run, target = rows_.column(run.outcome.name)](const Tensor& values) {
      return row_losses(run.outcome, run.model->predict(values), run.data.variable(run.outcome.name), target);
    };
  }

  const Session* session_;
  const ExplainedOutput* output_;
  Dataset rows_;
  Subject subject_;
  const Mlp* mlp_;
  Tensor lime_;
};

std::string attribution_lines(const std::string& method, const Tensor& attributions) {
  std::string lines;
  const auto values = to_vector(attributions.t());
  for (int64_t row = 0; row < attributions.size(1); ++row) {
    lines += std::format("{},{}", method, row + 1);
    for (int64_t input = 0; input < attributions.size(0); ++input)
      lines += std::format(",{:.7g}", values[(row * attributions.size(0)) + input]);
    lines += '\n';
  }
  return lines;
}

std::string curves_csv(const Json& methods) {
  Json records = Json::array();
  for (const auto& method : methods) {
    for (size_t k = 0; k < method["pgi"].size(); ++k) {
      Json& record = records.emplace_back(Json{{"method", method["name"]}, {"k", k + 1}});
      for (const auto* key : {"pgi", "pgi_stderr", "pgu", "pgu_stderr"}) record[key] = method[key][k];
    }
  }
  return render_csv(records);
}

void compare(const Settings& settings) {
  const bool with_icc = position_of(settings.get<Names>("methods", all_methods()), "icc").has_value();
  const auto analyse = [&](const Session& session) {
    return compare_methods(session, with_icc ? both_aggregates(session) : Json());
  };
  run_analysis(settings, analyse, view_compare);
}

}  // namespace

Result compare_methods(const Session& session, const Json& explanation) {
  const Settings& settings = session.settings;
  const ExplainedOutput output = session.output();
  const Names inputs = output.inputs();
  const auto wanted = settings.get<Names>("methods", all_methods());
  const auto rows =
      settings.get<int64_t>("sample", std::clamp<int64_t>(12'000 / std::ssize(inputs), 30, 1000));
  Baselines baselines(session, output, Split(session.run.data).test.slice(0, rows));

  Json document = session.document();
  std::vector<Ranking> rankings = icc_rankings(explanation);
  Warnings warnings = explanation.is_null() ? session.run.warnings
                                            : merge_warnings(explanation["warnings"], session.run.warnings);
  Names header{"method", "test_row"};
  header.insert(header.end(), inputs.begin(), inputs.end());
  std::string by_row = csv_line(header);
  Names skipped;
  for (const auto& method : all_methods()) {
    if (method == "icc" || !position_of(wanted, method)) continue;
    if (!baselines.can_run(method)) {
      skipped.push_back(method);
      continue;
    }
    log_line(settings, "Running " + method);
    const auto start = std::chrono::steady_clock::now();
    const Tensor attributions = baselines.attributions(method).cpu();
    if (settings.get<bool>("timings"))
      document["seconds"][method] =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (!attributions.isfinite().all().item<bool>()) {
      warnings.push_back(method + " is left out: the model is undefined at some of the points that it tries");
      continue;
    }
    if (method != "sp-lime" || !position_of(wanted, "lime"))
      by_row += attribution_lines(method, attributions);
    const auto scores = to_vector(baselines.pooled(method, attributions));
    Ranking& ranking = rankings.emplace_back(method, Json::object());
    for (size_t i = 0; i < inputs.size(); ++i) ranking.scores[inputs[i]] = scores[i];
  }
  if (rankings.empty())
    throw InputError(
        "none of the methods asked for can run: they need gradients or layers, or try points where the model "
        "is undefined",
        "try --methods shap,lime,pfi");

  log_line(settings, "Measuring PGI and PGU");
  Json sample = rate_rankings(session, baselines.subject(), rankings, 3'000'000, warnings);
  const Json methods = sample["methods"];
  sample.erase("methods");
  if (position_of(wanted, "shap")) sample["shap_rows"] = baselines.background().size(1);
  Names variables;
  for (const auto& [name, score] : rankings.front().scores.items()) variables.push_back(name);
  std::ranges::stable_sort(variables, std::greater{}, [&](const auto& name) {
    return rankings.front().scores[name].template get<double>();
  });
  document.update({{"warnings", warnings},
                   {"all_methods", !settings.has("methods")},
                   {"pooling", settings["pool"]},
                   {"sample", sample},
                   {"skipped", skipped},
                   {"variables", variables},
                   {"methods", methods}});
  return {document,
          {{"compare.json", to_text(document)},
           {"compare.csv", faithfulness_csv(methods)},
           {"compare-curves.csv", curves_csv(methods)},
           {"compare-rows.csv", by_row}}};
}

Command compare_command() {
  const Options own{
      {"methods", Type::list, "The methods to run [all]", nullptr, all_methods()},
      {"pool", Type::text, "How rows become one score", "mean", {"mean", "medoid"}},
      {"sample", Type::integer, "The most test rows to use [by the problem's size]", nullptr, {}, 2},
      {"shap-background", Type::text, "Where SHAP takes absent inputs from", "data", {"data", "minimum"}},
      {"shap-rows", Type::integer, "Rows in that background [up to 64]", nullptr, {}, 1, 1e4},
      {"lime-samples", Type::integer, "Points in LIME's regression", 5000, {}, 10, 1e6},
      {"smoothgrad-draws", Type::integer, "Noisy gradients for each row", 500, {}, 1, 1e5},
      {"ig",
       Type::text,
       "Integrated Gradients times the step, or without it",
       "multiplied",
       {"multiplied", "plain"}},
      {"pfi", Type::text, "What a shuffle is scored by; with no target, change", "loss", {"loss", "change"}},
      {"lrp-epsilon", Type::number, "LRP's stabiliser", 0},
      {"timings", Type::flag, "Add each method's seconds to the JSON", false}};
  return {"compare", "Set ICC beside SHAP, LIME and others, with PGI and PGU",
          own + noise_options() + output_options(), compare};
}

}  // namespace icc
