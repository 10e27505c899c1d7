#include "icc/run/problem.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "icc/core/limits.hpp"
#include "icc/core/memory.hpp"
#include "icc/run/run.hpp"
#include "icc/tensor/random.hpp"

namespace icc {
namespace {

/// Takes the rows in `order`, and frees each column as it goes.
Dataset to_dataset(Table& table, const Tensor& order, at::Device device) {
  Dataset data{{},
               at::empty({std::ssize(table.columns), order.numel()}, at::device(device).dtype(at::kDouble))};
  for (auto& [variable, values] : table.columns) {
    data.values[std::ssize(data.variables)].copy_(
        at::from_blob(values.data(), {order.numel()}, at::kDouble).index_select(0, order));
    data.variables.push_back(variable);
    values = std::vector<double>();
    release_freed_memory();
  }
  return data;
}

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

Names choose_inputs(const ProblemSpec& spec, const Dag& graph, const std::string& target,
                    const LoadedModel* model) {
  const Names declared = model != nullptr ? model->declared_inputs() : Names{};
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
  if (inputs.empty() && model != nullptr) {
    throw InputError(
        spec.predictor.string() + " takes unnamed columns, and a wrong order would give a wrong answer",
        "list them in the order it was trained on, as in --inputs a,b,c");
  }
  if (inputs.empty()) {
    inputs = graph.names();
    std::erase(inputs, target);
  }
  if (model == nullptr) std::ranges::sort(inputs, {}, [&](const auto& name) { return graph.index(name); });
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
                     join(table.warnings));
  }
  for (const auto& [variable, values] : table.columns) {
    if (variable.name == target && std::ranges::min(values) == std::ranges::max(values)) {
      throw InputError(std::format("{}: the target '{}' is constant: it is '{}' on every row", source, target,
                                   variable.spell(values.front())),
                       "choose a target that varies");
    }
  }
}

}  // namespace

Problem read_problem(const ProblemSpec& spec) {
  Problem problem;
  OutcomeHints hints = spec.outcome;
  if (!spec.predictor.empty()) problem.model = load_model(spec.predictor, spec.device);
  if (!problem.model && hints.target.empty())
    throw InputError("there is nothing to explain",
                     "name a column to predict with --target, or your own model with --predictor");

  Names wanted = spec.graph.candidates();
  if (wanted.empty()) throw InputError("the graph is empty");
  if (!hints.target.empty() && !position_in_any_case(wanted, hints.target)) wanted.push_back(hints.target);
  static_cast<void>(spec.graph.to_dag());  // A cycle is reported whatever else is wrong.
  const Names header = read_header(spec.table, wanted);
  Dag& graph = problem.graph = name_nodes(spec.graph, header);

  const auto target_node = position_in_any_case(graph.names(), hints.target);
  if (target_node) hints.target = graph.name(*target_node);
  // A loaded model needs no target column, if the graph has the target only as an effect.
  const bool target_absent = problem.model && target_node && graph.children(*target_node).empty() &&
                             !position_in_any_case(header, hints.target);
  if (target_absent) {
    Nodes kept = graph.indices(graph.names());
    std::erase(kept, *target_node);
    graph = graph.subgraph(kept);
  }
  Names columns = graph.names();
  if (!target_node && !hints.target.empty()) columns.push_back(hints.target);
  const Names kept_columns = columns;
  if (!spec.predictions.empty()) {
    if (position_in_any_case(columns, spec.predictions))
      throw InputError(std::format("'{}' holds predictions, so it cannot be the target or in the graph",
                                   spec.predictions));
    columns.push_back(spec.predictions);
  }
  require_columns(header, columns, spec.table.path.string());
  problem.inputs = choose_inputs(spec, graph, hints.target, problem.model.get());

  Variables types = resolve_types(spec.types, columns);
  if (problem.model) declare_text_inputs(*problem.model, problem.inputs, types);
  Table table = read_table(spec.table, {columns, hints.target, types});
  require_substance(table, hints.target, spec.table.path.string());
  problem.warnings = table.warnings;
  const Tensor order = permutation(std::ssize(table.rows), spec.seed.child("split"));
  const Dataset all = to_dataset(table, order, spec.device);
  problem.data = all.select(kept_columns);

  if (!problem.model) {
    problem.outcome = Outcome::of_target(all.variable(hints.target), all.column(hints.target));
    return problem;
  }
  problem.model->bind(binding_sample(all, problem.inputs));
  problem.outcome = infer_outcome(*problem.model, problem.data, hints);
  if (!spec.predictions.empty()) {
    verify_predictions(*problem.model, problem.outcome, all, spec.predictions,
                       index_tensor(table.rows).index_select(0, order));
  }
  return problem;
}

MoreRows read_rows_like(const TableFile& file, const Variables& variables, const std::string& target,
                        at::Device device) {
  Table table = read_table(file, {names_of(variables), target, variables});
  if (table.rows.empty()) throw InputError(file.path.string() + " has no complete row", join(table.warnings));
  return {to_dataset(table, at::arange(std::ssize(table.rows), at::kLong), device), table.rows,
          table.warnings};
}

}  // namespace icc
