#include "graph_file/read_graph.hpp"

#include <format>
#include <set>

#include "graph_file/lexer.hpp"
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
  for (const auto& edge : edges) names.insert({edge.cause, edge.effect});
  for (const auto& edge : commented)
    names.insert({edge.cause, edge.effect.empty() ? edge.cause : edge.effect});
  for (const auto& [name, label] : labels) names.insert(label);
  return {names.begin(), names.end()};
}

Dag GraphFile::to_dag(const Names& columns) const {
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
  Names named_nodes;
  for (const auto& node : nodes) named_nodes.push_back(resolve(node));
  std::vector<Edge> named_edges;
  named_edges.reserve(edges.size());
  for (const auto& edge : edges)
    named_edges.push_back({resolve(edge.cause), resolve(edge.effect), edge.source});
  for (const auto& edge : commented) {
    const auto is_hashed_column = [&](const std::string& name) {
      return name.starts_with('#') && position_in_any_case(columns, name);
    };
    if (edge.cause.empty() || !(is_hashed_column(edge.cause) || is_hashed_column(edge.effect))) continue;
    named_nodes.push_back(resolve(edge.cause));
    if (!edge.effect.empty()) named_edges.push_back({resolve(edge.cause), resolve(edge.effect), edge.source});
  }
  return {named_nodes, named_edges};
}

GraphFile parse_graph(std::string_view text, const std::string& source) {
  if (extension_of(source) == ".json") return parse_json_graph(parse_json(text, source), source);
  if (find_graph(text, '{')) return parse_dot(text, source);
  if (find_graph(text, '[')) return parse_gml(text, source);
  if (trim(text).starts_with('<')) {
    throw InputError(std::format("{} is XML, which icc does not read", source),
                     "export it as DOT, GML or an edge list");
  }
  const bool is_table = extension_of(source) == ".csv" || extension_of(source) == ".tsv";
  if (!is_table && text.find("->") != std::string_view::npos) return parse_dot(text, source);
  if (trim(text).starts_with('{')) return parse_json_graph(parse_json(text, source), source);
  return parse_edge_list(text, source);
}

GraphFile read_graph(const Path& path) { return parse_graph(read_text_file(path), path.string()); }

}  // namespace icc
