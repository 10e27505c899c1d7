#include "services/parameters.hpp"

namespace icc {
namespace {

Parameter seed_parameter(std::optional<uint64_t>& seed) {
  return parameter("seed", seed, "Seeds every random choice [the run's]");
}

Parameter aggregate_parameter(std::optional<Aggregate>& aggregate) {
  return parameter("aggregate", aggregate, "The orderings to average over [both]");
}

Parameters rating_parameters(RatingOptions& options) {
  return {
      parameter("noise", options.noise, "The noise of PGI and PGU"),
      parameter("noise-scale", options.scale, "Its size, in units of each column's range", {1e-6, 100}),
      parameter("noise-draws", options.draws, "Its draws for each row [by the problem's size]", {1, 1e5})};
}

}  // namespace

Parameter groups_parameter(Groups& groups, std::string help) {
  return map_parameter("groups", groups, std::move(help), as_words);
}

Parameters parameters(TableFormat& format) {
  Parameter missing = map_parameter(
      "missing-values", format.missing_values,
      "More markers of a blank: for every column, as in 999,unknown, or for one, as in age=999", as_words);
  missing.usual_key = "*";
  return {missing, parameter("encoding", format.encoding, "The table's encoding, if it is not UTF-8"),
          parameter("decimal", format.decimal, "The decimal mark, where the numbers leave it in doubt")};
}

Parameters parameters(Focus& focus) {
  return {
      parameter("class", focus.output.class_name, "The class to explain [the positive one of two, or all]"),
      parameter("scale", focus.output.scale, "A classifier's scale"),
      parameter("threshold", focus.output.threshold,
                "Ask about the decision: whether the score is at least this", {-1e300, 1e300}),
      seed_parameter(focus.seed)};
}

Parameters parameters(ExplainOptions& options) {
  const Parameters own{
      aggregate_parameter(options.aggregate),
      parameter("tolerance", options.tolerance,
                "Draw until every standard error is below this [0.001, or until an interval could not narrow "
                "by 1%]",
                {1e-9, 1}),
      parameter("budget", options.budget,
                "The most predictions for each aggregate [9 million, plus 100,000 a variable]", {1, 1e11}),
      groups_parameter(options.groups, "More variables to report as one sum, as in protected=sex,age")};
  return own + rating_parameters(options.rating) + parameters(options.focus);
}

Parameters parameters(ExplainRowsOptions& options) {
  const Parameters own{
      parameter("rows", options.rows, "Explain each row of this table instead"),
      parameter("id", options.id, "Its column that names the rows"),
      parameter("top", options.top, "How many reasons to give for each row", {1, 1000}),
      parameter("waterfall", options.waterfalls, "The rows to draw, by ID or else by number [the first 6]"),
      map_parameter("do", options.held, "Add what each row would have been with a variable at this value",
                    as_word),
      parameter("walks", options.walks, "Walks for each of those rows [by the graph's size]", {16, 1e6}),
      aggregate_parameter(options.aggregate)};
  return own + parameters(options.format) + parameters(options.focus);
}

Parameters parameters(EffectsOptions& options) {
  const Parameters own{
      parameter("feature", options.feature, "The variable to move [every one]"),
      parameter("from", options.from, "Its value before [the lower quartile, or the commonest level]"),
      parameter("to", options.to, "Its value after [the upper quartile, or each other level]"),
      parameter("draws", options.draws,
                "Draws of the noise, rounded to whole batches [until the effects are precise]", {16, 1e9})};
  return own + parameters(options.focus);
}

Parameters parameters(GapOptions& options) {
  const Parameters own{
      parameter("feature", options.feature, "The variable whose values are the groups"),
      parameter("from", options.from, "The group to compare with [the commonest]"),
      parameter("to", options.to, "The group to ask about [each other one]"),
      parameter("draws", options.draws, "Draws for each gap [by the problem's size]", {16, 1e9})};
  return own + parameters(options.focus);
}

Parameters parameters(DiffOptions& options) {
  const Parameters own{
      parameter("aggregate", options.aggregate, "The orderings that the shares average over"),
      parameter("draws", options.draws, "Walks from the old mechanisms to the new", {16, 1e9})};
  return own + parameters(options.focus);
}

Parameters parameters(CheckOptions& options) {
  return Parameters{
             parameter("sample", options.sample, "The most test rows in a Wasserstein distance", {2, 5000})} +
         parameters(options.focus);
}

Parameters parameters(CompareOptions& options) {
  const Parameters own{
      parameter("methods", options.methods, "The methods to run [all]"),
      parameter("pool", options.pooling, "How rows become one score"),
      parameter("sample", options.sample, "The most test rows to use [by the problem's size]", {2}),
      parameter("shap-background", options.shap_background, "Where SHAP takes absent inputs from"),
      parameter("shap-rows", options.shap_rows, "Rows in that background [up to 64]", {1, 1e4}),
      parameter("lime-samples", options.lime_samples, "Points in LIME's regression", {10, 1e6}),
      parameter("smoothgrad-draws", options.smoothgrad_draws, "Noisy gradients for each row", {1, 1e5}),
      parameter("ig", options.ig, "Integrated Gradients times the step, or without it"),
      parameter("pfi", options.pfi, "What a shuffle is scored by; with no target, change"),
      parameter("lrp-epsilon", options.lrp_epsilon, "LRP's stabiliser"),
      parameter("timings", options.timings, "Add each method's seconds to the JSON")};
  return own + rating_parameters(options.rating) + parameters(options.focus);
}

Parameters parameters(SampleOptions& options) {
  return {parameter("n", options.rows, "The number of rows", {1, 1e12}),
          map_parameter("do", options.held, "Hold a variable at a value, whatever its causes", as_word),
          seed_parameter(options.seed)};
}

}  // namespace icc
