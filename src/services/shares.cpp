#include "services/shares.hpp"

#include <format>

#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "services/ranges.hpp"

namespace icc {
namespace {

/// If a fraction f of the variance is of unknown origin, a share of a half could be f / 2 off, and others
/// less.
void cover_misfit(IccResult& result, double misfit) {
  for (auto* shares : {&result.variables, &result.groups, &result.blocks}) {
    for (Share& share : *shares)
      share.widen(misfit * std::sqrt(std::max(0.0, share.value * (1 - share.value))));
  }
}

/// Blocks and tiers are estimated as groups, under names that no user's group has.
std::string marked(const std::string& name) { return "\x01" + name; }

Groups tiers_of(const Run& run) {
  Groups tiers;
  for (const Names& members : run.tiers) tiers[std::format("tier {}", tiers.size() + 1)] = members;
  return tiers;
}

Groups groups_of(const Run& run, const Groups& more) {
  Groups groups = resolve_groups(more, run.graph());
  groups.insert(run.groups.begin(), run.groups.end());
  const Groups merged = run.merged_variables();
  for (auto& [group, members] : groups) {
    for (const auto& [name, parts] : merged) {
      const auto inside = std::ranges::count_if(
          parts, [&](const auto& part) { return position_of(members, part).has_value(); });
      if (inside > 0 && inside < std::ssize(parts))
        throw InputError(
            std::format("the group '{}' has just a part of '{}', whose members have no shares of their own",
                        group, name),
            "list all of " + join(parts));
      if (inside > 0 && !run.flow.blocks.contains(name)) members.push_back(name);
    }
  }
  for (const auto& column : with_indicator_among(run.explained_variables())) {
    if (block_of(merged, column) == nullptr) groups[sum_name(column)] = {column, missing_name(column)};
  }
  for (const Groups& sets : {run.flow.blocks, tiers_of(run)}) {
    for (auto [name, members] : sets) {
      for (const auto& member : run.flow.blocks.contains(name) ? Names{} : Names(members)) {
        if (position_of(run.graph().names(), missing_name(member))) members.push_back(missing_name(member));
      }
      groups[marked(name)] = members;
    }
  }
  return groups;
}

/// Each block and one-hot set takes the place of its members.
void merge_variables(IccResult& result, const Run& run) {
  const auto take = [&](const std::string& name, const Names& members) {
    const auto group = std::ranges::find(result.groups, marked(name), &Share::name);
    const Share share = group == result.groups.end() ? result[name] : *group;
    return result.blocks.emplace_back(share, name, members, share.by_model);
  };
  Names shown = run.explained_variables();
  for (const auto& [name, members] : run.merged_variables()) {
    const Share block = take(name, members);
    std::erase_if(shown,
                  [&](const auto& variable) { return position_of(block.members, variable).has_value(); });
    if (run.flow.blocks.contains(name)) shown.push_back(result.variables.emplace_back(block).name);
  }
  for (const auto& [name, members] : tiers_of(run)) take(name, members);
  std::erase_if(result.variables, [&](const Share& share) { return !position_of(shown, share.name); });
  std::erase_if(result.groups, [](const Share& share) { return share.name.starts_with(marked("")); });
}

/// Under the run's own graph, and then each alternative. Those need less precision, since many are averaged
/// and a range is wide.
std::vector<IccResult> under_each_graph(const Session& session, std::vector<const Predictor*> predictors,
                                        IccOptions options) {
  std::vector<IccResult> results{estimate_icc(predictors, session.flows, options, session.context)};
  const double tolerance =
      options.relative ? std::max(options.tolerance, results.front().worst_error) : options.tolerance;
  options.relative = false;
  const int64_t spent = results.front().evaluations;
  const int64_t least = tolerance > options.tolerance ? 80'000 : 200'000;
  for (const auto& [flow, weight] : session.run->alternatives) {
    const double slack = weight > 0 ? std::min(3.0, 1 / std::sqrt(weight)) : 4;
    options.tolerance = tolerance * slack;
    options.budget = std::max<int64_t>(std::llround(1.5 * static_cast<double>(spent) / (slack * slack)),
                                       std::min(spent, least));
    results.push_back(estimate_icc({predictors.begin(), predictors.begin() + flow.size()}, flow.members(),
                                   options, session.context));
  }
  return results;
}

}  // namespace

Shares shares_under(Aggregate aggregate, Session& session, const ExplainOptions& options) {
  const Run& run = *session.run;
  const Groups groups = groups_of(run, options.groups);
  std::vector<ExplainedOutput> siblings;
  for (const auto& sibling : run.siblings) siblings.push_back(session.output.of(sibling));
  std::vector<const Predictor*> predictors(session.flows.size(), &session.output);
  std::ranges::transform(siblings, predictors.begin() + 1, [](const Predictor& sibling) { return &sibling; });

  const std::string name = name_of(aggregate);
  session.context.begin(std::format("Estimating {} shares", name));
  const double tolerance = options.tolerance.value_or(IccOptions().tolerance);
  const auto results = under_each_graph(
      session, predictors,
      {aggregate, tolerance, options.budget, groups, session.seed(name), !options.tolerance});
  IccResult result = over_graphs(run, results);
  merge_variables(result, run);
  cover_misfit(result, run.misfit);
  Warnings& warnings = session.about.warnings;
  if (!result.converged) warnings.emplace_back(warning::BudgetSpent{name, result.worst_error, tolerance});
  if (result.constant_models > 0)
    warnings.emplace_back(warning::ConstantFlows{name, result.constant_models, session.about.flows});
  return {result, directions_that_matter(run, results)};
}

}  // namespace icc
