#include "services/prepare.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "services/engineered.hpp"
#include "services/missingness.hpp"
#include "services/own_model.hpp"
#include "services/tables.hpp"
#include "tensor/distinct.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

Names choose_inputs(const Problem& spec, const Dag& graph, const Names& columns, const std::string& target,
                    const Names& declared, const Names& header) {
  Names inputs;
  for (const auto& name : spec.inputs) {
    if (!position_in_any_case(graph.names(), name)) {
      throw InputError(std::format("the input '{}' is not a variable of the graph", name),
                       "add it to the graph, or to the tiers, where * stands for all the other inputs; " +
                           suggestion(name, graph.names()));
    }
    inputs.push_back(graph.name(graph.index(name)));
  }
  if (std::set(inputs.begin(), inputs.end()).size() < inputs.size())
    throw InputError("--inputs names a column twice");

  if (!declared.empty())
    inputs = bind_inputs(declared, inputs.empty() ? graph.names() : inputs, !inputs.empty());
  if (inputs.empty() && is_given(spec.predictor)) {
    throw InputError("the model takes unnamed columns, and a wrong order would give a wrong answer",
                     "list them in the order it was trained on, as in --inputs a,b,c");
  }
  if (inputs.empty()) {
    inputs = columns;
    std::erase(inputs, target);
    // A program may take its columns by position.
    std::ranges::sort(inputs, {}, [&](const auto& name) { return position_in_any_case(header, name); });
  }
  if (!spec.brings_predictor())
    std::ranges::sort(inputs, {}, [&](const auto& name) { return graph.index(name); });
  if (inputs.empty()) throw InputError("the graph has no variable but the target");
  if (position_of(inputs, target))
    throw InputError(std::format("the target '{}' cannot also be an input", target));
  return inputs;
}

Variables resolve_types(Variables types, const Names& columns) {
  for (auto& type : types) {
    const auto column = position_in_any_case(columns, type.name);
    if (!column)
      throw InputError(std::format("'{}' has a type, but is neither in the graph nor the target", type.name),
                       suggestion(type.name, columns));
    type.name = columns[*column];
    if (std::set(type.levels.begin(), type.levels.end()).size() < type.levels.size() ||
        std::ssize(type.levels) > limits::levels)
      throw InputError(std::format("the levels of '{}' must be distinct, and at most {}", type.name,
                                   with_commas(limits::levels)));
  }
  return types;
}

void require_substance(const Dataset& data, const std::string& target, const std::string& source) {
  if (data.rows() < limits::fewest_rows)
    throw InputError(
        std::format("{} has {} rows, and icc needs {}", source, data.rows(), limits::fewest_rows));
  require_values(data, target, source);
  if (!position_of(names_of(data.variables), target)) return;
  const Tensor values = seen(data.column(target));
  if (values.min().equal(values.max())) {
    throw InputError(std::format("{}: the target '{}' is constant: it is '{}' on every row", source, target,
                                 data.variable(target).spell(values[0].item<double>())),
                     "choose a target that varies");
  }
}

/// A random order of the rows, in which those with a target are evenly spread, so that every part has its
/// share.
Tensor shuffle(const Table& table, const std::string& target, Seed seed) {
  Tensor order = permutation(table.rows(), seed);
  const auto column =
      std::ranges::find(table.columns, target, [](const Column& it) { return it.variable.name; });
  if (column == table.columns.end()) return order;
  const Tensor is_blank = at::tensor(column->values, at::kDouble).isnan().take(order);
  if (!is_blank.any().item<bool>()) return order;
  const auto progress = [](const Tensor& flags) {
    return (flags.cumsum(0, at::kDouble) - 0.5) / flags.sum();
  };
  return order.take(at::where(is_blank, progress(is_blank), progress(~is_blank)).argsort(/*stable=*/true));
}

/// Laid out as in `Run`.
Dataset graph_and_target(const Dataset& data, const Dag& graph, const std::string& target) {
  Names names = graph.names();
  if (!position_of(names, target) && position_of(names_of(data.variables), target)) names.push_back(target);
  return select_with_indicators(data, names);
}

