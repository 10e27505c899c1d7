// Our own JSON, and networkx's node-link form.

#include "graph_file/read_graph.hpp"
#include "graph_file/refusals.hpp"

namespace icc {
namespace {

std::string as_text(const Json& value) {
  return value.is_string() ? std::string(trim(value.get<std::string>())) : std::string(trim(to_text(value)));
}

std::string as_name(const Json& value, const std::string& where) {
  if (value.is_string() || value.is_number()) return as_text(value);
  throw InputError(std::format("{}: expected a variable's name, but found {}", where, value.type_name()));
}

Json list_at(const Json& document, const std::string& key, const std::string& source) {
  Json list = document.value(key, Json::array());
  if (!list.is_array()) throw InputError(std::format("{}: \"{}\" must be a list", source, key));
  return list;
}

void add_node(GraphFile& graph, const Json& node, const std::string& where) {
  if (!node.is_object()) {
    graph.nodes.push_back(as_name(node, where));
    return;
  }
  const Json label = node.value("name", node.value("label", Json()));
  const std::string name = graph.nodes.emplace_back(as_name(node.value("id", label), where));
  if (label.is_string()) graph.labels[name] = as_text(label);
  Attributes attributes;
  for (const auto& [key, value] : node.items()) attributes[key] = as_text(value);
  refuse_if_latent(where, name, attributes);
}

Edge read_edge(const Json& edge, const std::string& where) {
  if (edge.is_array() && edge.size() == 2) return {as_name(edge[0], where), as_name(edge[1], where), where};
  for (const auto& [cause, effect] : {std::pair{"source", "target"}, {"from", "to"}, {"cause", "effect"}}) {
    if (!edge.contains(cause) || !edge.contains(effect)) continue;
    if (edge.value("directed", Json()) == false) refuse_undirected(where, "this edge");
    if (edge.value("bidirected", Json()) == true) refuse_two_headed(where, "this edge");
    return {as_name(edge[cause], where), as_name(edge[effect], where), where};
  }
  throw InputError(where + " is not a pair of names", R"(write each edge as ["cause", "effect"])");
}

}  // namespace

GraphFile parse_json_graph(const Json& document, const std::string& source) {
  if (!document.is_object()) {
    throw InputError(source + " is not a graph", R"(write {"edges": [["cause", "effect"], ...]})");
  }
  const Names keys{"edges", "nodes", "links",       "directed", "multigraph",
                   "graph", "name",  "description", "comment"};
  for (const auto& [key, value] : document.items()) {
    if (!position_of(keys, key))
      throw InputError(std::format("{}: a graph has no key '{}'", source, key), suggestion(key, keys));
  }
  if (document.value("directed", Json()) == false) refuse_undirected(source, "the graph");

  GraphFile graph;
  for (const auto& node : list_at(document, "nodes", source)) {
    add_node(graph, node, std::format("{}: node {}", source, graph.nodes.size() + 1));
  }
  for (const auto* key : {"edges", "links"}) {
    for (const auto& edge : list_at(document, key, source)) {
      graph.edges.push_back(read_edge(edge, std::format("{}: edge {}", source, graph.edges.size() + 1)));
    }
  }
  return graph;
}

Json to_json_graph(const Dag& graph) {
  Json edges = Json::array();
  for (const auto& edge : graph.edges()) edges.push_back(Json::array({edge.cause, edge.effect}));
  return {{"nodes", graph.names()}, {"edges", edges}};
}

}  // namespace icc
