#include <format>

#include "graph_file/read_graph.hpp"
#include "icc/core/error.hpp"
#include "services/parameters.hpp"

namespace icc {
namespace {

Variable declared_type(const std::string& name, const Json& type) {
  if (const Names levels = as_words(type); levels.size() > 1) return {name, Kind::ordered, levels};
  if (const auto kind = from_name<Kind>(lowercase(as_word(type)))) return {name, *kind};
  throw InputError(std::format("'{}' cannot have the type '{}'", name, as_word(type)),
                   "give number, date, ordered, unordered, or its levels in order");
}

Parameter types_parameter(Variables& types) {
  const auto get = [&types] {
    Json map;
    for (const auto& type : types) map[type.name] = type.levels.empty() ? Json(type.kind) : Json(type.levels);
    return map;
  };
  const auto set = [&types](const Json& map) {
    for (const auto& [name, type] : map.items()) types.push_back(declared_type(name, type));
  };
  return {"types", "A column's type: number, date, ordered, unordered, or its levels in order",
          Parameter::Type::map, get, set};
}

Parameter graph_parameter(std::variant<Path, GraphFile>& graph) {
  const Parameter file =
      parameter("graph", graph,
                "The causal graph, or the part that you know: DOT, DAGitty, JSON, an edge list and more");
  const auto get = [&graph, file] {
    return graph.index() == 0 ? file.get() : to_json_graph(std::get<GraphFile>(graph).named({}));
  };
  const auto set = [&graph, file](const Json& value) {
    if (value.is_string()) file.set(value);
    if (value.is_object()) graph = parse_json_graph(value, "the config's graph");
  };
  return {file.name, file.help, Parameter::Type::graph, get, set};
}

}  // namespace

Parameters parameters(FlowOptions& options) {
  return {parameter("loss", options.loss, "The flow's loss"),
          parameter("flows", options.members, "Flows in the ensemble; 1 gives Monte Carlo intervals only",
                    {1, 64}),
          parameter("flow-width", options.width, "The width of each variable's two hidden layers", {1, 4096}),
          parameter("flow-learning-rate", options.learning_rate,
                    "The flow's learning rate; a first fit to 2,000 rows or more takes three times this",
                    {1e-9, 100}),
          parameter("flow-batch-size", options.batch_size, "Rows in each of the flow's steps", {2, 1e4}),
          parameter("flow-steps", options.max_steps,
                    "The most steps for each variable, or for all under joint-mmd", {1, 1e9}),
          parameter("flow-patience", options.patience, "Checks without gain that make a plateau for the flow",
                    {1}),
          parameter("flow-slowdowns", options.slowdowns, "The slowdowns for the flow alone", {0, 20}),
          parameter("flow-refits", options.refits,
                    "The most further fits of a variable whose noise still depends on its parents", {0, 20}),
          parameter("kernel-length", options.kernel_length,
                    "The joint-mmd kernel's length, in standard deviations", {1e-3, 1e3})};
}

Parameters parameters(Program& program) {
  return {parameter("predictor-command", program.command,
                    "A program that predicts, through Arrow on its standard input and output"),
          parameter("predictor-timeout", program.timeout, "The most seconds to wait for each of its answers",
                    {0.1, 1e9})};
}

Parameters parameters(Problem& problem) {
  const Parameters own{
      parameter("data", problem.data, "The table: CSV or the like, Parquet or Feather; - is standard input"),
      graph_parameter(problem.graph),
      parameter("tiers", problem.tiers,
                "What comes before what, as in 'sex,age < education < *'; * is the model's other inputs"),
      map_parameter("blocks", problem.blocks,
                    "Variables that may share hidden causes, to explain as one, as in origin=race,region",
                    as_words),
      map_parameter("derive", problem.formulas,
                    "A column that others give exactly, as in 'ratio = debt / income'", as_word),
      parameter("target", problem.target, "The column to predict"),
      parameter("outcome", problem.outcome,
                "A column to explain as it is, with no model: a score, or a real outcome"),
      parameter("inputs", problem.inputs,
                "The predictor's columns [a loaded model's own, or all but the target]"),
      types_parameter(problem.types),
      groups_parameter(problem.groups, "Variables to report as one sum too, as in protected=sex,age"),
      parameter("predictor", problem.predictor,
                "Your own model, in place of training one: a file of XGBoost, LightGBM, ONNX or TorchScript"),
      map_parameter("codes", problem.codes,
                    "The levels that it codes as 0, 1, ..., as in term=12,36,60, or each as level:code",
                    as_words),
      parameter("predictions", problem.predictions,
                "A column of that model's predictions, to check it against"),
      parameter("model-output", problem.link, "What that model returns, if it cannot be told"),
      parameter("classes", problem.classes, "That model's classes, in its order, if it does not name them"),
      parameter("flow-of", problem.flow_of,
                "A run on the same table and graph, whose flow is not to be trained again"),
      parameter("validation", problem.validation, "A table to validate on, in place of a part of the data"),
      parameter("shifted", problem.shifted, "A table from a shifted distribution, scored at each epoch")};
  return own + parameters(problem.program) + parameters(problem.format);
}

Parameters parameters(MlpOptions& options) {
  return {parameter("hidden", options.hidden, "The widths of the MLP's hidden layers", {1, 16'384}),
          parameter("scaling", options.scaling, "How the MLP's inputs are scaled"),
          parameter("optimizer", options.optimizer, "The MLP's optimizer"),
          parameter("learning-rate", options.learning_rate, "The MLP's learning rate", {1e-9, 100}),
          parameter("batch-size", options.batch_size, "Rows in each of the MLP's steps", {1, 1e6}),
          parameter("steps", options.max_steps, "The most steps for the MLP", {1, 1e9}),
          parameter("patience", options.patience,
                    "Checks without gain that make a plateau; 0 never stops early")};
}

Parameters parameters(GuidanceOptions& options) {
  const auto number = [](const Json& value) { return Variable{"relevance"}.parse(as_word(value)); };
  return {
      map_parameter("relevance", options.relevance,
                    "Guide the MLP to this signed, unit-length relevance for each input (CIML-R)", number),
      parameter("irrelevant", options.irrelevant, "Guide the MLP away from these inputs"),
      parameter("guide-by-graph", options.by_graph,
                "Guide the MLP away from every input that is not a parent of the target"),
      parameter("guide-weight", options.weight, "The weight of the guidance [1 for a relevance, else 10]",
                {0, 1e6}),
      parameter("guide-rule", options.rule,
                "The relevance penalty with guards against stalling, or without")};
}

Parameters parameters(FitOptions& options) {
  Parameter slowdowns = parameter("slowdowns", options.network.slowdowns,
                                  "Plateaus that cut the learning rate before one ends training", {0, 20});
  slowdowns.set = [&options](const Json& value) {
    options.network.slowdowns = options.flow.slowdowns = value;
  };
  const Parameters seeds{
      parameter("seed", options.seed, "Seeds every random choice"),
      parameter("split-seed", options.split_seed, "Seeds the 75/10/15 split alone [the seed]")};
  return parameters(options.network) + Parameters{slowdowns} + parameters(options.flow) +
         parameters(options.guidance) + seeds;
}

Parameters parameters(TrialsOptions& options) {
  return Parameters{parameter("trials", options.trials, "Pairs of networks to train", {1, 1e5})} +
         parameters(options.fit);
}

}  // namespace icc