/// Typed like the problem's inputs and target.
std::optional<Dataset> extra_table(const std::string& option, const TableSource& source,
                                   const TableFormat& format, Prepared& problem, const Context& context) {
  if (!is_given(source)) return std::nullopt;
  Names names = problem.inputs;
  names.push_back(problem.outcome.name);
  const TableReader table(option, source, format, context);
  const Dataset data =
      where_seen(table.rows_like(problem.data, names, problem.outcome.name).rows, problem.outcome.name);
  if (data.rows() == 0)
    throw InputError(std::format("{}: '{}' is blank on every row", table.name(), problem.outcome.name));
  const Tensor classes = problem.outcome.class_indices(data.variables.back(), data.values[-1]);
  if (problem.outcome.is_classifier() && (classes < 0).any().item<bool>()) {
    throw InputError(std::format("{}: '{}' has a value that is not one of its classes ({})", table.name(),
                                 problem.outcome.name, join(problem.outcome.classes)));
  }
  if (source.index() == 0) problem.hashes[option] = table.hash();
  // Only the first few thousand rows are checked at each epoch, and a file may be sorted.
  return Dataset{data.variables,
                 take_rows(data.values, permutation(data.rows(), Seed().child(option)).to(context.device))};
}

/// The outcome's mechanism stands for the model, so it is given the blanks that tell of it.
void explain_as_it_is(const Dag& graph, const std::string& name, Prepared& prepared) {
  const int64_t node = graph.index(name);
  const Variable& variable = prepared.data.variable(name);
  prepared.outcome = Outcome::of_target(variable, prepared.data.column(name));
  if (prepared.outcome.is_classifier()) prepared.outcome.link = Link::probability;
  prepared.model = std::make_shared<OutcomeColumn>(variable, prepared.outcome);
  prepared.inputs = graph.names(graph.parents(node));
  if (graph.children(node).empty())
    prepared.given_blanks = telling_blanks(prepared.data, prepared.inputs, name);
}

}  // namespace

Prepared prepare(const Problem& problem, Seed seed, const Context& context) {
  const TableReader reader("data", problem.data, problem.format, context);
  if (!problem.brings_predictor() && problem.explained().empty()) {
    throw InputError("there is nothing to explain",
                     "name a column to predict with --target, your own model with --predictor, or a column "
                     "of scores with --outcome");
  }
  Prepared prepared;
  const OwnModel own(problem, context.device);
  Sketch sketch = read_sketch(problem, reader, own.declared_inputs());
  const Dag& graph = sketch.graph;
  const std::string& target = sketch.target;
  Names columns = sketch.columns;
  prepared.inputs =
      choose_inputs(problem, graph, columns, target, own.declared_inputs(), reader.header(columns));

  if (!problem.predictions.empty()) {
    if (position_in_any_case(columns, problem.predictions))
      throw InputError(std::format("'{}' holds predictions, so it cannot be the target or in the graph",
                                   problem.predictions));
    columns.push_back(problem.predictions);
  }
  Table table = reader.read(
      {columns, target, resolve_types(problem.types, columns), own.columns_of_levels(prepared.inputs)});
  prepared.warnings = sketch.warnings;
  add_new(prepared.warnings, table.warnings);
  if (problem.data.index() == 0) prepared.hashes["data"] = reader.hash();
  const Tensor order = shuffle(table, target, seed.child("split"));
  Dataset all = reader.to_dataset(table, order);
  adopt_formulas(sketch, all);
  merge_one_hots(sketch, all);
  prepared.data = graph_and_target(all, graph, target);
  require_substance(prepared.data, target, reader.name());
  require_learnable(graph, prepared.data);

  if (problem.brings_predictor()) {
    own.connect(prepared, target, {all, order + 1, reader.is_text()});
  } else if (sketch.has_outcome) {
    explain_as_it_is(graph, target, prepared);
  } else {
    prepared.outcome = Outcome::of_target(all.variable(target), all.column(target));
    prepared.given_blanks = telling_blanks(prepared.data, prepared.inputs, target);
  }
  for (const auto& column : prepared.given_blanks) prepared.inputs.push_back(missing_name(column));
  prepared.blocks = sketch.blocks;
  prepared.tiers = sketch.tiers;
  prepared.others = candidates_for(sketch, prepared.data, context);
  for (Candidate& candidate : prepared.others)
    candidate.graph = with_missingness(candidate.graph, prepared.given_blanks, prepared.data, target);
  prepared.graph = prepared.others.front().graph;
  prepared.others.erase(prepared.others.begin());
  if (prepared.graph.names() != graph.names()) prepared.data = graph_and_target(all, prepared.graph, target);
  prepared.validation = extra_table("validation", problem.validation, problem.format, prepared, context);
  prepared.shifted = extra_table("shifted", problem.shifted, problem.format, prepared, context);
  return prepared;
}

}  // namespace icc
