#include "icc/graph/read_graph.hpp"

#include <format>
#include <set>

#include "icc/core/error.hpp"
#include "icc/graph/lexer.hpp"

namespace icc {

Names GraphFile::candidates() const {
  std::set<std::string> names(nodes.begin(), nodes.end());
  for (const auto& edge : edges) names.insert({edge.cause, edge.effect});
  for (const auto& [name, label] : labels) names.insert(label);
  return {names.begin(), names.end()};
}

Dag GraphFile::to_dag(const Names& columns) const {
  std::map<std::string, std::string> resolved;
  const auto resolve = [&](const std::string& name) -> const std::string& {
    const auto [entry, is_new] = resolved.try_emplace(name, name);
    if (!is_new) return entry->second;
    auto column = position_in_any_case(columns, name);
    if (const auto label = labels.find(name); label != labels.end()) {
      // A bare number is a drawing tool's counter, not a name.
      if (!column || parse_number(name)) column = position_in_any_case(columns, label->second);
      if (parse_number(name)) entry->second = label->second;
    }
    if (column) entry->second = columns[*column];
    return entry->second;
  };
  Names named_nodes;
  for (const auto& node : nodes) named_nodes.push_back(resolve(node));
  std::vector<Edge> named_edges;
  named_edges.reserve(edges.size());
  for (const auto& edge : edges)
    named_edges.push_back({resolve(edge.cause), resolve(edge.effect), edge.source});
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
