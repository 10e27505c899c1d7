#include "services/prepare.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "core/limits.hpp"
#include "icc/core/error.hpp"
#include "loaded/infer_outcome.hpp"
#include "services/tables.hpp"
#include "tensor/distinct.hpp"
#include "tensor/random.hpp"

namespace icc {
namespace {

/// Each node under the name that the graph gives it, or its label where only that is a column.
Dag name_nodes(const GraphFile& file, const Names& header) {
  Names known;
  for (const auto& name : file.candidates()) {
    if (std::ranges::count(header, lowercase(name), lowercase) == 0) continue;
    // "Age" and "age" in one graph are one variable, unless the table has both.
    const auto twin = position_in_any_case(known, name);
    if (!twin || (position_of(header, name) && position_of(header, known[*twin]))) known.push_back(name);
  }
  return file.to_dag(known);
}

Names choose_inputs(const Problem& spec, const Dag& graph, const std::string& target, const Names& declared) {
  Names inputs;
  for (const auto& name : spec.inputs) {
    if (!position_in_any_case(graph.names(), name)) {
      throw InputError(std::format("the input '{}' is not a variable of the graph", name),
                       "add it, as a lone node if it has no edges; " + suggestion(name, graph.names()));
    }
    inputs.push_back(graph.name(graph.index(name)));
  }
  if (std::set(inputs.begin(), inputs.end()).size() < inputs.size())
    throw InputError("--inputs names a column twice");

  if (!declared.empty())
    inputs = bind_inputs(declared, inputs.empty() ? graph.names() : inputs, !inputs.empty());
  if (inputs.empty() && spec.brings_predictor()) {
    throw InputError("the model takes unnamed columns, and a wrong order would give a wrong answer",
                     "list them in the order it was trained on, as in --inputs a,b,c");
  }
  if (inputs.empty()) {
    inputs = graph.names();
    std::erase(inputs, target);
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

/// What a model reads as text must reach it as written, even if it looks like numbers.
void declare_text_inputs(const LoadedModel& model, const Names& inputs, Variables& types) {
  for (int64_t position = 0; const auto& name : inputs) {
    if (model.takes_text(position++) && !position_of(names_of(types), name))
      types.push_back({name, Kind::unordered});
  }
}

void require_substance(const Table& table, const std::string& target, const std::string& source) {
  if (std::ssize(table.rows) < limits::fewest_rows) {
    throw InputError(std::format("{} has {} complete rows, and icc needs {}", source, table.rows.size(),
                                 limits::fewest_rows),
                     join(describe(table.warnings)));
  }
  for (const auto& [variable, values] : table.columns) {
    if (variable.name == target && std::ranges::min(values) == std::ranges::max(values)) {
      throw InputError(std::format("{}: the target '{}' is constant: it is '{}' on every row", source, target,
                                   variable.spell(values.front())),
                       "choose a target that varies");
    }
  }
}

/// The graph under the table's names for its nodes, and the columns to read for it and for the `target`,
/// which gets the graph's spelling.
std::pair<Dag, Names> match_graph(const Problem& spec, const TableReader& table, std::string& target) {
  if (!is_given(spec.graph))
    throw InvalidOption("graph", "is required", "write what causes what, as in: digraph { a -> b }");
  const GraphFile file =
      spec.graph.index() == 0 ? read_graph(std::get<Path>(spec.graph)) : std::get<GraphFile>(spec.graph);
  Names wanted = file.candidates();
  if (wanted.empty()) throw InputError("the graph is empty");
  if (!target.empty() && !position_in_any_case(wanted, target)) wanted.push_back(target);
  static_cast<void>(file.to_dag());  // A cycle is reported whatever else is wrong.
  const Names header = table.header(wanted);
  Dag graph = name_nodes(file, header);

  const auto target_node = position_in_any_case(graph.names(), target);
  if (target_node) target = graph.name(*target_node);
  Names needed = graph.names();
  // A loaded model needs no target column, if the graph has the target only as an effect.
  if (target_node && spec.brings_predictor() && graph.children(*target_node).empty() &&
      !position_in_any_case(header, target)) {
    std::erase(needed, target);
    graph = graph.subgraph(graph.indices(needed));
  }
  if (!target_node && !target.empty()) needed.push_back(target);
  require_columns(header, needed, table.name());
  return {graph, needed};
}

/// Typed like the problem's inputs and target.
std::optional<Dataset> extra_table(const std::string& option, const TableSource& source,
                                   const TableFormat& format, Prepared& problem, const Context& context) {
  if (!is_given(source)) return std::nullopt;
  Names names = problem.inputs;
  names.push_back(problem.outcome.name);
  const TableReader table(option, source, format, context);
  const auto [data, numbers, warnings] =
      table.rows_like(problem.data.slice(0, 0).select(names).variables, problem.outcome.name);
  const Tensor classes = problem.outcome.class_indices(data.variables.back(), data.values[-1]);
  if (problem.outcome.is_classifier() && (classes < 0).any().item<bool>()) {
    throw InputError(std::format("{}: '{}' has a value that is not one of its classes ({})", table.name(),
                                 problem.outcome.name, join(problem.outcome.classes)));
  }
  add_new(problem.warnings, warnings);
  // Only the first few thousand rows are checked at each epoch, and a file may be sorted.
  return Dataset{data.variables,
                 take_rows(data.values, permutation(data.rows(), Seed().child(option)).to(context.device))};
}

}  // namespace

Prepared prepare(const Problem& problem, Seed seed, const Context& context) {
  const TableReader reader("data", problem.data, problem.format, context);
  if (!problem.brings_predictor() && problem.target.empty()) {
    throw InputError("there is nothing to explain",
                     "name a column to predict with --target, or your own model with --predictor");
  }
  Prepared prepared;
  OutcomeHints hints{problem.target, problem.link, problem.classes};
  auto [graph, columns] = match_graph(problem, reader, hints.target);
  prepared.graph = graph;

  std::shared_ptr<LoadedModel> loaded;
  Names declared;
  if (problem.predictor.index() != 0) {
    prepared.model = std::get<1>(problem.predictor);
    declared = prepared.model->inputs();
  } else if (problem.brings_predictor()) {
    prepared.model = loaded = load_model(std::get<Path>(problem.predictor), context.device);
    declared = loaded->declared_inputs();
  }
  prepared.inputs = choose_inputs(problem, graph, hints.target, declared);

  const Names kept_columns = columns;
  if (!problem.predictions.empty()) {
    if (position_in_any_case(columns, problem.predictions))
      throw InputError(std::format("'{}' holds predictions, so it cannot be the target or in the graph",
                                   problem.predictions));
    columns.push_back(problem.predictions);
  }
  Variables types = resolve_types(problem.types, columns);
  if (loaded) declare_text_inputs(*loaded, prepared.inputs, types);
  Table table = reader.read({columns, hints.target, types});
  require_substance(table, hints.target, reader.name());
  prepared.warnings = table.warnings;
  const Tensor order = permutation(std::ssize(table.rows), seed.child("split"));
  const Dataset all = reader.to_dataset(table, order);
  prepared.data = all.select(kept_columns);

  if (loaded) loaded->bind(binding_sample(all, prepared.inputs), std::nullopt);
  prepared.outcome = prepared.model
                         ? infer_outcome(*prepared.model, prepared.data, hints)
                         : Outcome::of_target(all.variable(hints.target), all.column(hints.target));
  if (!problem.predictions.empty())
    verify_predictions(*prepared.model, prepared.outcome, all, problem.predictions,
                       index_tensor(table.rows).index_select(0, order));
  prepared.validation = extra_table("validation", problem.validation, problem.format, prepared, context);
  prepared.shifted = extra_table("shifted", problem.shifted, problem.format, prepared, context);
  return prepared;
}

}  // namespace icc
