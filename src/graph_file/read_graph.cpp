#include "graph_file/read_graph.hpp"

#include <format>
#include <set>

#include "graph_file/lexer.hpp"
#include "graph_file/links.hpp"
#include "icc/core/error.hpp"

namespace icc {

namespace {

/// The node's name or its label, whichever is a column, as the column spells it.
std::string variable_of(const std::string& name, const std::map<std::string, std::string>& labels,
                        const Names& columns) {
  Names choices{name};
  if (const auto label = labels.find(name); label != labels.end()) {
    // A bare number is more likely a drawing tool's counter than a name.
    choices.insert(parse_number(name) ? choices.begin() : choices.end(), label->second);
  }
  for (const auto& choice : choices) {
    if (const auto column = position_in_any_case(columns, choice)) return columns[*column];
  }
  return choices.front();
}

}  // namespace

Names GraphFile::candidates() const {
  std::set<std::string> names(nodes.begin(), nodes.end());
  for (const auto* links : {&edges, &undirected, &confounded}) {
    for (const auto& edge : *links) names.insert({edge.cause, edge.effect});
  }
  for (const auto& edge : commented)
    names.insert({edge.cause, edge.effect.empty() ? edge.cause : edge.effect});
  for (const auto& [name, label] : labels) names.insert(label);
  return {names.begin(), names.end()};
}

Dag GraphFile::to_dag(const Names& columns) const {
  const GraphFile graph = named(columns);
  return {graph.nodes, graph.edges};
}

GraphFile GraphFile::named(const Names& columns) const {
  std::map<std::string, std::string> resolved;
  std::map<std::string, std::string> bearers;  // Of each label in use.
  const auto resolve = [&](const std::string& name) -> const std::string& {
    if (const auto known = resolved.find(name); known != resolved.end()) return known->second;
    const std::string& variable = resolved[name] = variable_of(name, labels, columns);
    if (lowercase(variable) != lowercase(name) && !bearers.emplace(variable, name).second) {
      throw InputError(std::format("the graph's nodes '{}' and '{}' are both labelled '{}'",
                                   bearers[variable], name, variable),
                       "change a label, or merge them");
    }
    return variable;
  };
  GraphFile result{.is_matrix = is_matrix};
  for (const auto& node : nodes) resolve(node);
  for (const auto& node : latent) result.latent.push_back(resolve(node));
  for (const auto links : {&GraphFile::edges, &GraphFile::undirected, &GraphFile::confounded}) {
    for (const auto& edge : this->*links)
      (result.*links).push_back({resolve(edge.cause), resolve(edge.effect), edge.source});
  }
  for (const auto& edge : commented) {
    const auto is_hashed_column = [&](const std::string& name) {
      return name.starts_with('#') && position_in_any_case(columns, name);
    };
    if (edge.cause.empty() || !(is_hashed_column(edge.cause) || is_hashed_column(edge.effect))) continue;
    resolve(edge.cause);
    if (!edge.effect.empty())
      result.edges.push_back({resolve(edge.cause), resolve(edge.effect), edge.source});
  }
  std::set<std::string> all;
  for (const auto& [name, variable] : resolved) all.insert(variable);
  result.nodes.assign(all.begin(), all.end());
  return result;
}

GraphFile parse_graph(std::string_view text, const std::string& source) {
  if (extension_of(source) == ".json") return parse_json_graph(parse_json(text, source), source);
  const auto holds = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  if (trim(text).starts_with('<')) return parse_graphml(text, source);
  if (holds("Graph Nodes:")) return parse_tetrad(text, source);
  bool is_flowchart = false;
  for_each_line(text.substr(0, 10'000), source, [&](std::string_view line, const std::string&) {
    is_flowchart = is_flowchart || starts_flowchart(line);
  });
  if (is_flowchart && !holds("digraph")) return parse_mermaid(text, source);
  if (find_graph(text, '{')) return parse_dot(text, source);
  if (find_graph(text, '[')) return parse_gml(text, source);
  if (holds("dagify(")) return parse_dagify(text, source);
  if (holds("variable") && holds("probability") && holds("{")) return parse_bif(text, source);
  const bool is_table = extension_of(source) == ".csv" || extension_of(source) == ".tsv";
  if (!is_table && (holds("->") || holds("<- ") || holds(" -- ")) && !holds("]["))
    return parse_dot(text, source);
  if (holds("][") && !trim(text).starts_with('{'))
    return holds("->") ? parse_dot(text, source) : parse_model_string(text, source);
  if (trim(text).starts_with('{')) return parse_json_graph(parse_json(text, source), source);
  return parse_edge_list(text, source);
}

GraphFile read_graph(const Path& path) { return parse_graph(read_text_file(path), path.string()); }

}  // namespace icc
