#include "services/sketch.hpp"

#include <algorithm>
#include <format>
#include <set>

#include "graph/block_of.hpp"
#include "icc/core/error.hpp"
#include "loaded/loaded_model.hpp"
#include "model/expression.hpp"

namespace icc {
namespace {

std::vector<Names> parse_tiers(const std::string& text) {
  std::vector<Names> tiers;
  std::set<std::string> seen;
  for (const auto& tier : split(text, '<')) {
    tiers.push_back(split(tier, ','));
    if (tier.empty() || position_of(tiers.back(), ""))
      throw InvalidOption("tiers", "has an empty place", "write them as in 'sex,age < education < *'");
    for (const auto& name : tiers.back()) {
      if (!seen.insert(name).second) throw InvalidOption("tiers", std::format("names '{}' twice", name));
    }
  }
  return tiers;
}

/// The graph's file, with every variable that another option names as a node.
GraphFile gather_nodes(const Problem& problem, const std::vector<Names>& tiers) {
  if (!is_given(problem.graph) && tiers.empty()) {
    throw InvalidOption("graph", "or --tiers is required",
                        "if you know nothing of what causes what, start with --tiers '*'; then put what "
                        "comes first, as in --tiers 'sex,age < *'");
  }
  GraphFile file;
  if (is_given(problem.graph))
    file = problem.graph.index() == 0 ? read_graph(std::get<Path>(problem.graph))
                                      : std::get<GraphFile>(problem.graph);
  if (is_given(problem.graph) && file.candidates().empty()) throw InputError("the graph is empty");
  const auto add = [&](const Names& names) {
    std::ranges::remove_copy(names, std::back_inserter(file.nodes), "*");
  };
  std::ranges::for_each(tiers, add);
  if (!problem.outcome.empty()) add({problem.outcome});
  for (const auto& [name, members] : problem.blocks) add(members);
  for (const auto& [name, formula] : problem.formulas) {
    add({name});
    add(Expression(formula).inputs());
  }
  return file;
}

Names model_inputs(const Problem& problem, const Names& declared, const Names& header) {
  if (!problem.inputs.empty()) return problem.inputs;
  if (!declared.empty()) return bind_inputs(declared, header, false);
  Names columns = header;
  std::erase_if(columns, [&](const auto& name) {
    return position_in_any_case({"", problem.explained(), problem.predictions}, name) || name.empty();
  });
  return columns;
}

/// Each node under the name that the graph gives it, or its label where only that is a column.
GraphFile name_nodes(const GraphFile& file, const Names& header) {
  Names known;
  const Names candidates = file.candidates();
  for (const auto& name : candidates) {
    if (std::ranges::count(header, lowercase(name), lowercase) == 0) continue;
    // "Age" and "age" in one graph are one variable, unless the table has both.
    const auto twin = position_in_any_case(known, name);
    if (!twin || (position_of(header, name) && position_of(header, known[*twin]))) known.push_back(name);
  }
  for (const auto& column : Names(known)) {
    if (position_in_any_case(candidates, missing_name(column)) &&
        !position_in_any_case(known, missing_name(column)))
      known.push_back(missing_name(column));
  }
  return file.named(known);
}

/// The observed variables that `name` is, or that it causes through latent ones alone.
Names observed_effects(const GraphFile& file, const std::string& name) {
  Names reached{name};
  for (size_t i = 0; i < reached.size(); ++i) {
    if (!position_of(file.latent, reached[i])) continue;
    for (const Edge& edge : file.edges) {
      if (edge.cause == reached[i] && !position_of(reached, edge.effect)) reached.push_back(edge.effect);
    }
  }
  std::erase_if(reached, [&](const auto& node) { return position_of(file.latent, node).has_value(); });
  return reached;
}

/// Takes the latent nodes out of `file`, and returns the sets of variables that share a hidden cause.
std::vector<Names> hidden_causes(GraphFile& file) {
  const auto is_latent = [&](const std::string& name) { return position_of(file.latent, name).has_value(); };
  const auto is_hidden = [&](const Edge& edge) { return is_latent(edge.cause) || is_latent(edge.effect); };
  std::ranges::copy_if(file.undirected, std::back_inserter(file.confounded), is_hidden);
  std::erase_if(file.undirected, is_hidden);
  std::vector<Names> sets;
  for (const auto& latent : file.latent) sets.push_back(observed_effects(file, latent));
  for (const Edge& edge : file.confounded)
    std::ranges::copy(observed_effects(file, edge.effect),
                      std::back_inserter(sets.emplace_back(observed_effects(file, edge.cause))));
  std::vector<Edge> edges;
  for (const Edge& edge : file.edges) {
    if (is_latent(edge.cause)) continue;
    for (const auto& effect : observed_effects(file, edge.effect))
      edges.push_back({edge.cause, effect, edge.source});
  }
  file.edges = edges;
  std::erase_if(file.nodes, is_latent);
  return sets;
}

Names spelt_as(const Names& nodes, Names names) {
  for (auto& name : names) {
    if (const auto node = position_in_any_case(nodes, name)) name = nodes[*node];
  }
  return names;
}

void add_formulas(const Problem& problem, GraphFile& file, Sketch& sketch) {
  for (const auto& [given, formula] : problem.formulas) {
    const std::string name = spelt_as(file.nodes, {given}).front();
    sketch.formulas[name] = formula;
    std::erase_if(file.edges, [&](const Edge& edge) { return edge.effect == name; });
    std::erase_if(file.undirected,
                  [&](const Edge& edge) { return edge.effect == name || edge.cause == name; });
    for (const auto& input : spelt_as(file.nodes, Expression(formula).inputs()))
      file.edges.push_back({input, name, "--derive"});
    for (Names& tier : sketch.tiers) std::erase(tier, name);
  }
}

void add_blocks(const Problem& problem, const std::vector<Names>& hidden, GraphFile& file, Sketch& sketch) {
  std::vector<std::pair<std::string, Names>> blocks;
  for (const auto& [name, members] : problem.blocks) {
    if (name.empty() || position_in_any_case(file.nodes, name) || members.size() < 2)
      throw InputError(
          std::format("the block '{}' needs two members or more, and a name that no variable has", name));
    blocks.emplace_back(name, spelt_as(file.nodes, members));
  }
  const bool is_bystander =
      problem.outcome.empty() && std::ranges::count(file.edges, sketch.target, &Edge::cause) == 0;
  for (Names members : hidden) {
    if (is_bystander) std::erase(members, sketch.target);
    blocks.emplace_back("", members);
  }
  sketch.blocks = closed_blocks(blocks, file.edges);
  std::erase_if(file.undirected, [&](const Edge& edge) { return is_within_block(sketch.blocks, edge); });
}

/// Unless the user has said otherwise, it comes last, and its causes are the `inputs` or all that may come
/// before it.
void place_outcome(const Names& inputs, Sketch& sketch) {
  const Dag& graph = sketch.graph;
  const int64_t node = graph.index(sketch.target);
  const auto is_end = [&](const Edge& link) {
    return link.cause == sketch.target || link.effect == sketch.target;
  };
  const auto tier = std::ranges::find_if(
      sketch.tiers, [&](const Names& it) { return position_of(it, sketch.target).has_value(); });
  Names later = graph.names(graph.with_descendants({node}));
  std::for_each(tier, sketch.tiers.end(),
                [&](const Names& it) { later.insert(later.end(), it.begin(), it.end()); });
  if (tier == sketch.tiers.end() && !sketch.tiers.empty() && later.size() == 1) sketch.tiers.push_back(later);

  std::vector<Edge> edges = graph.edges();
  const bool has_causes = !graph.parents(node).empty() || std::ranges::any_of(sketch.undirected, is_end);
  const Names others = has_causes ? Names{} : graph.names();
  for (const auto& cause : inputs.empty() ? others : graph.names(graph.indices(inputs))) {
    if (!position_of(later, cause)) edges.push_back({cause, sketch.target});
  }
  sketch.graph = with_blocks(graph.names(), edges, sketch.blocks);
}

}  // namespace

Sketch read_sketch(const Problem& problem, const TableReader& table, const Names& declared) {
  Sketch sketch;
  sketch.tiers = parse_tiers(problem.tiers);
  GraphFile file = gather_nodes(problem, sketch.tiers);
  Names wanted = file.candidates();
  std::erase_if(wanted, [&](const auto& name) { return position_of(file.latent, name).has_value(); });
  if (!problem.target.empty() && !position_in_any_case(wanted, problem.target))
    wanted.push_back(problem.target);
  const Names header = table.header(wanted.empty() ? declared : wanted);

  const auto starred = std::ranges::find_if(
      sketch.tiers, [](const Names& tier) { return position_of(tier, "*").has_value(); });
  if (starred != sketch.tiers.end()) {
    for (const auto& input : model_inputs(problem, declared, header)) {
      if (std::ranges::any_of(
              sketch.tiers, [&](const Names& tier) { return position_in_any_case(tier, input).has_value(); }))
        continue;
      starred->push_back(file.nodes.emplace_back(input));
    }
    std::erase(*starred, "*");
  }
  file = name_nodes(file, header);
  for (Names& tier : sketch.tiers) tier = spelt_as(file.nodes, tier);
  sketch.target = spelt_as(file.nodes, {problem.explained()}).front();
  if (file.is_matrix && !file.edges.empty())
    sketch.warnings.emplace_back(warning::MatrixDirection{file.edges[0].cause, file.edges[0].effect});

  // A loaded model needs no target column, if the graph has the target only as an effect.
  const bool needs_target = !problem.brings_predictor() || position_in_any_case(header, sketch.target) ||
                            std::ranges::count(file.edges, sketch.target, &Edge::cause) > 0 ||
                            !position_of(file.nodes, sketch.target);
  if (!needs_target) {
    file.latent.push_back(sketch.target);
    for (Names& tier : sketch.tiers) std::erase(tier, sketch.target);
  }
  const std::vector<Names> hidden = hidden_causes(file);
  add_formulas(problem, file, sketch);
  add_blocks(problem, hidden, file, sketch);
  std::erase(sketch.tiers, Names{});
  sketch.graph = with_blocks(file.nodes, file.edges, sketch.blocks);
  sketch.undirected = file.undirected;
  sketch.has_outcome = !problem.outcome.empty();
  if (sketch.has_outcome) place_outcome(problem.inputs, sketch);

  sketch.columns = sketch.graph.names();
  for (const auto& column : with_indicator_among(sketch.columns)) {
    if (!position_in_any_case(header, missing_name(column))) std::erase(sketch.columns, missing_name(column));
  }
  if (needs_target && !sketch.target.empty() && !position_of(sketch.columns, sketch.target))
    sketch.columns.push_back(sketch.target);
  require_columns(header, sketch.columns, table.name());
  return sketch;
}

std::string Sketch::bystander() const {
  const auto node = position_of(graph.names(), target);
  return node && graph.children(*node).empty() && !has_outcome ? target : "";
}

}  // namespace icc
