#include "report/charts.hpp"
#include "report/figures.hpp"

namespace icc {
namespace {

/// The median over trials of `values` [trials, points], in a band from the 10th percentile to the 90th.
Series spread(const Tensor& values) {
  const Tensor quantiles = values.nanquantile(at::tensor({0.5, 0.1, 0.9}, at::kDouble), 0);
  return {to_vector(quantiles[0]), to_vector(quantiles[1]), to_vector(quantiles[2])};
}

Numbers epochs(const TrialArm& arm) { return to_vector(at::arange(1, arm.history.validation.size(1) + 1)); }

Svg score_panel(const std::string& title, const Tensor& plain, const Tensor& guided) {
  const Tensor percentiles = at::linspace(0, 100, plain.numel(), at::kDouble);
  return line_chart({title, "percentile of the trials"}, to_vector(percentiles),
                    {{to_vector(plain.msort())}, {to_vector(guided.msort())}});
}

}  // namespace

Figures trial_figures(const Trials& trials, const Names& inputs, const std::string& metric) {
  // The inputs whose relevance the guidance changes most.
  const auto final_relevance = [](const TrialArm& arm) {
    return arm.history.relevances.select(1, -1).nanmean(0);
  };
  const Tensor change = (final_relevance(trials.plain) - final_relevance(trials.guided)).abs();
  const auto shown =
      to_vector<int64_t>(change.argsort(/*stable=*/true, 0, /*descending=*/true).slice(0, 0, 7).msort());
  Names shown_names;
  for (const int64_t input : shown) shown_names.push_back(inputs[input]);

  std::vector<Svg> relevance;
  std::vector<Svg> learning;
  for (const auto& [name, arm] :
       {std::pair<std::string, const TrialArm&>{"Plain", trials.plain}, {"Guided", trials.guided}}) {
    std::vector<Series> shares;
    shares.reserve(shown.size());
    for (const int64_t input : shown) shares.push_back(spread(arm.history.relevances.select(2, input)));
    relevance.push_back(line_chart({name + ": share of absolute relevance", "epoch"}, epochs(arm), shares));
    learning.push_back(line_chart({std::format("{}: {}", name, metric), "epoch"}, epochs(arm),
                                  {spread(arm.history.validation), spread(arm.history.shifted)}));
  }
  const auto line = [&](const std::string& title, Tensor Evaluation::* field) {
    return line_chart({title, "from the guided weights (0) to the plain (1)"}, to_vector(trials.alphas),
                      {spread(trials.line_validation.*field), spread(trials.line_shifted.*field)});
  };
  const Names tables{"validation", "shifted"};
  return {{"accuracy",
           arrange({score_panel("Validation " + metric, trials.plain.validation, trials.guided.validation),
                    score_panel("Shifted " + metric, trials.plain.shifted, trials.guided.shifted)},
                   2, {"plain", "guided"})},
          {"relevance", arrange(relevance, 2, shown_names)},
          {"learning", arrange(learning, 2, tables)},
          {"interpolation",
           arrange({line("loss", &Evaluation::loss), line(metric, &Evaluation::score)}, 2, tables)}};
}

}  // namespace icc
