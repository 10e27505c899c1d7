#include "services/session.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"
#include "services/ranges.hpp"

namespace icc {

Session::Session(const Run& fitted, const Focus& focus, const Context& given)
    : run(&fitted),
      context(given.on(fitted.device())),
      flows(fitted.flow.members()),
      output(fitted.model, fitted.outcome, focus.output),
      about{fitted.warnings, fitted.id, output.description(), std::ssize(flows),
            focus.seed.value_or(fitted.seed)} {}

Subject Session::subject(int64_t rows, std::string_view purpose) const {
  const Split split = run->whole_split();
  Subject made(output, split.training, split.test.slice(0, rows), seed(purpose), context);
  if (dynamic_cast<const Mlp*>(run->model.get()) == nullptr) made.keep_to_seen_values();
  return made;
}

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

std::string one_hot_set_of(const Run& run, const std::string& column) {
  const auto found = std::ranges::find_if(run.data.variables, [&](const Variable& it) {
    return position_of(it.level_columns, column).has_value();
  });
  return found == run.data.variables.end() ? "" : found->name;
}

std::string movable(const Run& run, const std::string& name) {
  std::string own = run.graph().name(run.graph().index(name));
  if (const std::string set = one_hot_set_of(run, own); !set.empty()) {
    throw InputError(std::format("'{}' is one column of a one-hot set, and cannot move alone", own),
                     std::format("move '{}' among its levels: {}", set, join(run.data.variable(set).levels)));
  }
  if (run.model->reads_outcome() && own == run.outcome.name)
    throw InputError(std::format("'{}' is the outcome itself", own), "name one of its causes");
  return own;
}

Interventions interventions(const Run& run, const std::map<std::string, std::string>& held,
                            Warnings& warnings) {
  Names open = open_variables(run);
  for (const auto& [name, members] : run.flow.blocks) open.insert(open.end(), members.begin(), members.end());
  Interventions values;
  for (const auto& [given, text] : held) {
    const std::string name = movable(run, given);
    if (position_of(open, name))
      warnings.emplace_back(warning::NotIdentified{"the rows under an intervention", {name}});
    const double value = values[run.graph().index(name)] = run.data.variable(name).parse(text);
    warn_if_outside(run.data, name, value, warnings);
  }
  return values;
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
