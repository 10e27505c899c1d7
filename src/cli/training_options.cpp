#include "icc/cli/training_options.hpp"

#include <format>
#include <set>

#include "icc/core/limits.hpp"
#include "icc/tensor/distinct.hpp"
#include "icc/tensor/random.hpp"

namespace icc {
namespace {

using Type = Option::Type;

Options input_options() {
  return {
      {"data", Type::path, "The table: CSV, TSV, either gzipped, or Parquet"},
      {"graph", Type::graph, "The causal graph: JSON, DOT, DAGitty, GML or an edge list"},
      {"target", Type::text, "The column to predict"},
      {"inputs", Type::list, "The predictor's columns [a loaded model's own, or all but the target]"},
      {"types", Type::map, "A column's type: number, ordered, unordered, or its levels in order"},
      {"groups", Type::map, "Variables to report as one sum too, as in protected=sex,age"},
      {"predictor", Type::path, "Your own model, ONNX or TorchScript, in place of training one"},
      {"predictions", Type::text, "A column of that model's predictions, to check it against"},
      {"model-output", Type::text, "What that model returns, if it cannot be told", nullptr, link_names()},
      {"classes", Type::list, "That model's classes, in its order, if it does not name them"},
      {"split-seed", Type::integer, "Seeds the 75/10/15 split alone [--seed]"},
      {"force", Type::flag, "Replace earlier output in --out", false}};
}

Options network_options() {
  const MlpOptions mlp;
  const FlowOptions flow;
  return {
      {"hidden", Type::list, "The widths of the MLP's hidden layers", mlp.hidden},
      {"scaling", Type::text, "How the MLP's inputs are scaled", "standard", {"standard", "min-max", "none"}},
      {"optimizer", Type::text, "The MLP's optimizer", "adam", {"adam", "sgd"}},
      {"learning-rate", Type::number, "The MLP's learning rate", mlp.learning_rate, {}, 1e-9, 100},
      {"batch-size", Type::integer, "Rows in each of the MLP's steps", mlp.batch_size, {}, 1, 1e6},
      {"steps", Type::integer, "The most steps for the MLP", mlp.max_steps, {}, 1, 1e9},
      {"patience", Type::integer, "Checks without gain that make a plateau; 0 never stops early",
       mlp.patience},
      {"slowdowns",
       Type::integer,
       "Plateaus that cut the learning rate before one ends training",
       mlp.slowdowns,
       {},
       0,
       20},
      {"loss", Type::text, "The flow's loss", "conditional-mmd", {"conditional-mmd", "joint-mmd"}},
      {"flows",
       Type::integer,
       "Flows in the ensemble; 1 gives Monte Carlo intervals only",
       flow.members,
       {},
       1,
       64},
      {"flow-width",
       Type::integer,
       "The width of each variable's two hidden layers",
       flow.width,
       {},
       1,
       4096},
      {"flow-learning-rate", Type::number, "The flow's learning rate", flow.learning_rate, {}, 1e-9, 100},
      {"flow-batch-size", Type::integer, "Rows in each of the flow's steps", flow.batch_size, {}, 2, 1e4},
      {"flow-steps",
       Type::integer,
       "The most steps for each variable, or for all under joint-mmd",
       flow.max_steps,
       {},
       1,
       1e9},
      {"flow-patience",
       Type::integer,
       "Checks without gain that make a plateau for the flow",
       flow.patience,
       {},
       1},
      {"kernel-length",
       Type::number,
       "The joint-mmd kernel's length, in standard deviations",
       flow.kernel_length,
       {},
       1e-3,
       1e3}};
}

Options guidance_options() {
  return {
      {"relevance", Type::map, "Guide the MLP to this signed, unit-length relevance for each input (CIML-R)"},
      {"irrelevant", Type::list, "Guide the MLP away from these inputs"},
      {"guide-by-graph", Type::flag, "Guide the MLP away from every input that is not a parent of the target",
       false},
      {"guide-weight",
       Type::number,
       "The weight of the guidance [1 with --relevance, else 10]",
       nullptr,
       {},
       0,
       1e6},
      {"guide-rule",
       Type::text,
       "The --relevance penalty with guards against stalling, or without",
       "guarded",
       {"published", "guarded"}},
      {"validation", Type::path, "A table to validate on, in place of a part of --data"},
      {"shifted", Type::path, "A table from a shifted distribution, scored at each epoch"}};
}

Variables declared_types(const Json& types) {
  Variables variables;
  for (const auto& [name, type] : types.items()) {
    const Names words = as_words(type);
    if (words.size() > 1) {
      if (std::set(words.begin(), words.end()).size() < words.size() || std::ssize(words) > limits::levels) {
        throw InputError(std::format("the levels of '{}' must be distinct, and at most {}", name,
                                     with_commas(limits::levels)));
      }
      variables.push_back({name, Kind::ordered, words});
    } else if (const auto kind = position_in_any_case(kind_names(), as_word(type))) {
      variables.push_back({name, static_cast<Kind>(*kind)});
    } else {
      throw InputError(std::format("'{}' cannot have the type '{}'", name, as_word(type)),
                       "give number, ordered, unordered, or its levels in order");
    }
  }
  return variables;
}

std::optional<Guidance> read_guidance(const Settings& settings, const Problem& problem) {
  const bool by_graph = settings.get<bool>("guide-by-graph");
  if (!settings.has("relevance") && !settings.has("irrelevant") && !by_graph) return std::nullopt;
  if (settings.has("relevance") && (settings.has("irrelevant") || by_graph)) {
    throw InputError("--relevance is one penalty, and --irrelevant and --guide-by-graph another",
                     "choose one");
  }

  Guidance guidance{
      .penalty = settings.has("relevance") ? settings.choice<Penalty>("guide-rule") : Penalty::irrelevant,
      .by_input = std::vector<double>(problem.inputs.size()),
      .weight = settings.get<double>("guide-weight", settings.has("relevance") ? 1 : 10)};
  const auto entry = [&](const std::string& name) -> double& {
    if (const auto input = position_in_any_case(problem.inputs, name)) return guidance.by_input[*input];
    throw InputError(std::format("'{}' is not an input of the predictor", name),
                     suggestion(name, problem.inputs));
  };
  for (const Json targets = settings.get<Json>("relevance"); const auto& [name, value] : targets.items())
    entry(name) = Variable{"--relevance"}.parse(as_word(value));
  for (const auto& name : settings.get<Names>("irrelevant")) entry(name) = 1;
  if (by_graph) {
    const auto target = position_of(problem.graph.names(), problem.outcome.name);
    if (!target)
      throw InputError("--guide-by-graph needs the target in the graph",
                       "add the edges into " + problem.outcome.name);
    const Names parents = problem.graph.names(problem.graph.parents(*target));
    for (const auto& input : problem.inputs) {
      if (!position_of(parents, input)) entry(input) = 1;
    }
  }
  const double useless = guidance.penalty == Penalty::irrelevant ? 1 : 0;
  if (std::ranges::count(guidance.by_input, useless) == std::ssize(guidance.by_input))
    throw InputError("the guidance leaves no input relevant");
  return guidance;
}

}  // namespace

Options training_options() {
  return input_options() + table_options() + network_options() + guidance_options() + common_options();
}

ProblemSpec problem_spec(const Settings& settings) {
  if (settings.has("predictor")) {
    settings.refuse({"relevance", "irrelevant", "guide-by-graph", "validation"}, "with --predictor");
  } else {
    settings.refuse({"predictions", "model-output", "classes"}, "without --predictor");
  }
  const TableFile table = table_file(settings, "data");
  const Json& graph = settings.required("graph");
  return {
      .table = table,
      .graph = graph.is_string() ? read_graph(graph.get<std::string>())
                                 : parse_json_graph(graph, settings.text("config")),
      .outcome = {.target = settings.text("target"),
                  .link = settings.has("model-output") ? std::optional(settings.choice<Link>("model-output"))
                                                       : std::nullopt,
                  .classes = settings.get<Names>("classes")},
      .inputs = settings.get<Names>("inputs"),
      .types = declared_types(settings.get<Json>("types")),
      .predictor = settings.text("predictor"),
      .predictions = settings.text("predictions"),
      .seed = settings.get<uint64_t>("split-seed", settings.get<uint64_t>("seed")),
      .device = choose_device(settings, /*gpu_pays=*/false)};
}

FlowOptions flow_options(const Settings& settings) {
  return {.loss = settings.choice<FlowLoss>("loss"),
          .members = settings["flows"],
          .width = settings["flow-width"],
          .batch_size = settings["flow-batch-size"],
          .learning_rate = settings["flow-learning-rate"],
          .max_steps = settings["flow-steps"],
          .patience = settings["flow-patience"],
          .slowdowns = settings["slowdowns"],
          .kernel_length = settings["kernel-length"],
          .seed = Seed(settings.get<uint64_t>("seed")).child("flow"),
          .threads = settings["threads"]};
}

MlpOptions mlp_options(const Settings& settings, const Problem& problem) {
  std::vector<int64_t> hidden;
  for (const auto& word : as_words(settings["hidden"])) {
    const double width = parse_number(word).value_or(0);
    if (width < 1 || width > 16'384 || width != std::floor(width))
      throw InputError(std::format("--hidden takes widths from 1 to 16,384, not '{}'", word));
    hidden.push_back(static_cast<int64_t>(width));
  }
  return {.hidden = hidden,
          .scaling = settings.choice<Scaling>("scaling"),
          .optimizer = settings.choice<Optimizer>("optimizer"),
          .learning_rate = settings["learning-rate"],
          .batch_size = settings["batch-size"],
          .max_steps = settings["steps"],
          .patience = settings["patience"],
          .slowdowns = settings["slowdowns"],
          .guidance = read_guidance(settings, problem)};
}

std::optional<Dataset> extra_table(const Settings& settings, const std::string& option, Problem& problem) {
  if (!settings.has(option)) return std::nullopt;
  Names names = problem.inputs;
  names.push_back(problem.outcome.name);
  const auto [data, numbers, warnings] =
      read_rows_like(table_file(settings, option), problem.data.slice(0, 0).select(names).variables,
                     problem.outcome.name, problem.data.values.device());
  const Tensor classes = problem.outcome.class_indices(data.variables.back(), data.values[-1]);
  if (problem.outcome.is_classifier() && (classes < 0).any().item<bool>()) {
    throw InputError(std::format("{}: '{}' has a value that is not one of its classes ({})",
                                 settings.text(option), problem.outcome.name, join(problem.outcome.classes)));
  }
  problem.warnings.insert(problem.warnings.end(), warnings.begin(), warnings.end());
  // Only the first few thousand rows are checked at each epoch, and a file may be sorted.
  return Dataset{
      data.variables,
      take_rows(data.values, permutation(data.rows(), Seed().child(option)).to(data.values.device()))};
}

}  // namespace icc
