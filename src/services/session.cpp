#include "services/session.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"

namespace icc {

Session::Session(const Run& subject, const Focus& focus, const Context& given)
    : run(&subject),
      context(given.on(subject.device())),
      flows(subject.flow.members()),
      output(subject.model, subject.outcome, focus.output),
      about{subject.warnings, subject.id, output.description(), std::ssize(flows),
            focus.seed.value_or(subject.seed)} {}

std::vector<Aggregate> chosen(std::optional<Aggregate> aggregate) {
  if (aggregate) return {*aggregate};
  return {Aggregate::shapley, Aggregate::topological};
}

Groups resolve_groups(Groups groups, const Dag& graph) {
  for (auto& [name, members] : groups) {
    if (members.empty()) throw InputError(std::format("the group '{}' is empty", name));
    members = graph.names(graph.indices(members));
  }
  return groups;
}

void warn_if_outside(const Dataset& data, const std::string& name, double value, Warnings& warnings) {
  const Variable& variable = data.variable(name);
  const auto low = seen(data.column(name)).min().item<double>();
  const auto high = seen(data.column(name)).max().item<double>();
  if (!variable.is_category() && (value < low || value > high))
    warnings.emplace_back(
        warning::OutsideRange{name, variable.shown(value), variable.shown(low), variable.shown(high)});
}

}  // namespace icc
