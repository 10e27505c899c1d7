#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "services/prepare.hpp"

namespace icc {

std::optional<Guidance> resolve_guidance(const GuidanceOptions& options, const Prepared& problem) {
  const bool has_target = !options.relevance.empty();
  const bool has_marks = !options.irrelevant.empty() || options.by_graph;
  if (!has_target && !has_marks) return std::nullopt;
  if (has_target && has_marks)
    throw InvalidOption("relevance", "is one penalty, and marking inputs irrelevant another", "choose one");

  const Penalty to_target = options.rule == GuideRule::published ? Penalty::published : Penalty::guarded;
  Guidance guidance{.penalty = has_target ? to_target : Penalty::irrelevant,
                    .by_input = std::vector<double>(problem.inputs.size()),
                    .weight = options.weight.value_or(has_target ? 1 : 10)};
  const auto entry = [&](const std::string& name) -> double& {
    if (const auto input = position_in_any_case(problem.inputs, name)) return guidance.by_input[*input];
    throw InputError(std::format("'{}' is not an input of the predictor", name),
                     suggestion(name, problem.inputs));
  };
  for (const auto& [name, relevance] : options.relevance) entry(name) = relevance;
  for (const auto& name : options.irrelevant) entry(name) = 1;
  if (options.by_graph) {
    const auto target = position_of(problem.graph.names(), problem.outcome.name);
    if (!target)
      throw InvalidOption("guide-by-graph", "needs the target in the graph",
                          "add the edges into " + problem.outcome.name);
    const Names parents = problem.graph.names(problem.graph.parents(*target));
    for (const auto& input : problem.inputs) {
      if (!position_of(parents, input)) entry(input) = 1;
    }
  }
  for (const auto& column : problem.given_blanks) {
    if (has_marks && entry(column) == 1) entry(missing_name(column)) = 1;
  }
  if (std::ranges::count(guidance.by_input, has_target ? 0 : 1) == std::ssize(guidance.by_input))
    throw InputError("the guidance leaves no input relevant");
  return guidance;
}

}  // namespace icc
