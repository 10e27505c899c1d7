#include "icc/services/explain.hpp"

#include <format>

#include "icc/model/blanks.hpp"
#include "services/parameters.hpp"
#include "services/session.hpp"

namespace icc {
namespace {

/// If a fraction f of the variance is of unknown origin, a share of a half could be f / 2 off, and others
/// less.
void cover_misfit(IccResult& result, double misfit) {
  for (auto* shares : {&result.variables, &result.groups}) {
    for (Share& share : *shares)
      share.widen(misfit * std::sqrt(std::max(0.0, share.value * (1 - share.value))));
  }
}

}  // namespace

std::vector<Ranking> Explanation::rankings() const {
  std::vector<Ranking> all;
  for (const auto& [aggregate, result] : shares) {
    Ranking& ranking = all.emplace_back("icc-" + name_of(aggregate));
    for (const Share& share : result.variables) ranking.scores.emplace_back(share.name, share.value);
  }
  return all;
}

Explanation explain(const Run& run, const ExplainOptions& options, const Context& context) {
  Session session(run, options.focus, context);
  Explanation explanation{{}, validated(options), {}, {}};
  const Names shown = run.explained_variables();
  Groups groups = resolve_groups(options.groups, run.graph());
  groups.insert(run.groups.begin(), run.groups.end());
  for (const auto& column : with_indicator_among(shown))
    groups[sum_name(column)] = {column, missing_name(column)};
  explanation.true_values = run.true_valued_inputs();

  std::vector<ExplainedOutput> siblings;
  for (const auto& sibling : run.siblings) siblings.emplace_back(sibling, run.outcome, options.focus.output);
  std::vector<const Predictor*> predictors(session.flows.size(), &session.output);
  std::ranges::transform(siblings, predictors.begin() + 1, [](const Predictor& sibling) { return &sibling; });
  explanation.networks = std::ssize(siblings) + 1;

  Warnings& warnings = session.about.warnings;
  for (const Aggregate aggregate : chosen(options.aggregate)) {
    const std::string name = name_of(aggregate);
    context.begin(std::format("Estimating {} shares", name));
    IccResult& result = explanation.shares[aggregate] = estimate_icc(
        predictors, session.flows, {aggregate, options.tolerance, options.budget, groups, session.seed(name)},
        session.context);
    std::erase_if(result.variables, [&](const Share& share) { return !position_of(shown, share.name); });
    cover_misfit(result, run.misfit);
    if (!result.converged)
      warnings.emplace_back(warning::BudgetSpent{name, result.worst_error, options.tolerance});
    if (result.constant_models > 0)
      warnings.emplace_back(warning::ConstantFlows{name, result.constant_models, session.about.flows});
  }

  const Subject subject = session.subject(
      std::clamp<int64_t>(1600 / std::ssize(session.output.inputs()), 10, 200), "faithfulness");
  explanation.faithfulness = rate(session, subject, explanation.rankings(), options.rating, 30'000);
  explanation.about = session.about;
  return explanation;
}

}  // namespace icc
