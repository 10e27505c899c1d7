#include "services/session.hpp"

#include <format>

#include "icc/core/error.hpp"
#include "icc/model/blanks.hpp"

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

void refuse_one_hot(const Run& run, const std::string& column) {
  if (const std::string set = one_hot_set_of(run, column); !set.empty()) {
    throw InputError(std::format("'{}' is one column of a one-hot set, and cannot move alone", column),
                     std::format("move '{}' among its levels: {}", set, join(run.data.variable(set).levels)));
  }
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
