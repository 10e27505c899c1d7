#include "icc/services/compare.hpp"

#include <chrono>

#include "icc/baselines/methods.hpp"
#include "icc/core/error.hpp"
#include "services/diagnose.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

/// Runs each baseline on one sample of test rows.
class Baselines {
 public:
  Baselines(const Session& session, const CompareOptions& options, int64_t rows)
      : session_(&session),
        options_(&options),

        subject_(session.subject(rows, "compare")),
        mlp_(dynamic_cast<const Mlp*>(session.run->model.get())) {}

  [[nodiscard]] const Subject& subject() const { return subject_; }

  [[nodiscard]] bool can_run(Method method) const {
    if (method == Method::lrp) return mlp_ != nullptr;
    const bool needs_gradients =
        method == Method::ig || method == Method::smoothgrad || method == Method::gradient_input;
    return !needs_gradients || session_->output.differentiable() != nullptr;
  }

  /// [inputs, rows], or NaN if the model refuses the points that the method tries.
  Tensor attributions(Method method) try {
    switch (method) {
      case Method::shap:
        return shap(subject_, background());
      case Method::pfi:
        return permutation_importance(subject_, row_loss());
      case Method::ig:
        return integrated_gradients(subject_, options_->ig == PathGradient::multiplied);
      case Method::smoothgrad:
        return smoothgrad(subject_, options_->smoothgrad_draws);
      case Method::gradient_input:
        return gradient_times_input(subject_);
      case Method::lrp:
        return lrp(subject_, *mlp_, first_output(), options_->lrp_epsilon);
      default:
        if (!lime_.defined()) lime_ = lime(subject_, options_->lime_samples);
        return lime_;
    }
  } catch (const InputError&) {
    return at::scalar_tensor(NAN);
  }

  /// One score an input.
  [[nodiscard]] Tensor pooled(Method method, const Tensor& attributions) const {
    // Permutation importance is a mean over rows by definition, and a negative one is noise.
    if (method == Method::pfi) return pool(attributions.mean(1, /*keepdim=*/true).relu(), Pooling::mean);
    if (method == Method::sp_lime)
      return pool(attributions.index_select(1, pick_rows(attributions)), Pooling::mean);
    return pool(attributions, options_->pooling);
  }

  /// The rows that SHAP takes absent inputs from.
  [[nodiscard]] Tensor background() const {
    const Tensor& reference = subject_.reference().values;
    if (options_->shap_background == Background::minimum) return reference.amin(1, /*keepdim=*/true);
    return reference.slice(
        1, 0, options_->shap_rows.value_or(std::clamp<int64_t>(4000 / subject_.inputs(), 8, 64)));
  }

 private:
  [[nodiscard]] int64_t first_output() const {
    const Names classes = session_->output.classes();
    return classes.empty() ? 0 : position_of(session_->run->outcome.classes, classes.front()).value();
  }

  [[nodiscard]] RowLoss row_loss() const {
    const Run& run = *session_->run;
    if (options_->pfi == ShuffleScore::change || !run.has_target()) {
      return [this, usual = subject_.predict(subject_.rows())](const Tensor& values) {
        return (subject_.predict(values) - usual).abs().sum(0);
      };
    }
    return [&run, target = run.split().test.slice(0, subject_.rows().size(1)).column(run.outcome.name)](
               const Tensor& values) {
      return row_losses(run.outcome, run.model->predict(values), run.data.variable(run.outcome.name), target);
    };
  }

  const Session* session_;
  const CompareOptions* options_;

  Subject subject_;
  const Mlp* mlp_;
  Tensor lime_;
};

/// The ranking of each baseline that can run. All else that they give goes in `result`.
std::vector<Ranking> run_baselines(Session& session, Baselines& baselines, Comparison& result) {
  std::vector<Ranking> rankings;
  for (const auto& [method, name] : spellings(Method{})) {
    if (method == Method::icc || !result.options.wants(method)) continue;
    if (!baselines.can_run(method)) {
      result.skipped.push_back(method);
      continue;
    }
    session.context.begin("Running " + name);
    const auto start = std::chrono::steady_clock::now();
    const Tensor attributions = baselines.attributions(method).cpu();
    if (result.seconds)
      (*result.seconds)[name] =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    if (!attributions.isfinite().all().item<bool>()) {
      session.about.warnings.emplace_back(warning::MethodLeftOut{name});
      continue;
    }
    if (method != Method::sp_lime || !result.options.wants(Method::lime))
      result.by_row.push_back({method, attributions});
    Ranking& ranking = rankings.emplace_back(name);
    for (const double score : to_vector(baselines.pooled(method, attributions)))
      ranking.scores.emplace_back(result.inputs[ranking.scores.size()], score);
  }
  return rankings;
}

}  // namespace

Comparison compare(const Run& run, const CompareOptions& options, const Context& context,
                   std::optional<Explanation> explanation) {
  Session session(run, options.focus, context);
  if (run.model->reads_outcome())
    throw InputError("the other methods need a model, and this run explains an outcome",
                     "train one with --target");
  Comparison result;
  result.options = validated(options);
  result.inputs = session.output.inputs();
  if (options.timings) result.seconds.emplace();

  std::vector<Ranking> rankings;
  if (options.wants(Method::icc)) {
    if (!explanation) explanation = explain(run, {.focus = options.focus}, context);
    adopt_warnings(session.about, explanation->about);
    result.explain_options = explanation->options;
    rankings = explanation->rankings();
  }
  const int64_t rows =
      options.sample.value_or(std::clamp<int64_t>(12'000 / std::ssize(result.inputs), 30, 1000));
  Baselines baselines(session, options, rows);
  std::ranges::copy(run_baselines(session, baselines, result), std::back_inserter(rankings));
  if (rankings.empty()) {
    throw InputError(
        "none of the methods asked for can run: they need gradients or layers, or try points where the model "
        "is undefined",
        "try --methods shap,lime,pfi");
  }

  context.begin("Measuring PGI and PGU");
  const Ratings ratings = rate(session, baselines.subject(), rankings, options.rating, 3'000'000);
  result.sample = ratings.sample;
  result.methods = ratings.methods;
  if (options.wants(Method::shap)) result.sample.shap_rows = baselines.background().size(1);
  auto leading = rankings.front().scores;
  std::ranges::stable_sort(leading, std::greater{}, &std::pair<std::string, double>::second);
  for (const auto& [name, score] : leading) result.variables.push_back(name);
  result.about = session.about;
  return result;
}

}  // namespace icc
